"""ML-kNN (Zhang and Zhou 2007) at every k in one pass."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.evaluation.metrics import N_TOTALS, add_row
from mlfs.information.columns import Columns
from mlfs.information.distances import nearest_along, row_blocks
from mlfs.information.kernels import kernel

NEIGHBOURS = 10
SMOOTHING = 1.0

Mapper = Callable[[Callable[[Any], Any], Any], Iterable[Any]]


class Model(NamedTuple):
    """`scores` and `predictions` are indexed by step, label, and neighbours that have the label."""

    train: Columns
    labels: Array
    widths: Array
    scores: Array
    predictions: Array

    def neighbours(self, test: Columns, block: Array) -> Array:
        count = self.scores.shape[2] - 1
        return nearest_along(self.train, test, block, self.widths, count, False)


def fit(
    train: Columns, Y: Array, widths: Array, as_skmultilearn: bool, each: Mapper = map
) -> Model:
    """scikit-multilearn 0.2.0 counts a row as its own neighbour and does not normalise scores."""
    labels, skip_own = np.array(Y, dtype=bool, order="C"), not as_skmultilearn
    count = min(NEIGHBOURS, train.n_rows - skip_own)

    def tally_of(block: Array) -> Array:
        return _tally(nearest_along(train, train, block, widths, count, skip_own), block, labels)

    tally = sum(each(tally_of, row_blocks(train.n_rows)), np.zeros(1))
    positives = labels.sum(axis=0)
    sizes = np.column_stack([train.n_rows - positives, positives])[:, :, None]
    prior = (SMOOTHING + sizes) / (2 * SMOOTHING + train.n_rows)
    joint = prior * ((SMOOTHING + tally) / (SMOOTHING * (count + 1) + sizes))
    without, having = joint[:, :, 0], joint[:, :, 1]
    if as_skmultilearn:
        scores, predictions = having, having >= without
    else:
        scores, predictions = having / (having + without), having > without
    predictions[:, positives == 0], predictions[:, positives == train.n_rows] = False, True
    return Model(train, labels, widths, np.ascontiguousarray(scores), predictions)


def totals_on(model: Model, test: Columns, truth: Array, each: Mapper = map) -> Array:
    """The sums behind the row metrics at each step."""

    def totals_of(block: Array) -> Array:
        near = model.neighbours(test, block)
        return _totals(near, truth[block], model.labels, model.scores, model.predictions)

    return sum(each(totals_of, row_blocks(test.n_rows)), np.zeros(1))


@kernel
def _vote(near: Array, labels: Array, votes: Array) -> None:
    votes[:] = 0
    for row in near:
        has = labels[row]
        for label in range(len(votes)):
            votes[label] += has[label]


@kernel
def _tally(near: Array, block: Array, labels: Array) -> Array:
    """Training rows by step, label, whether they have it, and how many neighbours do."""
    tally = np.zeros((len(near), labels.shape[1], 2, near.shape[2] + 1), np.int32)
    votes = np.empty(labels.shape[1], np.uint8)
    for step in range(len(near)):
        for position, row in enumerate(block):
            _vote(near[step, position], labels, votes)
            for label in range(len(votes)):
                tally[step, label, np.uint8(labels[row, label]), votes[label]] += 1
    return tally


@kernel
def _totals(near: Array, truth: Array, labels: Array, scores: Array, predictions: Array) -> Array:
    totals, n_labels = np.zeros((len(near), N_TOTALS)), labels.shape[1]
    votes = np.empty(n_labels, np.uint8)
    row_scores, predicted = np.empty(n_labels), np.empty(n_labels, np.bool_)
    for step in range(len(near)):
        for row in range(len(truth)):
            _vote(near[step, row], labels, votes)
            for label in range(n_labels):
                row_scores[label] = scores[step, label, votes[label]]
                predicted[label] = predictions[step, label, votes[label]]
            add_row(totals[step], truth[row], predicted, row_scores)
    return totals
