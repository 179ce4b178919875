"""What each kept column is for, and what could take its place."""

from collections.abc import Iterator, Sequence

import numpy as np

from mlfs.arrays import Array
from mlfs.choosing.choice import KeptColumn
from mlfs.choosing.orders import Candidates, Step
from mlfs.choosing.stepwise import Stepwise
from mlfs.data.feature import Feature

LEAST_SHARE_OF_STAND_IN = 0.5
MOST_STAND_INS = 5
_LEAST_LIKENESS = 0.3
_LEVEL_TO_SERVE = 0.05
_LEAST_SHARE_OF_PART = 0.05
_LEAST_SHARE_OF_MAIN_LABEL = 0.1


def kept_columns(
    candidates: Candidates,
    steps: list[Step],
    features: Sequence[Feature],
    label_names: list[str],
    picks: list[list[str]],
) -> Iterator[KeptColumn]:
    """Each column is judged by what it adds to the other kept ones. `picks` are the splits'."""
    needs, names = candidates.needs, candidates.columns
    kept = [candidate for step in steps for candidate in step.candidates]
    columns = [int(needs[step.candidates[0], 0]) for step in steps]
    own_of = {column: [c for c in kept if column in needs[c]] for column in columns}
    is_kept = np.isin(needs, columns)
    # The one column that a rival would bring, or -1 where it would bring none or two.
    brought = np.where(is_kept, -1, needs).max(axis=1)
    brought[~is_kept.any(axis=1) & (needs[:, 0] != needs[:, 1])] = -1
    empty = candidates.model()
    # Worked out once here, so that every copy has them.
    empty.gains()
    for column, model in zip(columns, _without_each(empty, kept, own_of), strict=True):
        name, own = names[column], own_of[column]
        by_own, common = _contribution(model, own)
        adds = by_own.sum(axis=0)
        serves = adds > _LEAST_SHARE_OF_MAIN_LABEL * adds.max()
        serves &= candidates.p[own].min(axis=0) < _LEVEL_TO_SERVE / len(label_names)
        stand_ins = {}
        if serves.any():
            is_rival = (brought >= 0) & (needs != column).all(axis=1)
            # Where labels exclude each other, a column can fill in by elimination. A stand-in
            # must also resemble this column when the two are on their own.
            alone, common_alone = _contribution(empty.copy(), own)
            shares, likeness = (
                np.bincount(brought[is_rival], part[is_rival][:, serves].sum(axis=1), len(names))
                for part in (common, common_alone)
            )
            shares = (shares / adds[serves].sum()).clip(0, 1).round(2)
            shares[likeness < _LEAST_LIKENESS * alone[:, serves].sum()] = 0
            stand_ins = {
                names[rival]: float(shares[rival])
                for rival in np.argsort(-shares, kind="stable")[:MOST_STAND_INS]
                if shares[rival] >= LEAST_SHARE_OF_STAND_IN
            }
        used = [[features[f] for f in ab] for ab in candidates.features[candidates.members[own]]]
        yield KeptColumn(
            name,
            [label_names[label] for label in np.argsort(-adds, kind="stable") if serves[label]],
            stand_ins,
            chosen=sum(name in picked for picked in picks),
            covered=sum(not {name, *stand_ins}.isdisjoint(picked) for picked in picks),
            parts=_parts(used, by_own[:, serves | ~serves.any()].sum(axis=1), name),
            partners=[names[other] for other in np.unique(needs[own]) if other != column],
        )


def _parts(used: list[list[Feature]], gains: Array, column: str) -> list[str]:
    """The words, tags or parts of a date that count, the strongest first."""
    counting = np.argsort(-gains, kind="stable")[
        : (gains >= _LEAST_SHARE_OF_PART * gains.max()).sum()
    ]
    own = [feature for at in counting for feature in used[at] if feature.column == column]
    is_plain = all(feature.name == column for feature in own)
    return [] if is_plain else list(dict.fromkeys(f.value or f.kind for f in own))


def _without_each(
    model: Stepwise, kept: list[int], own_of: dict[int, list[int]]
) -> Iterator[Stepwise]:
    """For each column, the model of all that is kept but its own. Halving shares the work."""
    columns = list(own_of)
    for half in filter(None, (columns[: len(columns) // 2], columns[len(columns) // 2 :])):
        theirs = {candidate for column in half for candidate in own_of[column]}
        fitted = model.copy().add([candidate for candidate in kept if candidate not in theirs])
        within = {column: own_of[column] for column in half}
        yield from [fitted] if len(half) == 1 else _without_each(fitted, kept, within)


def _contribution(model: Stepwise, own: list[int]) -> tuple[Array, Array]:
    """What each of `own` adds to each label, and how much of it each candidate would add too."""
    before, adds = model.gains().shares, []
    for candidate in own:
        adds.append(model.gains().shares[candidate])
        model.add([candidate])
    # What a rival loses once these are in is what it has in common with them.
    return np.clip(adds, 0, None), before - model.gains().shares
