"""Discrete variables as bit masks, and their joint counts by AND and popcount."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from mlfs.arrays import Array
from mlfs.information.columns import kernel


def _popcount(context: Any, word: Any) -> Any:
    """The processor's count of set bits, for use inside kernels."""
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


popcount: Any = intrinsic(_popcount)


class Variables(NamedTuple):
    """Variable v owns the columns `start[v]:start[v + 1]` of `masks`, which is words x masks.

    Each mask marks the rows with one value, and `counts` says how many there are. One value of
    each variable has no mask: its counts follow by subtraction.
    """

    masks: Array
    start: Array
    counts: Array
    n_rows: int

    @property
    def size(self) -> int:
        return len(self.start) - 1

    def one(self, variable: int) -> "Variables":
        first, last = self.start[variable : variable + 2]
        masks = self.masks[:, first:last].copy()
        return Variables(masks, np.array([0, last - first]), self.counts[first:last], self.n_rows)

    def codes(self, variable: int) -> Array:
        """One code per row, in no particular order of values."""
        return _codes(self, variable)


def pack(start: Array, rows: Array, codes: Array, zero_code: Array, n_rows: int) -> Variables:
    """Pack codes laid out as in `Columns`. Rows left out of a column have its `zero_code`."""
    masks, mask_start, counts = _pack(start, rows, codes, zero_code, n_rows)
    return Variables(masks, mask_start, counts, n_rows)


def pack_dense(codes: Array) -> Variables:
    """Pack non-negative codes of shape variables x rows."""
    size, n_rows = codes.shape
    flat = np.array(codes, dtype=np.int32, order="C").ravel()
    start, no_rows = np.arange(size + 1) * n_rows, np.empty(0, np.int32)
    return pack(start, no_rows, flat, np.zeros(size, np.int64), n_rows)


def entropy(variables: Variables) -> Array:
    """H(v) of each variable, in bits."""
    return joint_entropy(pack_dense(np.zeros((1, variables.n_rows))), variables)[0]


def joint_entropy(few: Variables, many: Variables) -> Array:
    """H(a, b) in bits, of shape few x many. The inner loops run along `many`."""
    table = n_log_n(few.n_rows)
    return (table[-1] - _sum_cells(few, many, table)) / few.n_rows


@lru_cache(maxsize=16)
def n_log_n(n_rows: int) -> Array:
    counts = np.arange(n_rows + 1.0)
    return counts * np.log2(np.maximum(counts, 1))


@kernel
def _pack(
    start: Array, rows: Array, codes: Array, zero_code: Array, n_rows: int
) -> tuple[Array, Array, Array]:
    size = len(start) - 1
    mask_start = np.zeros(size + 1, np.int64)
    unmasked = np.empty(size, np.int64)
    for variable in range(size):
        stored = codes[start[variable] : start[variable + 1]]
        tally = _tally(stored, zero_code[variable], n_rows)
        # Leaving out the commonest value keeps masks sparse, and empty words are skipped.
        unmasked[variable] = tally.argmax() if len(stored) == n_rows else zero_code[variable]
        mask_start[variable + 1] = mask_start[variable] + np.count_nonzero(tally) - 1
    masks = np.zeros(((n_rows + 63) // 64, mask_start[size]), np.uint64)
    counts = np.zeros(mask_start[size], np.int64)
    for variable in range(size):
        stored = codes[start[variable] : start[variable + 1]]
        mask_of = np.full(stored.max() + 1 if len(stored) else 0, -1)
        free, skipped = mask_start[variable], unmasked[variable]
        for entry in range(len(stored)):
            code = stored[entry]
            if code == skipped:
                continue
            if mask_of[code] < 0:
                mask_of[code] = free
                free += 1
            row = entry if len(stored) == n_rows else rows[start[variable] + entry]
            masks[row >> 6, mask_of[code]] |= np.uint64(1) << np.uint64(row & 63)
            counts[mask_of[code]] += 1
    return masks, mask_start, counts


@kernel
def _tally(stored: Array, zero_code: int, n_rows: int) -> Array:
    tally = np.zeros(max(stored.max() if len(stored) else 0, zero_code) + 1, np.int64)
    for code in stored:
        tally[code] += 1
    tally[zero_code] += n_rows - len(stored)
    return tally


@kernel
def _sum_cells(few: Variables, many: Variables, table: Array) -> Array:
    """Σ n·log n over the cells of each pair's count table."""
    sums = np.zeros((len(few.start) - 1, len(many.start) - 1))
    shared = np.empty(len(many.counts), np.int64)
    for variable in range(len(sums)):
        rest, rest_total = many.counts.copy(), few.n_rows
        for mask in range(few.start[variable], few.start[variable + 1]):
            shared[:] = 0
            for word in range(len(few.masks)):
                bits, others = few.masks[word, mask], many.masks[word]
                if bits:
                    for other in range(len(shared)):
                        shared[other] += popcount(bits & others[other])
            for other in range(len(shared)):
                rest[other] -= shared[other]
            rest_total -= few.counts[mask]
            _add_table_row(sums[variable], shared, few.counts[mask], many.start, table)
        _add_table_row(sums[variable], rest, rest_total, many.start, table)
    return sums


@kernel
def _add_table_row(sums: Array, cells: Array, total: int, start: Array, table: Array) -> None:
    # Unsigned indices spare the check for negative ones, which doubles this loop's speed.
    mask = np.uint64(0)
    for variable in range(len(sums)):
        left, row_sum = total, 0.0
        while mask < np.uint64(start[variable + 1]):
            left -= cells[mask]
            row_sum += table[np.uint64(cells[mask])]
            mask += np.uint64(1)
        sums[variable] += row_sum + table[np.uint64(left)]


@kernel
def _rows_of(masks: Array, mask: int, count: int) -> Array:
    rows, found = np.empty(count, np.int64), 0
    for word in range(len(masks)):
        bits = masks[word, mask]
        while bits:
            below = bits - np.uint64(1)
            rows[found] = 64 * word + popcount(~bits & below)
            found += 1
            bits &= below
    return rows


@kernel
def _codes(variables: Variables, variable: int) -> Array:
    codes, first = np.zeros(variables.n_rows, np.int32), variables.start[variable]
    for mask in range(first, variables.start[variable + 1]):
        for row in _rows_of(variables.masks, mask, variables.counts[mask]):
            codes[row] = 1 + mask - first
    return codes


@kernel
def class_table(variables: Variables, variable: int, classes: Array, sizes: Array) -> Array:
    """Counts of one variable's values by class. Rows of class -1 are left out."""
    first, last = variables.start[variable], variables.start[variable + 1]
    table = np.zeros((last - first + 1, len(sizes)), np.int64)
    for group in range(len(sizes)):
        table[0, group] = sizes[group]
    for mask in range(first, last):
        for row in _rows_of(variables.masks, mask, variables.counts[mask]):
            if classes[row] >= 0:
                table[1 + mask - first, classes[row]] += 1
                table[0, classes[row]] -= 1
    return table
