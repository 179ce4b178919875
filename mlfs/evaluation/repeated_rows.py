"""Rows that are copies of each other, as opposed to rows that agree by chance."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Rows, dense

# Equal rows are copies if chance explains less than this share of their pairs.
_BY_CHANCE = 0.1
# More equal rows than both of these are a usual answer, such as a blank form, and no copies.
_MOST_COPIES, _LARGEST_SHARE = 10, 0.02


def copies_of(rows: Rows) -> Array | None:
    """A number for each row, which only its copies share; or None if there are no copies.

    Copies agree in every feature, where the features are too fine for that to be chance.
    """
    numbers = _numbered(rows.values)
    is_usual = np.bincount(numbers)[numbers] > max(_MOST_COPIES, _LARGEST_SHARE * len(rows))
    if not (equal_pairs := _pairs(numbers[~is_usual])):
        return None
    values = rows.values[~is_usual] if is_usual.any() else rows.values
    if _chance_by_halves(values, equal_pairs) or _chance_by_columns(values, equal_pairs):
        return None
    return pd.factorize(np.where(is_usual, -1 - np.arange(len(rows)), numbers))[0]


def copies_note(rows: Rows) -> str:
    """What a split does about copies, or nothing if there are none."""
    if (copies := copies_of(rows)) is None:
        return ""
    count = len(rows) - int(copies.max()) - 1
    found = (
        f"{count:,} of the {len(rows):,} rows repeat{'s' * (count == 1)} another row's features."
    )
    if rows.time is not None:
        return f"{found} Test rows that repeat a training row are left out."
    return f"{found} Such copies stay on one side of every split."


def _chance_by_columns(values: Matrix, equal_pairs: int) -> bool:
    """Whether independent columns with these values would give as many equal rows."""
    n_rows, columns = values.shape[0], values.tocsc() if sparse.issparse(values) else values
    expected = n_rows * (n_rows - 1) / 2
    for j in range(values.shape[1]):
        counts = np.unique(dense(columns[:, [j]]), return_counts=True)[1]
        expected *= ((counts / n_rows) ** 2).sum()
        if expected < _BY_CHANCE * equal_pairs:
            return False
    return True


def _chance_by_halves(values: Matrix, equal_pairs: int) -> bool:
    """The same for columns that go together, from the rows that agree in only half of them."""
    n_rows, middle = values.shape[0], values.shape[1] // 2
    halves = values[:, :middle], values[:, middle:]
    first, second = (_pairs(_numbered(half)) - equal_pairs for half in halves)
    neither = n_rows * (n_rows - 1) // 2 - first - second - equal_pairs
    return first * second > _BY_CHANCE * equal_pairs * neither


def _numbered(values: Matrix) -> Array:
    """The same number for equal rows."""
    if sparse.issparse(values):
        values = sparse.csr_array(values, copy=True)
        values.eliminate_zeros()
        values.sort_indices()
        at, found, rows = values.indices, values.data, pairwise(values.indptr.tolist())
        hashes = [hash((at[a:b].tobytes(), found[a:b].tobytes())) for a, b in rows]
    else:
        # Adding 0 turns -0.0, which has other bytes, into 0.0.
        hashes = [hash((row + 0.0).tobytes()) for row in values]
    return pd.factorize(np.array(hashes))[0]


def _pairs(numbers: Array) -> int:
    counts = np.bincount(numbers)
    return int((counts * (counts - 1) // 2).sum())
