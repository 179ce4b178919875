"""How large a difference is, and whether it matters. `leads` is one difference per data set."""

from functools import lru_cache

import numpy as np
from scipy import stats

from mlfs.arrays import Array
from mlfs.statistics.hypotheses import chances_of_sums
from mlfs.statistics.scores import TIE_DECIMALS

ROPE_SHARE = 0.01
# A probability from this many draws has a standard error of at most 0.003.
_DRAWS = 30_000
_PRIOR = 0.5
_MOST_EXACT = 200


def usual_rope(scores: Array) -> float:
    """A hundredth of the median score, to one digit, so that it suits any metric's scale."""
    sizes = np.abs(scores[scores != 0])
    return float(f"{ROPE_SHARE * np.median(sizes):.1g}") if len(sizes) else 0.0


def hodges_lehmann(leads: Array, alpha: float) -> tuple[float, float, float]:
    """The typical lead, which is the median of all pairwise means, and its signed-rank interval."""
    first, second = np.triu_indices(len(leads))
    means = np.sort(leads[first] + leads[second]) / 2
    trimmed = _trimming(len(leads), alpha)[0]
    return float(np.median(means)), float(means[trimmed]), float(means[-1 - trimmed])


def confidence(n_sets: int, alpha: float) -> float:
    """1 - alpha, or less if the sets are so few that even the widest interval falls short."""
    return min(1 - alpha, _trimming(n_sets, alpha)[1])


@lru_cache(maxsize=32)
def _trimming(n: int, alpha: float) -> tuple[int, float]:
    """How many pairwise means the interval leaves out at each end, and its coverage."""
    if n > _MOST_EXACT:
        total = stats.norm(n * (n + 1) / 4, np.sqrt(n * (n + 1) * (2 * n + 1) / 24))
        return int(total.ppf(alpha / 2)), 1 - alpha
    tails = 2 * chances_of_sums(np.arange(1, n + 1)).cumsum()
    trimmed = max(int(np.searchsorted(tails, alpha, side="right")) - 1, 0)
    return trimmed, float(1 - tails[trimmed])


def bayesian_signed_rank(leads: Array, rope: float) -> Array:
    """For each column of sets x pairs, the chances of better, equivalent and worse.

    Benavoli et al. (2017): weigh the sets and one prior lead of 0 by a Dirichlet draw, and see
    whether most pairwise means lie above, within or below ±rope. The draws are seeded.
    """
    n_sets = len(leads)
    draws = np.random.default_rng(0).dirichlet([_PRIOR, *[1] * n_sets], _DRAWS)
    weights = np.ascontiguousarray(draws.T, np.float32)
    chances = []
    for with_prior in np.vstack([np.zeros(leads.shape[1]), leads]).T:
        sums = (with_prior[:, None] + with_prior).round(TIE_DECIMALS)
        above, below = (
            ((np.heaviside(side - 2 * rope, 0.5).astype(np.float32) @ weights) * weights).sum(0)
            for side in (sums, -sums)
        )
        shares = np.array([above, 1 - above - below, below])
        is_most = shares == shares.max(axis=0)
        chances.append((is_most / is_most.sum(axis=0)).mean(axis=1))
    return np.array(chances)
