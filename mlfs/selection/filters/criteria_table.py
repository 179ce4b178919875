"""What the methods share that judge features by a table with one column for each label."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from math import ceil

import numpy as np
from scipy.spatial.distance import cdist

from mlfs.arrays import Array, Matrix
from mlfs.information.known import known_groups
from mlfs.progress import tracked
from mlfs.selection.base import Problem, Ranker
from mlfs.selection.design import Design, ridge

_RIDGE_PENALTY = 10.0


class ByCriteria(Ranker):
    """Scores the columns that vary against each other; a nominal feature counts by its best."""

    takes_unknown_labels = True

    @abstractmethod
    def _judge(self, X: Matrix, Y: Array) -> Array:
        """One score for each column of X, none of which is constant."""

    def _score(self, problem: Problem) -> Array:
        design = Design.of(problem)
        # A constant column would be one more rival, and move the scores of the others.
        varying = np.flatnonzero(design.squares)
        if len(varying) == 0:
            return np.zeros(len(problem.nominal))
        judged = self._judge(design.X[:, varying], problem.Y.astype(float))
        scores = np.full(design.columns.n_columns, min(judged.min(), 0.0))
        scores[varying] = judged
        return design.best_of(scores)


def by_label(table_of: Callable[[Matrix, Array], Array], X: Matrix, Y: Array) -> Array:
    """A table of columns x labels, with each label on the rows where it is known."""
    table = np.zeros((X.shape[1], Y.shape[1]))
    for rows, labels in known_groups(Y):
        if rows.any():
            table[:, labels] = table_of(X if rows.all() else X[rows], Y[np.ix_(rows, labels)])
    return table


def ridge_table(X: Matrix, Y: Array, method: str) -> Array:
    return by_label(lambda X, Y: ridge(X, Y, _RIDGE_PENALTY, method), X, Y)


def distance_blocks(table: Array) -> Iterator[Array]:
    """The Euclidean distances between the table's rows, a few rows at a time."""
    blocks = np.array_split(table, ceil(len(table) * table.size / 1e7))
    return (cdist(block, table) for block in tracked(blocks, len(blocks)))


def share(part: Array, whole: Array) -> Array:
    """part / whole, and 0 where there is no whole."""
    return part / np.where(whole > 0, whole, np.inf)
