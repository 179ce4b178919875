"""Choosing method and k on inner splits, and scoring that choice on rows it never saw."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.choosing.choice import CHANCE, Point
from mlfs.choosing.constraints import Constraints
from mlfs.choosing.levels import Levels
from mlfs.choosing.orders import Pool
from mlfs.choosing.scoring import (
    PENALTIES,
    PENALTIES_FOR_ALL,
    mean_auc,
    predictions_along,
    predictions_from_all,
)
from mlfs.compute.threads import each
from mlfs.data.dataset import Rows
from mlfs.evaluation.splits import Split, splits_of
from mlfs.progress import stage, tracked

INNER_FOLDS = 3
# By method: a score for each k, from 0, and each penalty.
Curves = dict[str, Array]


class Bench:
    """Training rows as levels, on which columns are ordered and models fitted."""

    def __init__(self, rows: Rows, wishes: Constraints) -> None:
        self.rows, self.wishes = rows, wishes
        self.levels = Levels.fit(rows.values, rows.nominal)
        self.marked = self.levels.marked(rows.values)
        self.pool = Pool.of(self.levels, self.marked, rows, wishes)

    def tried_on(self, split: Split) -> tuple[dict[str, list[str]], Curves]:
        """Each method's order on the split's training rows, and its curve on the test rows."""
        rows = self.rows.take(split.train)
        pool = Pool.of(self.levels, self.marked[split.train], rows, self.wishes)
        curves = _curves(pool, self.marked[split.test], self.rows.Y[split.test])
        return pool.named_orders, curves

    def points(self, curves: list[Curves]) -> list[Point]:
        """Every start of every order, with its method's mean score there and its best penalty."""
        points = []
        for method, names in self.pool.named_orders.items():
            for k in range(len(self.wishes.keep), len(names) + 1):
                by_split = np.array([curve[method][: k + 1][-1] for curve in curves])
                scores = [mean_of(at_penalty) for at_penalty in by_split.T]
                column, cost = names[k - 1] if k else "", self.wishes.cost_of(names[:k])
                penalty = PENALTIES[np.argmax(scores)]
                points.append(Point(method, k, column, cost, max(scores), penalty))
        return points

    def predict(self, point: Point, test: Rows) -> Array:
        terms = self.pool.terms_of(self.levels.marked(test.values))
        *_, last = predictions_along(self.pool.moments, self.order_at(point), terms, point.penalty)
        return last

    def predict_from_all(self, tuning: Split, test: Rows) -> Array:
        table, owner = self.levels.terms
        forbidden, Y = set(self.wishes.forbid), self.rows.Y
        is_allowed = np.array([feature.name not in forbidden for feature in self.rows.features])
        table = table[:, is_allowed[owner]]
        terms = self.marked @ table
        parts = terms[tuning.train], Y[tuning.train], terms[tuning.test]
        with stage(0, 0.7):
            tried = each(partial(predictions_from_all, *parts), PENALTIES_FOR_ALL)
            scores = [mean_auc(predicted, Y[tuning.test]) for predicted in tried]
        penalty = PENALTIES_FOR_ALL[np.nan_to_num(scores).argmax()]
        with stage(0.7, 1):
            return predictions_from_all(terms, Y, self.levels.marked(test.values) @ table, penalty)

    def order_at(self, point: Point) -> list[int]:
        return self.pool.orders[point.method][: point.k]


@dataclass(frozen=True, eq=False)
class Trial:
    """A whole choice made on `train`, and what it predicts for `test`."""

    features: list[str]
    predicted: Array
    predicted_from_all: Array
    truth: Array


def trial_of(bench: Bench, point: Point, tuning: Split, test: Rows) -> Trial:
    predicted = bench.predict(point, test), bench.predict_from_all(tuning, test)
    return Trial(bench.pool.named_orders[point.method][: point.k], *predicted, test.Y)


def nested_trial(train: Rows, test: Rows, wishes: Constraints) -> tuple[Trial, Curves]:
    """The trial, and each method's curve on `test`, which the trial itself never consults."""
    with stage(0, 0.1):
        bench, inner = Bench(train, wishes), folds_of(train, INNER_FOLDS, wishes.seed)
    with stage(0.1, 0.55):
        curves = [curve for _, curve in each(bench.tried_on, inner)]
    with stage(0.55, 0.7):
        on_test = _curves(bench.pool, bench.levels.marked(test.values), test.Y)
    with stage(0.7, 1):
        point = best_buy(bench.points(curves), wishes.margin)
        return trial_of(bench, point, inner[-1], test), on_test


def folds_of(rows: Rows, most: int, seed: int) -> list[Split]:
    """So many folds, or as many as the groups and moments allow."""
    limits = [most]
    if rows.groups is not None:
        limits.append(len(np.unique(rows.groups)))
    if rows.time is not None:
        limits.append(len(np.unique(rows.time)) - 1)
    return splits_of(rows, min(limits) if min(limits) > 1 else None, seed=seed)


def _curves(pool: Pool, marked: Any, Y: Array) -> Curves:
    """Each method's score on these rows with its first 0, 1, 2, ... columns."""
    with stage(0, 0.7):
        orders, terms = pool.orders, pool.terms_of(marked)

    def curve(order: list[int]) -> Array:
        paths = [predictions_along(pool.moments, order, terms, penalty) for penalty in PENALTIES]
        along = tracked(zip(*paths, strict=True), len(order) + 1)
        return np.array([[mean_auc(predicted, Y) for predicted in at_k] for at_k in along])

    with stage(0.7, 1):
        return dict(zip(orders, each(curve, list(orders.values())), strict=True))


def best_buy(points: list[Point], margin: float) -> Point:
    """The cheapest point within `margin` of the best. With no costs, that is the fewest columns."""
    enough = max(point.score for point in points) - margin
    good = (point for point in points if point.score >= enough)
    return min(good, key=lambda point: (point.cost, point.k, -round(point.score, 9)))


def mean_of(scores: Iterable[float]) -> float:
    """Leaves out splits whose test rows give no label both values."""
    known = [score for score in scores if not np.isnan(score)]
    return float(np.mean(known)) if known else CHANCE
