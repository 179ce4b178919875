"""ML-kNN (Zhang and Zhou 2007) at every k in one pass.

A row's neighbours seldom change from one k to the next, so votes are handled in runs of steps.
A label is voted on by the nearest rows where it is known.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlfs.arrays import Array
from mlfs.compute.kernels import assume, kernel
from mlfs.compute.threads import each
from mlfs.evaluation.metrics import N_TOTALS, add_row, keys_of, room_for, tallied_aucs
from mlfs.information.column_layout import ByRow, Columns
from mlfs.information.known import known_groups, signs_of
from mlfs.information.nearest import Search

NEIGHBOURS = 10
SMOOTHING = 1.0
_NEIGHBOURS_IN_A_BLOCK = 20_000_000


class Voters(NamedTuple):
    """For each group of labels that are known on the same rows: those rows, and how many vote.

    `labels` repeats the training rows for each group, with that group's labels alone.
    """

    search: Search
    known: Array
    counts: Array
    labels: ByRow

    def blocks(self, n_queries: int) -> list[Array]:
        per_query = len(self.counts) * len(self.search.widths) * NEIGHBOURS
        return self.search.blocks(n_queries, _NEIGHBOURS_IN_A_BLOCK // per_query)

    def nearest(self, queries: ByRow, block: Array, skip_own: bool = False) -> Array:
        return self.search.nearest_among(queries, block, self.known, self.counts, skip_own)


class Model(NamedTuple):
    """The arrays are indexed by step, label, and neighbours that have the label.

    `scores` rank a row's labels, and `odds` rank a label's rows.
    """

    voters: Voters
    scores: Array
    odds: Array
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
    assume(len(Y) == search.train.n_rows, "labels for each training row")
    signs, rows, skip_own = signs_of(Y), search.train.row_entries(), not as_skmultilearn
    voters, n_labels, n_steps = _voters(search, Y, skip_own), Y.shape[1], len(search.widths)

    def changes_in(block: Array) -> Array:
        changes, votes = (
            _no_changes(n_steps, n_labels),
            _votes_for(voters.labels, n_labels, n_steps),
        )
        _tally(voters.nearest(rows, block, skip_own), signs[block], voters.labels, votes, changes)
        return changes

    tally = _summed(reduce(np.add, each(changes_in, voters.blocks(len(Y)), threads)), signs)
    sizes, counts = _class_sizes(signs), _n_voting(np.count_nonzero(signs, axis=0), skip_own)
    prior = (SMOOTHING + sizes) / (2 * SMOOTHING + sizes.sum(axis=1, keepdims=True))
    joint = prior * ((SMOOTHING + tally) / (SMOOTHING * (counts[:, None, None] + 1) + sizes))
    without, having = joint[:, :, 0], joint[:, :, 1]
    if as_skmultilearn:
        scores, predictions = having, having >= without
    else:
        scores, predictions = having / (having + without), having > without
    predictions[:, sizes[:, 0, 0] == 0] = True
    predictions[:, sizes[:, 1, 0] == 0] = False
    # Within a label the posterior rises with this ratio, in which rounding cannot part a tie.
    odds = (SMOOTHING + tally[:, :, 1]) / (SMOOTHING + tally[:, :, 0])
    return Model(voters, scores, odds, predictions)


def _voters(search: Search, Y: Array, skip_own: bool) -> Voters:
    groups, group_of = known_groups(Y), np.empty(Y.shape[1], np.int64)
    for group, (_, labels) in enumerate(groups):
        group_of[labels] = group
    known, (row, label) = np.array([rows for rows, _ in groups]), np.nonzero(Y == 1)
    places = group_of[label] * len(Y) + row, label
    stacked = sparse.csr_array((np.ones(len(row)), places), (known.size, Y.shape[1]))
    return Voters(search, known, _n_voting(known.sum(axis=1), skip_own), ByRow.of(stacked))


def _n_voting(n_known: Array, skip_own: bool) -> Array:
    return np.clip(n_known - skip_own, 0, NEIGHBOURS)


def _class_sizes(signs: Array) -> Array:
    """Labels x 2 x 1: the rows that lack each label, and that have it."""
    return np.column_stack([(signs < 0).sum(axis=0), (signs > 0).sum(axis=0)])[:, :, None]


def _no_changes(n_steps: int, n_labels: int) -> Array:
    return np.zeros((n_steps + 1, n_labels, 2, NEIGHBOURS + 1), np.int32)


def _summed(changes: Array, signs: Array) -> Array:
    """Rows by step, label, whether they have it, and how many neighbours do."""
    tally = np.cumsum(changes, axis=0)[:-1]
    tally[..., :1] = _class_sizes(signs) - tally.sum(axis=-1, keepdims=True)
    return tally


def score(model: Model, test: Columns, truth: Array, threads: int = 1) -> tuple[Array, Array]:
    """At each step, the sums behind the row metrics, and each label's AUC."""
    n_steps, n_labels, _ = model.scores.shape
    assume(truth.shape == (test.n_rows, n_labels), "each label for each test row")
    keys = keys_of(model.scores.reshape(n_steps, -1), model.predictions.reshape(n_steps, -1))
    by_votes = np.array(keys.reshape(model.scores.shape).T, order="C")
    rows, voters = test.row_entries(), model.voters

    def sums_of(block: Array) -> tuple[Array, Array]:
        sums = np.zeros((N_TOTALS, n_steps)), _no_changes(n_steps, n_labels)
        votes, room = _votes_for(voters.labels, n_labels, n_steps), room_for(n_labels, n_steps)
        near, no_votes = voters.nearest(rows, block), by_votes[0].copy()
        _score(near, truth[block], voters.labels, votes, by_votes, no_votes, room, sums)
        return sums

    totals, changes = np.zeros((N_TOTALS, n_steps)), _no_changes(n_steps, n_labels)
    for more_totals, more_changes in each(sums_of, voters.blocks(test.n_rows), threads):
        totals += more_totals
        changes += more_changes
    tally = _summed(changes, truth)
    return totals.T, tallied_aucs(model.odds, tally[:, :, 0], tally[:, :, 1])


