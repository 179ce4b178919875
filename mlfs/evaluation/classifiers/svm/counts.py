"""Each label's predictions at each k, by whichever solver suits the number of steps."""

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.lanes import LANES, aligned_zeros
from mlfs.compute.threads import each
from mlfs.evaluation.classifiers.svm import batch, path
from mlfs.evaluation.classifiers.svm.problem import problem_of
from mlfs.evaluation.metrics import positives_of
from mlfs.evaluation.protocols import View
from mlfs.progress import advance, stage

# The path holds two matrices of this many rows and columns.
MOST_COLUMNS_ON_A_PATH = 1200
_MOST_COLUMNS_IN_A_STEP = 50
_ENTRIES_BETWEEN_REPORTS = 20_000_000


def suits_a_path(widths: Array) -> bool:
    """A path pays only where it serves many ks, or few columns."""
    return widths[-1] <= min(_MOST_COLUMNS_IN_A_STEP * len(widths), MOST_COLUMNS_ON_A_PATH)


def count_predictions(view: View, signs: Array, truth: Array, threads: int = 1) -> Array:
    """True positives and predicted positives, 2 x steps x labels. Both labellings hold signs."""
    positives, negatives = (signs > 0).sum(axis=0), (signs < 0).sum(axis=0)
    counts = np.zeros((2, len(view.widths), signs.shape[1]), np.int64)
    always = (positives > 0) & (negatives == 0)
    counts[0][:, always] = (truth[:, always] > 0).sum(axis=0)
    counts[1][:, always] = (truth[:, always] != 0).sum(axis=0)
    # Labels that are about as common take about as many steps, which suits a batch.
    labels = np.argsort(-positives, kind="stable")
    labels = labels[np.minimum(positives, negatives)[labels] > 0]
    if len(labels):
        solver = _along_paths if suits_a_path(view.widths) else _in_batches
        counts[:, :, labels] = solver(view, signs.T[labels], truth.T[labels], threads)
    return counts


def _along_paths(view: View, signs: Array, truth: Array, threads: int) -> Array:
    on_the_way = np.arange(_MOST_COLUMNS_IN_A_STEP, view.widths[0], _MOST_COLUMNS_IN_A_STEP)
    problem = problem_of(view.train, view.test, np.r_[on_the_way, view.widths])
    # A step takes longer the more columns it has, so steps are grouped and reported by their work.
    work = np.cumsum(problem.train.start[problem.sizes] + problem.sizes**2)
    ends = 1 + np.flatnonzero(np.diff(work // _ENTRIES_BETWEEN_REPORTS, append=-1))

    def counts_of(label: int) -> Array:
        state, first = path.start(problem, signs[label], truth[label]), 0
        for last in ends.tolist():
            path.take_steps(problem, state, first, last)
            advance(work[last - 1] / work[-1])
            first = last
        return state.counts[:, len(on_the_way) :]

    return np.stack(list(each(counts_of, range(len(signs)), threads)), axis=-1)


def _in_batches(view: View, signs: Array, truth: Array, threads: int) -> Array:
    problem = problem_of(view.train, view.test, view.widths)
    train, test, sizes = problem.by_row, problem.test.row_entries(), problem.sizes

    def counts_of(first: int) -> Array:
        own, its_truth = signs[first : first + LANES].T, truth[first : first + LANES].T
        y, weights = aligned_zeros(len(own), LANES), aligned_zeros(sizes[-1], LANES)
        y[:, : own.shape[1]], counts = own, []
        for step, (size, longest) in enumerate(zip(sizes, problem.longest, strict=True)):
            with stage(step / len(sizes), (step + 1) / len(sizes)):
                seen, unseen = train.up_to(size), test.up_to(size)
                predicted = batch.predictions(seen, y, unseen, longest, weights[:size])
            counts.append(positives_of(predicted[:, : own.shape[1]], its_truth))
        return np.swapaxes(counts, 0, 1)

    return np.concatenate(list(each(counts_of, range(0, len(signs), LANES), threads)), axis=-1)
