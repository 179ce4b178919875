"""ML-kNN (Zhang and Zhou 2007) at every k in one pass.

A row's neighbours seldom change from one k to the next, so votes are handled in runs of steps.
A label is voted on by the nearest rows where it is known, so each group of labels that are known on
the same rows has a search of its own.
"""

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
from mlfs.progress import stage, tracked

NEIGHBOURS = 10
SMOOTHING = 1.0
_NEIGHBOURS_IN_A_BLOCK = 20_000_000


class Model(NamedTuple):
    """`scores`, `odds` and `predictions` are by step, label, and neighbours that have the label.

    `scores` rank a row's labels, and `odds` a label's rows. Each group of labels has a search and
    a number of neighbours, and `labels` repeats the training rows for each, with its own labels.
    """

    searches: list[tuple[Search, int]]
    labels: ByRow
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
    signs, groups, rows = signs_of(Y), known_groups(Y), search.train.row_entries()
    (n_rows, n_labels), skip_own, searches = Y.shape, not as_skmultilearn, []
    tally = np.zeros((len(search.widths), n_labels, 2, NEIGHBOURS + 1), np.int64)
    counts, group_of = np.zeros((2, n_labels), np.int64)
    for group, (known, labels) in enumerate(groups):
        count = min(NEIGHBOURS, max(int(known.sum()) - skip_own, 0))
        searches.append((search._replace(eligible=known), count))
        counts[labels], group_of[labels] = count, group
        with stage(group / len(groups), (group + 1) / len(groups)):
            own = np.ascontiguousarray(signs[:, labels])
            tally[:, labels] = _training_tally(*searches[-1], rows, own, skip_own, threads)
    sizes = _class_sizes(signs)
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
    row, label = np.nonzero(signs > 0)
    places = group_of[label] * n_rows + row, label
    stacked = sparse.csr_array((np.ones(len(row)), places), (len(groups) * n_rows, n_labels))
    return Model(searches, ByRow.of(stacked), scores, odds, predictions)


def _training_tally(
    search: Search, count: int, rows: ByRow, signs: Array, skip_own: bool, threads: int
) -> Array:
    labels, queries = ByRow.of(sparse.csr_array(signs > 0)), np.flatnonzero(search.eligible)
    n_labels, n_steps = signs.shape[1], len(search.widths)

    def changes_in(places: Array) -> Array:
        block, changes = queries[places], _no_changes(n_steps, n_labels)
        near = search.nearest(rows, block, count, skip_own)
        _tally(near, signs[block], labels, _votes_for(labels, n_labels, n_steps), changes)
        return changes

    return _summed(sum(each(changes_in, search.blocks(len(queries)), threads)), signs)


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
    rows, first, n_groups = test.row_entries(), model.searches[0][0], len(model.searches)

    def sums_of(block: Array) -> tuple[Array, Array]:
        near = [
            search.nearest(rows, block, count) + group * search.train.n_rows
            for group, (search, count) in tracked(enumerate(model.searches), n_groups)
        ]
        sums = np.zeros((N_TOTALS, n_steps)), _no_changes(n_steps, n_labels)
        votes, room = _votes_for(model.labels, n_labels, n_steps), room_for(n_labels, n_steps)
        tables = by_votes, by_votes[0].copy()
        _score(np.concatenate(near, axis=2), truth[block], model.labels, votes, *tables, room, sums)
        return sums

    totals, changes = np.zeros((N_TOTALS, n_steps)), _no_changes(n_steps, n_labels)
    blocks = first.blocks(test.n_rows, _NEIGHBOURS_IN_A_BLOCK // (n_groups * n_steps * NEIGHBOURS))
    for more_totals, more_changes in each(sums_of, blocks, threads):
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
