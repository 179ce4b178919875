"""Rough one-core seconds for a cell, for the time that is left and the notice before a wait."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.evaluation.curve_time import counting_seconds, curve_cost
from mlfs.evaluation.splits import TEST_SHARE
from mlfs.selection.method import Method
from mlfs.study.settings import Settings

_ROWS_LOOKED_AT = 200
# An inner fold has about two thirds of the rows, and is scored by one classifier.
_TRIAL_SHARE = 0.5


class CellCost(NamedTuple):
    """`quadratic` is the part of the other two that grows with the square of the rows."""

    selecting: float
    scoring: float
    quadratic: float

    @property
    def seconds(self) -> float:
        return self.selecting + self.scoring


def cell_cost(
    data: Dataset, method: Method | None, n_train: int, n_test: int, ks: Array
) -> CellCost:
    """With no method, the cost of the reference line."""
    top = data.train.values[:_ROWS_LOOKED_AT]
    density = (top.nnz if sparse.issparse(top) else np.count_nonzero(top)) / np.prod(top.shape)
    curve = curve_cost(n_train, n_test, ks, data.n_labels, density)
    if method is None:
        return CellCost(0, curve.seconds, curve.neighbours)
    searching = method.quadratic_seconds(data.train, n_train)
    fit = searching + counting_seconds(n_train, data.n_features, int(ks[-1]), data.n_labels)
    trials = _TRIAL_SHARE * method.n_trials
    return CellCost(
        fit + trials * (fit + curve.svm), curve.seconds, searching * (1 + trials) + curve.neighbours
    )


def slowest_set(
    datasets: Sequence[Dataset], methods: Sequence[Method], settings: Settings
) -> tuple[str, int, float]:
    """The set with the most neighbour search: its name, the rows used, and the seconds."""
    found = []
    for data in datasets:
        n_rows = min(data.n_rows, settings.sample or data.n_rows)
        n_train, n_splits = _rough_split(data, settings, n_rows)
        cells: list[tuple[Method | None, Array]] = [(m, settings.ks_for(data)) for m in methods]
        cells += [(None, np.array([data.n_features]))] * settings.baseline
        each = sum(cell_cost(data, m, n_train, n_rows - n_train, ks).quadratic for m, ks in cells)
        found.append((data.name, n_rows, n_splits * each))
    return max(found, key=lambda one: one[2])


def _rough_split(data: Dataset, settings: Settings, n_rows: int) -> tuple[int, int]:
    """Training rows and splits, without the wait for the splits themselves."""
    if data.test is not None and settings.keeps_given_splits:
        return n_rows * len(data.train) // data.n_rows, 1
    folds = getattr(settings.splitter, "n_splits", 5) if settings.splitter else settings.folds
    share = 1 / max(folds, 2) if folds else settings.test_size or TEST_SHARE
    n_test = min(round(share * n_rows) if share < 1 else int(share), n_rows - 1)
    return n_rows - n_test, (folds or 1) * settings.repeats
