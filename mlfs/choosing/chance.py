"""Whether a column knows more about a label than chance would give it."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import chdtrc, rel_entr

from mlfs.arrays import Array
from mlfs.choosing.levels import Levels

FALSE_DISCOVERY_RATE = 0.05


def p_values(levels: Levels, marked: Any, Y: Array, groups: Array | None) -> Array:
    """Columns x labels: how often chance gives a table of bins by label that is so uneven.

    The degrees of freedom grow with the bins, so many categories earn nothing. The statistic is
    the smaller of G, which is 2n times the mutual information, and Pearson's χ²: G is too large
    with few rows to a bin, and χ² with a rare label in a rare bin.
    """
    bins = _Bins(levels, marked)
    counts = bins.totals(np.c_[np.ones(len(Y)), Y])
    sizes, ones, share = counts[:, :1], counts[:, 1:], Y.mean(axis=0)
    cells = (ones, sizes * share), (sizes - ones, sizes * (1 - share))
    g = 2 * sum(rel_entr(seen, expected) for seen, expected in cells)
    pearson = (ones - sizes * share) ** 2 / np.maximum(sizes * share * (1 - share), 1e-12)
    statistic = np.minimum(bins.by_column @ g, bins.by_column @ pearson)
    if groups is not None:
        statistic /= _design_effect(bins, sizes.ravel(), Y, groups)
    freedom = (bins.by_column @ (sizes > 0)) - 1
    return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), np.maximum(statistic, 0)), 1.0)


def beating_chance(p: Array) -> Array:
    """Which rows of `p` pass Benjamini and Hochberg's test, each by its best label."""
    best = p.min(axis=1) * p.shape[1]
    ordered = np.sort(best)
    passes = ordered <= FALSE_DISCOVERY_RATE * np.arange(1, len(p) + 1) / max(len(p), 1)
    return best <= ordered[passes].max(initial=-1)


class _Bins:
    """`marked` is rows x bins, without each column's bin of 0, which follows from the rest."""

    def __init__(self, levels: Levels, marked: Any) -> None:
        stride = levels.bin.max() + 1
        keys, bin_of = np.unique(levels.owner * stride + levels.bin, return_inverse=True)
        self.zero = bin_of[levels.zero]
        is_marked = bin_of != self.zero[levels.owner]
        self.marked = marked @ sparse.csr_array((1.0 * is_marked, (np.arange(len(bin_of)), bin_of)))
        self.by_column = sparse.csr_array(
            (np.ones(len(keys)), (keys // stride, np.arange(len(keys))))
        )

    def totals(self, weights: Array) -> Array:
        totals = self.marked.T @ weights
        totals[self.zero] = weights.sum(axis=0) - self.by_column @ totals
        return totals


def _design_effect(bins: _Bins, sizes: Array, Y: Array, groups: Array) -> Array:
    """How many rows count as one, where rows of a group resemble each other in column and label.

    It is 1 + (other rows in a row's group) x (the column's likeness) x (the label's likeness).
    """
    n, codes = len(Y), np.unique(groups, return_inverse=True)[1]
    members, group_sizes = sparse.csr_array((np.ones(n), (codes, np.arange(n)))), np.bincount(codes)
    pairs = max(int(group_sizes @ (group_sizes - 1)), 1)
    centred = Y - Y.mean(axis=0)
    spread = np.maximum((centred**2).sum(axis=0), 1e-12)
    label_likeness = (((members @ centred) ** 2).sum(axis=0) / spread - 1) * n / pairs

    in_bin = members @ bins.marked
    off_zero = in_bin @ bins.by_column.T
    in_zero = group_sizes @ group_sizes - 2 * group_sizes @ off_zero + off_zero.power(2).sum(axis=0)
    agreeing = (bins.by_column @ in_bin.power(2).sum(axis=0) + in_zero - n) / pairs
    by_chance = bins.by_column @ (sizes / n) ** 2
    column_likeness = (agreeing - by_chance) / np.maximum(1 - by_chance, 1e-12)
    return 1 + pairs / n * np.outer(column_likeness.clip(0, 1), label_likeness.clip(0, 1))
