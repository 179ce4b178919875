"""The whole choice made on training rows, and scored on rows that had no part in it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from mlfs.arrays import Array
from mlfs.choosing.choice import CHANCE, LabelScore, Point
from mlfs.choosing.constraints import Constraints
from mlfs.choosing.scoring import aucs
from mlfs.choosing.training import Curves, Training, cheapest_within, curves_of
from mlfs.compute.threads import each
from mlfs.data.dataset import Rows
from mlfs.evaluation.metrics import macro
from mlfs.evaluation.splits import Split, splits_of
from mlfs.progress import stage

FOLDS, INNER_FOLDS = 5, 3
# With so many rows x labels, one inner split gives as steady a curve as three do on most tables.
_ENOUGH_FOR_ONE_SPLIT = 1_000_000
_LEVEL_FOR_A_LABEL = 0.01


class Estimate(NamedTuple):
    """`picks` are the columns that each split chose. `scores` is 3 x labels x sets of test rows:
    the AUC of the kept columns, that of all, and the variance of a guesser's. `by_part` is the mean
    of the first on five parts of the test rows."""

    training: Training
    points: list[Point]
    picks: list[list[str]]
    scores: Array
    by_part: Array

    @property
    def means(self) -> list[float]:
        """Of the kept columns, and of all."""
        return np.nan_to_num(macro(macro(self.scores[:2].mT)), nan=CHANCE).tolist()

    @property
    def spread(self) -> float | None:
        known = self.by_part[~np.isnan(self.by_part)]
        return float(known.std(ddof=1)) if len(known) > 1 else None

    def by_label(self, names: list[str], yes: Mapping[str, str]) -> list[LabelScore]:
        """A label that no test rows could score has no entry."""
        (kept, of_all, variance), n = macro(self.scores), np.isfinite(self.scores[0]).sum(axis=1)
        by_luck = kept <= CHANCE - ndtri(_LEVEL_FOR_A_LABEL) * np.sqrt(variance / np.maximum(n, 1))
        values = [yes.get(name, "") for name in names]
        found = map(LabelScore, names, kept.tolist(), of_all.tolist(), by_luck.tolist(), values)
        return [label for label in found if not np.isnan(label.score)]


def on_given_test(rows: Rows, test: Rows, constraints: Constraints) -> Estimate:
    splits = folds_of(rows, FOLDS, constraints)
    return _held_out(Training(rows, constraints), test, splits, constraints.margin)


def nested(rows: Rows, constraints: Constraints) -> Estimate:
    """The choice is made again within each split. The splits' test rows score that, and give the
    curves by which the choice is then made on all rows."""
    with stage(0, 0.93):
        splits = folds_of(rows, FOLDS, constraints)
        found = each(lambda split: within(split, rows, constraints), splits)
        picks, by_split, curves = map(list, zip(*found, strict=True))
    training, scores = Training(rows, constraints), np.dstack(by_split)
    with stage(0.93, 1):
        return Estimate(training, training.points(curves), picks, scores, macro(scores[0].T))


def within(split: Split, rows: Rows, constraints: Constraints) -> tuple[list[str], Array, Curves]:
    """What the split's training rows choose, and its scores. The curves, which are on the split's
    test rows, come afterwards."""
    train, test = split.parts(rows)
    with stage(0, 0.85):
        inner = folds_of(train, INNER_FOLDS, constraints)
        inner = inner[-1:] if train.Y.size > _ENOUGH_FOR_ONE_SPLIT else inner
        training = Training(train, constraints)
        del train
        _, points, _, scores, _ = _held_out(training, test, inner, constraints.margin)
    steps = training.steps_at(cheapest_within(points, constraints.margin))
    with stage(0.85, 1):
        curves = curves_of(training.candidates, training.levels.codes(test.values), test.Y)
    return [step.column for step in steps], scores, curves


def _held_out(training: Training, test: Rows, splits: list[Split], margin: float) -> Estimate:
    with stage(0.05, 0.65):
        orders, curves = map(list, zip(*each(training.tried_on, splits), strict=True))
    with stage(0.65, 0.8):
        points = training.points(curves)
    best, codes = cheapest_within(points, margin), training.levels.codes(test.values)
    with stage(0.8, 1):
        predicted, from_all = training.predict(best, codes), training.from_all(splits[-1], codes)
    yes, no = (test.Y == 1).sum(axis=0), (test.Y == 0).sum(axis=0)
    variance = (yes + no + 1) / np.where(yes * no, 12 * yes * no, np.nan)
    scores = np.dstack([[aucs(predicted, test.Y), aucs(from_all, test.Y), variance]])
    part = (np.arange(len(test)) if test.groups is None else test.groups) % FOLDS
    by_part = [macro(aucs(predicted[part == at], test.Y[part == at])) for at in np.unique(part)]
    picks = [[step.column for step in order[best.method][: best.k]] for order in orders]
    return Estimate(training, points, picks, scores, np.array(by_part))


def folds_of(rows: Rows, most: int, constraints: Constraints) -> list[Split]:
    """So many folds, or as many as the groups and moments allow."""
    if rows.groups is not None:
        most = min(most, len(np.unique(rows.groups)))
    if rows.time is not None:
        most = min(most, len(np.unique(rows.time)) - 1)
    folds = most if most > 1 else None
    return splits_of(rows, folds, seed=constraints.seed, split_copies=constraints.split_copies)
