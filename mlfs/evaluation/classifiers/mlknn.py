"""ML-kNN (Zhang and Zhou 2007) at every k in one pass.

A row's neighbours seldom change from one k to the next, so votes are handled in runs of steps.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlfs.arrays import Array
from mlfs.compute.kernels import tight_kernel
from mlfs.compute.threads import each
from mlfs.evaluation.metrics import N_TOTALS, add_row, keys_of, room_for
from mlfs.information.column_layout import ByRow, Columns
from mlfs.information.nearest import Search

NEIGHBOURS = 10
SMOOTHING = 1.0


class Model(NamedTuple):
    """`scores` and `predictions` are indexed by step, label, and neighbours that have the label."""

    search: Search
    labels: ByRow
    scores: Array
    predictions: Array


class _Votes(NamedTuple):
    """Room to follow one row's votes. Each of `runs` is a label, its votes, a step and an end."""

    now: Array
    before: Array
    since: Array
    touched: Array
    is_near: Array
    runs: Array


def _votes_for(labels: ByRow, n_labels: int, n_steps: int) -> _Votes:
    now, before, since = np.zeros((3, n_labels), np.int32)
    touched, is_near = (
        np.empty(2 * NEIGHBOURS * n_labels, np.int32),
        np.zeros(len(labels.start), bool),
    )
    return _Votes(now, before, since, touched, is_near, np.empty((n_steps * n_labels, 4), np.int32))


def fit(search: Search, Y: Array, as_skmultilearn: bool, threads: int = 1) -> Model:
    """scikit-multilearn 0.2.0 counts a row as its own neighbour and does not normalise scores."""
    has, skip_own = np.array(Y, np.uint8, order="C"), not as_skmultilearn
    labels, rows = ByRow.of(sparse.csr_array(has)), search.train.row_entries()
    (n_rows, n_labels), n_steps = has.shape, len(search.widths)
    count = min(NEIGHBOURS, n_rows - skip_own)

    def changes_in(block: Array) -> Array:
        changes = np.zeros((n_steps + 1, n_labels, 2, count + 1), np.int32)
        near = search.nearest(rows, block, count, skip_own)
        _tally(near, has[block], labels, _votes_for(labels, n_labels, n_steps), changes)
        return changes

    # Training rows by step, label, whether they have it, and how many neighbours do.
    tally = np.cumsum(sum(each(changes_in, search.blocks(n_rows), threads)), axis=0)[:-1]
    positives = has.sum(axis=0, dtype=np.int64)
    sizes = np.column_stack([n_rows - positives, positives])[:, :, None]
    tally[..., :1] = sizes - tally.sum(axis=-1, keepdims=True)
    prior = (SMOOTHING + sizes) / (2 * SMOOTHING + n_rows)
    joint = prior * ((SMOOTHING + tally) / (SMOOTHING * (count + 1) + sizes))
    without, having = joint[:, :, 0], joint[:, :, 1]
    if as_skmultilearn:
        scores, predictions = having, having >= without
    else:
        scores, predictions = having / (having + without), having > without
    predictions[:, positives == 0], predictions[:, positives == n_rows] = False, True
    return Model(search, labels, scores, predictions)


def totals_on(model: Model, test: Columns, truth: Array, threads: int = 1) -> Array:
    """The sums behind the row metrics at each step."""
    n_steps, n_labels, n_tallies = model.scores.shape
    keys = keys_of(model.scores.reshape(n_steps, -1), model.predictions.reshape(n_steps, -1))
    by_votes = np.array(keys.reshape(model.scores.shape).T, order="C")
    rows = test.row_entries()

    def totals_of(block: Array) -> Array:
        near, totals = (
            model.search.nearest(rows, block, n_tallies - 1),
            np.zeros((N_TOTALS, n_steps)),
        )
        votes, room = _votes_for(model.labels, n_labels, n_steps), room_for(n_labels, n_steps)
        _totals(near, truth[block], model.labels, votes, by_votes, by_votes[0].copy(), room, totals)
        return totals

    return sum(each(totals_of, model.search.blocks(test.n_rows), threads), np.zeros(1)).T


@tight_kernel
def _find_runs(near: Array, labels: ByRow, votes: _Votes) -> int:
    """From one row's neighbours at each step, the runs in which a label has some votes."""
    n_steps, count, n_runs = near.shape[0], near.shape[1], 0
    for step in range(n_steps + 1):
        differ = step == 0 or step == n_steps
        for place in range(0 if differ else count):
            differ |= near[step, place] != near[step - 1, place]
        if not differ:
            continue
        n_touched = np.int64(0)
        # Marks flip, so that a row that stays among the neighbours is passed over twice.
        for side in range(1 if step == 0 else 0, 1 if step == n_steps else 2):
            for row in near[step - 1 + side]:
                votes.is_near[row] = not votes.is_near[row]
        for side in range(1 if step == 0 else 0, 1 if step == n_steps else 2):
            for row in near[step - 1 + side]:
                if votes.is_near[row]:
                    votes.is_near[row] = False
                    for label in labels.columns[labels.start[row] : labels.start[row + 1]]:
                        votes.now[label] += 2 * side - 1
                        votes.touched[n_touched] = label
                        n_touched += 1
        for label in votes.touched[:n_touched]:
            if votes.now[label] == votes.before[label]:
                continue
            if votes.before[label]:
                run = votes.runs[n_runs]
                run[0], run[1], run[2], run[3] = (
                    label,
                    votes.before[label],
                    votes.since[label],
                    step,
                )
                n_runs += 1
            votes.before[label], votes.since[label] = votes.now[label], step
    return n_runs


@tight_kernel
def _tally(near: Array, has: Array, labels: ByRow, votes: _Votes, changes: Array) -> None:
    for row in range(len(near)):
        for run in range(_find_runs(near[row], labels, votes)):
            label, n_votes = votes.runs[run, 0], votes.runs[run, 1]
            changes[votes.runs[run, 2], label, has[row, label], n_votes] += 1
            changes[votes.runs[run, 3], label, has[row, label], n_votes] -= 1


@tight_kernel
def _totals(
    near: Array,
    truth: Array,
    labels: ByRow,
    votes: _Votes,
    by_votes: Array,
    keys: Array,
    room: tuple[Array, Array, Array],
    totals: Array,
) -> None:
    """`keys`, labels x steps, holds those for no votes, and is left so."""
    for row in range(len(near)):
        runs = votes.runs[: _find_runs(near[row], labels, votes)]
        _write_runs(runs, by_votes, keys, np.int64(1))
        add_row(totals, truth[row], keys, room)
        _write_runs(runs, by_votes, keys, np.int64(0))


@tight_kernel
def _write_runs(runs: Array, by_votes: Array, keys: Array, with_votes: int) -> None:
    for run in range(len(runs)):
        target, source = keys[runs[run, 0]], by_votes[runs[run, 1] * with_votes, runs[run, 0]]
        for step in range(np.uint64(runs[run, 2]), np.uint64(runs[run, 3])):
            target[step] = source[step]
