"""Features on a common scale, learnt from training rows alone, for distances and classifiers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlfs.arrays import Array
from mlfs.errors import InputError
from mlfs.information.column_layout import LARGEST_SCALED, Columns
from mlfs.information.recoding import recoded

# Shifting a negative minimum to 0 fills a sparse column. Past this size, sparse data is only
# divided by its range, which leaves all distances as they are.
_MOST_CELLS_TO_FILL = 50_000_000
# A power of two, so that multiplying by it rounds nothing.
_SMALL_UNIT = 2.0**-64

Encoder = Callable[[Array], list[Array]]


@dataclass(frozen=True)
class Scaling:
    """Numeric features go to their training range, with missing values at the training mean."""

    # One for each feature. A constant one has an infinite span, and a nominal one an encoder.
    # Values are first multiplied by `unit`, which is 1 unless their range or sum would overflow.
    unit: Array
    origin: Array
    span: Array
    mean: Array
    encoders: dict[int, Encoder]
    # The number of output columns that the first 1, 2, ... features take.
    widths: Array

    @classmethod
    def fit(cls, train: Columns, nominal: Array, *, one_hot: bool) -> "Scaling":
        """Without `one_hot`, a nominal feature keeps its codes and gets one more for missing."""
        _require_finite(train)
        n_cells = train.n_rows * train.n_columns
        shift = len(train.values) == n_cells or n_cells <= _MOST_CELLS_TO_FILL
        unit, low, high, mean = _summary(train)
        varies = low < high
        origin, span = np.where(varies & shift, low, 0.0), np.where(varies, high - low, np.inf)
        categories = _one_hot if one_hot else _own_codes
        encoders = {j: categories(train.dense(j)) for j in np.flatnonzero(nominal).tolist()}
        widths = np.ones(train.n_columns, np.int64)
        widths[list(encoders)] = [len(encode(np.empty(0))) for encode in encoders.values()]
        return cls(unit, origin, span, np.where(varies, mean, 0.0), encoders, np.cumsum(widths))

    def apply(self, columns: Columns) -> Columns:
        _require_finite(columns)
        keeps_zero = self.origin == 0
        keeps_zero[list(self.encoders)] = False
        return recoded(columns, keeps_zero, self._scaled, self._encoded)

    def _scaled(self, values: Array, feature: Array | int) -> Array:
        filled = np.where(np.isnan(values), self.mean[feature], values * self.unit[feature])
        # A test row may lie any number of training ranges away.
        with np.errstate(over="ignore"):
            scaled = (filled - self.origin[feature]) / self.span[feature]
        return scaled.clip(-LARGEST_SCALED, LARGEST_SCALED, out=scaled)

    def _encoded(self, values: Array, feature: int) -> list[Array]:
        encode = self.encoders.get(feature)
        return encode(values) if encode else [self._scaled(values, feature)]


def scale_all(columns: Columns, nominal: Array) -> Columns:
    """One column per feature, for methods that count a nominal difference as 0 or 1."""
    return Scaling.fit(columns, nominal, one_hot=False).apply(columns)


def _require_finite(columns: Columns) -> None:
    if np.isinf(columns.values).any():
        raise InputError("A feature holds infinity. Give a number, or leave the value missing.")


def _summary(columns: Columns) -> tuple[Array, Array, Array, Array]:
    """Each column's unit, and in it the lowest, highest and mean value; NaN if all are missing."""
    sizes, (low, high, mean) = np.diff(columns.start), np.zeros((3, columns.n_columns))
    firsts = columns.start[:-1][sizes > 0]
    with np.errstate(over="ignore", invalid="ignore"):
        for found, reduction in (low, np.fmin), (high, np.fmax), (mean, np.add):
            found[sizes > 0] = reduction.reduceat(columns.values, firsts)
    has_zeros = sizes < columns.n_rows
    low[has_zeros], high[has_zeros] = np.fmin(low[has_zeros], 0), np.fmax(high[has_zeros], 0)
    is_huge = np.fmax(-low, high) > np.finfo(float).max * _SMALL_UNIT
    unit = np.where(is_huge, _SMALL_UNIT, 1.0)
    mean /= columns.n_rows
    for column in np.flatnonzero((np.isnan(mean) | is_huge) & (low < high)).tolist():
        values = columns.dense(column) * unit[column]
        mean[column] = values[~np.isnan(values)].mean()
    return unit, low * unit, high * unit, mean


def _one_hot(train: Array) -> Encoder:
    seen, counts = np.unique(train[~np.isnan(train)], return_counts=True)
    if len(seen) < 2:
        return lambda values: [np.zeros(len(values))]
    commonest = seen[counts.argmax()]
    # One column serves two categories, so a 0/1 feature means the same in every file format.
    shown = seen[1:] if len(seen) == 2 else seen
    return lambda values: [
        (np.where(np.isnan(values), commonest, values) == code).astype(float) for code in shown
    ]


def _own_codes(train: Array) -> Encoder:
    missing = np.nanmax(train, initial=0) + 1
    return lambda values: [np.where(np.isnan(values), missing, values)]
