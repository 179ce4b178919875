"""The features as the matrix that a linear method works on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlfs.arrays import Array, Matrix
from mlfs.information.columns import Columns
from mlfs.information.scaling import Scaling
from mlfs.selection.base import Problem


@dataclass(frozen=True, eq=False)
class Design:
    """Features scaled to [0, 1], with a column for each category of a nominal one.

    Feature f has the columns from `bounds[f]` up to `bounds[f + 1]`.
    """

    columns: Columns
    bounds: Array

    @classmethod
    def of(cls, problem: Problem) -> "Design":
        features = range(problem.columns.n_columns)
        scaling = Scaling.fit(problem.columns, problem.nominal, features, one_hot=True)
        return cls(scaling.apply(problem.columns), np.r_[0, scaling.widths])

    @cached_property
    def X(self) -> Matrix:
        """Rows x columns: a CSR array if it is mostly zero, else a dense one."""
        X = self.columns.by_row()
        return X.toarray() if X.nnz > np.prod(X.shape) / 4 else X

    def norms(self, W: Array) -> Array:
        """‖W_f‖ of each feature, over all the rows of W that are its own."""
        return np.sqrt(np.add.reduceat((W**2).sum(axis=1), self.bounds[:-1]))
