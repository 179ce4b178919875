"""A comparison's cells as tidy tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.data.suspects.set_aside import without_keys
from mlfs.errors import InputError, listed, quoted
from mlfs.evaluation.curves import Curve
from mlfs.evaluation.metrics import METRICS, metric_named
from mlfs.evaluation.splits import Split, sample_of
from mlfs.selection.method import Method
from mlfs.study.cells import ALL_FEATURES, NO_FEATURES, Cell, CellId
from mlfs.study.facts import DataFacts
from mlfs.study.settings import Settings
from mlfs.study.splitting import Splitting
from mlfs.study.study_facts import StudyFacts
from mlfs.study.tasks import context_of
from mlfs.study.tuning import first_k
from mlfs.study.versions import installed_versions

if TYPE_CHECKING:
    from mlfs.statistics.standings import Standings


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """The outcome of `mlfs.compare`.

    `fold` numbers every split of a data set. A method appears for a set only once all its splits
    are done, so that every figure rests on the same ones. Wherever k is asked for, it is a count
    or a share of the features.
    """

    study: StudyFacts
    _cells: Mapping[CellId, Cell]
    _splittings: Mapping[str, Splitting]
    _saved_notes: Sequence[str] | None = None
    versions: Mapping[str, str] = field(default_factory=installed_versions)
    _drafts: Mapping[CellId, Cell] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Results: {len(self.methods)} methods on {len(self.facts)} data sets>"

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
        return (
            0 < sum(id.method != NO_FEATURES for id in self._cells) == per_split * len(self.splits)
        )

    @cached_property
    def metrics(self) -> list[str]:
        """The metrics that these results have. Those of earlier releases lack macro_auc."""
        curves = [cell.curve for cell in self._cells.values() if cell.curve]
        return [name for name in METRICS if all(name in curve.metrics for curve in curves)]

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
        splitting = self._splittings.get(self.study.facts_of(dataset).name)
        return splitting.words if splitting else "not split yet"

    @cached_property
    def curves(self) -> pd.DataFrame:
        """dataset, method, fold, k, metric, value."""
        return self._tidy(self.methods)

    @cached_property
    def drafts(self) -> pd.DataFrame:
        """Like `curves`, for the methods that are under way on a set: what is known so far.

        That is their finished splits or, before any, the first split at some values of k.
        """
        done = {id: cell.curve for id, cell in self._cells.items() if cell.curve}
        begun = {id[:2] for id in done}
        finished = {(data.name, method) for data, method, _ in self._finished(self.methods)}
        failed = {id[:2] for id, cell in self._cells.items() if cell.failure}
        rough = {id: c.curve for id, c in self._drafts.items() if c.curve and id[:2] not in begun}
        return self._frame(
            (id, curve)
            for id, curve in sorted((done | rough).items())
            if id.method in self.methods and id[:2] not in finished | failed
        )

    @cached_property
    def baseline(self) -> pd.DataFrame:
        """The scores with all features: dataset, fold, k, metric, value."""
        return self._tidy([ALL_FEATURES]).drop(columns="method")

    @cached_property
    def no_features(self) -> pd.DataFrame:
        """Like `baseline`: the best that a constant answer scores. Earlier releases saved none."""
        return self._tidy([NO_FEATURES]).drop(columns="method")

    @cached_property
    def summary(self) -> pd.DataFrame:
        """dataset, method, metric, mean, std: over k, after averaging the folds at each k."""
        rows = [
            (data.name, method, metric, values.mean(), values.std())
            for data, method, folds in self._finished(self.methods)
            for metric in self.metrics
            for values in [_over_folds(folds, metric)]
        ]
        return pd.DataFrame(rows, columns=["dataset", "method", "metric", "mean", "std"])

    @cached_property
    def by_split(self) -> pd.DataFrame:
        """dataset, method, metric, fold, mean: each split's mean over k."""
        rows = [
            (data.name, method, metric, fold, curve.metrics[metric].mean())
            for data, method, folds in self._finished(self.methods)
            for metric in self.metrics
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

    def selected(
        self, dataset: str, method: str, k: int | float, rows: Dataset | None = None
    ) -> Array:
        """The k features to take away: selected on a given split's training rows, else on all.

        Saved results read the data again for that, unless it is given as `rows`.
        """
        if rows is not None and rows.checksum != self.study.facts_of(dataset).checksum:
            raise InputError(f"These are not the rows of {dataset} that the results were made on.")
        (facts, count), chosen = self._dataset_and_count(dataset, k), self.method(method)
        if dataset in self.study.on_given_splits and (saved := self._rankings(facts, method)):
            return saved[0][:count]
        given, settings = rows or self.study.rows(dataset), self.settings
        train = without_keys(given, keep=[given.feature_names[j] for j in facts.candidates]).train
        used = sample_of(len(train), settings.sample, settings.seed)
        whole, ks = Split(used, used[:0], settings.seed), settings.ks_for(facts)
        context = context_of(given, facts.candidates, ks[ks <= count], settings, whole)
        return facts.candidates[first_k(chosen.rank(train.take(used), context), count)]

    def at(self, k: int | float) -> pd.DataFrame:
        """Like `summary`, but at one k; std is across folds. Sets not scored there are absent."""
        rows = [
            (data.name, method, metric, values.mean(), values.std())
            for data, method, folds in self._finished(self.methods)
            if (step := self.settings.step_at(k, data)) is not None
            for metric in self.metrics
            for values in [np.array([curve.metrics[metric][step] for curve in folds])]
        ]
        return pd.DataFrame(rows, columns=self.summary.columns)

    def split_scores(
        self, metric: str, k: int | float | None = None, references: bool = False
    ) -> pd.DataFrame:
        """dataset, method, fold, value: at k, or the mean over k. Sets not scored at k are absent.

        With `references`, "all features" and "no features" stand among the methods.
        """
        self._check_metric(metric)
        rows = []
        for data in self.facts:
            step = slice(None) if k is None else self.settings.step_at(k, data)
            methods = (
                [] if step is None else self.methods + [ALL_FEATURES, NO_FEATURES] * references
            )
            for method in methods:
                at = step if method in self.methods else 0
                values = [curve.metrics[metric][at].mean() for curve in self._curves(data, method)]
                rows += [(data.name, method, *scored) for scored in enumerate(values)]
        return pd.DataFrame(rows, columns=[*CellId._fields, "value"])

    def standings(
        self, metric: str = "macro_f1", k: int | float | None = None, **options: Any
    ) -> "Standings":
        """The table, ranks, tests and verdict for one metric, at k or as the mean over k.

        `options` are `alpha`, and the `methods` and `datasets` to keep.
        """
        # The one import that points down: statistics is built on these results.
        from mlfs.statistics.standings import standings_of

        return standings_of(self, metric, k, **options)

    def smallest_k(self, metric: str, margin: float = 0.05) -> pd.DataFrame:
        """dataset, method, k, share, held_out, all_features: how many features are enough.

        Enough is no worse than all features by over `margin`, a share of their score. For each
        split, the first such k is found on the other splits. `k` is the median of those, and is
        missing if most find none: raise `max_k` to look further. `held_out` is the mean score of
        each split at the k that the others found, or at the largest k.

        With one split, `held_out` is missing. `k` then only says where the curve meets the line,
        and is no advice: it was found on the rows that score it.
        """
        self._check_metric(metric)
        sign, rows = 1 if metric_named(metric).higher_is_better else -1, []
        for data, method, folds in self._finished(self.methods):
            if reference := self._curves(data, ALL_FEATURES):
                own, whole = (
                    np.array([c.metrics[metric] for c in cs]) for cs in (folds, reference)
                )
                goals = _mean_of_the_others(whole)
                enough = sign * (_mean_of_the_others(own) - goals) >= -margin * abs(goals) - 1e-12
                steps = np.where(enough.any(axis=1), enough.argmax(axis=1), own.shape[1])
                k = np.r_[folds[0].ks, np.nan][np.sort(steps)[len(steps) // 2]]
                scores = own[np.arange(len(own)), steps.clip(max=own.shape[1] - 1)]
                held_out = scores.mean() if len(folds) > 1 else np.nan
                rows.append((data.name, method, k, k / data.n_features, held_out, whole.mean()))
        columns = ["dataset", "method", "k", "share", "held_out", "all_features"]
        return pd.DataFrame(rows, columns=columns).astype({"k": "Int64"})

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

    def label_floor(self, dataset: str) -> pd.Series:
        """Each label's F1 if the answer is always yes. Earlier releases saved none."""
        data = self.study.facts_of(dataset)
        folds = [curve.label_f1[0] for curve in self._curves(data, NO_FEATURES)]
        labels = pd.Index(data.label_names, name="label")
        return pd.Series(np.mean(folds, axis=0) if folds else np.nan, labels, name=NO_FEATURES)

    def _check_metric(self, metric: str) -> None:
        title = metric_named(metric).title
        if metric not in self.metrics:
            raise InputError(f"These results were saved before {title} existed. Run them again.")

    def _dataset_and_count(self, name: str, k: int | float) -> tuple[DataFacts, int]:
        data = self.study.facts_of(name)
        ks = self.settings.ks_for(data)
        if (step := self.settings.step_at(k, data)) is None:
            raise InputError(f"{name} was not scored at k = {k}. Its ks are {listed(ks)}.")
        return data, int(ks[step])

    def _folds(self, data: DataFacts, method: str) -> list[Cell]:
        splitting = self._splittings.get(data.name)
        folds = range(len(splitting.sizes) if splitting else 0)
        cells = [self._cells.get(CellId(data.name, method, fold), Cell()) for fold in folds]
        return cells if all(cell.curve for cell in cells) else []

    def _shown(self) -> Iterator[tuple[CellId, Cell]]:
        for data, method, _ in self._finished(self.methods):
            for fold, cell in enumerate(self._folds(data, method)):
                yield CellId(data.name, method, fold), cell

    def _curves(self, data: DataFacts, method: str) -> list[Curve]:
        return [cell.curve for cell in self._folds(data, method) if cell.curve]

    def _rankings(self, data: DataFacts, method: str) -> list[Array]:
        return [cell.ranking for cell in self._folds(data, method) if cell.ranking is not None]

    def _finished(
        self, methods: list[str], datasets: Sequence[DataFacts] | None = None
    ) -> Iterator[tuple[DataFacts, str, list[Curve]]]:
        for data in datasets or self.facts:
            yield from ((data, m, folds) for m in methods if (folds := self._curves(data, m)))

    def _tidy(self, methods: list[str]) -> pd.DataFrame:
        return self._frame(
            (CellId(data.name, method, fold), curve)
            for data, method, folds in self._finished(methods)
            for fold, curve in enumerate(folds)
        )

    def _frame(self, curves: Iterable[tuple[CellId, Curve]]) -> pd.DataFrame:
        frames = [
            pd.DataFrame(
                {
                    **id._asdict(),
                    "k": curve.ks.repeat(len(self.metrics)),
                    "metric": self.metrics * len(curve.ks),
                    "value": np.column_stack([curve.metrics[m] for m in self.metrics]).ravel(),
                }
            )
            for id, curve in curves
        ]
        empty = pd.DataFrame(columns=[*CellId._fields, "k", "metric", "value"])
        return pd.concat(frames, ignore_index=True) if frames else empty


def _mean_of_the_others(by_fold: Array) -> Array:
    """For each fold, or for a lone fold itself."""
    return (by_fold.sum(axis=0) - by_fold) / (len(by_fold) - 1) if len(by_fold) > 1 else by_fold


def _over_folds(folds: list[Curve], metric: str) -> Array:
    return np.mean([curve.metrics[metric] for curve in folds], axis=0)
