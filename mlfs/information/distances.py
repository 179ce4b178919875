"""Distances between rows, added up one column at a time so that no rows x rows matrix is held."""

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import kernel
from mlfs.information.column_layout import Columns

# Distances this close are equal: 0.3 - 0.2 and 0.2 - 0.1 differ only by rounding.
TIE = 1e-12
BLOCK_ROWS = 256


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
def add_columns(
    distances: Array,
    query: Array,
    columns: Columns,
    span: tuple[int, int],
    nominal: Array,
    squared: bool,
) -> None:
    """Add the terms of the columns in `span` to the query's distance from every row."""
    for column in range(span[0], span[1]):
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


@kernel
def distances_from(columns: Columns, query: Array, nominal: Array, squared: bool) -> Array:
    """Manhattan or squared Euclidean distances from `query` to every row."""
    distances = np.zeros(columns.n_rows)
    add_columns(distances, query, columns, (np.int64(0), len(nominal)), nominal, squared)
    return distances


@kernel
def nearest_along(
    train: Columns, queries: Columns, block: Array, widths: Array, count: int, skip_own: bool
) -> Array:
    """The nearest training rows of the queries in `block`, using the first `widths` columns.

    The shape is widths x queries x count. Of equally distant rows the lowest index wins.
    """
    found = np.empty((len(widths), len(block), count), np.int32)
    numeric = np.zeros(len(train.start) - 1, np.bool_)
    nearest, their_distance = np.zeros(count, np.int32), np.empty(count)
    for position, row in enumerate(block):
        query, distances = read_row(queries, row), np.zeros(train.n_rows)
        if skip_own:
            distances[row] = np.inf
        used = np.int64(0)
        for step, width in enumerate(widths):
            add_columns(distances, query, train, (used, width), numeric, np.bool_(True))
            used = width
            # Distances only grow, so the neighbours stand unless one of them moved away.
            moved, reach = step == 0, np.inf if step == 0 else 0.0
            for place in range(count):
                moved |= distances[nearest[place]] != their_distance[place]
                reach = max(reach, distances[nearest[place]])
            if moved and count:
                _search(distances, reach, nearest, their_distance)
            for place in range(count):
                found[step, position, place] = nearest[place]
    return found


@kernel
def _search(distances: Array, reach: float, nearest: Array, their_distance: Array) -> None:
    """Fill `nearest` in order, given that enough rows lie within `reach`."""
    size, limit = 0, reach + 2 * TIE * max(reach, 1.0)
    for first in range(0, len(distances), 32):
        chunk = distances[first : first + 32]
        # Counting has no branch, so chunks with no near row go by at vector speed.
        near = 0
        for offset in range(len(chunk)):
            near += chunk[offset] < limit
        if near == 0:
            continue
        for offset in range(len(chunk)):
            distance = chunk[offset]
            if distance >= limit:
                continue
            place = min(size, len(nearest) - 1)
            while place > 0 and their_distance[place - 1] > distance + TIE:
                nearest[place], their_distance[place] = (
                    nearest[place - 1],
                    their_distance[place - 1],
                )
                place -= 1
            nearest[place], their_distance[place] = first + offset, distance
            size += 1
            if size >= len(nearest):
                limit = their_distance[-1] - TIE


def row_blocks(n_rows: int) -> list[Array]:
    """Row indices in blocks of a fixed size, so that sums do not depend on the thread count."""
    return np.split(np.arange(n_rows), range(BLOCK_ROWS, n_rows, BLOCK_ROWS))
