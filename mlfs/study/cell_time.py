"""Rough one-core seconds for cells, for the time that is left and the notice before a wait."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.evaluation.curve_time import counting_seconds, curve_cost
from mlfs.evaluation.splits import TEST_SHARE
from mlfs.selection.method import Method
from mlfs.study.facts import DataFacts
from mlfs.study.settings import Settings

_ROWS_LOOKED_AT = 200
# An inner fold has about two thirds of the rows, and is scored by one classifier.
_TRIAL_SHARE = 0.5
# What a fit and a curve each take on the smallest data.
_LEAST_SECONDS = 0.005


class CellTime(NamedTuple):
    """`quadratic` is the part of the other two that grows with the square of the rows."""

    selecting: float
    scoring: float
    quadratic: float

    @property
    def seconds(self) -> float:
        return self.selecting + self.scoring


class SetTime(NamedTuple):
    """Of all the cells of one data set, of which `n_rows` are used."""

    name: str
    n_rows: int
    n_cells: int
    seconds: float
    quadratic: float


def cell_time(
    data: Dataset, method: Method | None, n_train: int, n_test: int, ks: Array
) -> CellTime:
    """With no method, the time of the all-features line."""
    top = data.train.values[:_ROWS_LOOKED_AT]
    density = (top.nnz if sparse.issparse(top) else np.count_nonzero(top)) / np.prod(top.shape)
    curve = curve_cost(n_train, n_test, ks, data.n_labels, density)
    scoring = _LEAST_SECONDS + curve.seconds
    if method is None:
        return CellTime(0, scoring, curve.neighbours)
    searching = method.quadratic_seconds(data.train, n_train)
    counting = counting_seconds(n_train, data.n_features, int(ks[-1]), data.n_labels)
    fit, trials = _LEAST_SECONDS + searching + counting, _TRIAL_SHARE * method.n_trials
    return CellTime(
        fit + trials * (fit + curve.svm), scoring, searching * (1 + trials) + curve.neighbours
    )


def set_time(
    data: Dataset, facts: DataFacts, methods: Sequence[Method], settings: Settings
) -> SetTime:
    n_rows = min(data.n_rows, settings.sample or data.n_rows)
    n_train, n_splits = _rough_split(data, settings, n_rows)
    entered: list[tuple[Method | None, Array]] = [(m, settings.ks_for(facts)) for m in methods]
    entered += [(None, np.array([data.n_features]))] * settings.baseline
    times = [cell_time(data, method, n_train, n_rows - n_train, ks) for method, ks in entered]
    seconds, quadratic = sum(t.seconds for t in times), sum(t.quadratic for t in times)
    return SetTime(
        data.name, n_rows, n_splits * len(times), n_splits * seconds, n_splits * quadratic
    )


def _rough_split(data: Dataset, settings: Settings, n_rows: int) -> tuple[int, int]:
    """Training rows and splits, without the wait for the splits themselves."""
    if data.test is not None and settings.keeps_given_splits:
        return n_rows * len(data.train) // data.n_rows, 1
    folds = getattr(settings.splitter, "n_splits", 5) if settings.splitter else settings.folds
    share = 1 / max(folds, 2) if folds else settings.test_size or TEST_SHARE
    n_test = min(round(share * n_rows) if share < 1 else int(share), n_rows - 1)
    return n_rows - n_test, (folds or 1) * settings.repeats
