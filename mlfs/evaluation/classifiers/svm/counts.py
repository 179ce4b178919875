"""Each label's predictions at each k, by whichever solver suits the number of steps."""

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.lanes import LANES, aligned_zeros
from mlfs.compute.threads import each
from mlfs.evaluation.classifiers.svm import batch, path
from mlfs.evaluation.classifiers.svm.problem import problem_of
from mlfs.evaluation.protocols import View
from mlfs.progress import advance, stage

# The path holds two matrices of this many rows and columns.
MOST_COLUMNS_ON_A_PATH = 1200
_MOST_COLUMNS_IN_A_STEP = 50
_ENTRIES_BETWEEN_REPORTS = 20_000_000


def suits_a_path(widths: Array) -> bool:
    """A path pays only where it serves many ks, or few columns."""
    return widths[-1] <= min(_MOST_COLUMNS_IN_A_STEP * len(widths), MOST_COLUMNS_ON_A_PATH)


def count_predictions(view: View, Y: Array, truth: Array, threads: int = 1) -> Array:
    """True positives and predicted positives, shape 2 x steps x labels."""
    positives = Y.sum(axis=0)
    counts = np.zeros((2, len(view.widths), Y.shape[1]), np.int64)
    always = positives == len(Y)
    counts[0][:, always], counts[1][:, always] = truth[:, always].sum(axis=0), len(truth)
    # Labels that are about as common take about as many steps, which suits a batch.
    labels = np.array(
        [j for j in np.argsort(-positives, kind="stable") if 0 < positives[j] < len(Y)]
    )
    if len(labels):
        solver = _along_paths if suits_a_path(view.widths) else _in_batches
        counts[:, :, labels] = solver(view, Y.T[labels], truth.T[labels], threads)
    return counts


def _along_paths(view: View, Y: Array, truth: Array, threads: int) -> Array:
    on_the_way = np.arange(_MOST_COLUMNS_IN_A_STEP, view.widths[0], _MOST_COLUMNS_IN_A_STEP)
    problem = problem_of(view.train, view.test, np.r_[on_the_way, view.widths])
    # A step takes longer the more columns it has, so steps are grouped and reported by their work.
    work = np.cumsum(problem.train.start[problem.sizes] + problem.sizes**2)
    ends = 1 + np.flatnonzero(np.diff(work // _ENTRIES_BETWEEN_REPORTS, append=-1))

    def counts_of(label: int) -> Array:
        state, first = path.start(problem, Y[label], truth[label]), 0
        for last in ends.tolist():
            path.take_steps(problem, state, first, last)
            advance(work[last - 1] / work[-1])
            first = last
        return state.counts[:, len(on_the_way) :]

    return np.stack(list(each(counts_of, range(len(Y)), threads)), axis=-1)


def _in_batches(view: View, Y: Array, truth: Array, threads: int) -> Array:
    problem = problem_of(view.train, view.test, view.widths)
    train, test, sizes = problem.by_row, problem.test.row_entries(), problem.sizes

    def counts_of(first: int) -> Array:
        has_label, is_true = Y[first : first + LANES].T, truth[first : first + LANES].T
        y, weights = aligned_zeros(len(has_label), LANES), aligned_zeros(sizes[-1], LANES)
        y[:, : has_label.shape[1]], counts = 2.0 * has_label - 1, []
        for step, (size, longest) in enumerate(zip(sizes, problem.longest, strict=True)):
            with stage(step / len(sizes), (step + 1) / len(sizes)):
                seen, unseen = train.up_to(size), test.up_to(size)
                predicted = batch.predictions(seen, y, unseen, longest, weights[:size])
            predicted = predicted[:, : has_label.shape[1]]
            counts.append([(predicted & is_true).sum(axis=0), predicted.sum(axis=0)])
        return np.swapaxes(counts, 0, 1)

    return np.concatenate(list(each(counts_of, range(0, len(Y), LANES), threads)), axis=-1)
