"""One column-wise layout for dense and sparse matrices, so that each kernel is written once."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.compute.kernels import assume

# Up to this many cells, NumPy bins and counts in less time than it takes to load a kernel.
MOST_PLAIN_CELLS = 400_000
# Sums of the squares of values up to this are finite.
LARGEST_SCALED = 1e100


class ByRow(NamedTuple):
    """Row i holds `values[start[i]:start[i + 1]]` at the same slice of `columns`, in order."""

    start: Array
    columns: Array
    values: Array

    @classmethod
    def of(cls, csr: Matrix) -> "ByRow":
        values = np.asarray(csr.data, np.float64)
        return cls(csr.indptr.astype(np.int64), csr.indices.astype(np.uint32), values)

    def up_to(self, n_columns: int) -> "ByRow":
        if (is_kept := self.columns < n_columns).all():
            return self
        start = np.r_[0, np.cumsum(is_kept)][self.start]
        return ByRow(start, self.columns[is_kept], self.values[is_kept])


class Columns(NamedTuple):
    """Column j holds `values[start[j]:start[j + 1]]` at the same slice of `rows`, else zeros.

    A column with `n_rows` entries is full: it is in row order and needs no `rows`.
    """

    start: Array
    rows: Array
    values: Array
    n_rows: int

    @property
    def n_columns(self) -> int:
        return len(self.start) - 1

    @property
    def is_small(self) -> bool:
        return self.n_rows * self.n_columns <= MOST_PLAIN_CELLS

    def dense(self, column: int) -> Array:
        """One column with its zeros."""
        entries = slice(self.start[column], self.start[column + 1])
        if entries.stop - entries.start == self.n_rows:
            return self.values[entries]
        filled = np.zeros(self.n_rows)
        filled[self.rows[entries]] = self.values[entries]
        return filled

    def all_dense(self) -> Array:
        """Columns x rows, with the zeros."""
        if len(self.values) == self.n_columns * self.n_rows:
            return self.values.reshape(self.n_columns, self.n_rows)
        filled = np.zeros((self.n_columns, self.n_rows))
        filled[np.repeat(np.arange(self.n_columns), np.diff(self.start)), self.rows] = self.values
        return filled

    def by_row(self) -> Matrix:
        """The same numbers as a CSR array with sorted indices and no stored zeros."""
        shape = (self.n_rows, self.n_columns)
        if len(self.rows) < len(self.values):
            return sparse.csr_array(self.values.reshape(shape[::-1]).T)
        matrix = sparse.csc_array((self.values, self.rows, self.start.astype(np.int32)), shape)
        matrix = matrix.tocsr()
        matrix.eliminate_zeros()
        return matrix

    def row_entries(self) -> ByRow:
        return ByRow.of(self.by_row())

    def squared_lengths(self, widths: Iterable[int]) -> Iterator[Array]:
        """Each row's squared length on the first columns, for rising `widths`. Needs `rows`."""
        squares, first = np.zeros(self.n_rows), 0
        for width in widths:
            entries, first = slice(first, self.start[width]), self.start[width]
            squares = squares + np.bincount(
                self.rows[entries], self.values[entries] ** 2, self.n_rows
            )
            yield squares


def columns_of(matrix: Matrix) -> Columns:
    """The columns of a dense or sparse matrix."""
    n_rows, n_columns = matrix.shape
    if sparse.issparse(matrix):
        if matrix.format in ("csr", "csc"):
            # SciPy takes a compressed matrix's indices on trust.
            size = n_columns if matrix.format == "csr" else n_rows
            is_sound = are_within(matrix.indices, size) and (np.diff(matrix.indptr) >= 0).all()
            assume(is_sound, "a sparse matrix whose indices lie within its shape")
        matrix = sparse.csc_array(matrix, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        start, rows = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
        return Columns(start, rows, matrix.data, n_rows)
    # A table is held by column already, and a copy would double its memory. Nothing writes to
    # this view, but Numba would compile every kernel a second time for a read-only one.
    values = np.ascontiguousarray(matrix.T, np.float64).ravel()
    try:
        values.flags.writeable = True
    except ValueError:
        values = values.copy()
    return Columns(np.arange(n_columns + 1) * n_rows, np.empty(0, np.int32), values, n_rows)


def require_scaled(*matrices: Columns) -> None:
    """Kernels order rows by distance, and NaN among distances would leave an index unset."""
    for values in (columns.values for columns in matrices):
        size = np.maximum(-values.min(initial=0), values.max(initial=0))
        assume(size <= LARGEST_SCALED, "scaled values, with none missing")


def are_within(indices: Array, size: int) -> bool:
    return not indices.size or 0 <= indices.min() <= indices.max() < size


def stack(dense_columns: Iterable[Array], n_rows: int) -> Columns:
    """Join columns, keeping only the non-zeros of those that are mostly zero."""
    every_row = np.arange(n_rows, dtype=np.int32)
    rows, values = [every_row[:0]], [np.empty(0)]
    for column in dense_columns:
        mostly_zero = np.count_nonzero(column) < n_rows / 4
        rows.append(every_row[column != 0] if mostly_zero else every_row)
        values.append(column[rows[-1]] if mostly_zero else column)
    start = np.cumsum([len(entries) for entries in rows])
    return Columns(start, np.concatenate(rows), np.concatenate(values), n_rows)
