"""A walk as the plain data that the player draws. Every score that it shows is made here."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.explanation.contest import Contest, Standing, contests_of
from mlfs.explanation.guessing import offers
from mlfs.explanation.headings import wording_of
from mlfs.explanation.narration import dial_note, verdict
from mlfs.explanation.walk import Walk
from mlfs.information.measures import Information
from mlfs.progress import tracked
from mlfs.selection.base import Binned

Plain = dict[str, Any]
# These bound the size of a file: a short walk carries more candidates and labels than a long one.
_CANDIDATE_STEPS, _FEWEST_CANDIDATES, _MOST_CANDIDATES = 2_000, 8, 100
_LABEL_STEPS = 64_000
_MOST_COUNTED_BINS = 40


def frames_of(walk: Walk, also: Sequence[int] = ()) -> Plain:
    """The features in `also` are carried at every step, however they score."""
    trace, labels = walk.trace, _carried_labels(walk)
    steps = [_frame(contest, labels, also) for contest in tracked(contests_of(walk), walk.n_steps)]
    features = sorted({feature for step in steps for feature in step["features"]})
    cells = trace.unexplained if trace.left is None else trace.left
    about = vars(type(walk.selector)).get("about")
    return {
        "title": walk.title,
        "summary": about.summary if about else "",
        "caveat": f"{walk.title}: {about.caveat}" if about and about.caveat else "",
        "wording": wording_of(walk),
        "labels": [walk.data.label_names[label] for label in labels],
        "labelIds": labels.tolist(),
        "entropy": _rounded(trace.label_entropy[labels], 8),
        "interest": np.argsort(np.argsort(-_interest(walk)[labels], kind="stable")).tolist(),
        "picks": trace.selected.tolist(),
        "forced": trace.forced.tolist(),
        "terms": list(trace.terms),
        "split": walk.split_term,
        "dial": list(walk.dial),
        "own": list(walk.dial).index(walk.focus),
        "cells": _rounded(cells[:, labels], 5),
        "ratios": None if walk.focus is None else _rounded(walk.ratios[:, labels], 5),
        "last": _weights(walk.weights[-1], walk, labels),
        "left": _rounded(walk.left.share[:, labels], 3),
        "tooFewFrom": walk.left.too_few_from[labels].tolist(),
        "steps": steps,
        "features": _features(walk, features, labels),
    }


def _frame(contest: Contest, labels: Array, also: Sequence[int]) -> Plain:
    walk, replies = contest.walk, offers(contest)
    count = int(np.clip(_CANDIDATE_STEPS // walk.n_steps, _FEWEST_CANDIDATES, _MOST_CANDIDATES))
    carried = [*contest.order[:count], *replies, *(f for f in also if contest.is_open[f])]
    for standing in contest.by_focus.values():
        carried += [feature for feature in contest.pair(standing) if feature is not None]
    places = np.flatnonzero(np.isin(contest.order, carried))
    features = contest.order[places]
    frame = {
        "features": features.tolist(),
        "places": (places + 1).tolist(),
        "open": len(contest.order),
        "decimals": contest.decimals,
        "offers": [{"feature": feature, "reply": reply} for feature, reply in replies.items()],
        "standings": [_standing(contest, s, features, labels) for s in contest.by_focus.values()],
    }
    if walk.focus is not None:
        frame["dialNote"] = dial_note(contest)
    if walk.has_changing_relevance:
        frame["relevance"] = _rounded(contest.relevance[np.ix_(features, labels)], 5)
    return frame


def _standing(contest: Contest, standing: Standing, features: Array, labels: Array) -> Plain:
    first, second = contest.pair(standing)
    headline, detail = verdict(contest, standing)
    is_changed = contest.is_changed(standing)
    through = contest.deciding_label(standing, standing.winner, contest.equal.winner)
    terms = np.column_stack([values[features] for values in standing.terms.values()])
    return {
        **_weights(standing.weights, contest.walk, labels),
        "terms": _rounded(terms, contest.decimals + 2),
        "scores": _rounded(standing.scores[features], contest.decimals),
        "pair": [first] if second is None else [first, second],
        "winner": standing.winner,
        "changed": is_changed,
        "through": labels.tolist().index(through) if is_changed and through in labels else None,
        "headline": headline,
        "detail": detail,
    }


def _weights(weights: Array, walk: Walk, labels: Array) -> Plain:
    mean = float(weights[walk.varies].mean()) if walk.varies.any() else 0.0
    # About seven digits, which a product written to a score's precision needs.
    decimals = 7 - len(str(int(mean)))
    return {"weights": _rounded(weights[labels], decimals), "mean": round(mean, decimals)}


def _features(walk: Walk, features: list[int], labels: Array) -> dict[int, Plain]:
    found: dict[int, Plain] = {feature: {} for feature in features}
    if not walk.has_changing_relevance:
        for feature in features:
            found[feature]["relevance"] = _rounded(walk.trace.relevance[feature, labels], 8)
    if isinstance(walk.selector, Binned):
        information = Information(walk.binned.variables, walk.data.train.Y)
        shared = np.array([information.redundancy(s)[features] for s in walk.trace.selected])
        for feature, with_picks in zip(features, shared.T, strict=True):
            found[feature] |= {
                "repeats": _records(with_picks),
                "bins": _counts(walk, feature, labels),
            }
    return found


def _records(shared: Array) -> list[tuple[int, float]]:
    """Each pick that shares more with a feature than any earlier pick does, with that amount."""
    is_record = shared > np.maximum.accumulate(np.r_[5e-4, shared[:-1]])
    return [(int(place), round(float(shared[place]), 3)) for place in np.flatnonzero(is_record)]


def _counts(walk: Walk, feature: int, labels: Array) -> list[Plain] | None:
    """Each bin's name, its rows, and those of them that have each label."""
    rows, sizes = walk.data.train, walk.binned.bin_sizes(feature)
    if len(sizes) > _MOST_COUNTED_BINS:
        return None
    codes = walk.binned.binning.codes(rows.column(feature), feature)
    return [
        {"name": name, "rows": int(size), "yes": rows.Y[codes == code].sum(axis=0)[labels].tolist()}
        for (name, size), code in zip(sizes.items(), np.unique(codes), strict=True)
    ]


def _interest(walk: Walk) -> Array:
    """How much the picks say about each label."""
    return walk.trace.relevance[walk.trace.selected].max(axis=0)


def _carried_labels(walk: Walk) -> Array:
    return np.sort(np.argsort(-_interest(walk), kind="stable")[: _LABEL_STEPS // walk.n_steps])


def _rounded(values: Array, decimals: int) -> Any:
    """JSON has no infinity, which a plug-in may give a feature that it rules out."""
    return (np.nan_to_num(values, nan=0, posinf=1e9, neginf=-1e9).round(decimals) + 0.0).tolist()
