"""Distances between rows, added up one column at a time so that no rows x rows matrix is held.

Callers check with `require_scaled`, and give a row that exists and a type for each column.
"""

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import kernel
from mlfs.information.column_layout import Columns

# Distances this close are equal: 0.3 - 0.2 and 0.2 - 0.1 differ only by rounding.
TIE = 1e-12


@kernel
def difference(a: float, b: float, is_nominal: bool, squared: bool) -> float:
    if is_nominal:
        return 1.0 if a != b else 0.0
    return (a - b) * (a - b) if squared else abs(a - b)


@kernel
def read_row(columns: Columns, row: int) -> Array:
    """One row with its zeros."""
    out = np.zeros(len(columns.start) - 1)
    for column in range(len(out)):
        low, high = columns.start[column], columns.start[column + 1]
        if high - low == columns.n_rows:
            out[column] = columns.values[low + row]
            continue
        while low < high:
            middle = (low + high) >> 1
            if columns.rows[middle] < row:
                low = middle + 1
            else:
                high = middle
        if low < columns.start[column + 1] and columns.rows[low] == row:
            out[column] = columns.values[low]
    return out


@kernel
def distances_from(columns: Columns, query: Array, nominal: Array, squared: bool) -> Array:
    """Manhattan or squared Euclidean distances from `query` to every row."""
    distances = np.zeros(columns.n_rows)
    for column in range(len(nominal)):
        first, last = columns.start[column], columns.start[column + 1]
        values, x, is_nominal = columns.values[first:last], query[column], nominal[column]
        if last - first == len(distances):
            for row in range(len(distances)):
                distances[row] += difference(x, values[row], is_nominal, squared)
            continue
        rows = columns.rows[first:last]
        from_zero = difference(x, 0.0, is_nominal, squared)
        if from_zero:
            for row in range(len(distances)):
                distances[row] += from_zero
        for entry in range(len(values)):
            term = difference(x, values[entry], is_nominal, squared)
            distances[np.uint32(rows[entry])] += term - from_zero
    return distances