@kernel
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


@kernel
def _tally(near: Array, signs: Array, labels: ByRow, votes: _Votes, changes: Array) -> None:
    for row in range(len(near)):
        _tally_runs(votes.runs[: _find_runs(near[row], labels, votes)], signs[row], changes)


@kernel
def _tally_runs(runs: Array, signs: Array, changes: Array) -> None:
    """A row enters the tally where a run starts, and leaves it where the run ends."""
    for run in range(len(runs)):
        label, n_votes = runs[run, 0], runs[run, 1]
        if signs[label]:
            has = np.int64(signs[label] > 0)
            changes[runs[run, 2], label, has, n_votes] += 1
            changes[runs[run, 3], label, has, n_votes] -= 1


@kernel
def _score(
    near: Array,
    truth: Array,
    labels: ByRow,
    votes: _Votes,
    by_votes: Array,
    keys: Array,
    room: tuple[Array, Array, Array],
    sums: tuple[Array, Array],
) -> None:
    """`keys`, labels x steps, holds those for no votes, and is left so."""
    totals, changes = sums
    for row in range(len(near)):
        runs = votes.runs[: _find_runs(near[row], labels, votes)]
        _tally_runs(runs, truth[row], changes)
        _write_runs(runs, by_votes, keys, np.int64(1))
        add_row(totals, truth[row], keys, room)
        _write_runs(runs, by_votes, keys, np.int64(0))


@kernel
def _write_runs(runs: Array, by_votes: Array, keys: Array, with_votes: int) -> None:
    for run in range(len(runs)):
        target, source = keys[runs[run, 0]], by_votes[runs[run, 1] * with_votes, runs[run, 0]]
        for step in range(np.uint64(runs[run, 2]), np.uint64(runs[run, 3])):
            target[step] = source[step]
