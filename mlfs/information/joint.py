"""Entropies of pairs and triples, from counts by AND and popcount.

A count table is handled row by row. Its rows are the values of one side, and each holds the counts
of all the masks of the other side, along which the inner loops run.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import assume, reordering_kernel
from mlfs.compute.lanes import popcount
from mlfs.information.column_layout import are_within
from mlfs.information.packed import (
    Variables,
    entropy,
    n_log_n,
    pack_dense,
    sum_by_variable,
    sum_row,
)
from mlfs.progress import tracked

_WORDS_BETWEEN_REPORTS = 200_000_000
_SECONDS_TO_LOAD_A_KERNEL = 0.3


class _Sums(NamedTuple):
    """Σ n·log n over table rows: for each mask, and for each variable's value that has none."""

    by_mask: Array
    unmasked: Array
    running: Array
    table: Array


def _sums_for(many: Variables) -> _Sums:
    running = np.zeros(len(many.counts) + 1, np.int64)
    return _Sums(np.zeros(len(many.counts)), np.zeros(many.size), running, n_log_n(many.n_rows))


def joint_entropy(few: Variables, many: Variables) -> Array:
    """H(a, b) in bits, of shape few x many."""
    assume(few.n_rows == many.n_rows > 0, "variables on the same rows")
    if many.is_small:
        found = _sum_pairs_plainly(few, many)
    else:
        found, room = np.empty((few.size, many.size)), np.empty((2, len(many.counts)), np.int64)
        sums, stride = _sums_for(many), _WORDS_BETWEEN_REPORTS // max(many.masks.size, 1) + 1
        firsts = range(0, few.size, stride)
        for first in tracked(firsts, len(firsts)) if len(firsts) > 1 else firsts:
            _sum_pairs(few, first, many, room, sums, found[first : first + stride])
    return (n_log_n(few.n_rows)[-1] - found) / few.n_rows


class LabelledCounts:
    """Features and 0/1 labels, counted together once, so that a third variable costs little."""

    def __init__(self, features: Variables, labels: Variables) -> None:
        assume(features.n_rows == labels.n_rows > 0, "features and labels on the same rows")
        assume((np.diff(labels.start) <= 1).all(), "labels with two values at most")
        self._features, self._labels = features, labels

    def entropy_given(self, given: Variables, labels: Array) -> Array:
        """Σ_l H(f | given, l) over these labels, for every f. `given` is one variable."""
        features = self._features
        assume(given.size == 1 and given.n_rows == features.n_rows, "one variable on the same rows")
        assume(are_within(labels, self._labels.size), "labels that exist")
        if features.is_small and self._plain_seconds < _SECONDS_TO_LOAD_A_KERNEL:
            codes = 2 * given.codes(0) + self._label_codes[labels]
            pairs = pack_dense(codes)
            return joint_entropy(pairs, features).sum(axis=0) - entropy(pairs).sum()
        sums, found = _sums_for(features), np.empty(features.size)
        room = np.empty((len(given.counts) + 4, len(features.counts)), np.int64)
        wanted = self._labels, labels, self._with_label
        bits, repeats = np.empty(len(given.masks), np.uint64), np.zeros(len(room), np.int64)
        of_rows = _sum_triples(given, wanted, features, room, bits, repeats, sums)
        _collect(sums, features, found)
        return (of_rows - found) / features.n_rows

    @property
    def _plain_seconds(self) -> float:
        """What NumPy would take for each label and a fifth of the features."""
        n_words, n_masks = self._features.masks.shape
        return 1e-9 * self._labels.size * self._features.size * n_masks * (n_words + 30)

    @cached_property
    def _label_codes(self) -> Array:
        return np.array([self._labels.codes(label) for label in range(self._labels.size)])

    @cached_property
    def _with_label(self) -> Array:
        """Label masks x feature masks."""
        counts = np.empty((len(self._labels.counts), len(self._features.counts)), np.int64)
        for cells, mask in zip(counts, self._labels.masks.T, strict=True):
            _count(mask.copy(), self._features, cells)
        return counts


def _sum_pairs_plainly(few: Variables, many: Variables) -> Array:
    shared = np.zeros((len(few.counts), len(many.counts)), np.int64)
    for cells, mask in zip(shared, few.masks.T, strict=True):
        np.bitwise_count(mask[:, None] & many.masks).sum(axis=0, out=cells)
    masked = sum_by_variable(few, sum_row(many, shared, few.counts[:, None]).T).T
    rest = many.counts - sum_by_variable(few, shared.T).T
    return masked + sum_row(many, rest, few.n_rows - sum_by_variable(few, few.counts)[:, None])


