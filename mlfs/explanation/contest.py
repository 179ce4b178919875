"""The choice at one step: who stands, who wins, and who would win under other weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from mlfs.arrays import Array
from mlfs.explanation.walk import Walk
from mlfs.selection.base import order_by
from mlfs.selection.greedy.loop import best


@dataclass(frozen=True, eq=False)
class Standing:
    """Every feature's score under one setting of the weights, and the best two."""

    weights: Array
    scores: Array
    winner: int
    runner_up: int | None


class Contest:
    """`relevance` is what each feature offers each label at this step.

    `order` has the features that stand, best first. One that is forced at a later rank stands
    too, so that forcing a pick leaves the contests before it as they were, unless it would have
    won: then it is in `held_back`.
    """

    def __init__(self, walk: Walk, step: int, relevance: Array) -> None:
        self.walk, self.step, self.relevance, trace = walk, step, relevance, walk.trace
        self.pick = int(trace.selected[step])
        self.terms = {name: values[step] for name, values in trace.terms.items()}
        self.is_open = ~trace.is_excluded
        self.is_open[trace.selected[:step]] = False
        self._scores = trace.scores_at(step)
        order = order_by(self._scores, trace.is_constant)
        order = order[self.is_open[order]]
        ahead = 0 if trace.forced[step] else int((order == self.pick).argmax())
        self.held_back, self.order = order[:ahead], order[ahead:]
        self.is_open[self.held_back] = False
        self.own = self._standing(walk.focus)

    @cached_property
    def by_focus(self) -> dict[float | None, Standing]:
        return {f: self.own if f == self.walk.focus else self._standing(f) for f in self.walk.dial}

    @property
    def equal(self) -> Standing:
        """The standing with the same picks so far and every label at the mean weight."""
        return self.own if self.walk.focus is None else self.by_focus[0.0]

    @property
    def is_changed(self) -> bool:
        return self.own.winner != self.equal.winner

    def _standing(self, focus: float | None) -> Standing:
        walk, weights, scores = self.walk, self.walk.dial[focus][self.step], self._scores
        if focus != walk.focus and self.step:
            scores = sum((self.terms | {str(walk.split_term): self.relevance @ weights}).values())
        winner, others = best(scores, self.is_open, walk.trace.is_constant), self.is_open.copy()
        others[winner] = False
        runner_up = best(scores, others, walk.trace.is_constant) if len(self.order) > 1 else None
        return Standing(weights, scores, winner, runner_up)


def contests_of(walk: Walk) -> Iterator[Contest]:
    for step, relevance in enumerate(walk.relevance_by_step()):
        yield Contest(walk, step, relevance)
