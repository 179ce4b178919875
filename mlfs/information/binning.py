"""Numeric features to a few discrete values. The conventions are in docs/methods.md."""

from dataclasses import dataclass

import numpy as np

from mlfs.arrays import Array
from mlfs.information.columns import Columns, kernel
from mlfs.information.packed import Variables, pack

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
        cuts, is_exact, missing_code = _find_cuts(columns, nominal, int(n_bins))
        if strategy == "frequency":
            for feature in np.flatnonzero(~is_exact & ~nominal).tolist():
                cuts[feature] = _equal_frequency_cuts(columns, feature, n_bins)
        return cls(cuts, nominal, is_exact, missing_code)

    def codes(self, values: Array, feature: int) -> Array:
        """The codes of one feature's `values`."""
        reached = np.searchsorted(self.cuts[feature], values, side="right")
        codes = values if self.nominal[feature] else reached
        return np.where(np.isnan(values), self.missing_code[feature], codes).astype(np.int32)

    def variables(self, columns: Columns) -> Variables:
        """Every feature, binned and packed."""
        codes = _encode(columns, self.cuts, self.nominal, self.missing_code)
        zero_code = np.where(self.nominal, 0, (self.cuts <= 0).sum(axis=1))
        return pack(columns.start, columns.rows, codes, zero_code, columns.n_rows)


def equal_width_codes(values: Array, n_bins: int) -> Array:
    """Codes from equal-width bins over the range of `values` itself, however few they are."""
    present = values[~np.isnan(values)]
    if present.size == 0 or present.min() == present.max():
        codes = np.zeros(len(values), np.intp)
    else:
        cuts = _equal_width_cuts(present.min(), present.max(), n_bins)
        codes = np.searchsorted(cuts, values, side="right")
    return np.where(np.isnan(values), n_bins, codes).astype(np.float64)


@kernel
def _equal_width_cuts(low: float, high: float, n_bins: int) -> Array:
    cuts = np.empty(n_bins - 1)
    for edge in range(1, n_bins):
        share = edge / n_bins
        cuts[edge - 1] = low * (1 - share) + high * share - _ROUNDING * max(abs(low), abs(high))
    return cuts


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


@kernel
def _find_cuts(columns: Columns, nominal: Array, n_bins: int) -> tuple[Array, Array, Array]:
    cuts = np.full((len(nominal), n_bins - 1), np.inf)
    is_exact = np.zeros(len(nominal), np.bool_)
    missing_code = np.full(len(nominal), n_bins)
    distinct = np.empty(n_bins + 1)
    for feature in range(len(nominal)):
        stored = columns.values[columns.start[feature] : columns.start[feature + 1]]
        low, high, n_distinct = np.inf, -np.inf, 0
        if len(stored) < columns.n_rows:
            low, high, distinct[0], n_distinct = 0.0, 0.0, 0.0, 1
        for value in stored:
            if np.isnan(value):
                continue
            low, high = min(low, value), max(high, value)
            if n_distinct <= n_bins:
                n_distinct = _insert_if_new(distinct, n_distinct, value)
        if nominal[feature]:
            missing_code[feature] = int(max(high, 0.0)) + 1
        elif n_distinct <= n_bins:
            is_exact[feature] = True
            for position in range(1, n_distinct):
                cuts[feature, position - 1] = distinct[position]
        else:
            for position, cut in enumerate(_equal_width_cuts(low, high, n_bins)):
                cuts[feature, position] = cut
    return cuts, is_exact, missing_code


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
def _encode(columns: Columns, cuts: Array, nominal: Array, missing_code: Array) -> Array:
    codes = np.zeros(len(columns.values), np.int32)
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
    return codes
