"""The features as the matrix that a linear method works on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import dense
from mlfs.errors import MethodError
from mlfs.information.column_layout import Columns, columns_of
from mlfs.information.scaling import Scaling
from mlfs.selection.base import Problem

LARGEST_SIDE = 6_000


@dataclass(frozen=True, eq=False)
class Design:
    """Features scaled to [0, 1], with a column for each category of a nominal one.

    Feature f has the columns from `bounds[f]` up to `bounds[f + 1]`.
    """

    columns: Columns
    bounds: Array

    @classmethod
    def of(cls, problem: Problem) -> "Design":
        scaling = Scaling.fit(problem.columns, problem.nominal, one_hot=True)
        return cls(scaling.apply(problem.columns), np.r_[0, scaling.widths])

    def among(self, rows: Array) -> "Design":
        """The rows of this mask, on the scale of all rows."""
        return self if rows.all() else Design(columns_of(self.X[rows]), self.bounds)

    @cached_property
    def X(self) -> Matrix:
        """Rows x columns: a CSR array if it is mostly zero, else a dense one."""
        X = self.columns.by_row()
        return X.toarray() if X.nnz > np.prod(X.shape) / 4 else X

    def norms(self, W: Array) -> Array:
        """‖W_f‖ of each feature, over all the rows of W that are its own."""
        return np.sqrt(np.add.reduceat((W**2).sum(axis=1), self.bounds[:-1]))

    def best_of(self, scores: Array) -> Array:
        """Each feature's top score, from one for each column."""
        return np.maximum.reduceat(scores, self.bounds[:-1])

    @cached_property
    def means(self) -> Array:
        return self.X.sum(axis=0) / self.columns.n_rows

    @cached_property
    def squares(self) -> Array:
        """Each column's squared length."""
        return (self.X * self.X).sum(axis=0)

    @cached_property
    def centred_squares(self) -> Array:
        return np.maximum(self.squares - self.columns.n_rows * self.means**2, 0.0)

    def gram_times(self, W: Array) -> Array:
        """XᵀXW. XᵀX is formed only where it is not much larger than X."""
        is_tall = self.columns.n_columns**2 < 4 * len(self.columns.values)
        return self.gram @ W if is_tall else self.X.T @ (self.X @ W)

    @cached_property
    def gram(self) -> Array:
        return dense(self.X.T @ self.X)


def require_small(side: int, method: str, what: str) -> None:
    """Refuse a dense square matrix that would take minutes and gigabytes."""
    if side > LARGEST_SIDE:
        raise MethodError(
            f"{method} needs a {what} x {what} matrix, so it takes up to {LARGEST_SIDE:,} "
            f"{what}; this set has {side:,}. Use a greedy method."
        )


def ridge(X: Matrix, Y: Array, penalty: float, method: str) -> Array:
    """(XᵀX + penalty·Id)⁻¹XᵀY, solved on the shorter side of X."""
    is_wide = X.shape[0] < X.shape[1]
    require_small(min(X.shape), method, "rows" if is_wide else "features")
    square = dense(X @ X.T if is_wide else X.T @ X)
    square.flat[:: len(square) + 1] += penalty
    return X.T @ np.linalg.solve(square, Y) if is_wide else np.linalg.solve(square, X.T @ Y)
