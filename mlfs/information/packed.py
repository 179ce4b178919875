"""Discrete variables as bit masks."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import assume, interpreted, kernel
from mlfs.compute.lanes import lowest_bit
from mlfs.information.column_layout import MOST_PLAIN_CELLS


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

    def among(self, rows: Array) -> "Variables":
        """The same variables on the rows of this mask alone."""
        assume(rows.shape == (self.n_rows,), "a mask with a place for each row")
        places, counts = np.where(rows, np.cumsum(rows) - 1, -1), np.zeros_like(self.counts)
        n_rows = int(np.count_nonzero(rows))
        masks = np.zeros(((n_rows + 63) // 64, len(counts)), np.uint64)
        kept = Variables(masks, self.start, counts, n_rows)
        with interpreted(self.counts.sum() <= 1000):
            _move_rows(self.masks, places, kept)
        return kept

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
    size, room = len(start) - 1, max(codes.max(initial=0), zero_code.max(initial=0)) + 1
    assume(n_rows and len(zero_code) == size and len(codes) == start[-1], "a code for each value")
    assume(min(codes.min(initial=0), zero_code.min(initial=0)) >= 0, "codes from 0 up")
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
    return (table[-1] - sum_row(variables, variables.counts, variables.n_rows)) / variables.n_rows


@lru_cache(maxsize=16)
def n_log_n(n_rows: int) -> Array:
    counts = np.arange(n_rows + 1.0)
    return counts * np.log2(np.maximum(counts, 1))


def sum_row(many: Variables, cells: Array, total: Array | int) -> Array:
    """Σ n·log n over each variable's values, among `total` rows of which its masks have `cells`."""
    table = n_log_n(many.n_rows)
    return sum_by_variable(many, table[cells]) + table[total - sum_by_variable(many, cells)]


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
def _move_rows(masks: Array, places: Array, out: Variables) -> None:
    """Mark each marked row at its new place, unless that is -1."""
    for word in range(len(masks)):
        for mask in range(masks.shape[1]):
            bits = masks[word, mask]
            while bits:
                place = places[64 * word + lowest_bit(bits)]
                bits &= bits - np.uint64(1)
                if place >= 0:
                    out.masks[place >> 6, mask] |= np.uint64(1) << np.uint64(place & 63)
                    out.counts[mask] += 1


def class_table(variables: Variables, variable: int, classes: Array, sizes: Array) -> Array:
    """Counts of one variable's values by class. Rows of class -1 are left out."""
    marked = variables.marks(variable).view(bool) & (classes >= 0)
    cells = [np.bincount(classes[rows], minlength=len(sizes)) for rows in marked]
    return np.array([sizes - sum(cells), *cells])
