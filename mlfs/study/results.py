"""A comparison's cells as tidy tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.data.rankings import Ranking
from mlfs.errors import InputError, listed, quoted
from mlfs.evaluation.curves import COARSE_POINTS, Curve
from mlfs.evaluation.metrics import METRICS, metric_named
from mlfs.study.entrants import Entrant, rank
from mlfs.study.settings import Settings
from mlfs.study.store import Cell

ALL_FEATURES = "all features"


class CellId(NamedTuple):
    dataset: str
    method: str
    fold: int


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """The outcome of `mlfs.compare`.

    A method appears for a data set only once all its folds are done, so that every figure rests
    on the same folds. Wherever k is asked for, it is a count or a share of the features.
    """

    datasets: Sequence[Dataset]
    _entrants: Sequence[Entrant]
    settings: Settings
    _cells: Mapping[CellId, Cell]

    def __repr__(self) -> str:
        return f"<Results: {len(self.methods)} methods on {len(self.datasets)} data sets>"

    @property
    def methods(self) -> list[str]:
        return [entrant.name for entrant in self._entrants]

    @cached_property
    def curves(self) -> pd.DataFrame:
        """dataset, method, fold, k, metric, value."""
        return self._tidy(self.methods)

    @cached_property
    def baseline(self) -> pd.DataFrame:
        """The scores with all features: dataset, fold, k, metric, value."""
        return self._tidy([ALL_FEATURES]).drop(columns="method")

    @cached_property
    def summary(self) -> pd.DataFrame:
        """dataset, method, metric, mean, std: over k, after averaging the folds at each k."""
        rows = [
            (data.name, method, metric, values.mean(), values.std())
            for data, method, folds in self._finished(self.methods)
            for metric in METRICS
            for values in [_over_folds(folds, metric)]
        ]
        return pd.DataFrame(rows, columns=["dataset", "method", "metric", "mean", "std"])

    @cached_property
    def failures(self) -> pd.DataFrame:
        """dataset, method, fold, reason: the cells that could not be computed."""
        rows = [(*id, cell.failure) for id, cell in sorted(self._cells.items()) if cell.failure]
        return pd.DataFrame(rows, columns=[*CellId._fields, "reason"])

    @cached_property
    def rankings(self) -> pd.DataFrame:
        """dataset, method, fold, rank, index, feature."""
        rows = [
            (data.name, method, fold, place, index, data.feature_names[index])
            for data, method, _ in self._finished(self.methods)
            for fold, ranking in enumerate(self._rankings(data, method))
            for place, index in enumerate(ranking.tolist(), 1)
        ]
        return pd.DataFrame(rows, columns=[*CellId._fields, "rank", "index", "feature"])

    @property
    def notes(self) -> list[str]:
        """What a reader of these results should bear in mind."""
        imported = [e.name for e in self._entrants if isinstance(e.method, Ranking)]
        notes = []
        if imported and (self.settings.folds or any(d.test is None for d in self.datasets)):
            notes.append(
                f"{listed(imported)} was made elsewhere. If it saw rows that are test rows here, "
                "its scores are too good."
            )
        ranges = {data.name: self.settings.ks_for(data) for data in self.datasets}
        if coarse := [name for name, ks in ranges.items() if ks[-1] - ks[0] >= len(ks)]:
            notes.append(f"On {listed(coarse)}, k takes {COARSE_POINTS} evenly spaced values.")
        return notes

    def selected(self, dataset: str, method: str, k: int | float) -> Array:
        """The k features to take away: selected on a given split's training rows, else on all."""
        data, count = self._dataset_and_count(dataset, k)
        entrant = next((entrant for entrant in self._entrants if entrant.name == method), None)
        if entrant is None:
            raise InputError(f"The methods are {listed(self.methods)}, not {quoted(method)}.")
        if data.test and not self.settings.folds and (saved := self._rankings(data, method)):
            return saved[0][:count]
        return rank(entrant.prepared(data, self.settings, 0), data.train, count)

    def at(self, k: int | float) -> pd.DataFrame:
        """Like `summary`, but at one k; std is across folds. Sets not scored there are absent."""
        rows = [
            (data.name, method, metric, values.mean(), values.std())
            for data, method, folds in self._finished(self.methods)
            if (step := self.settings.step_at(k, data)) is not None
            for metric in METRICS
            for values in [np.array([curve.metrics[metric][step] for curve in folds])]
        ]
        return pd.DataFrame(rows, columns=self.summary.columns)

    def smallest_k(self, metric: str, margin: float = 0.05) -> pd.DataFrame:
        """dataset, method, k, share: the first k no worse than all features by over `margin`.

        The margin is a share of the score with all features. k is missing if none is so good.
        """
        sign, rows = 1 if metric_named(metric).higher_is_better else -1, []
        for data, method, folds in self._finished(self.methods):
            if reference := self._curves(data, ALL_FEATURES):
                goal = _over_folds(reference, metric)[0]
                enough = sign * (_over_folds(folds, metric) - goal) >= -margin * abs(goal) - 1e-12
                k = folds[0].ks[enough.argmax()] if enough.any() else np.nan
                rows.append((data.name, method, k, k / data.n_features))
        return pd.DataFrame(rows, columns=["dataset", "method", "k", "share"]).astype(
            {"k": "Int64"}
        )

    def agreement(self, dataset: str, k: int | float) -> pd.DataFrame:
        """Features x methods: the share of folds that select each, the most agreed-on first."""
        data, count = self._dataset_and_count(dataset, k)
        shares, earliness = {}, np.zeros(data.n_features)
        for _, method, folds in self._finished(self.methods, [data]):
            picks = np.array([ranking[:count] for ranking in self._rankings(data, method)])
            shares[method] = np.bincount(picks.ravel(), minlength=data.n_features) / len(folds)
            np.add.at(earliness, picks, count - np.arange(count))
        frame = pd.DataFrame(shares, index=pd.Index(data.feature_names, name="feature"))
        total = frame.sum(axis=1).to_numpy().round(10)
        return frame.iloc[np.lexsort((-earliness, -total))[: np.count_nonzero(total)]]

    def stability(self, dataset: str, k: int | float) -> pd.Series:
        """Kuncheva's index by method: 1 if every fold selects the same, about 0 by chance."""
        data, count = self._dataset_and_count(dataset, k)
        by_chance, found = count**2 / data.n_features, {}
        for _, method, _ in self._finished(self.methods, [data]):
            subsets = [set(ranking[:count]) for ranking in self._rankings(data, method)]
            shared = [len(a & b) for a, b in combinations(subsets, 2)]
            is_defined = shared and count < data.n_features
            found[method] = (
                (np.mean(shared) - by_chance) / (count - by_chance) if is_defined else np.nan
            )
        return pd.Series(found, name="stability", dtype=float)

    def label_f1(self, dataset: str, k: int | float) -> pd.DataFrame:
        """Labels x methods: each label's F1 at k, and in a last column with all features."""
        data, count = self._dataset_and_count(dataset, k)
        columns = {
            method: np.mean([c.label_f1[np.abs(c.ks - count).argmin()] for c in folds], axis=0)
            for _, method, folds in self._finished([*self.methods, ALL_FEATURES], [data])
        }
        return pd.DataFrame(columns, index=pd.Index(data.label_names, name="label"))

    def _dataset(self, name: str) -> Dataset:
        by_name = {data.name: data for data in self.datasets}
        if name not in by_name:
            raise InputError(f"The results are for {listed(by_name)}, not {quoted(name)}.")
        return by_name[name]

    def _dataset_and_count(self, name: str, k: int | float) -> tuple[Dataset, int]:
        data = self._dataset(name)
        ks = self.settings.ks_for(data)
        if (step := self.settings.step_at(k, data)) is None:
            raise InputError(f"{name} was not scored at k = {k}. Its ks are {listed(ks)}.")
        return data, int(ks[step])

    def _folds(self, data: Dataset, method: str) -> list[Cell]:
        ids = (CellId(data.name, method, fold) for fold in range(self.settings.folds or 1))
        cells = [self._cells.get(id, Cell()) for id in ids]
        return cells if all(cell.curve for cell in cells) else []

    def _curves(self, data: Dataset, method: str) -> list[Curve]:
        return [cell.curve for cell in self._folds(data, method) if cell.curve]

    def _rankings(self, data: Dataset, method: str) -> list[Array]:
        return [cell.ranking for cell in self._folds(data, method) if cell.ranking is not None]

    def _finished(
        self, methods: list[str], datasets: Sequence[Dataset] | None = None
    ) -> Iterator[tuple[Dataset, str, list[Curve]]]:
        for data in datasets or self.datasets:
            yield from ((data, m, folds) for m in methods if (folds := self._curves(data, m)))

    def _tidy(self, methods: list[str]) -> pd.DataFrame:
        frames = [
            pd.DataFrame(
                {
                    **CellId(data.name, method, fold)._asdict(),
                    "k": curve.ks.repeat(len(METRICS)),
                    "metric": list(METRICS) * len(curve.ks),
                    "value": np.column_stack([curve.metrics[name] for name in METRICS]).ravel(),
                }
            )
            for data, method, folds in self._finished(methods)
            for fold, curve in enumerate(folds)
        ]
        empty = pd.DataFrame(columns=[*CellId._fields, "k", "metric", "value"])
        return pd.concat(frames, ignore_index=True) if frames else empty


def _over_folds(folds: list[Curve], metric: str) -> Array:
    return np.mean([curve.metrics[metric] for curve in folds], axis=0)
