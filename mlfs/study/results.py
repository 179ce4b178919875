"""A comparison's cells as tidy tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, listed, quoted
from mlfs.evaluation.curves import Curve
from mlfs.evaluation.metrics import METRICS, metric_named
from mlfs.evaluation.splits import Split, sample_of
from mlfs.selection.method import Method
from mlfs.study.cells import Cell, CellId
from mlfs.study.facts import DataFacts, rows_of
from mlfs.study.settings import Settings
from mlfs.study.splitting import Splitting
from mlfs.study.study import ALL_FEATURES, Study
from mlfs.study.tasks import context_of
from mlfs.study.tuning import first_k
from mlfs.study.versions import installed_versions

SMALLEST_K_CAUTION = (
    "This k is picked on the test rows, so the score there is a little too good; "
    "mlfs choose picks it on training rows."
)


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """The outcome of `mlfs.compare`.

    `fold` numbers every split of a data set. A method appears for a set only once all its splits
    are done, so that every figure rests on the same ones. Wherever k is asked for, it is a count
    or a share of the features.
    """

    study: Study
    _cells: Mapping[CellId, Cell]
    _splittings: Mapping[str, Splitting]
    _saved_notes: Sequence[str] | None = None
    versions: Mapping[str, str] = field(default_factory=installed_versions)

    def __repr__(self) -> str:
        return f"<Results: {len(self.methods)} methods on {len(self.datasets)} data sets>"

    @property
    def datasets(self) -> Sequence[Any]:
        """The `Dataset`s or, in results opened from a folder, their `facts`."""
        return list(self.study.datasets)

    @property
    def facts(self) -> Sequence[DataFacts]:
        """Each data set's name, sizes, names of columns and checksum."""
        return self.study.facts

    @property
    def settings(self) -> Settings:
        return self.study.settings

    @property
    def methods(self) -> list[str]:
        return [method.name for method in self.study.methods]

    def method(self, name: str) -> Method:
        if name not in self.methods:
            raise InputError(f"The methods are {listed(self.methods)}, not {quoted(name)}.")
        return self.study.methods[self.methods.index(name)]

    @property
    def is_complete(self) -> bool:
        per_split = len(self.methods) + self.settings.baseline
        return 0 < len(self._cells) == per_split * len(self.splits)

    @property
    def n_splits(self) -> int:
        """The most that any data set has."""
        return max((len(splitting.sizes) for splitting in self._splittings.values()), default=1)

    @cached_property
    def splits(self) -> pd.DataFrame:
        """dataset, fold, train_rows, test_rows."""
        rows = [
            (name, fold, *sizes)
            for name, splitting in self._splittings.items()
            for fold, sizes in enumerate(splitting.sizes)
        ]
        return pd.DataFrame(rows, columns=["dataset", "fold", "train_rows", "test_rows"])

    def split_words(self, dataset: str) -> str:
        """How a data set was split, such as "5 folds by group"."""
        splitting = self._splittings.get(self._dataset(dataset).name)
        return splitting.words if splitting else "not split yet"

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
    def by_split(self) -> pd.DataFrame:
        """dataset, method, metric, fold, mean: each split's mean over k."""
        rows = [
            (data.name, method, metric, fold, curve.metrics[metric].mean())
            for data, method, folds in self._finished(self.methods)
            for metric in METRICS
            for fold, curve in enumerate(folds)
        ]
        return pd.DataFrame(rows, columns=["dataset", "method", "metric", "fold", "mean"])

    @cached_property
    def timings(self) -> pd.DataFrame:
        """dataset, method, fold, select_seconds, evaluate_seconds: as first computed."""
        rows = [(*id, cell.select_seconds, cell.evaluate_seconds) for id, cell in self._shown()]
        return pd.DataFrame(rows, columns=[*CellId._fields, "select_seconds", "evaluate_seconds"])

    @cached_property
    def tuned(self) -> pd.DataFrame:
        """dataset, method, fold, parameter, value: what tuning chose."""
        rows = [(*id, *chosen) for id, cell in self._shown() for chosen in cell.tuned.items()]
        columns = [*CellId._fields, "parameter", "value"]
        frame = pd.DataFrame(rows, columns=columns)
        # As objects, so that 3 bins beside a weight of 0.1 do not become 3.0.
        return frame.assign(value=pd.Series([row[-1] for row in rows], dtype=object))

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
        if self._saved_notes is not None:
            return list(self._saved_notes)
        return self.study.notes + [n for s in self._splittings.values() for n in s.notes]

    def selected(self, dataset: str, method: str, k: int | float) -> Array:
        """The k features to take away: selected on a given split's training rows, else on all."""
        (data, count), chosen = self._dataset_and_count(dataset, k), self.method(method)
        if dataset in self.study.on_given_splits and (saved := self._rankings(data, method)):
            return saved[0][:count]
        data, settings = rows_of(data), self.settings
        used = sample_of(len(data.train), settings.sample, settings.seed)
        whole = Split(used, used[:0], settings.seed)
        ks = settings.ks_for(data)
        context = context_of(data, ks[ks <= count], settings, whole)
        return first_k(chosen.rank(data.train.take(used), context), count)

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

        The margin is a share of the score with all features. k is missing if none in the range is
        so good: raise `max_k` to look further. This k is picked on the test rows, so its score is
        a little too good; `mlfs.choose` picks one on training rows.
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
        splitting = self._splittings.get(data.name)
        folds = range(len(splitting.sizes) if splitting else 0)
        cells = [self._cells.get(CellId(data.name, method, fold), Cell()) for fold in folds]
        return cells if all(cell.curve for cell in cells) else []

    def _shown(self) -> Iterator[tuple[CellId, Cell]]:
        for data, method, _ in self._finished(self.methods):
            for fold, cell in enumerate(self._folds(data, method)):
                yield CellId(data.name, method, fold), cell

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
