"""Numeric features to a few discrete values. The conventions are in docs/methods.md."""

from dataclasses import dataclass

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import assume, kernel
from mlfs.information.column_layout import Columns
from mlfs.information.packed import Variables, pack, pack_dense

STRATEGIES = ("width", "frequency")
# An edge is lowered by its rounding error, so that 0.3 counts as lying on 0.1 + 0.2.
_ROUNDING = 4 * np.finfo(np.float64).eps


@dataclass(frozen=True)
class Binning:
    """A value's code is the number of its feature's `cuts` that it reaches.

    `cuts` is features x (bins - 1), padded with infinity. A nominal value is its own code, and a
    missing value has the code `missing_code[feature]`. `is_exact` marks numeric features with so
    few values that each keeps a code to itself.
    """

    cuts: Array
    nominal: Array
    is_exact: Array
    missing_code: Array

    @classmethod
    def fit(
        cls, columns: Columns, nominal: Array, n_bins: int = 3, strategy: str = "width"
    ) -> "Binning":
        nominal = np.array(nominal, dtype=bool)
        cuts = np.full((len(nominal), n_bins - 1), np.inf)
        missing_code = np.full(len(nominal), n_bins, np.int64)
        distinct, low, high = survey(columns, n_bins + 1)
        is_exact = ~nominal & np.isinf(distinct[:, -1])
        is_cut = ~nominal & ~is_exact
        cuts[is_exact] = distinct[is_exact, 1:-1]
        cuts[is_cut] = equal_width_cuts(low[is_cut, None], high[is_cut, None], n_bins)
        missing_code[nominal] = np.maximum(high[nominal], 0) + 1
        if strategy == "frequency":
            for feature in np.flatnonzero(is_cut).tolist():
                cuts[feature] = _equal_frequency_cuts(columns, feature, n_bins)
        return cls(cuts, nominal, is_exact, missing_code)

    def codes(self, values: Array, feature: int) -> Array:
        """The codes of one feature's `values`."""
        reached = np.searchsorted(self.cuts[feature], values, side="right")
        codes = values if self.nominal[feature] else reached
        return np.where(np.isnan(values), self.missing_code[feature], codes).astype(np.int32)

    def variables(self, columns: Columns) -> Variables:
        """Every feature, binned and packed."""
        assume(columns.n_columns == len(self.cuts), "the columns that it was fitted on")
        if columns.is_small:
            values = columns.all_dense()
            reached = sum(values >= cuts[:, None] for cuts in self.cuts.T)
            codes = np.where(self.nominal[:, None], values, reached)
            codes = np.where(np.isnan(values), self.missing_code[:, None], codes)
            return pack_dense(codes.astype(np.int32))
        codes = np.zeros(len(columns.values), np.int32)
        _encode(columns, self.cuts, self.nominal, self.missing_code, codes)
        zero_code = np.where(self.nominal, 0, (self.cuts <= 0).sum(axis=1))
        return pack(columns.start, columns.rows, codes, zero_code, columns.n_rows)


def equal_width_cuts(low: Array, high: Array, n_bins: int) -> Array:
    shares = np.arange(1, n_bins) / n_bins
    return low * (1 - shares) + high * shares - _ROUNDING * np.maximum(abs(low), abs(high))


def quantile_cuts(columns: Columns, feature: int, n_bins: int) -> Array:
    """Cuts at the quantiles of the values other than 0, which gets a bin of its own.

    Tied values make them fewer than `n_bins - 1`, and 0 up to two more.
    """
    stored = columns.values[columns.start[feature] : columns.start[feature + 1]]
    present = np.sort(stored[(stored != 0) & ~np.isnan(stored)])
    starts = present[np.arange(n_bins) * len(present) // n_bins] if len(present) else present
    if np.count_nonzero(stored) < columns.n_rows:
        starts = np.r_[starts, 0.0, present[present > 0][:1]]
    return np.unique(starts)[1:]


def _equal_frequency_cuts(columns: Columns, feature: int, n_bins: int) -> Array:
    """Share the rows left among the bins left. Quantiles would collapse on a common value."""
    stored = columns.values[columns.start[feature] : columns.start[feature + 1]]
    distinct, counts = np.unique(np.append(stored[~np.isnan(stored)], 0.0), return_counts=True)
    counts[distinct == 0] += columns.n_rows - len(stored) - 1
    distinct, counts = distinct[counts > 0], counts[counts > 0]
    cuts = np.empty(n_bins - 1)
    for edge, bins_left in enumerate(range(n_bins, 1, -1)):
        sizes = np.cumsum(counts)[: len(counts) - bins_left + 1]
        taken = 1 + np.argmin(np.abs(sizes - counts.sum() / bins_left))
        cuts[edge] = distinct[taken]
        distinct, counts = distinct[taken:], counts[taken:]
    return cuts


def survey(columns: Columns, count: int) -> tuple[Array, Array, Array]:
    """Up to `count` distinct values of each column, as below, and its lowest and highest."""
    if columns.is_small:
        values = columns.all_dense()
        low = np.fmin.reduce(values, axis=1, initial=np.inf)
        return distinct_values(values, count), low, np.fmax.reduce(values, axis=1, initial=-np.inf)
    distinct = np.full((columns.n_columns, count), np.inf)
    low, high = np.full(len(distinct), np.inf), np.full(len(distinct), -np.inf)
    _survey(columns, distinct, low, high)
    return distinct, low, high


def distinct_values(values: Array, count: int) -> Array:
    """The lowest `count` distinct values of each row, in order and padded with infinity."""
    found = [np.fmin.reduce(values, axis=1, initial=np.inf)]
    while len(found) < count:
        found.append(np.where(values > found[-1][:, None], values, np.inf).min(1, initial=np.inf))
    return np.column_stack(found)


@kernel
def _survey(columns: Columns, distinct: Array, low: Array, high: Array) -> None:
    """Each feature's range, and as many of its values as `distinct` has room for, in order."""
    for feature in range(len(distinct)):
        stored = columns.values[columns.start[feature] : columns.start[feature + 1]]
        few, n_distinct, least, most = distinct[feature], np.int64(0), np.inf, -np.inf
        if len(stored) < columns.n_rows:
            least, most, few[0], n_distinct = 0.0, 0.0, 0.0, np.int64(1)
        for value in stored:
            if value == value:
                least, most = value if value < least else least, value if value > most else most
                if n_distinct < len(few):
                    n_distinct = _insert_if_new(few, n_distinct, value)
        low[feature], high[feature] = least, most


@kernel
def _insert_if_new(ordered: Array, size: int, value: float) -> int:
    for position in range(size):
        if ordered[position] == value:
            return size
    position = size
    while position > 0 and ordered[position - 1] > value:
        ordered[position] = ordered[position - 1]
        position -= 1
    ordered[position] = value
    return size + 1


@kernel
def _encode(
    columns: Columns, cuts: Array, nominal: Array, missing_code: Array, codes: Array
) -> None:
    for feature in range(len(nominal)):
        stored = columns.values[columns.start[feature] : columns.start[feature + 1]]
        out = codes[columns.start[feature] : columns.start[feature + 1]]
        for cut in cuts[feature]:
            for entry in range(len(stored)):
                out[entry] += stored[entry] >= cut
        for entry in range(len(stored)):
            if np.isnan(stored[entry]):
                out[entry] = missing_code[feature]
            elif nominal[feature]:
                out[entry] = int(stored[entry])
