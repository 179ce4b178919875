"""Each row's nearest training rows on the first k columns, for many k in one pass.

Rows are ordered by ‖t‖² − 2·q·t, which differs from the squared distance by the query's own ‖q‖².
The first term serves every query, and the second needs only the columns where the query is not 0.
"""

from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import assume, kernel, reordering_kernel
from mlfs.compute.lanes import (
    LANES,
    aligned_zeros,
    below,
    load,
    lowest_bit,
    padded,
    store,
    zeros,
)
from mlfs.information.column_layout import ByRow, Columns, are_within, require_scaled
from mlfs.information.distances import TIE
from mlfs.progress import tracked

# Whole numbers with squared lengths up to this are compared in 16 bits, four times as fast.
_LONGEST_IN_16_BITS = 10_000
_BYTES_IN_A_BLOCK = 1_000_000_000
_MOST_ROWS_IN_A_BLOCK = 512


class Search(NamedTuple):
    """`lengths` is ‖t‖² by step and row. Column j is also `full[place[j]]`, unless that is -1.

    Only `eligible` rows are found. Distances within `tie` are equal, and those `apart` are not.
    All are under `far`.
    """

    train: Columns
    widths: Array
    lengths: Array
    full: Array
    place: Array
    eligible: Array
    tie: float
    apart: float
    far: float

    @classmethod
    def of(cls, train: Columns, widths: Array, queries: Columns) -> "Search":
        """A search for the rows of `queries`, or of `train` itself. Both must be scaled."""
        require_scaled(train, queries)
        assume(train.n_rows and queries.n_rows, "training rows and queries")
        assume((np.diff(np.r_[0, widths, train.n_columns]) >= 0).all(), "rising widths")
        is_short = all(_fits_16_bits(columns) for columns in (train, queries))
        dtype, far = (np.int16, 2.0**15 - 1) if is_short else (np.float64, np.inf)
        lengths = aligned_zeros(len(widths), padded(train.n_rows), dtype)
        lengths[:, train.n_rows :] = far
        for step, squares in enumerate(train.squared_lengths(widths)):
            lengths[step, : train.n_rows] = squares
        is_full = np.diff(train.start) * (32 if is_short else 4) >= train.n_rows
        full = aligned_zeros(int(is_full.sum()), lengths.shape[1], dtype)
        for values, column in zip(full, np.flatnonzero(is_full).tolist(), strict=True):
            values[: train.n_rows] = train.dense(column)
        place = np.where(is_full, np.cumsum(is_full) - 1, -1)
        tie, apart = (0.0, 1.0) if is_short else (TIE, 2 * TIE)
        return cls(
            train, widths, lengths, full, place, np.ones(train.n_rows, bool), tie, apart, far
        )

    def blocks(self, n_queries: int, most: int = _MOST_ROWS_IN_A_BLOCK) -> list[Array]:
        """Queries in blocks of well under a second. Sums must not depend on the thread count."""
        passes = len(self.widths) + len(self.train.values) / self.train.n_rows
        size = int(_BYTES_IN_A_BLOCK / (passes * self.lengths[0].nbytes))
        size = max(min(size, most, _MOST_ROWS_IN_A_BLOCK), 1)
        return np.split(np.arange(n_queries), range(size, n_queries, size))

    def nearest(self, queries: ByRow, block: Array, count: int, skip_own: bool = False) -> Array:
        """Queries x steps x count, nearest first. Of equally distant rows the lowest index wins."""
        found = np.empty((len(block), len(self.widths), count), np.int32)
        if count:
            assume(count <= np.count_nonzero(self.eligible) - skip_own, "a row for each neighbour")
            assume(are_within(block, len(queries.start) - 1), "queries that exist")
            products = aligned_zeros(1, self.lengths.shape[1], self.lengths.dtype)[0]
            _follow(self, queries, block, bool(skip_own), products, np.empty(count), found)
        return found

    def nearest_among(
        self, queries: ByRow, block: Array, subsets: Array, counts: Array, skip_own: bool = False
    ) -> Array:
        """`nearest` among each subset of the rows in turn, side by side on the last axis.

        `subsets` holds a mask for each. Row i is numbered s · rows + i as a member of subset s.
        One search for more rows serves them all, but for the queries where it finds too few.
        """
        n_rows, sizes = self.train.n_rows, np.count_nonzero(subsets, axis=1)
        assume(subsets.shape == (len(counts), n_rows), "a mask and a count for each subset")
        if len(subsets) == 1:
            return self._replace(eligible=subsets[0]).nearest(queries, block, counts[0], skip_own)
        # Enough for nearly every query, if the subsets are drawn at random.
        shares = np.maximum(sizes, 1) / n_rows
        enough = np.ceil((counts + 5 * np.sqrt(counts * (1 - shares))) / shares).max()
        n_candidates = int(min(enough, counts.sum(), n_rows - skip_own))
        candidates, parts = self.nearest(queries, block, n_candidates, skip_own), []
        for subset, eligible in tracked(enumerate(subsets), len(subsets)):
            found = np.empty((*candidates.shape[:2], counts[subset]), np.int32)
            if (lacking := _keep_eligible(candidates, eligible, found)).any():
                own = self._replace(eligible=eligible)
                found[lacking] = own.nearest(queries, block[lacking], counts[subset], skip_own)
            parts.append(found + subset * n_rows)
        return np.concatenate(parts, axis=2)


