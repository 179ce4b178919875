"""Neighbourhood mutual information (Hu et al. 2011), with a radius per row from its margins."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import assume, kernel
from mlfs.compute.lanes import popcount
from mlfs.information.column_layout import Columns, are_within, require_scaled
from mlfs.information.distances import TIE, distances_from, read_row
from mlfs.information.measures import entropy_of_counts


class _Intervals(NamedTuple):
    """Row i's neighbourhood on feature f is `order[f, low[f, i]:high[f, i]]`."""

    order: Array
    low: Array
    high: Array


class NeighbourhoodInformation:
    """The terms of `Information` that MFNMI needs, on scaled features with no binning."""

    def __init__(self, scaled: Columns, nominal: Array, Y: Array, radius: Array) -> None:
        _require_labelled(scaled, nominal, Y)
        assume(radius.shape == (scaled.n_rows,) and (radius >= 0).all(), "a radius for each row")
        self._labels = np.array(Y, dtype=np.int32, order="C")
        shape = (scaled.n_columns, scaled.n_rows)
        self._intervals = _Intervals(*(np.empty(shape, np.int32) for _ in range(3)))
        for feature in range(scaled.n_columns):
            values = scaled.dense(feature)
            # Different categories are 1 apart: a radius takes in one category or all of them.
            reach = np.where(radius + TIE >= 1, np.inf, 0) if nominal[feature] else radius + TIE
            order = self._intervals.order[feature] = np.argsort(values, kind="stable")
            self._intervals.low[feature] = np.searchsorted(values[order], values - reach, "left")
            self._intervals.high[feature] = np.searchsorted(values[order], values + reach, "right")
        self._log = np.log2(np.maximum(np.arange(scaled.n_rows + 1.0), 1))
        sizes = zip(self._intervals.low, self._intervals.high, strict=True)
        self.feature_entropy = self._log[-1] - [self._log[high - low].mean() for low, high in sizes]
        self.label_entropy = np.array([entropy_of_counts(np.bincount(y)) for y in self._labels.T])

    @cached_property
    def relevance(self) -> Array:
        """NMI(f;l), shape (features, labels)."""
        joint = self._log[-1] - _mean_log_shared_with_labels(
            self._intervals, self._labels, self._log
        )
        return self.feature_entropy[:, None] + self.label_entropy - joint

    @cached_property
    def total_relevance(self) -> Array:
        return self.relevance.sum(axis=1)

    def redundancy(self, s: int) -> Array:
        """NMI(f;s) for every f."""
        assume(0 <= s < len(self.feature_entropy), "a feature that exists")
        joint = self._log[-1] - _mean_log_shared(self._intervals, s, self._log)
        return self.feature_entropy + self.feature_entropy[s] - joint


class Margins(NamedTuple):
    """Each is rows x labels. `margin` is NaN where a row has no hit or no miss."""

    hit: Array
    miss: Array
    margin: Array


def margins(scaled: Columns, nominal: Array, Y: Array, rows: Array) -> Margins:
    _require_labelled(scaled, nominal, Y)
    assume(are_within(rows, scaled.n_rows), "rows that exist")
    hit, miss = _nearest_hit_and_miss(scaled, nominal, np.array(Y.T, bool, order="C"), rows)
    defined = np.isfinite(hit) & np.isfinite(miss)
    gaps = np.subtract(miss, hit, out=np.full(hit.shape, np.nan), where=defined)
    return Margins(hit, miss, np.maximum(gaps, 0))


def _require_labelled(scaled: Columns, nominal: Array, Y: Array) -> None:
    require_scaled(scaled)
    assume(len(nominal) == scaled.n_columns, "a type for each feature")
    assume(len(Y) == scaled.n_rows > 0 and ((Y == 0) | (Y == 1)).all(), "every row's labels")


def radius_from(row_margins: Array, viewpoint: str) -> Array:
    """The max, mean or min of each row's margins, and 0 for a row that has none."""
    return getattr(np.ma.masked_invalid(row_margins), viewpoint)(axis=1).filled(0.0)


