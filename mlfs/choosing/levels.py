"""Each column as a few levels, from which both its bins and its terms in the model follow."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix

_STEPS = 32
_MOST_CATEGORIES = 200
_FEWEST_IN_A_CATEGORY = 3
_MOST_BINS = 5
# Small terms need large weights, so the ridge penalty prefers a straight effect to a bent one.
_BEND_SIZES = (0.25, 0.12)


class _Scale(NamedTuple):
    """One column. Its last level is for missing values, and for rare or unseen categories."""

    marks: Array
    is_nominal: bool

    @classmethod
    def fit(cls, stored: Array, n_rows: int, is_nominal: bool) -> "_Scale":
        present = np.sort(stored[~np.isnan(stored)])
        if is_nominal:
            counts = np.bincount(present.astype(int), minlength=1)
            counts[0] += n_rows - len(stored)
            commonest = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
            return cls(np.sort(commonest[counts[commonest] >= _FEWEST_IN_A_CATEGORY]), True)
        if not len(present):
            return cls(present, False)
        steps = present[np.arange(_STEPS) * len(present) // _STEPS]
        # A level starts at each mark. Zero, which is not stored, gets one of its own.
        beside_zero = [0.0, *present[np.searchsorted(present, 0.0) :][:1]]
        marks = np.append(steps, beside_zero) if len(stored) < n_rows else steps
        return cls(np.unique(marks)[1:], False)

    @property
    def size(self) -> int:
        return len(self.marks) + (1 if self.is_nominal else 2)

    def levels(self, values: Array) -> Array:
        if self.is_nominal:
            found = np.searchsorted(self.marks, values)
            return np.where(np.append(self.marks, np.nan)[found] == values, found, self.size - 1)
        found = np.searchsorted(self.marks, values, side="right")
        return np.where(np.isnan(values), self.size - 1, found)


@dataclass(frozen=True, eq=False)
class Levels:
    """Learnt from training rows, without their labels. Levels are numbered across all columns.

    A number's levels hold equally many rows, so skew and outliers do not matter. Sparse data stays
    sparse, because everything is expressed as a difference from the level of 0.
    """

    scales: list[_Scale]
    counts: Array
    n_rows: int

    @classmethod
    def fit(cls, values: Matrix, nominal: Array) -> "Levels":
        columns, n_rows = sparse.csc_array(values), values.shape[0]
        scales, counts = [], []
        for stored, is_nominal in zip(_entries(columns), nominal, strict=True):
            scales.append(scale := _Scale.fit(stored, n_rows, is_nominal))
            weights = np.append(np.ones(len(stored)), n_rows - len(stored))
            counts.append(np.bincount(scale.levels(np.append(stored, 0)), weights, scale.size))
        return cls(scales, np.concatenate(counts), n_rows)

    def marked(self, values: Matrix) -> Any:
        """Rows x levels, with a 1 at the level of each value that is not 0."""
        columns = sparse.csc_array(values)
        found = [
            (scale.levels(stored) + start).astype(np.int32)
            for scale, stored, start in zip(
                self.scales, _entries(columns), self.start, strict=False
            )
        ]
        marks = np.ones(columns.nnz), (columns.indices, np.concatenate(found))
        return sparse.csr_array(marks, (values.shape[0], len(self.counts)))

    def of_columns(self, marked: Any, columns: Array) -> Array:
        """Rows x `columns`: each value's level."""
        levels = np.arange(len(self.counts))
        offsets = sparse.csc_array((levels - self.zero[self.owner], (levels, self.owner)))
        return (marked @ offsets[:, columns]).toarray().astype(int) + self.zero[columns]

    @cached_property
    def start(self) -> Array:
        return np.cumsum([0, *(scale.size for scale in self.scales)])

    @cached_property
    def owner(self) -> Array:
        return np.repeat(np.arange(len(self.scales)), np.diff(self.start))

    @cached_property
    def zero(self) -> Array:
        """Each column's level of 0."""
        return self.start[:-1] + [scale.levels(np.zeros(1))[0] for scale in self.scales]

    @cached_property
    def position(self) -> Array:
        """Each level's mean rank, from 0 to 1 in its column; NaN where levels have no order."""
        rank = np.where(self._is_ordered, np.cumsum(self.counts) - self.counts / 2, np.nan)
        low, high = (f.reduceat(rank, self.start[:-1])[self.owner] for f in (np.fmin, np.fmax))
        return (rank - low) / np.where(high > low, high - low, 1)

    @cached_property
    def bin(self) -> Array:
        """Each level's bin within its column: a category, or one of a few equal shares."""
        n_bins = int(np.clip(np.sqrt(self.n_rows) / 3, 2, _MOST_BINS))
        share = np.minimum(np.nan_to_num(self.position) * n_bins, n_bins - 1).astype(int)
        own = np.arange(len(self.counts)) - self.start[self.owner]
        has_few = np.diff(self.start)[self.owner] <= n_bins + 1
        return np.where(self._is_ordered & ~has_few, share, own)

    @cached_property
    def terms(self) -> tuple[Any, Array]:
        """Levels x terms, and each term's column. `marked @ terms` is the model's input.

        A number has a straight term and up to two bends; any other level has an indicator.
        """
        n_levels, x = len(self.counts), 2 * self.position - 1
        n_steps = np.bincount(self.owner, self._is_ordered)
        shapes = [x / 2, _BEND_SIZES[0] * (3 * x**2 - 1), _BEND_SIZES[1] * (5 * x**3 - 3 * x)]
        owners = [np.flatnonzero(n_steps > degree + 1) for degree in range(len(shapes))]
        blocks = [
            sparse.csc_array((np.nan_to_num(shape), (np.arange(n_levels), self.owner)))[:, columns]
            for shape, columns in zip(shapes, owners, strict=True)
        ]
        indicated = np.flatnonzero(~self._is_ordered & (self.counts > 0))
        blocks.append(sparse.eye_array(n_levels, format="csc")[:, indicated])
        owner = np.concatenate([*owners, self.owner[indicated]])
        order = np.argsort(owner, kind="stable")
        table = sparse.hstack(blocks, format="csc")[:, order].tocsr()
        return table - table[self.zero[self.owner]], owner[order]

    @cached_property
    def _is_ordered(self) -> Array:
        is_ordered = ~np.array([scale.is_nominal for scale in self.scales])[self.owner]
        is_ordered[self.start[1:] - 1] = False
        return is_ordered


def _entries(columns: Any) -> list[Array]:
    return np.split(columns.data, columns.indptr[1:-1])
