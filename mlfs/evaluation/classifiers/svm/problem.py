"""What the two solvers share."""

from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import assume
from mlfs.information.column_layout import ByRow, Columns, require_scaled

# Where a test row lies on the boundary itself, the weights are found to within this.
GRADIENT_TOLERANCE = 1e-7
MOST_NEWTON_STEPS = 500
# A line search ends when the slope has fallen to this share of what it was.
FLAT_ENOUGH = 0.1
# A decision this close to 0 is a tie, which LinearSVC calls negative.
DECISION_TIE = 1e-6


class Problem(NamedTuple):
    """Column 0 is the intercept's. Step i uses the first `sizes[i]` columns.

    No test row is longer there than `longest[i]`.
    """

    train: Columns
    by_row: ByRow
    test: Columns
    sizes: Array
    longest: Array


def problem_of(train: Columns, test: Columns, widths: Array) -> Problem:
    require_scaled(train, test)
    assume(train.n_columns == test.n_columns, "the same columns in training and test rows")
    assume((np.diff(np.r_[0, widths, train.n_columns]) >= 0).all(), "rising widths")
    train, test, sizes = _with_intercept(train), _with_intercept(test), widths + 1
    longest = np.sqrt([squares.max() for squares in test.squared_lengths(sizes)])
    return Problem(train, train.row_entries(), test, sizes, longest)


def _with_intercept(columns: Columns) -> Columns:
    n_rows = columns.n_rows
    rows = np.r_[np.arange(n_rows, dtype=np.int32), columns.rows]
    values = np.r_[np.ones(n_rows), columns.values]
    return Columns(np.r_[0, columns.start + n_rows], rows, values, n_rows)
