"""The choice at one step: who stands, who wins, and who would win under other weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlfs.arrays import Array
from mlfs.explanation.walk import Walk
from mlfs.selection.base import TIE_DECIMALS, order_by
from mlfs.selection.greedy.loop import best

TIE = 10.0**-TIE_DECIMALS
_FEWEST_DECIMALS, _MOST_DECIMALS = 3, 6


@dataclass(frozen=True, eq=False)
class Standing:
    """Every feature's terms and score under one setting of the weights, and the best two."""

    focus: float | None
    weights: Array
    terms: dict[str, Array]
    scores: Array
    winner: int
    runner_up: int | None


class Contest:
    """`relevance` is what each feature offers each label at this step."""

    def __init__(self, walk: Walk, step: int, relevance: Array) -> None:
        self.walk, self.step, self.relevance, trace = walk, step, relevance, walk.trace
        self.pick = int(trace.selected[step])
        # As in the loop, a feature that is forced at a later rank does not stand before it.
        self.held_back = trace.selected[step + 1 :][trace.forced[step + 1 :]]
        self.is_open = ~trace.is_excluded
        self.is_open[trace.selected[:step]] = self.is_open[self.held_back] = False
        self.own = self._standing(walk.focus)

    @cached_property
    def by_focus(self) -> dict[float | None, Standing]:
        return {f: self.own if f == self.walk.focus else self._standing(f) for f in self.walk.dial}

    @cached_property
    def equal(self) -> Standing:
        """The standing with the same picks so far and every label at the mean weight."""
        return self.own if self.walk.focus is None else self._standing(0.0)

    @cached_property
    def order(self) -> Array:
        """The open features, best first."""
        order = order_by(self.own.scores, self.walk.trace.is_constant)
        return order[self.is_open[order]]

    def is_changed(self, standing: Standing) -> bool:
        return standing.winner != self.equal.winner

    def is_overruled(self, standing: Standing) -> bool:
        """Whether a forced pick takes the winner's place."""
        return standing is self.own and self.pick != standing.winner

    def pair(self, standing: Standing) -> tuple[int, int | None]:
        """The feature that is taken, and the one to set beside it."""
        if self.is_overruled(standing):
            return self.pick, standing.winner
        rival = self.equal.winner if self.is_changed(standing) else standing.runner_up
        return standing.winner, rival

    def mean_weight(self, standing: Standing) -> float:
        return float(standing.weights[self.walk.varies].mean()) if self.walk.varies.any() else 0.0

    def deciding_label(self, standing: Standing, winner: int, loser: int) -> int:
        """The label whose weight does most for `winner`; in a tie, the heavier label."""
        above_mean = standing.weights - self.mean_weight(standing)
        swing = above_mean * (self.relevance[winner] - self.relevance[loser])
        return int(np.lexsort((above_mean, swing.round(TIE_DECIMALS)))[-1])

    @cached_property
    def decimals(self) -> int:
        """Enough that no lead in the main contest is written as zero."""
        first, second = self.pair(self.own)
        if second is None:
            return _FEWEST_DECIMALS
        leads = [abs(s.scores[first] - s.scores[second]) for s in (self.own, self.equal)]
        smallest = min((lead for lead in leads if lead > TIE), default=1.0)
        return int(np.clip(np.ceil(-np.log10(smallest)), _FEWEST_DECIMALS, _MOST_DECIMALS))

    def lead(self, standing: Standing, first: int, second: int) -> float:
        """The difference of the two scores as they are written."""
        written = standing.scores[[first, second]].round(self.decimals)
        return float(written[0] - written[1])

    def _standing(self, focus: float | None) -> Standing:
        walk, trace, weights = self.walk, self.walk.trace, self.walk.dial[focus][self.step]
        terms = {name: values[self.step] for name, values in trace.terms.items()}
        if focus != walk.focus and self.step:
            terms[str(walk.split_term)] = self.relevance @ weights
        scores = np.sum(list(terms.values()), axis=0)
        winner, others = best(scores, self.is_open, trace.is_constant), self.is_open.copy()
        others[winner] = False
        runner_up = best(scores, others, trace.is_constant) if others.any() else None
        return Standing(focus, weights, terms, scores, winner, runner_up)


def contests_of(walk: Walk) -> Iterator[Contest]:
    for step, relevance in enumerate(walk.relevance_by_step()):
        yield Contest(walk, step, relevance)
