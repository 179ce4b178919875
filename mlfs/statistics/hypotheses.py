"""The tests themselves, on plain arrays. `merit` is data sets x methods, and higher is better."""

import numpy as np
from scipy import stats

from mlfs.arrays import Array

# SciPy's `wilcoxon` is exact up to these sizes, and uses the normal approximation past them.
_MOST_EXACT, _MOST_EXACT_WITH_TIES = 50, 13


def friedman(merit: Array) -> tuple[float, float]:
    """χ² corrected for ties, and its p."""
    n_methods = merit.shape[1]
    centred = stats.rankdata(merit, axis=1) - (n_methods + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    chi_square = float((n_methods - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum())
    if n_methods > 2:
        return chi_square, float(stats.chi2.sf(chi_square, n_methods - 1))
    # On two methods this is the sign test, where χ² would call four wins of four significant.
    wins, losses = np.count_nonzero(centred > 0, axis=0)
    return chi_square, float(stats.binomtest(wins, wins + losses).pvalue)


def iman_davenport(average_ranks: Array, n_sets: int) -> float:
    """F as Demšar (2006) gives it, with no correction for ties. Infinite if all sets agree."""
    m = len(average_ranks)
    chi_square = float(12 * n_sets / (m * (m + 1)) * ((average_ranks - (m + 1) / 2) ** 2).sum())
    disagreement = n_sets * (m - 1) - chi_square
    return np.inf if disagreement < 1e-9 else (n_sets - 1) * chi_square / disagreement


def f_threshold(n_sets: int, n_methods: int, alpha: float) -> float:
    return float(stats.f.isf(alpha, n_methods - 1, (n_methods - 1) * (n_sets - 1)))


def wilcoxon(leads: Array) -> float:
    """SciPy's two-sided p. Where SciPy would try every sign, at a second a pair, this counts."""
    nonzero = leads[leads != 0]
    has_ties = len(np.unique(np.abs(nonzero))) < len(leads)
    if len(nonzero) and len(leads) > (_MOST_EXACT_WITH_TIES if has_ties else _MOST_EXACT):
        return float(stats.wilcoxon(nonzero, method="asymptotic").pvalue)
    doubled = np.rint(2 * stats.rankdata(np.abs(nonzero))).astype(int)
    smaller = min(doubled[nonzero > 0].sum(), doubled[nonzero < 0].sum())
    return min(2 * float(chances_of_sums(doubled)[: smaller + 1].sum()), 1.0)


def chances_of_sums(ranks: Array) -> Array:
    """The chance of each sum from 0 up, when a coin decides for each rank whether it counts."""
    chances = np.zeros(ranks.sum() + 1)
    chances[0] = 1
    for rank in ranks:
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return chances


def holm(p_values: Array) -> Array:
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)


def corrected_t(leads: Array, test_to_train: float) -> Array:
    """Nadeau and Bengio's (2003) two-sided p for each column of splits x pairs.

    The splits share training rows, so the variance of their mean is not s²/n but s²(1/n + the
    ratio of test to training rows).
    """
    n_splits, mean = len(leads), np.abs(leads.mean(axis=0))
    error = np.sqrt(leads.var(axis=0, ddof=1) * (1 / n_splits + test_to_train))
    t = np.divide(mean, error, out=np.where(mean > 0, np.inf, 0), where=error > 0)
    return 2 * stats.t.sf(t, n_splits - 1)
