"""What the methods share that judge features by a table with one column for each label."""

from abc import abstractmethod
from collections.abc import Iterator
from math import ceil

import numpy as np
from scipy.spatial.distance import cdist

from mlfs.arrays import Array, Matrix
from mlfs.progress import tracked
from mlfs.selection.base import Problem, Ranker
from mlfs.selection.design import Design

RIDGE_PENALTY = 10.0


class ByCriteria(Ranker):
    """Scores the columns that vary against each other; a nominal feature counts by its best."""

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


def distance_blocks(table: Array) -> Iterator[Array]:
    """The Euclidean distances between the table's rows, a few rows at a time."""
    blocks = np.array_split(table, ceil(len(table) * table.size / 1e7))
    return (cdist(block, table) for block in tracked(blocks, len(blocks)))


def share(part: Array, whole: Array) -> Array:
    """part / whole, and 0 where there is no whole."""
    return part / np.where(whole > 0, whole, np.inf)
