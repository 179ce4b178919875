"""Whether a feature knows more about a label than chance would give it."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import chdtrc, rel_entr
from scipy.stats import false_discovery_control

from mlfs.arrays import Array, Matrix
from mlfs.choosing.levels import Levels
from mlfs.data.dataset import dense

FALSE_DISCOVERY_RATE = 0.05


def p_values(levels: Levels, codes: Matrix, Y: Array, groups: Array | None) -> Array:
    """Features x labels: how often chance gives a table of bins by label that is so uneven.

    The degrees of freedom grow with the bins, so many categories earn nothing. The statistic is
    the smaller of G, which is 2n times the mutual information, and Pearson's χ²: G is too large
    with few rows to a bin, and χ² with a rare label in a rare bin.
    """
    is_known = ~np.isnan(Y) if np.isnan(Y).any() else np.ones((len(Y), 1), bool)
    weights, members = np.c_[Y == 1, is_known].astype(np.float32), members_of(groups)
    totals, counted, agreeing = weights.sum(axis=0), [], []
    weights = sparse.csr_array(weights) if sparse.issparse(codes) else weights
    for block, at_zero in levels.in_blocks(codes, levels.bins):
        counted.append(dense(block.T @ weights) + np.outer(at_zero, totals))
        if members is not None:
            in_bin, sizes = members @ block, members.sum(axis=1)
            squares = (in_bin**2).sum(axis=0) + at_zero * (2 * sizes @ in_bin + sizes @ sizes)
            agreeing.append(squares)
    ones, sizes = np.hsplit(np.vstack(counted).astype(float), [Y.shape[1]])
    by_feature = members_of(levels.bins.feature)
    share = totals[: Y.shape[1]] / np.maximum(is_known.sum(axis=0), 1)
    g = 2 * (rel_entr(ones, sizes * share) + rel_entr(sizes - ones, sizes * (1 - share)))
    pearson = (ones - sizes * share) ** 2 / np.maximum(sizes * share * (1 - share), 1e-12)
    statistic = np.minimum(by_feature @ g, by_feature @ pearson)
    if members is not None:
        by_chance = by_feature @ (sizes / np.maximum(is_known.sum(axis=0), 1)) ** 2
        centred = np.nan_to_num(Y - share)
        statistic /= _design_effect(members, by_feature @ np.hstack(agreeing), by_chance, centred)
    freedom = np.broadcast_to(by_feature @ (sizes > 0) - 1, statistic.shape)
    # Most of the time would go on p-values above a tenth, which decide nothing.
    is_notable = (freedom > 0) & (statistic > freedom + np.sqrt(2 * freedom.clip(0)))
    p = np.ones(statistic.shape)
    p[is_notable] = chdtrc(freedom[is_notable], statistic[is_notable])
    return p


def beating_chance(p: Array) -> Array:
    """Which rows of `p` pass Benjamini and Hochberg's test, each by its best label."""
    best = np.minimum(p.min(axis=1) * p.shape[1], 1)
    return false_discovery_control(best) <= FALSE_DISCOVERY_RATE


def members_of(groups: Array | None) -> Any:
    """Groups x rows, with a 1 where the row is in the group: it sums rows by group."""
    if groups is None:
        return None
    codes = np.unique(groups, return_inverse=True)[1]
    return sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))


def _design_effect(members: Any, agreeing: Array, by_chance: Array, centred: Array) -> Array:
    """How many rows count as one, where rows of a group resemble each other in feature and label.

    It is 1 + (other rows in a row's group) x (the feature's likeness) x (the label's likeness).
    `agreeing` counts the pairs of rows that share a group and a bin, each row with itself too.
    """
    n, sizes = len(centred), members.sum(axis=1)
    pairs = max(sizes @ (sizes - 1), 1)
    spread = np.maximum((centred**2).sum(axis=0), 1e-12)
    of_label = (((members @ centred) ** 2).sum(axis=0) / spread - 1) * n / pairs
    of_feature = ((agreeing[:, None] - n) / pairs - by_chance) / np.maximum(1 - by_chance, 1e-12)
    return 1 + pairs / n * of_feature.clip(0, 1) * of_label.clip(0, 1)
