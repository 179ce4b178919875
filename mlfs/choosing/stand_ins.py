"""What each kept column is for, and what could take its place."""

from collections.abc import Iterator

import numpy as np

from mlfs.arrays import Array
from mlfs.choosing.choice import KeptColumn
from mlfs.choosing.orders import Pool
from mlfs.choosing.stepwise import Stepwise

LEAST_SHARE_OF_STAND_IN = 0.5
MOST_STAND_INS = 5
_LEAST_LIKENESS = 0.3
_LEVEL_TO_SERVE = 0.05
_LEAST_SHARE_OF_MAIN_LABEL = 0.1


def kept_columns(
    pool: Pool, kept: list[int], label_names: list[str], picks: list[list[str]]
) -> Iterator[KeptColumn]:
    """Each column is judged by what it adds to the other kept ones. `picks` are the splits'."""
    for column in kept:
        name = pool.names[column]
        own, common = _contribution(pool, column, [other for other in kept if other != column])
        serves = own > _LEAST_SHARE_OF_MAIN_LABEL * own.max()
        serves &= pool.p[column] < _LEVEL_TO_SERVE / len(label_names)
        stand_ins = {}
        if serves.any():
            shares = (common[:, serves].sum(axis=1) / own[serves].sum()).clip(0, 1).round(2)
            # Where labels exclude each other, a column can fill in by elimination. A stand-in
            # must also resemble this column when the two are on their own.
            alone, common = _contribution(pool, column, [])
            is_alike = common[:, serves].sum(axis=1) >= _LEAST_LIKENESS * alone[serves].sum()
            shares[kept], shares[~is_alike] = 0, 0
            stand_ins = {
                pool.names[rival]: float(shares[rival])
                for rival in np.argsort(-shares, kind="stable")[:MOST_STAND_INS]
                if shares[rival] >= LEAST_SHARE_OF_STAND_IN
            }
        yield KeptColumn(
            name,
            [label_names[label] for label in np.argsort(-own, kind="stable") if serves[label]],
            stand_ins,
            chosen=sum(name in picked for picked in picks),
            covered=sum(not {name, *stand_ins}.isdisjoint(picked) for picked in picks),
        )


def _contribution(pool: Pool, column: int, given: list[int]) -> tuple[Array, Array]:
    """What `column` adds to each label, and how much of that each candidate would add too."""
    model = Stepwise(pool.moments)
    for other in given:
        model.add(other)
    before = model.gains().shares
    model.add(column)
    # What a rival loses once this column is in is what the two have in common.
    return before[column].clip(0), before - model.gains().shares
