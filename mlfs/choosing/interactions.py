"""Pairs of features that tell about a label only together."""

from math import comb
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import saxpy
from scipy.special import chdtrc, chdtri

from mlfs.arrays import Array, Matrix
from mlfs.choosing.chance import members_of
from mlfs.choosing.levels import Levels, Pair
from mlfs.evaluation.splits import sample_of
from mlfs.progress import tracked

# The chance that a table with no such pair gets one.
LEVEL = 0.01
MOST_PAIRS = 100
_TESTED_FOR_A_LABEL, _MOST_TESTED = 10, 200
# χ² needs so many rows to be expected with the rarer values of the label and of both features.
_FEWEST_EXPECTED = 5
# Rare words and tags are many, and most of what they do in a pair shows in them alone.
_LEAST_VARIED_SHARE = 0.1
_SCREEN_WIDER_BY = 1_000
_MOST_ROWS = 5_000
_MOST_CONTRASTS = 3_000
_MOST_PRODUCTS = 3e11
_ROWS_WORTH_A_LABEL = 500


class Reach(NamedTuple):
    """The features and labels that the search covers, and whether time has limited them."""

    features: Array
    labels: Array
    is_limited: bool

    @property
    def level(self) -> float:
        """The p-value that one pair must reach, on one label."""
        return LEVEL / max(comb(len(self.features), 2) * len(self.labels), 1)


def reach_of(levels: Levels, Y: Array, allowed: Array) -> Reach:
    features = allowed[_varied(levels)[allowed] >= _LEAST_VARIED_SHARE]
    rarer = np.minimum((Y == 1).sum(axis=0), (Y == 0).sum(axis=0))
    expected = rarer * np.sort(_varied(levels)[features])[-2:].prod()
    labels = np.argsort(-rarer, kind="stable")[: (expected >= _FEWEST_EXPECTED).sum()]
    if len(features) < 2 or not len(labels):
        return Reach(features, labels[:0], False)
    ends = np.cumsum(np.bincount(levels.contrasts.feature)[features])
    work = np.cumsum(rarer[labels] * min(_MOST_ROWS / len(Y), 1) + _ROWS_WORTH_A_LABEL)
    is_affordable = work * min(ends[-1], _MOST_CONTRASTS) ** 2 <= _MOST_PRODUCTS
    is_limited = ends[-1] > _MOST_CONTRASTS or not is_affordable.all()
    return Reach(features[ends <= _MOST_CONTRASTS], labels[is_affordable], is_limited)


def _varied(levels: Levels) -> Array:
    """The share of rows that lack each feature's commonest level, up to a half."""
    return np.minimum(1 - levels.counts.max(axis=1) / levels.counts[0].sum(), 0.5)


def find_pairs(
    levels: Levels, codes: Matrix, Y: Array, groups: Array | None, reach: Reach
) -> dict[Pair, Array]:
    """The pairs that beat chance among all that were searched, each with its p-value by label."""
    found: dict[Pair, Array] = {}
    for pair, label in _promising(levels, codes, Y, reach) if len(reach.labels) else ():
        known = np.flatnonzero(~np.isnan(Y[:, label]))
        inputs = levels.inputs(codes, np.array(pair), [pair])[known]
        own, products = np.hsplit(inputs, [levels.widths(np.array(pair)).sum()])
        p = _p_value(own, products, Y[known, label], None if groups is None else groups[known])
        if p < reach.level:
            found.setdefault(pair, np.ones(Y.shape[1]))[label] = p
    return dict(sorted(found.items(), key=lambda item: item[1].min())[:MOST_PAIRS])


def _promising(levels: Levels, codes: Matrix, Y: Array, reach: Reach) -> list[tuple[Pair, int]]:
    """Pairs and labels whose χ² together most exceeds twice what the weaker feature has alone."""
    rows, contrasts = sample_of(len(Y), _MOST_ROWS, 0), levels.contrasts.of(reach.features)
    Z, by_feature = levels.look_up(codes[rows], contrasts), members_of(contrasts.feature)
    by_feature, widths = by_feature.astype(np.float32), np.diff(by_feature.indptr)
    needed = chdtri(np.arange(widths.max() ** 2 + 1), min(_SCREEN_WIDER_BY * reach.level, LEVEL))
    needed = needed.astype(np.float32)[np.outer(widths, widths)]
    needed[np.tri(len(needed), dtype=bool)] = np.inf
    varied = _varied(levels)[reach.features].astype(np.float32)
    both_varied, gram, totals, found = np.outer(varied, varied), Z.T @ Z, Z.sum(axis=0), []
    sums = np.empty_like(gram)
    for label in tracked(reach.labels.tolist(), len(reach.labels)):
        y = Y[rows, label]
        rarer, unknown = Z[y == ((y == 1).sum() <= (y == 0).sum())], Z[np.isnan(y)]
        share = len(rarer) / max(len(Z) - len(unknown), 1)
        # Σ (y - share) a b for every two contrasts a and b, from the rarer value's rows alone.
        np.matmul(rarer.T, rarer, out=sums)
        saxpy(
            (gram - unknown.T @ unknown if len(unknown) else gram).ravel(), sums.ravel(), a=-share
        )
        together = by_feature @ (by_feature @ np.square(sums, out=sums)).T
        alone = by_feature @ (rarer.sum(axis=0) - share * (totals - unknown.sum(axis=0))) ** 2
        together -= 2 * np.minimum.outer(alone, alone)
        excess = together / max(len(rarer) * (1 - share), 1) - needed
        passes = (excess > 0) & (len(rarer) * both_varied >= _FEWEST_EXPECTED)
        best = np.argwhere(passes)[np.argsort(-excess[passes])[:_TESTED_FOR_A_LABEL]]
        found += [(turn, tuple(reach.features[ab].tolist()), label) for turn, ab in enumerate(best)]
    found.sort(key=lambda item: item[0])
    return [(pair, label) for _, pair, label in found[:_MOST_TESTED]]


def _p_value(own: Array, products: Array, y: Array, groups: Array | None) -> float:
    """The score test of what the products add to the two features' own terms.

    Its variance is the larger of the usual one and the one seen across rows or groups, so that
    neither a few odd rows nor a customer's fixed traits pass.
    """
    own, rest = np.c_[np.ones(len(y)), own], np.c_[y, products].astype(float)
    rest -= own @ np.linalg.lstsq(own, rest, rcond=1e-6)[0]
    error, products = rest[:, :1], rest[:, 1:]
    scores = error * products if groups is None else members_of(groups) @ (error * products)
    total, variances = scores.sum(axis=0), (error.var() * products.T @ products, scores.T @ scores)
    statistic = min(total @ np.linalg.pinv(v + 1e-6 * np.eye(len(v))) @ total for v in variances)
    return float(chdtrc(len(total), statistic))