@kernel
def _keep_eligible(candidates: Array, eligible: Array, found: Array) -> Array:
    """Fill `found` with the first eligible candidates, and mark the queries that have too few."""
    n_queries, n_steps, count = found.shape
    lacking = np.zeros(n_queries, np.bool_)
    for query in range(n_queries):
        for step in range(n_steps):
            size = 0
            for place in range(candidates.shape[2]):
                if size == count:
                    break
                row = found[query, step, size] = candidates[query, step, place]
                size += eligible[np.uint32(row)]
            lacking[query] |= size < count
    return lacking


def _fits_16_bits(columns: Columns) -> bool:
    if not (columns.values == np.rint(columns.values)).all():
        return False
    return next(columns.squared_lengths([columns.n_columns])).max() <= _LONGEST_IN_16_BITS


@reordering_kernel
def _follow(
    search: Search,
    queries: ByRow,
    block: Array,
    skip_own: bool,
    products: Array,
    distances: Array,
    found: Array,
) -> None:
    for position in range(len(block)):
        query = block[position]
        for first in range(0, len(products), LANES):
            store(products, first, zeros(products))
        entry, skipped = queries.start[query], query if skip_own else -1
        for step in range(len(search.widths)):
            grown, lengths, near = 0.0, search.lengths[step], found[position, step]
            while entry < queries.start[query + 1] and queries.columns[entry] < search.widths[step]:
                _add_column(search, queries.columns[entry], -2 * queries.values[entry], products)
                grown += queries.values[entry] * queries.values[entry]
                entry += 1
            # Distances only grow, so the neighbours stand unless one of them moved away.
            moved, limit, floor, last = grown > 0, -search.far, distances[-1] - grown, 0
            for place in range(len(near) if step else 0):
                row = near[place] = found[position, step - 1, place]
                distance = np.float64(lengths[row] + products[row])
                moved |= distance != distances[place]
                limit, last = distance if distance > limit else limit, row if row > last else last
            if step == 0:
                limit, last = search.far, len(products)
            elif moved:
                limit += search.apart + search.tie * abs(limit)
            else:
                continue
            _scan(search, lengths, products, limit, skipped, floor, last, near, distances)


@reordering_kernel
def _add_column(search: Search, column: int, factor: float, products: Array) -> None:
    if search.place[column] >= 0:
        full = search.full[search.place[column]]
        for first in range(0, len(products), LANES):
            store(products, first, load(products, first) + factor * load(full, first))
        return
    train = search.train
    for entry in range(np.uint64(train.start[column]), np.uint64(train.start[column + 1])):
        products[np.uint32(train.rows[entry])] += factor * train.values[entry]


@reordering_kernel
def _scan(
    search: Search,
    lengths: Array,
    products: Array,
    limit: float,
    skipped: int,
    floor: float,
    last: int,
    near: Array,
    distances: Array,
) -> None:
    """Fill `near` in order, given that enough rows lie under `limit`.

    No row after `last` is nearer than `floor`.
    """
    size, count, tie, eligible = 0, len(near), search.tie, search.eligible
    for first in range(0, len(products), LANES):
        close = below(load(lengths, first) + load(products, first), limit)
        while close:
            row = first + lowest_bit(close)
            close &= close - 1
            distance = np.float64(lengths[row] + products[row])
            if distance >= limit or row == skipped or not eligible[row]:
                continue
            place = size if size < count else count - 1
            while place > 0 and distances[place - 1] > distance + tie:
                near[place], distances[place] = near[place - 1], distances[place - 1]
                place -= 1
            near[place], distances[place] = row, distance
            size += 1
            if size >= count:
                limit = distances[count - 1] - tie
                if limit <= floor and row >= last:
                    return