@kernel
def _nearest_hit_and_miss(
    scaled: Columns, nominal: Array, labels: Array, rows: Array
) -> tuple[Array, Array]:
    """Euclidean distances to the nearest other row that agrees, and that differs, on each label."""
    hit, miss = np.empty((len(rows), len(labels))), np.empty((len(rows), len(labels)))
    for position, row in enumerate(rows):
        distances = distances_from(scaled, read_row(scaled, row), nominal, np.bool_(True))
        distances[row] = np.inf
        # Non-negative floats sort like their bits, and integer minima use vector instructions.
        bits = np.abs(distances).view(np.int64)
        nearest = np.empty(2, np.int64)
        for label in range(len(labels)):
            has, agree, differ = labels[label], bits[row], bits[row]
            far, own = bits[row], has[row]
            for other in range(len(bits)):
                distance = bits[other]
                agree = min(agree, distance if has[other] == own else far)
                differ = min(differ, far if has[other] == own else distance)
            nearest[0], nearest[1] = agree, differ
            hit[position, label] = np.sqrt(nearest.view(np.float64)[0])
            miss[position, label] = np.sqrt(nearest.view(np.float64)[1])
    return hit, miss


@kernel
def _mean_log_shared_with_labels(intervals: _Intervals, labels: Array, log: Array) -> Array:
    """The mean of log |N_f(i) ∩ N_l(i)|, from running label counts along each sorted column."""
    n_rows, n_labels = labels.shape
    out = np.zeros((len(intervals.order), n_labels))
    running = np.zeros((n_rows + 1, n_labels), np.int32)
    for feature in range(len(out)):
        for place, row in enumerate(intervals.order[feature]):
            for label in range(n_labels):
                running[place + 1, label] = running[place, label] + labels[row, label]
        for row in range(n_rows):
            low, high = intervals.low[feature, row], intervals.high[feature, row]
            for label in range(n_labels):
                positive = running[high, label] - running[low, label]
                shared = positive if labels[row, label] else high - low - positive
                out[feature, label] += log[shared] / n_rows
    return out


@kernel
def _mean_log_shared(intervals: _Intervals, s: int, log: Array) -> Array:
    """The mean of log |N_f(i) ∩ N_s(i)| for every f.

    A sweep along f's order adds each row to a bit set kept in s's order. The overlap of row i's
    two intervals is what its stretch of that set gains between the ends of its interval on f.
    """
    n_features, n_rows = intervals.order.shape
    place_in_s = np.empty(n_rows, np.int64)
    for place, row in enumerate(intervals.order[s]):
        place_in_s[row] = place
    low_s, high_s = intervals.low[s], intervals.high[s]
    out = np.zeros(n_features)
    for feature in range(n_features):
        starting, next_start = _linked_by(intervals.low[feature])
        ending, next_end = _linked_by(intervals.high[feature])
        bits = np.zeros(n_rows // 64 + 1, np.uint64)
        in_earlier_words = np.zeros(len(bits), np.int32)
        at_start, total = np.empty(n_rows, np.int64), 0.0
        for place in range(n_rows + 1):
            row = starting[place]
            while row >= 0:
                at_start[row] = _count_between(bits, in_earlier_words, low_s[row], high_s[row])
                row = next_start[row]
            row = ending[place]
            while row >= 0:
                at_end = _count_between(bits, in_earlier_words, low_s[row], high_s[row])
                total += log[at_end - at_start[row]]
                row = next_end[row]
            if place < n_rows:
                added = place_in_s[intervals.order[feature, place]]
                bits[added >> 6] |= np.uint64(1) << np.uint64(added & 63)
                for word in range(len(bits)):
                    in_earlier_words[word] += word > added >> 6
        out[feature] = total / n_rows
    return out


@kernel
def _linked_by(places: Array) -> tuple[Array, Array]:
    """Rows chained by their place: the first row at each place, and each row's successor."""
    first, successor = np.full(len(places) + 1, -1, np.int32), np.empty(len(places), np.int32)
    for row, place in enumerate(places):
        successor[row], first[place] = first[place], row
    return first, successor


@kernel
def _count_between(bits: Array, in_earlier_words: Array, low: int, high: int) -> int:
    one = np.uint64(1)
    below_low = popcount(bits[low >> 6] & ((one << np.uint64(low & 63)) - one))
    below_high = popcount(bits[high >> 6] & ((one << np.uint64(high & 63)) - one))
    return in_earlier_words[high >> 6] + below_high - in_earlier_words[low >> 6] - below_low