@reordering_kernel
def _sum_pairs(
    few: Variables, first: int, many: Variables, room: Array, sums: _Sums, found: Array
) -> None:
    """Σ n·log n over the cells of each pair's table, for the variables of `few` from `first` on."""
    cells, rest = room[0], room[1]
    for variable in range(first, first + len(found)):
        n_rest = few.n_rows
        for other in range(len(rest)):
            rest[other] = many.counts[other]
        for mask in range(few.start[variable], few.start[variable + 1]):
            _count(few.masks[:, mask], many, cells)
            _add_row(sums, many, cells, few.counts[mask], 1.0)
            _subtract(rest, cells, rest)
            n_rest -= few.counts[mask]
        _add_row(sums, many, rest, n_rest, 1.0)
        _collect(sums, many, found[variable - first])


@reordering_kernel
def _sum_triples(
    given: Variables,
    wanted: tuple[Variables, Array, Array],
    many: Variables,
    room: Array,
    bits: Array,
    repeats: Array,
    sums: _Sums,
) -> float:
    """Add a row for each label, value of `given` and value of the label; sum the rows' own n·log n.

    Only rows with both a masked value and the label are counted. The rest follow by subtraction.
    """
    labels, chosen, with_label = wanted
    n_values, of_rows = len(given.counts), 0.0
    rest, both, without, rest_with = room[n_values], room[-3], room[-2], room[-1]
    n_rest = given.n_rows
    for other in range(len(rest)):
        rest[other] = many.counts[other]
    for value in range(n_values):
        _count(given.masks[:, value], many, room[value])
        _subtract(rest, room[value], rest)
        n_rest -= given.counts[value]
    for label in chosen:
        mask = labels.start[label]
        if mask == labels.start[label + 1]:
            for value in range(n_values + 1):
                repeats[value] += 1
            continue
        left, n_left = with_label[mask], labels.counts[mask]
        for value in range(n_values):
            n_both = 0
            for word in range(len(bits)):
                bits[word] = given.masks[word, value] & labels.masks[word, mask]
                n_both += popcount(bits[word])
            # Rare values seldom meet a rare label, and then their row is the same for each.
            if n_both == 0:
                repeats[value] += 1
                continue
            _count(bits, many, both)
            _subtract(room[value], both, without)
            of_rows += _add_row(sums, many, both, n_both, 1.0)
            of_rows += _add_row(sums, many, without, given.counts[value] - n_both, 1.0)
            _subtract(left, both, rest_with)
            left, n_left = rest_with, n_left - n_both
        _subtract(rest, left, without)
        of_rows += _add_row(sums, many, left, n_left, 1.0)
        of_rows += _add_row(sums, many, without, n_rest - n_left, 1.0)
    for value in range(n_values + 1):
        n_rows = given.counts[value] if value < n_values else n_rest
        of_rows += _add_row(sums, many, room[value], n_rows, np.float64(repeats[value]))
    return of_rows


@reordering_kernel
def _count(bits: Array, many: Variables, cells: Array) -> None:
    """How many of the rows in `bits` each mask has."""
    for other in range(len(cells)):
        cells[other] = 0
    for word in range(len(bits)):
        own, others = bits[word], many.masks[word]
        if own:
            for other in range(len(cells)):
                cells[other] += popcount(own & others[other])


@reordering_kernel
def _subtract(whole: Array, part: Array, out: Array) -> None:
    for other in range(len(out)):
        out[other] = whole[other] - part[other]


@reordering_kernel
def _add_row(sums: _Sums, many: Variables, cells: Array, total: int, times: float) -> float:
    """Add a row of `total` data rows so many `times`, and give the same for `total` itself."""
    # Unsigned indices spare the check for negative ones. A running count spares an inner loop.
    by_mask, unmasked, running, table = sums
    so_far = 0
    for mask in range(len(cells)):
        so_far += cells[mask]
        running[mask + 1] = so_far
        by_mask[mask] += times * table[np.uint64(cells[mask])]
    before, ends = 0, many.start[1:]
    for variable in range(len(unmasked)):
        after = running[np.uint64(ends[variable])]
        unmasked[variable] += times * table[np.uint64(total - after + before)]
        before = after
    return times * table[total]


@reordering_kernel
def _collect(sums: _Sums, many: Variables, found: Array) -> None:
    """Move the sums to `found`, one for each variable."""
    for variable in range(len(found)):
        found[variable], sums.unmasked[variable] = sums.unmasked[variable], 0.0
        for mask in range(np.uint64(many.start[variable]), np.uint64(many.start[variable + 1])):
            found[variable] += sums.by_mask[mask]
            sums.by_mask[mask] = 0.0
