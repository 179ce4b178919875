"""The candidates that a reader guesses among, and why each wrong guess loses."""

import numpy as np

from mlfs.explanation.contest import TIE, Contest
from mlfs.explanation.narration import Text, joined, say, shift

_FEWEST_OFFERS = 3
_PLAUSIBLE = 40
_TWIN_LIKENESS = 0.95


def offers(contest: Contest) -> dict[int, Text]:
    """The winner and its contrasts, in the file's order, each with the reply to guessing it."""
    own, pool = contest.own, contest.order[:_PLAUSIBLE]
    merit = next(iter(own.terms.values()))
    chosen = list(dict.fromkeys([own.winner, contest.equal.winner]))
    most_relevant = contest.order[contest.relevance[contest.order].sum(axis=1).argmax()]
    least_redundant = pool[(own.scores - merit)[pool].argmax()]
    for place, feature in enumerate([most_relevant, least_redundant, *contest.order[:200]]):
        if place >= 2 and len(chosen) >= _FEWEST_OFFERS:
            break
        if not any(_are_twins(contest, feature, other) for other in chosen):
            chosen.append(int(feature))
    if len(chosen) == 1 and own.runner_up is not None:
        chosen.append(own.runner_up)
    return {feature: _reply(contest, feature) for feature in sorted(chosen)}


def _are_twins(contest: Contest, first: int, second: int) -> bool:
    """Whether two features offer the labels nearly the same, at nearly the same cost."""
    costs = list(contest.own.terms.values())[1:]
    a, b = (
        np.r_[contest.own.weights * contest.relevance[f], [term[f] for term in costs]]
        for f in (first, second)
    )
    return bool(2 * a @ b >= _TWIN_LIKENESS * (a @ a + b @ b))


def _reply(contest: Contest, guess: int) -> Text:
    own, names, winner = contest.own, contest.walk.data.feature_names, contest.own.winner
    if guess == winner:
        return say("Right: {} wins.", names[winner])
    if abs(own.scores[winner] - own.scores[guess]) < TIE:
        return say("As good: {} ties with it, but comes later in the file.", names[guess])
    behind = f"{contest.lead(own, winner, guess):.{contest.decimals}f}"
    opening = say(f"Not {{}}: it is {behind} behind.", names[guess])
    if contest.equal.scores[guess] > contest.equal.scores[winner] - TIE:
        despite = say("Equal weights would not put it behind, but")
        return joined(opening, despite, shift(contest, own, winner, guess))
    term = max(own.terms, key=lambda name: own.terms[name][winner] - own.terms[name][guess])
    theirs, ours = (
        f"{own.terms[term][f]:z.{contest.decimals}f}".replace("-", "−") for f in (guess, winner)
    )
    return joined(opening, [f"It loses most on {term}: {theirs} against {ours}."])
