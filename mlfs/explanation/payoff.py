"""What each step of a walk buys on rows that the selection never saw."""

from dataclasses import dataclass

import numpy as np

from mlfs.evaluation.curves import Curve, curve_of
from mlfs.evaluation.splits import split
from mlfs.explanation.walk import Walk


@dataclass(frozen=True)
class Payoff:
    """A set with no given split `is_reselected` on some rows, to keep the others unseen."""

    curve: Curve
    n_test_rows: int
    is_reselected: bool


def payoff_of(walk: Walk, threads: int = 1) -> Payoff:
    train, test = split(walk.data)
    is_reselected = walk.data.test is None
    ranking = walk.fitted_on(train).selected_ if is_reselected else walk.trace.selected
    curve = curve_of(train, test, ranking, np.arange(1, walk.n_steps + 1), threads=threads)
    return Payoff(curve, len(test), is_reselected)
