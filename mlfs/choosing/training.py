"""Choosing method and k on splits of some training rows, and predicting other rows from that."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.choosing.choice import CHANCE, Point
from mlfs.choosing.constraints import Constraints
from mlfs.choosing.interactions import find_pairs, reach_of
from mlfs.choosing.levels import Levels, Pair
from mlfs.choosing.orders import Candidates, Step, allowed_features, most_terms
from mlfs.choosing.scoring import PENALTIES, PENALTIES_FOR_ALL, Curve, aucs, times, wide_weights
from mlfs.compute.threads import each
from mlfs.data.dataset import Rows
from mlfs.evaluation.metrics import macro
from mlfs.evaluation.repeated_rows import copies_of
from mlfs.evaluation.ridge import moments_of, predictions
from mlfs.evaluation.splits import Split
from mlfs.progress import stage

# By method: the score at each penalty and each k, from 0.
Curves = dict[str, Array]


class Training:
    """Training rows as levels, on which columns are ordered and models fitted."""

    def __init__(self, rows: Rows, constraints: Constraints) -> None:
        self.levels, self._codes = Levels.fit(rows.values, rows.nominal)
        # Copies of a row are one piece of evidence, as the rows of a group are.
        groups = (
            copies_of(rows) if rows.groups is None and not constraints.split_copies else rows.groups
        )
        self._rows = replace(rows, values=np.empty((len(rows), 0)), groups=groups)
        self._constraints, self._allowed = constraints, allowed_features(rows.features, constraints)
        self.reach = reach_of(self.levels, rows.Y, self._allowed)

    @cached_property
    def pairs(self) -> dict[Pair, Array]:
        rows = self._rows
        with stage(0, 0.8):
            found = find_pairs(self.levels, self._codes, rows.Y, rows.groups, self.reach)
        if not found:
            return {}
        with stage(0.8, 1):
            trial = Candidates(self.levels, self._codes, rows, found, self._constraints)
            return {pair: found[pair] for pair in trial.useful_pairs()}

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.levels, self._codes, self._rows, self.pairs, self._constraints)

    def tried_on(self, split: Split) -> tuple[dict[str, list[Step]], Curves]:
        """Each method's order on the split's training rows, and its curve on the test rows."""
        codes, rows = self._codes[split.train], self._rows.take(split.train)
        with stage(0, 0.3):
            candidates = Candidates(self.levels, codes, rows, self.pairs, self._constraints)
        with stage(0.3, 1):
            curves = curves_of(candidates, self._codes[split.test], self._rows.Y[split.test])
        return candidates.orders, curves

    def points(self, curves: list[Curves]) -> list[Point]:
        """For each method and k, the mean score over the splits, at the better penalty."""
        with stage(0, 0.3):
            candidates, points = self.candidates, []
        with stage(0.3, 1):
            orders = candidates.orders
        for method, steps in orders.items():
            names = [step.column for step in steps]
            for k in range(len(self._constraints.keep), len(names) + 1):
                # A split's order may have ended before k.
                by_split = np.array([curve[method][:, : k + 1][:, -1] for curve in curves])
                scores = np.nan_to_num(macro(by_split.T), nan=CHANCE)
                column, cost = names[k - 1] if k else "", self._constraints.cost_of(names[:k])
                penalty = PENALTIES[scores.argmax()]
                points.append(Point(method, k, column, cost, float(scores.max()), penalty))
        return points

    def steps_at(self, point: Point) -> list[Step]:
        return self.candidates.orders[point.method][: point.k]

    def predict(self, point: Point, codes: Matrix) -> Array:
        candidates = self.candidates
        terms = candidates.terms_of([c for step in self.steps_at(point) for c in step.candidates])
        return predictions(candidates.moments, terms, candidates.inputs(codes), point.penalty)

    def from_all(self, tuning: Split, codes: Matrix) -> Array:
        """From every allowed column and every pair found, at the penalty best on `tuning`."""
        with stage(0, 0.7):
            tried = self._fit_all(tuning.train, self._codes[tuning.test], PENALTIES_FOR_ALL)
            Y = self._rows.Y[tuning.test]
            scores = [macro(aucs(predicted, Y)) for predicted in tried]
        with stage(0.7, 1):
            penalty = PENALTIES_FOR_ALL[np.nan_to_num(scores).argmax()]
            return self._fit_all(np.arange(len(self._rows)), codes, (penalty,))[0]

    def _fit_all(self, rows: Array, test: Matrix, penalties: tuple[float, ...]) -> list[Array]:
        levels, pairs, Y = self.levels, list(self.pairs), self._rows.Y[rows]
        features = self._allowed[(levels.counts[self._allowed] > 0).sum(axis=1) > 1]
        if (n_terms := levels.widths(features, pairs).sum()) <= most_terms(Y):
            moments = moments_of(levels.inputs(self._codes[rows], features, pairs), Y)
            inputs, terms = levels.inputs(test, features, pairs), np.arange(n_terms)
            return [predictions(moments, terms, inputs, penalty) for penalty in penalties]

        def blocks(codes: Matrix) -> list[Matrix]:
            found = (block for block, _ in levels.in_blocks(codes, levels.terms.of(features)))
            found = (sparse.csr_array(b) if (b != 0).mean() < 0.1 else b for b in found)
            return [*found, *(levels.products(codes, pair) for pair in pairs)]

        train = blocks(self._codes[rows])
        weights = list(each(lambda penalty: wide_weights(train, Y, penalty), penalties))
        train.clear()
        tested = blocks(test)
        return [times(tested, own) for own in weights]


def curves_of(candidates: Candidates, codes: Matrix, Y: Array) -> Curves:
    with stage(0, 0.6):
        orders = candidates.orders
    curve = Curve(candidates.inputs(codes), Y, max(map(len, orders.values())))

    def scores(order: list[Step]) -> Array:
        steps = [candidates.terms_of(step.candidates) for step in order]
        return np.array([curve.along(candidates.moments, steps, penalty) for penalty in PENALTIES])

    with stage(0.6, 1):
        return dict(zip(orders, each(scores, list(orders.values())), strict=True))


def cheapest_within(points: list[Point], margin: float) -> Point:
    """The cheapest point within `margin` of the best. With no costs, that is the fewest columns."""
    enough = max(point.score for point in points) - margin
    good = (point for point in points if point.score >= enough)
    return min(good, key=lambda point: (point.cost, point.k, -round(point.score, 9)))
