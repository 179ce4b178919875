"""New values for every column: long columns one by one, and runs of short ones all at once."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from mlfs.arrays import Array
from mlfs.information.column_layout import Columns, stack
from mlfs.progress import advance

# From here on, a column's own work outweighs the calls that it takes.
_LONG = 5_000
_ENTRIES_AT_ONCE = 2_000_000


def recoded(
    columns: Columns,
    keeps_zero: Array,
    of_entries: Callable[[Array, Array], Array],
    of_column: Callable[[Array, int], list[Array]],
) -> Columns:
    """`stack` of what `of_column` makes of each dense column and its index.

    A column that `keeps_zero` gives one column, with 0 for 0. There, `of_entries` must do the same
    for non-zero values and their columns' indices.
    """
    at_once = keeps_zero & (np.diff(columns.start) < _LONG)
    kinds = 2 * (columns.start[:-1] // _ENTRIES_AT_ONCE) + at_once
    edges = np.flatnonzero(np.diff(kinds, prepend=-1, append=-1)).tolist()
    parts = [stack([], columns.n_rows)]
    for first, last in pairwise(edges):
        # Only a preparation, so it counts as no progress; but it can be stopped.
        advance(0)
        if at_once[first]:
            owners, rows, values = _non_zeros(columns, first, last)
            new = of_entries(values, first + owners)
            entries = (array[new != 0] for array in (owners, rows, new))
            parts.append(_stacked(columns.n_rows, last - first, *entries))
        else:
            made = (out for j in range(first, last) for out in of_column(columns.dense(j), j))
            parts.append(stack(made, columns.n_rows))
    start = np.cumsum(np.concatenate([[0], *(np.diff(part.start) for part in parts)]))
    rows, values = (
        np.concatenate([p.rows for p in parts]),
        np.concatenate([p.values for p in parts]),
    )
    return Columns(start, rows, values, columns.n_rows)


def _non_zeros(columns: Columns, first: int, last: int) -> tuple[Array, Array, Array]:
    """Their columns, counted from `first`, their rows and their values."""
    start = columns.start[first : last + 1]
    places = start[0] + np.flatnonzero(columns.values[start[0] : start[-1]] != 0)
    owners = np.repeat(np.arange(last - first), np.diff(np.searchsorted(places, start)))
    rows = columns.rows[places] if len(columns.rows) else places - start[owners]
    return owners, rows, columns.values[places]


def _stacked(n_rows: int, n_columns: int, owners: Array, rows: Array, values: Array) -> Columns:
    """Non-zeros, in the layout that `stack` would give their columns."""
    counts = np.bincount(owners, minlength=n_columns)
    is_full = counts >= n_rows / 4
    sizes = np.where(is_full, n_rows, counts)
    start, in_column = np.r_[0, np.cumsum(sizes)], np.arange(len(rows))
    in_column -= (np.cumsum(counts) - counts)[owners]
    places = start[owners] + np.where(is_full[owners], rows, in_column)
    every_row = (np.arange(start[-1]) - np.repeat(start[:-1], sizes)).astype(np.int32)
    stacked = Columns(start, every_row, np.zeros(start[-1]), n_rows)
    stacked.rows[places], stacked.values[places] = rows, values
    return stacked
