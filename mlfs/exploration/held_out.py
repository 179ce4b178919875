"""Each label's AUC on inner folds of the training rows. The test rows take no part."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from mlfs.arrays import Array
from mlfs.compute.threads import one_blas_thread
from mlfs.data.dataset import Dataset
from mlfs.errors import InputError
from mlfs.evaluation.metrics import label_aucs
from mlfs.evaluation.ridge import moments_of, predictions
from mlfs.evaluation.splits import Split, splits_of, splits_of_set
from mlfs.exploration.label_measures import CHANCE
from mlfs.information.column_layout import columns_of
from mlfs.information.diagnostics import BinnedData
from mlfs.information.measures import Information
from mlfs.progress import stage, tracked

FOLDS = 3
MOST_ROWS = 20_000
FEATURES_PER_LABEL = 30
_MOST_BINS = 32
_PENALTY = 3.0


class HeldOut:
    """Ridge regression on each feature's bins and, where it is cut into intervals, its ranks.

    The bins catch a label that peaks in the middle, and the ranks what a crowded bin hides.
    Where the rows cannot be split, `problem` says why, and every AUC is NaN.
    """

    def __init__(self, data: Dataset, like: BinnedData) -> None:
        try:
            self.rows = splits_of_set(data, sample=MOST_ROWS)[0].parts_of_set(data)[0]
            self._folds, self.problem = splits_of(self.rows, FOLDS, owner=data.name), None
        except InputError as error:
            self.rows, self._folds, self.problem = data.train, [], str(error)
        own = replace(data, train=self.rows, test=None)
        self._binned = BinnedData(own, like.binning.cuts.shape[1] + 1, like.strategy)
        self._columns = columns_of(self.rows.values)
        self._terms = lru_cache(256)(self._terms_of)
        self._of_sorted = lru_cache(64)(self._fitted_on)
        counts = np.zeros((2, len(self._folds), data.n_labels))
        for value, place in np.ndindex(counts.shape[:2]):
            counts[value, place] = (self.rows.Y[self._folds[place].test] == value).sum(axis=0)
        # By fold and label: the known rows, and the pairs of one with the label and one without.
        self._known, self._pairs = counts.sum(axis=0), counts.prod(axis=0)
        self._all_pairs = np.where(self._pairs.any(axis=0), self._pairs.sum(axis=0), np.nan)
        self.rarer_rows = counts.sum(axis=1).min(axis=0)

    @cached_property
    def chance(self) -> Array:
        """The AUC that a label unrelated to the features stays under, nineteen times in twenty."""
        # Mann and Whitney's variance, doubled: a pair of rows counts in the folds of both.
        variance = 2 * (self._pairs * (self._known + 1) / 12).sum(axis=0)
        return np.minimum(0.5 + ndtri(1 - CHANCE) * np.sqrt(variance) / self._all_pairs, 1)

    @cached_property
    @one_blas_thread()
    def of_best(self) -> Array:
        """From each label's own best features, which are chosen anew within each fold."""
        aucs, Y = [], self.rows.Y
        for place, fold in enumerate(self._folds):
            with stage(place / len(self._folds), (place + 1) / len(self._folds)):
                best = self._best_features(fold.train)
                scores = [
                    _ridge(self._matrix(features), Y[:, [label]], fold)
                    for label, features in tracked(enumerate(best), len(best))
                ]
            aucs.append(label_aucs(np.hstack(scores), Y[fold.test]))
        return self._mean(aucs)

    def of_set(self, features: Iterable[int]) -> Array:
        """From the same features for every label."""
        return self._of_sorted(tuple(sorted(features)))

    @one_blas_thread()
    def _fitted_on(self, features: tuple[int, ...]) -> Array:
        X, Y = self._matrix(features), self.rows.Y
        return self._mean([label_aucs(_ridge(X, Y, fold), Y[fold.test]) for fold in self._folds])

    def _best_features(self, train: Array) -> Array:
        rows = self.rows.take(train)
        variables = self._binned.binning.variables(columns_of(rows.values))
        # Less what its bins alone would give a feature.
        bias = np.diff(variables.start) / (2 * len(rows) * np.log(2))
        with stage(0, 0):
            bits = Information(variables, rows.Y).relevance.T - bias
        return np.argsort(-bits, axis=1, kind="stable")[:, :FEATURES_PER_LABEL]

    def _matrix(self, features: Iterable[int]) -> Array:
        return np.vstack([np.empty((0, len(self.rows)), np.float32), *map(self._terms, features)]).T

    def _terms_of(self, feature: int) -> Array:
        marks = self._binned.variables.marks(feature)
        if len(marks) > _MOST_BINS:
            marks = marks[np.argsort(marks.sum(axis=1), kind="stable")[-_MOST_BINS:]]
        if not self._binned.is_cut(feature):
            return marks
        ranks = rankdata(self._columns.dense(feature), nan_policy="omit")
        return np.vstack([marks, np.nan_to_num(ranks / len(ranks), nan=0.5)], dtype=np.float32)

    def _mean(self, aucs: list[Array]) -> Array:
        return (
            np.nansum(self._pairs * np.reshape(aucs, self._pairs.shape), axis=0) / self._all_pairs
        )


def _ridge(X: Array, Y: Array, fold: Split) -> Array:
    """The fold's test rows x labels."""
    moments = moments_of(X[fold.train], Y[fold.train])
    # Equal rows must tie, whatever the order in which the product was summed.
    return predictions(moments, np.arange(X.shape[1]), X[fold.test], _PENALTY).round(9)
