"""The candidates that a reader guesses among."""

import numpy as np

from mlfs.explanation.contest import Contest

_OFFERS, _POOL = 3, 200
# The least gap to the winner that the eye can see, as a share of the longest bar.
VISIBLE = 0.1
_TWIN_LIKENESS = 0.95


def offers(contest: Contest) -> list[int]:
    """The winner, the winner at equal weights, and decoys, in the data's order.

    A decoy loses by enough to see, so two offers look level only where the weights decide.
    """
    own, pool = contest.own, contest.order[:_POOL]
    chosen = list(dict.fromkeys([own.winner, contest.equal.winner]))
    # The chosen come first, to be measured with the rest.
    pool = np.r_[chosen, pool[~np.isin(pool, chosen)]]
    terms = np.nan_to_num([values[pool] for values in contest.terms.values()], neginf=-1e9)
    bars = np.maximum(terms.clip(min=0).sum(axis=0), -terms.clip(max=0).sum(axis=0))
    gaps = own.scores[own.winner] - own.scores[pool]
    profiles = np.c_[own.weights * contest.relevance[pool], terms[1:].T]
    sizes = (profiles**2).sum(axis=1)
    places, least_gap = list(range(len(chosen))), np.inf
    # The first decoy tempts by its relevancy. The next is the best of the rest.
    for appeal in [terms[0], -gaps][: _OFFERS - len(chosen)]:
        longest = np.maximum(bars, bars[places].max())
        is_visible = np.minimum(gaps, least_gap) > VISIBLE * longest
        likeness = 2 * profiles @ profiles[places].T
        is_twin = (likeness >= _TWIN_LIKENESS * (sizes[:, None] + sizes[places])).any(axis=1)
        if (fits := is_visible & ~is_twin).any():
            places.append(int(np.where(fits, appeal, -np.inf).argmax()))
            least_gap = gaps[places[-1]]
    if len(places) == 1 and len(pool) > 1:
        places.append(len(pool) - 1)
    return sorted(pool[places].tolist())
