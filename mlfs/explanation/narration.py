"""What happened at a step, in words."""

from collections.abc import Callable

import numpy as np

from mlfs.explanation.walk import Walk

Marker = Callable[[str], str]
_CLOSE = 1e-9


def narrate(walk: Walk, step: int, mark: Marker = str, reveal: bool = True) -> str:
    """`mark` dresses each name from the data. Without `reveal`, the next pick is not given away."""
    past = _latest_pick(walk, step, mark)
    if step == walk.n_steps:
        return f"{past}; that completes the selection."
    return f"{past}; {_next_pick(walk, step, mark)}." if reveal else f"{past}. Which comes next?"


def _latest_pick(walk: Walk, step: int, mark: Marker) -> str:
    if step == 0:
        weights = ", so every label counts the same" if walk.is_weighted else ""
        return f"Nothing is selected yet{weights}"
    pick = walk.pick(step - 1)
    name, label = mark(walk.data.feature_names[pick]), int(walk.trace.relevance[pick].argmax())
    explained = walk.views["latest"].values[step, label]
    if explained < 0.005:
        return f"{name} explained almost nothing of any label"
    text = f"{name} explained {explained:.0%} of {mark(walk.data.label_names[label])}"
    relative = walk.views["relative"].values[step, label]
    return f"{text}, whose weight is now {relative:.2f}× the mean" if walk.is_weighted else text


def _next_pick(walk: Walk, step: int, mark: Marker) -> str:
    names, pick, own = walk.data.feature_names, walk.pick(step), walk.own_choice(step)
    scores = walk.trace.scores_at(step)
    if pick != own:
        return f"next you force {mark(names[pick])} in place of {mark(names[own])}"
    rivals = [feature for feature in walk.candidates(step, 2) if feature != pick]
    if not rivals:
        return f"{mark(names[pick])} is the only feature left"
    text = f"next comes {mark(names[pick])}"
    gains = walk.weights(step) * walk.trace.relevance[pick]
    if walk.is_weighted and gains.max() > max(gains.sum() / 3, _CLOSE):
        text += f", chiefly for {mark(walk.data.label_names[gains.argmax()])}"
    if step in walk.changed_steps:
        return (
            f"{text}, where equal weights would pick {mark(names[walk.equal_weight_picks[step]])}"
        )
    lead = scores[pick] - scores[rivals[0]]
    if lead < _CLOSE:
        return f"{text}, level with {mark(names[rivals[0]])} but earlier in the file"
    terms = {name: values[step] for name, values in walk.trace.terms.items()}
    relevancy = next(iter(terms.values()))
    top = int(np.where(walk.is_open(step), relevancy, -np.inf).argmax())
    if relevancy[top] > relevancy[pick] + _CLOSE:
        cost = max(terms, key=lambda name: terms[name][pick] - terms[name][top])
        return f"{text}, as the more relevant {mark(names[top])} loses on {cost}"
    return f"{text}, {lead:.2g} ahead of {mark(names[rivals[0]])}"
