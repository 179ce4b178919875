"""A rough price of the selections whose time grows with the square of the rows."""

import numpy as np

from mlfs.data.dataset import Rows
from mlfs.information.column_layout import columns_of
from mlfs.information.scaling import scale_all
from mlfs.selection.base import Selector
from mlfs.selection.greedy.mfnmi import MFNMI
from mlfs.selection.neighbours import packs_as_bits

_ROWS_LOOKED_AT = 1_000
# Nanoseconds for each pair of rows, on one 2 GHz core; benchmarks/methods.py checks them.
_TO_SORT = 10.0
_FOR_A_VALUE = 1.0
_FOR_A_BIT = 0.015
_FOR_A_LABEL = 0.3


def quadratic_seconds(
    selector: Selector | type[Selector], rows: Rows, n_rows: int | None = None
) -> float:
    """What the quadratic part of one fit takes on `n_rows` rows like these."""
    if not selector.is_quadratic:
        return 0.0
    some = rows.take(np.arange(0, len(rows), -(-len(rows) // _ROWS_LOOKED_AT)))
    scaled = scale_all(columns_of(some.values), some.nominal)
    stored = np.diff(scaled.start) / scaled.n_rows
    if issubclass(selector if isinstance(selector, type) else type(selector), MFNMI):
        # Each pick, of a fifth of the features, sweeps every feature's rows as bits.
        sweeps = len(stored) ** 2 / 5 * _FOR_A_BIT / 4
        each = _FOR_A_VALUE * stored.sum() + _FOR_A_LABEL * rows.Y.shape[1] + sweeps
    else:
        each = _TO_SORT + np.where(packs_as_bits(scaled), _FOR_A_BIT, _FOR_A_VALUE * stored).sum()
    return float(each * 1e-9 * (len(rows) if n_rows is None else n_rows) ** 2)
