"""A ridge regression on all labels at once, which grows by one feature at a time."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy.linalg.blas import dger

from mlfs.arrays import Array
from mlfs.selection.design import Design


class Regression(ABC):
    """It grows as a Cholesky factor does. Feature f has columns `bounds[f]` to `bounds[f + 1]`.

    With the selected columns taken out, C holds each column's product with each label and v its
    own penalised squared length. A label's squared error stands in for its entropy, and what a
    feature gains alone for its relevance. `left` is each label's error now.
    """

    def __init__(
        self, bounds: Array, cross: Array, squares: Array, errors: Array, alpha: float, side: int
    ) -> None:
        self._bounds, self._alpha, widths = bounds, alpha, np.diff(bounds)
        self._C, self._v = np.array(cross, float, order="C"), squares + alpha
        # Features of several columns, by width: which they are, their columns, their v as matrices.
        self._blocks = []
        for width in np.unique(widths[widths > 1]):
            features = np.flatnonzero(widths == width)
            columns = bounds[features, None] + np.arange(width)
            self._blocks.append((features, columns, self._within(columns) + alpha * np.eye(width)))
        # One row, of length `side`, for each selected column.
        self._basis, self.n_columns = np.empty((16, side)), 0
        self.gained: list[Array] = []
        self._inverses: list[Any] = []
        self.label_entropy, self.left, self.relevance = errors, errors, self.gains()

    def gains(self) -> Array:
        """The fall in each label's error if a feature were added, shape (features, labels)."""
        gains = self._C**2
        gains /= self._v[:, None]
        if self._blocks:
            gains = gains[self._bounds[:-1]]
        for features, columns, inverse in self._inverted():
            C = self._C[columns]
            gains[features] = (C * (inverse @ C)).sum(axis=1)
        return gains

    def freedom(self) -> Array:
        """Each feature's degrees of freedom: how many of its columns are new to the regression."""
        freedom = 1 - self._alpha / self._v[self._bounds[:-1]]
        for features, columns, inverse in self._inverted():
            freedom[features] = columns.shape[1] - self._alpha * np.einsum("fii", inverse)
        return freedom

    def given(self, picks: Iterable[int]) -> Self:
        """Add those of `picks` that are new since the last call."""
        for pick in islice(picks, len(self.gained), None):
            columns = range(*self._bounds[pick : pick + 2])
            self.gained.append(np.sum([self._add(column) for column in columns], axis=0))
            self.left = self.left - self.gained[-1]
        return self

    def copy(self) -> Self:
        """A regression that can grow apart from this one."""
        twin = copy.copy(self)
        twin._C, twin._basis, twin.gained = self._C.copy(), self._basis.copy(), [*self.gained]
        twin._blocks = [(features, columns, V.copy()) for features, columns, V in self._blocks]
        return twin

    @abstractmethod
    def _within(self, columns: Array) -> Array:
        """For each row of `columns`, the matrix of their centred products."""

    @abstractmethod
    def _rest(self, column: int, basis: Array) -> tuple[Array, Array]:
        """What `basis` leaves of a column: as a row of it, and as a product with every column."""

    def _inverted(self) -> list[tuple[Array, Array, Array]]:
        self._inverses = self._inverses or [(*at, np.linalg.inv(V)) for *at, V in self._blocks]
        return self._inverses

    def _add(self, column: int) -> Array:
        """Take one column out of the labels and the other columns, and give its gain by label."""
        length = np.sqrt(self._v[column])
        new, b = (part / length for part in self._rest(column, self._basis[: self.n_columns]))
        if self.n_columns == len(self._basis):
            self._basis = np.pad(self._basis, ((0, self.n_columns // 2), (0, 0)))
        self._basis[self.n_columns], self.n_columns = new, self.n_columns + 1
        explained = self._C[column] / length
        # C -= outer(b, explained), in place.
        self._C = dger(-1, explained, b, a=self._C.T, overwrite_a=True).T
        # The penalty is a floor that only rounding could break.
        self._v = np.maximum(self._v - b**2, self._alpha)
        for _, columns, V in self._blocks:
            V -= b[columns][:, :, None] * b[columns][:, None, :]
        self._inverses = []
        return explained**2


class RegressionOnRows(Regression):
    """From centred targets. X is never centred, so that it stays sparse: a product with a centred
    vector is the same either way. The basis lies on the shorter side of X."""

    def __init__(self, design: Design, targets: Array, alpha: float) -> None:
        self._design, X, errors = design, design.X, (targets**2).sum(axis=0)
        squares = design.centred_squares
        super().__init__(design.bounds, X.T @ targets, squares, errors, alpha, min(X.shape))

    def _within(self, columns: Array) -> Array:
        # No row is in two categories, so their products follow from their counts.
        X = self._design.X
        sizes = X.sum(axis=0)[columns][:, :, None]
        return sizes * np.eye(columns.shape[1]) - sizes * sizes.mT / X.shape[0]

    def _rest(self, column: int, basis: Array) -> tuple[Array, Array]:
        X, x = self._design.X, self._design.columns.dense(column)
        x = x - x.mean()
        if X.shape[0] < X.shape[1]:
            rest = x - (basis @ x) @ basis
            return rest, rest @ X
        rest = x @ X - basis[:, column] @ basis
        return rest, rest


class RegressionOnGram(Regression):
    """From centred XᵀX and XᵀY, and each label's sum of squares, so no step visits the rows."""

    def __init__(
        self, gram: Array, cross: Array, errors: Array, bounds: Array, alpha: float
    ) -> None:
        self._gram = gram
        super().__init__(bounds, cross, gram.diagonal(), errors, alpha, len(gram))

    def gain_of(self, feature: int) -> tuple[Array, Array]:
        """One feature's row of `gains` and of `freedom`, without working out the others'."""
        columns = slice(*self._bounds[feature : feature + 2])
        C, basis = self._C[columns], self._basis[: self.n_columns, columns]
        V = self._gram[columns, columns] - basis.T @ basis + self._alpha * np.eye(len(C))
        inverse = np.linalg.inv(V)
        freedom = len(C) - self._alpha * inverse.trace()
        return (C * (inverse @ C)).sum(axis=0, keepdims=True), np.array([freedom])

    def _within(self, columns: Array) -> Array:
        return self._gram[columns[:, :, None], columns[:, None, :]]

    def _rest(self, column: int, basis: Array) -> tuple[Array, Array]:
        rest = self._gram[column] - basis[:, column] @ basis
        return rest, rest
