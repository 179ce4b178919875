"""Each feature as a few levels, from which its bins and its terms in the model are looked up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import dense
from mlfs.information.binning import Binning, quantile_cuts
from mlfs.information.column_layout import columns_of

Pair = tuple[int, int]
_STEPS = 32
_MOST_CATEGORIES = 200
_FEWEST_IN_A_CATEGORY = 3
_MOST_BINS = 5
# Small terms need large weights, so the ridge penalty prefers a straight effect to a curved one.
_CURVE_SIZES = (0.25, 0.12)
_PRODUCT_SIZE = 0.25
_MOST_CONTRASTS, _LEAST_SHARE_OF_A_CONTRAST = 11, 0.05
_VALUES_AT_ONCE = 2**21


class Terms(NamedTuple):
    """Functions of one feature each. Term t has the value `table[t, level]` of `feature[t]`."""

    feature: Array
    table: Array

    def of(self, features: Array | Sequence[int]) -> "Terms":
        """The terms of these features, in that order."""
        starts, ends = (np.searchsorted(self.feature, features, side) for side in ("left", "right"))
        return self.take(np.concatenate([starts[:0], *map(np.arange, starts, ends)]))

    def take(self, terms: Array) -> "Terms":
        return Terms(self.feature[terms], self.table[terms])


@dataclass(frozen=True, eq=False)
class Levels:
    """Learnt from training rows, without their labels. `counts` is features x levels.

    A number's levels hold equally many rows, so skew and outliers do not matter. The last level,
    -1, is for missing values and for rare or unseen categories.
    """

    binning: Binning
    categories: dict[int, Array]
    counts: Array

    @classmethod
    def fit(cls, values: Matrix, nominal: Array) -> tuple["Levels", Matrix]:
        """The levels, and the `codes` of these rows."""
        columns, n_features = columns_of(values), len(nominal)
        cuts, categories = np.full((n_features, _STEPS + 1), np.inf), {}
        for feature in np.flatnonzero(nominal).tolist():
            own = columns.dense(feature)
            counts = np.bincount(own[~np.isnan(own)].astype(int))
            common = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
            categories[feature] = np.sort(common[counts[common] >= _FEWEST_IN_A_CATEGORY])
        for feature in np.flatnonzero(~nominal).tolist():
            own = quantile_cuts(columns, feature, _STEPS)
            cuts[feature, : len(own)] = own
        del columns
        width = 1 + max([1 + np.isfinite(cuts).sum(axis=1).max(), *map(len, categories.values())])
        binning = Binning(cuts, nominal, np.zeros(n_features, bool), np.full(n_features, -1))
        levels = cls(binning, categories, np.zeros((n_features, width)))
        codes = levels.codes(values)
        for feature, own in enumerate(_stored(codes)):
            zero = levels.zero[feature]
            levels.counts[feature] = np.bincount((own + zero) % width, minlength=width)
            levels.counts[feature, zero] += values.shape[0] - len(own)
        return levels, codes

    def codes(self, values: Matrix) -> Matrix:
        """Rows x features: each value's level less the level of 0, so sparse data stays sparse."""
        values = sparse.csc_array(values) if sparse.issparse(values) else values
        found = [
            (self._levels(own, feature) - self.zero[feature]).astype(np.int16)
            for feature, own in enumerate(_stored(values))
        ]
        if not sparse.issparse(values):
            return np.column_stack(found)
        return sparse.csc_array(
            (np.concatenate(found), values.indices, values.indptr), values.shape
        )

    def look_up(self, codes: Matrix, terms: Terms) -> Array:
        """Rows x terms."""
        levels = dense(codes[:, terms.feature])
        levels += self.zero[terms.feature]
        return terms.table[np.arange(len(terms.feature)), levels]

    def in_blocks(self, codes: Matrix, terms: Terms) -> Iterator[tuple[Matrix, Array]]:
        """`look_up` for a table of any width: some terms at a time, each less its value at 0.

        That value comes second. A block is sparse if the codes are.
        """
        stored = np.diff(codes.indptr) if sparse.issparse(codes) else len(codes)
        sizes = np.broadcast_to(stored, len(self.zero))[terms.feature]
        edges = np.flatnonzero(np.diff(np.cumsum(sizes) // _VALUES_AT_ONCE)) + 1
        for some in map(terms.take, np.split(np.arange(len(sizes)), edges)):
            zero = self.zero[some.feature]
            at_zero = some.table[np.arange(len(zero)), zero]
            some = Terms(some.feature, some.table - at_zero[:, None])
            if sparse.issparse(codes):
                block = codes[:, some.feature]
                term = np.repeat(np.arange(len(zero)), np.diff(block.indptr))
                block.data = some.table[term, block.data + zero[term]]
                block.eliminate_zeros()
                yield block, at_zero
            else:
                yield self.look_up(codes, some), at_zero

    def products(self, codes: Matrix, pair: Pair) -> Array:
        """Rows x terms: the model's terms for what two features do only together."""
        a, b = (self.look_up(codes, self.contrasts.of([feature])) for feature in pair)
        return _PRODUCT_SIZE * (a[:, :, None] * b[:, None, :]).reshape(len(a), -1)

    def inputs(self, codes: Matrix, features: Array, pairs: Sequence[Pair]) -> Array:
        """Rows x terms: what the model takes, for these features and then for these pairs."""
        own = self.look_up(codes, self.terms.of(features))
        return np.hstack([own, *(self.products(codes, pair) for pair in pairs)]) if pairs else own

    def widths(self, features: Array, pairs: Sequence[Pair] = ()) -> Array:
        """How many of the `inputs` each feature and then each pair has."""
        products = [np.prod([len(self.contrasts.of([f]).feature) for f in pair]) for pair in pairs]
        return np.r_[np.bincount(self.terms.feature)[features], products].astype(int)

    @cached_property
    def zero(self) -> Array:
        """Each feature's level of 0."""
        found = [self._levels(np.zeros(1), feature)[0] for feature in range(len(self.counts))]
        return np.array(found, np.int16)

    @cached_property
    def position(self) -> Array:
        """Each level's mean rank, from 0 to 1 in its feature; NaN where levels have no order."""
        is_ordered = (self.counts > 0) & ~self.binning.nominal[:, None]
        is_ordered[:, -1] = False
        rank = np.where(is_ordered, self.counts.cumsum(axis=1) - self.counts / 2, np.nan)
        low, high = (f.reduce(rank, axis=1, keepdims=True) for f in (np.fmin, np.fmax))
        return (rank - low) / np.where(high > low, high - low, 1)

    @cached_property
    def bin(self) -> Array:
        """Each level's bin: a category, or one of a few equal shares of a number's ranks."""
        n_bins = int(np.clip(np.sqrt(self.counts[0].sum()) / 3, 2, _MOST_BINS))
        share = np.fmin(self.position * n_bins, n_bins - 1)
        share[:, -1] = n_bins
        own = np.maximum((self.counts > 0).cumsum(axis=1) - 1, 0)
        return np.where(self._n_ranks[:, None] > n_bins, share, own).astype(int)

    @cached_property
    def bins(self) -> Terms:
        """An indicator of each bin."""
        feature, bin_ = np.nonzero(np.arange(self.bin.max() + 1) <= self.bin.max(axis=1)[:, None])
        return Terms(feature, (self.bin[feature] == bin_[:, None]).astype(np.float32))

    @cached_property
    def terms(self) -> Terms:
        """The model's: a cubic in a number's rank, and an indicator of each other level."""
        x = 2 * self.position - 1
        shapes = [x / 2, _CURVE_SIZES[0] * (3 * x**2 - 1), _CURVE_SIZES[1] * (5 * x**3 - 3 * x)]
        is_indicated = np.isnan(x) & (self.counts > 0)
        has_shape = self._n_ranks > np.arange(1, 4)[:, None]
        # Even a constant feature gets a term, so that it can be insisted on.
        has_shape[0] |= ~is_indicated.any(axis=1)
        owner, level = np.nonzero(is_indicated)
        feature = np.r_[np.nonzero(has_shape)[1], owner]
        table = np.r_[np.nan_to_num(shapes)[has_shape], np.eye(x.shape[1])[level]]
        return Terms(feature, table.astype(np.float32)).take(np.argsort(feature, kind="stable"))

    @cached_property
    def contrasts(self) -> Terms:
        """What pairs are made of: a number's rank and its square, or the common categories.

        Over the training rows a feature's contrasts are centred, uncorrelated and of variance 1.
        """
        weights, x = self.counts / self.counts[0].sum(), np.nan_to_num(2 * self.position - 1)
        place = (-self.counts).argsort(axis=1, kind="stable").argsort(axis=1)
        is_common = self.binning.nominal[:, None] & (weights >= _LEAST_SHARE_OF_A_CONTRAST)
        found = [np.ones_like(x)]
        for degree in range(is_common.sum(axis=1).max().clip(2, _MOST_CONTRASTS)):
            of_number = x ** (degree + 1) * (degree < 2)
            new = np.where(self.binning.nominal[:, None], is_common & (place == degree), of_number)
            for earlier in found:
                new = new - earlier * (weights * new * earlier).sum(axis=1, keepdims=True)
            variance = (weights * new**2).sum(axis=1, keepdims=True)
            found.append(new / np.sqrt(np.where(variance > 1e-9, variance, np.inf)))
        table = np.stack(found[1:], axis=1).astype(np.float32)
        is_used = abs(table).sum(axis=2) > 0
        is_used[:, 0] = True
        return Terms(np.nonzero(is_used)[0], table[is_used])

    @property
    def _n_ranks(self) -> Array:
        return np.isfinite(self.position).sum(axis=1)

    def _levels(self, values: Array, feature: int) -> Array:
        if (common := self.categories.get(feature)) is None:
            return self.binning.codes(values, feature)
        found = np.searchsorted(common, values)
        return np.where(np.append(common, np.nan)[found] == values, found, -1)


def _stored(matrix: Matrix) -> Sequence[Array]:
    """Each column of an array, or the stored entries of each column of a CSC array."""
    return np.split(matrix.data, matrix.indptr[1:-1]) if sparse.issparse(matrix) else matrix.T
