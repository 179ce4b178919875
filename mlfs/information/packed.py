"""Discrete variables as bit masks, and their joint counts by AND and popcount."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.information.columns import MOST_PLAIN_CELLS
from mlfs.information.kernels import kernel
from mlfs.information.lanes import popcount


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

    @property
    def is_small(self) -> bool:
        """Whether NumPy counts with these in about the time that a kernel would."""
        return self.n_rows * len(self.counts) <= 2 * MOST_PLAIN_CELLS

    def one(self, variable: int) -> "Variables":
        first, last = self.start[variable : variable + 2]
        masks = self.masks[:, first:last].copy()
        return Variables(masks, np.array([0, last - first]), self.counts[first:last], self.n_rows)

    def marks(self, variable: int) -> Array:
        """The variable's masks as 0 and 1, masks x rows."""
        words = self.masks[:, self.start[variable] : self.start[variable + 1]].T
        as_bytes = np.ascontiguousarray(words, "<u8").view(np.uint8)
        return np.unpackbits(as_bytes, axis=1, count=self.n_rows, bitorder="little")

    def codes(self, variable: int) -> Array:
        """One code per row, in no particular order of values."""
        codes = np.zeros(self.n_rows, np.int32)
        for code, marked in enumerate(self.marks(variable).view(bool), 1):
            codes[marked] = code
        return codes


def pack(start: Array, rows: Array, codes: Array, zero_code: Array, n_rows: int) -> Variables:
    """Pack codes laid out as in `Columns`. Rows left out of a column have its `zero_code`."""
    size, room = len(start) - 1, max(codes.max(initial=0), zero_code.max()) + 1
    mask_start, unmasked = np.zeros(size + 1, np.int64), zero_code.astype(np.int64)
    _plan_masks(start, codes, n_rows, np.zeros(room, np.int64), unmasked, mask_start)
    masks = np.zeros(((n_rows + 63) // 64, mask_start[-1]), np.uint64)
    packed = Variables(masks, mask_start, np.zeros(mask_start[-1], np.int64), n_rows)
    _fill_masks(start, rows, codes, unmasked, np.full(room, -1), packed)
    return packed


def pack_dense(codes: Array) -> Variables:
    """Pack non-negative codes of shape variables x rows, with no kernel."""
    size, n_rows = codes.shape
    tallies = [np.bincount(column) for column in codes]
    for tally in tallies:
        tally[tally.argmax()] = 0
    values = [np.flatnonzero(tally) for tally in tallies]
    start = np.cumsum([0, *map(len, values)])
    as_bytes = np.zeros((start[-1], (n_rows + 63) // 64 * 8), np.uint8)
    for variable in range(size):
        marks = np.packbits(codes[variable] == values[variable][:, None], 1, bitorder="little")
        as_bytes[start[variable] : start[variable + 1], : marks.shape[1]] = marks
    masks = np.array(as_bytes.view("<u8").T, np.uint64, order="C")
    return Variables(masks, start, np.bitwise_count(masks).sum(axis=0, dtype=np.int64), n_rows)


def sum_by_variable(variables: Variables, by_mask: Array) -> Array:
    """Add up the last axis over each variable's masks."""
    sums = np.zeros((*by_mask.shape[:-1], variables.size), by_mask.dtype)
    if (has_masks := np.flatnonzero(np.diff(variables.start))).size:
        sums[..., has_masks] = np.add.reduceat(by_mask, variables.start[has_masks], axis=-1)
    return sums


def entropy(variables: Variables) -> Array:
    """H(v) of each variable, in bits."""
    table = n_log_n(variables.n_rows)
    return (table[-1] - _sum_row(variables, variables.counts, variables.n_rows)) / variables.n_rows


def joint_entropy(few: Variables, many: Variables) -> Array:
    """H(a, b) in bits, of shape few x many. The inner loops run along `many`."""
    table = n_log_n(few.n_rows)
    if many.is_small:
        sums = _sum_cells_plainly(few, many)
    else:
        sums = np.zeros((few.size, many.size))
        _sum_cells(few, many, table, np.empty((2, len(many.counts)), np.int64), sums)
    return (table[-1] - sums) / few.n_rows


@lru_cache(maxsize=16)
def n_log_n(n_rows: int) -> Array:
    counts = np.arange(n_rows + 1.0)
    return counts * np.log2(np.maximum(counts, 1))


def _sum_row(many: Variables, cells: Array, total: Array | int) -> Array:
    """Σ n·log n over each variable's values, among `total` rows of which its masks have `cells`."""
    table = n_log_n(many.n_rows)
    return sum_by_variable(many, table[cells]) + table[total - sum_by_variable(many, cells)]


def _sum_cells_plainly(few: Variables, many: Variables) -> Array:
    shared = np.zeros((len(few.counts), len(many.counts)), np.int64)
    for cells, mask in zip(shared, few.masks.T, strict=True):
        np.bitwise_count(mask[:, None] & many.masks).sum(axis=0, out=cells)
    masked = sum_by_variable(few, _sum_row(many, shared, few.counts[:, None]).T).T
    rest = many.counts - sum_by_variable(few, shared.T).T
    return masked + _sum_row(many, rest, few.n_rows - sum_by_variable(few, few.counts)[:, None])


@kernel
def _plan_masks(
    start: Array, codes: Array, n_rows: int, tally: Array, unmasked: Array, mask_start: Array
) -> None:
    for variable in range(len(unmasked)):
        stored, n_values, commonest = codes[start[variable] : start[variable + 1]], 0, 0
        for code in stored:
            tally[code] += 1
        if len(stored) < n_rows:
            tally[unmasked[variable]] = n_rows
        for code in range(len(tally)):
            n_values += tally[code] > 0
            # Leaving out the commonest value keeps masks sparse, and empty words are skipped.
            if tally[code] > commonest:
                commonest, unmasked[variable] = tally[code], code
            tally[code] = 0
        mask_start[variable + 1] = mask_start[variable] + n_values - 1


@kernel
def _fill_masks(
    start: Array, rows: Array, codes: Array, unmasked: Array, mask_of: Array, out: Variables
) -> None:
    for variable in range(len(unmasked)):
        stored = codes[start[variable] : start[variable + 1]]
        first = free = out.start[variable]
        for entry in range(len(stored)):
            code = stored[entry]
            if code == unmasked[variable]:
                continue
            if mask_of[code] < first:
                mask_of[code] = free
                free += 1
            row = entry if len(stored) == out.n_rows else rows[start[variable] + entry]
            out.masks[row >> 6, mask_of[code]] |= np.uint64(1) << np.uint64(row & 63)
            out.counts[mask_of[code]] += 1


@kernel
def _sum_cells(few: Variables, many: Variables, table: Array, room: Array, sums: Array) -> None:
    """Σ n·log n over the cells of each pair's count table."""
    shared, rest = room[0], room[1]
    for variable in range(len(sums)):
        for other in range(len(rest)):
            rest[other] = many.counts[other]
        rest_total = few.n_rows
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


def class_table(variables: Variables, variable: int, classes: Array, sizes: Array) -> Array:
    """Counts of one variable's values by class. Rows of class -1 are left out."""
    marked = variables.marks(variable).view(bool) & (classes >= 0)
    cells = [np.bincount(classes[rows], minlength=len(sizes)) for rows in marked]
    return np.array([sizes - sum(cells), *cells])
