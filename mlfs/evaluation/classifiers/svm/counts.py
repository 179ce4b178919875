"""Each label's predictions at each k, by whichever solver suits the number of steps."""

from functools import cached_property, partial

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import assume
from mlfs.compute.lanes import LANES, aligned_zeros
from mlfs.compute.threads import each
from mlfs.evaluation.classifiers.svm import batch, path
from mlfs.evaluation.classifiers.svm.problem import Problem, problem_of
from mlfs.evaluation.metrics import positives_of
from mlfs.evaluation.protocols import View
from mlfs.information.column_layout import ByRow
from mlfs.progress import advance, stage

# The path holds two matrices of this many rows and columns.
MOST_COLUMNS_ON_A_PATH = 1200
_MOST_COLUMNS_IN_A_STEP = 50
_ENTRIES_BETWEEN_REPORTS = 20_000_000


def suits_a_path(widths: Array) -> bool:
    """A path pays only where it serves many ks, or few columns.

    On medical, it is 7 times as fast as the batch for 246 ks, and the batch is 27 times as fast
    for k = 500 alone (benchmarks/compiler.py).
    """
    return widths[-1] <= min(_MOST_COLUMNS_IN_A_STEP * len(widths), MOST_COLUMNS_ON_A_PATH)


class Svms:
    """One SVM for each label, solved step by step. Both labellings hold signs."""

    def __init__(self, view: View, signs: Array, truth: Array) -> None:
        assume((len(signs), len(truth)) == (view.train.n_rows, view.test.n_rows), "labelled rows")
        self._is_path = suits_a_path(view.widths)
        stride, first = _MOST_COLUMNS_IN_A_STEP, view.widths[0]
        on_the_way = np.arange(stride, first if self._is_path else 0, stride)
        self._problem = problem_of(view.train, view.test, np.r_[on_the_way, view.widths])
        self._n_on_the_way, self._n_done = len(on_the_way), 0
        positives, negatives = (signs > 0).sum(axis=0), (signs < 0).sum(axis=0)
        # A label with one class in training is predicted as that class.
        constant = positives_of((positives > 0) & (negatives == 0), truth)
        self._counts = np.repeat(np.array(constant)[:, None], len(self._problem.sizes), axis=1)
        # Labels that are about as common take about as many steps, which suits a batch.
        labels = np.argsort(-positives, kind="stable")
        self._labels = labels[np.minimum(positives, negatives)[labels] > 0]
        self._signs, self._truth = signs.T[self._labels], truth.T[self._labels]
        self._weights: dict[int, Array] = {}

    def counts(self, n_steps: int, threads: int = 1) -> Array:
        """True positives and predicted positives in the first steps, 2 x steps x labels.

        A call for more steps goes on from the weights that the last one reached.
        """
        steps, whole = slice(self._n_done, self._n_on_the_way + n_steps), self._problem
        part = whole._replace(sizes=whole.sizes[steps], longest=whole.longest[steps])
        solve, at_once = (self._along_a_path, 1) if self._is_path else (self._in_a_batch, LANES)
        firsts = range(0, len(self._labels), at_once)
        for first, counts in zip(firsts, each(partial(solve, part), firsts, threads), strict=True):
            self._counts[:, steps, self._labels[first : first + at_once]] = counts
        self._n_done = steps.stop
        return self._counts[:, self._n_on_the_way : steps.stop]

    def _along_a_path(self, problem: Problem, label: int) -> Array:
        guess, first = self._weights.get(label, np.empty(0)), 0
        state = path.start(problem, self._signs[label], self._truth[label], guess)
        # A step takes longer the more columns it has, so steps are reported by their work.
        work = np.cumsum(problem.train.start[problem.sizes] + problem.sizes**2)
        for last in 1 + np.flatnonzero(np.diff(work // _ENTRIES_BETWEEN_REPORTS, append=-1)):
            path.take_steps(problem, state, first, int(last))
            advance(work[last - 1] / work[-1])
            first = int(last)
        self._weights[label] = state.weights[: problem.sizes[-1]].copy()
        return state.counts[:, :, None]

    def _in_a_batch(self, problem: Problem, first: int) -> Array:
        signs, truth = self._signs[first : first + LANES].T, self._truth[first : first + LANES].T
        sizes, guess = problem.sizes, self._weights.pop(first, np.empty((0, LANES)))
        y, weights, counts = aligned_zeros(len(signs), LANES), aligned_zeros(sizes[-1], LANES), []
        y[:, : signs.shape[1]], weights[: len(guess)] = signs, guess
        for step, (size, longest) in enumerate(zip(sizes, problem.longest, strict=True)):
            with stage(step / len(sizes), (step + 1) / len(sizes)):
                seen, unseen = problem.by_row.up_to(size), self._test_rows.up_to(size)
                predicted = batch.predictions(seen, y, unseen, longest, weights[:size])
            counts.append(positives_of(predicted[:, : signs.shape[1]], truth))
        if sizes[-1] < self._problem.sizes[-1]:
            self._weights[first] = weights
        return np.swapaxes(counts, 0, 1)

    @cached_property
    def _test_rows(self) -> ByRow:
        return self._problem.test.row_entries()
