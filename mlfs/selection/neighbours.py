"""Rows by their distance from a row, and the sparse graphs that link near ones."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.compute.kernels import assume, kernel
from mlfs.compute.lanes import popcount
from mlfs.information.column_layout import Columns, require_scaled, stack
from mlfs.information.distances import distances_from, read_row
from mlfs.progress import tracked

# Distances that agree to 10 decimals are equal, and then the lowest row comes first.
_TICKS = 1e10
# A 0/1 column with fewer ones than this is quicker to read as a list of them.
_SPARSEST_PACKED = 1 / 128


class Distances:
    """Manhattan or squared Euclidean distances, from one row at a time.

    On 0/1 columns both are a count of differing bits, so those are compared 64 at once.
    """

    def __init__(self, columns: Columns, nominal: Array, *, squared: bool) -> None:
        require_scaled(columns)
        n_rows, is_packed = columns.n_rows, packs_as_bits(columns)
        others = np.flatnonzero(~is_packed).tolist()
        self._others = stack(map(columns.dense, others), n_rows)
        self._nominal, self._squared = nominal[others], squared
        self._bits = np.zeros((-(-is_packed.sum() // 64), n_rows), np.uint64)
        for place, column in enumerate(np.flatnonzero(is_packed).tolist()):
            self._bits[place // 64] |= columns.dense(column).astype(np.uint64) << (place % 64)

    def of(self, row: int) -> Array:
        """From `row` to every row, itself included."""
        assume(0 <= row < self._others.n_rows, "a row that exists")
        query = read_row(self._others, row)
        distances = distances_from(self._others, query, self._nominal, self._squared)
        _add_differing_bits(distances, self._bits, row)
        return distances


def packs_as_bits(columns: Columns) -> Array:
    """Which columns hold only 0 and 1, with enough ones to be worth packing."""
    stored = np.split(columns.values, columns.start[1:-1])
    counts = np.array([(np.count_nonzero(v == 1), np.count_nonzero(v)) for v in stored])
    return (counts[:, 0] == counts[:, 1]) & (counts[:, 0] > _SPARSEST_PACKED * columns.n_rows)


class Nearness(NamedTuple):
    """One integer for each row, which orders the rows by distance and then by index.

    A key's row is in its bits under `mask`. The row that they are measured from comes last.
    """

    keys: Array
    mask: int

    @classmethod
    def of(cls, distances: Array, row: int) -> "Nearness":
        shift = len(distances).bit_length()
        keys = _keys(distances, min(_TICKS, 2.0 ** (62 - shift) / (distances.max() + 1)), shift)
        keys[row] = np.iinfo(np.int64).max
        return cls(keys, (1 << shift) - 1)

    def first(self, count: int) -> Array:
        """The `count` nearest other rows, in order. There must be so many."""
        return np.sort(smallest(self.keys, count)) & self.mask


class Neighbours(NamedTuple):
    """Each point's nearest other points and their squared distances; both points x count."""

    others: Array
    squared: Array

    def graph(self, weights: Array) -> Matrix:
        """Links from each point to its neighbours, not yet symmetric."""
        size, count = self.others.shape
        ends = np.arange(size).repeat(count), self.others.ravel()
        return sparse.csr_array((weights.ravel(), ends), (size, size))

    def heat_graph(self, width: float | None = None) -> Matrix:
        """Weights exp(−dist² / width), made symmetric by the maximum.

        The default width is the mean squared distance of neighbours.
        """
        width = width or max(self.squared.mean(), 1e-12)
        links = self.graph(np.exp(-self.squared / width))
        return links.maximum(links.T)


def nearest_rows(columns: Columns, count: int) -> Neighbours:
    """By Euclidean distance. With too few rows, each has all the others."""
    distances = Distances(columns, np.zeros(columns.n_columns, bool), squared=True)
    n_rows, X = columns.n_rows, columns.by_row()
    near = np.empty((n_rows, min(count, n_rows - 1)), np.int64)
    for row in tracked(range(n_rows), n_rows):
        near[row] = Nearness.of(distances.of(row), row).first(near.shape[1])
    # The search adds and takes away terms, which leaves rounding where rows are equal.
    return Neighbours(near, np.column_stack([((X - X[j]) ** 2).sum(axis=1) for j in near.T]))


def nearest_columns(matrix: Array, count: int) -> Neighbours:
    """The same among the columns of a matrix that has few, as the labels do."""
    products = matrix.T @ matrix
    lengths, count = products.diagonal(), min(count, len(products) - 1)
    squared = np.maximum(lengths[:, None] + lengths - 2 * products, 0)
    near = np.array([Nearness.of(line, column).first(count) for column, line in enumerate(squared)])
    return Neighbours(near, np.take_along_axis(squared, near, axis=1))


@kernel
def _add_differing_bits(distances: Array, bits: Array, row: int) -> None:
    counts = np.zeros(len(distances), np.int64)
    for word in range(len(bits)):
        words, own = bits[word], bits[word, row]
        for other in range(len(counts)):
            counts[other] += popcount(words[other] ^ own)
    for other in range(len(counts)):
        distances[other] += counts[other]


@kernel
def _keys(distances: Array, ticks: float, shift: int) -> Array:
    keys = np.empty(len(distances), np.int64)
    for row in range(len(keys)):
        keys[row] = np.int64(np.rint(distances[row] * ticks)) << shift | row
    return keys


@kernel
def smallest(keys: Array, count: int) -> Array:
    """The `count` smallest keys, in no order. They are kept as a heap with the largest on top."""
    heap = np.full(count, np.iinfo(np.int64).max)
    if count == 0:
        return heap
    top = heap[0]
    for key in keys:
        if key >= top:
            continue
        place, child = 0, 1
        while child < count:
            child += child + 1 < count and heap[child + 1] > heap[child]
            if heap[child] <= key:
                break
            heap[place], place, child = heap[child], child, 2 * child + 1
        heap[place] = key
        top = heap[0]
    return heap
