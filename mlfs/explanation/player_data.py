"""A walk as the plain data that the player draws. Every score that it shows is made here."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.explanation.contest import Contest, contests_of
from mlfs.explanation.guessing import offers
from mlfs.explanation.headings import wording_of
from mlfs.explanation.walk import Walk
from mlfs.information.measures import Information
from mlfs.progress import tracked
from mlfs.selection.base import TIE_DECIMALS, Binned

Plain = dict[str, Any]
# These bound the size of a file: a short walk carries more candidates and labels than a long one.
_CANDIDATE_STEPS, _FEWEST_CANDIDATES, _MOST_CANDIDATES = 1_500, 8, 100
_LABEL_STEPS = 64_000
_MOST_COUNTED_BINS = 40


def frames_of(walk: Walk, also: Sequence[int] = (), beside: Walk | None = None) -> Plain:
    """Each step carries its leaders, the features in `also`, and the pick of the walk `beside`."""
    trace, labels = walk.trace, carried_labels(walk)
    steps = [
        _frame(contest, labels, [*also, (beside or walk).trace.selected[contest.step]])
        for contest in tracked(contests_of(walk), walk.n_steps)
    ]
    features = sorted({feature for step in steps for feature in step["features"]})
    for focus, weights in walk.dial.items():
        # The last row, of the whole selection, is kept apart below.
        for step, written in zip(steps, _weights(weights, walk, labels), strict=False):
            step["standings"][list(walk.dial).index(focus)] |= written
    cells = trace.unexplained if trace.left is None else trace.left
    about = vars(type(walk.selector)).get("about")
    return {
        "title": walk.title,
        "summary": about.summary if about else "",
        "caveat": f"{walk.title}: {about.caveat}" if about and about.caveat else "",
        "wording": wording_of(walk),
        "labelIds": labels.tolist(),
        "entropy": _rounded(trace.label_entropy[labels], 8),
        "picks": trace.selected.tolist(),
        "equalPicks": walk.equal and walk.equal.trace.selected.tolist(),
        "forced": trace.forced.tolist(),
        "terms": list(trace.terms),
        "split": walk.split_term,
        "dial": list(walk.dial),
        "own": list(walk.dial).index(walk.focus),
        "cells": _rounded(cells[:, labels], 6),
        "ratios": None if walk.focus is None else _rounded(walk.ratios[:, labels], 6),
        "last": _weights(walk.weights[-1:], walk, labels)[0],
        "left": _rounded(walk.left.share[:, labels], 3),
        "tooFewFrom": walk.left.too_few_from[labels].tolist(),
        "steps": steps,
        "features": _features(walk, features, labels),
    }


def carried_labels(walk: Walk) -> Array:
    """All, or in a long walk those that the picks say most about."""
    told = walk.trace.relevance[walk.trace.selected].max(axis=0)
    return np.sort(np.argsort(-told, kind="stable")[: _LABEL_STEPS // walk.n_steps])


def _frame(contest: Contest, labels: Array, also: Sequence[int]) -> Plain:
    walk, offered, standings = contest.walk, offers(contest), contest.by_focus.values()
    count = min(max(_CANDIDATE_STEPS // walk.n_steps, _FEWEST_CANDIDATES), _MOST_CANDIDATES)
    leaders = [f for s in standings for f in (s.winner, s.runner_up) if f is not None]
    is_carried = np.zeros(len(contest.is_open), bool)
    is_carried[[*contest.order[:count], *offered, *leaders, *also, contest.pick]] = True
    places = np.flatnonzero(is_carried[contest.order])
    features = contest.order[places]
    # Rounded as the loop rounds them, so that scores are equal just where it sees a tie.
    scores = _rounded(np.array([s.scores[features] for s in standings]), TIE_DECIMALS)
    frame = {
        "features": features.tolist(),
        "places": (places + 1).tolist(),
        "open": len(contest.order),
        "heldBack": contest.held_back[:1].tolist(),
        "offers": offered,
        "terms": _rounded(np.array([term[features] for term in contest.terms.values()]).T, 8),
        "standings": [
            {"scores": written, "winner": standing.winner, "runnerUp": standing.runner_up}
            for standing, written in zip(standings, scores, strict=True)
        ],
    }
    if walk.has_changing_relevance:
        frame["relevance"] = _rounded(contest.relevance[np.ix_(features, labels)], 7)
    return frame


def _weights(by_step: Array, walk: Walk, labels: Array) -> list[Plain]:
    means = by_step[:, walk.varies].sum(axis=1) / max(walk.varies.sum(), 1)
    # About seven digits, which a product written to a score's precision needs.
    decimals = 7 - len(str(int(means.max())))
    written = _rounded(by_step[:, labels], decimals), _rounded(means, decimals)
    return [{"weights": weights, "mean": mean} for weights, mean in zip(*written, strict=True)]


def _features(walk: Walk, features: list[int], labels: Array) -> dict[int, Plain]:
    trace = walk.trace
    found: dict[int, Plain] = {f: {"isConstant": bool(trace.is_constant[f])} for f in features}
    if not walk.has_changing_relevance:
        relevance = _rounded(trace.relevance[features][:, labels], 8)
        for feature, by_label in zip(features, relevance, strict=True):
            found[feature]["relevance"] = by_label
    if isinstance(walk.selector, Binned):
        Y = walk.data.train.Y
        information = Information(walk.binned.variables, Y)
        shared = np.array([information.redundancy(s)[features] for s in trace.selected])
        answers = np.hstack([Y[:, labels] == 1, Y[:, labels] == 0]).astype(np.float32)
        for feature, with_picks in zip(features, shared.T, strict=True):
            found[feature] |= {
                "repeats": _records(with_picks),
                "bins": _counts(walk, feature, answers),
            }
    return found


def _records(shared: Array) -> list[tuple[int, float]]:
    """Each pick that shares more with a feature than any earlier pick does, with that amount."""
    is_record = shared > np.maximum.accumulate(np.append(5e-4, shared[:-1]))
    return [(int(place), round(float(shared[place]), 3)) for place in np.flatnonzero(is_record)]


def _counts(walk: Walk, feature: int, answers: Array) -> list[Plain] | None:
    """Each bin's name, and its rows with and without each label: the two halves of `answers`."""
    codes = walk.binned.binning.codes(walk.data.train.column(feature), feature)
    bins = np.flatnonzero(np.bincount(codes))
    if len(bins) > _MOST_COUNTED_BINS:
        return None
    counts = ((codes == bins[:, None]) @ answers).astype(int).reshape(len(bins), 2, -1).tolist()
    named = zip(walk.binned.bin_names(feature), counts, strict=True)
    return [{"name": name, "yes": yes, "no": no} for name, (yes, no) in named]


def _rounded(values: Array, decimals: int) -> Any:
    """JSON has no NaN or infinity, which a plug-in may give a feature that it rules out."""
    return (np.fmin(np.fmax(values, -1e9), 1e9).round(decimals) + 0.0).tolist()
