"""ReliefF (Kononenko 1994) per label, and against the label set."""

import numpy as np

from mlfs.arrays import Array
from mlfs.information.distances import difference
from mlfs.information.kernels import kernel
from mlfs.information.measures import label_sets
from mlfs.information.scaling import scale_all
from mlfs.progress import tracked
from mlfs.selection import sources
from mlfs.selection.about import TRANSFORMATION, About
from mlfs.selection.base import Problem, Ranker, parameters
from mlfs.selection.neighbours import Distances, nearest_first
from mlfs.selection.options import option


@parameters
class _ReliefF(Ranker):
    is_quadratic = True
    n_neighbors: int = option(
        10, "Nearest hits, and nearest misses of each class", 1, grid=(5, 10, 20)
    )

    def _mean_over(self, targets: Array, problem: Problem) -> Array:
        """ReliefF's weights averaged over `targets`, class codes of shape targets x rows."""
        scaled = scale_all(problem.columns, problem.nominal)
        varying = np.array([t for t in targets if t.min() < t.max()], dtype=np.int32)
        weights = np.zeros(scaled.n_columns)
        if len(varying) == 0:
            return weights
        sizes = np.array([np.bincount(t, minlength=varying.max() + 1) for t in varying])
        n_rows, X = scaled.n_rows, scaled.by_row()
        distances = Distances(scaled, problem.nominal, squared=False)
        for row in tracked(range(n_rows), n_rows):
            order = nearest_first(distances.of(row), row, n_rows - 1)
            pull = _pull_of_rows(order, row, varying, sizes, int(self.n_neighbors))
            _add_differences(weights, pull, row, (X.indptr, X.indices, X.data), problem.nominal)
        return weights / (n_rows * len(targets))


class BRReliefF(_ReliefF):
    """ReliefF for each label, averaged."""

    about = About(
        "br-relieff",
        "BR+ReliefF",
        TRANSFORMATION,
        "Rewards differing from near rows of the other class, for each label in turn.",
        r"\frac{1}{q} \sum_l \text{ReliefF}(f, l)",
        sources.SPOLAOR,
        first_pick="The feature with the largest mean ReliefF weight.",
    )

    def _score(self, problem: Problem) -> Array:
        return self._mean_over(problem.Y.T, problem)


class LPReliefF(_ReliefF):
    """ReliefF against the label set."""

    about = About(
        "lp-relieff",
        "LP+ReliefF",
        TRANSFORMATION,
        "Rewards differing from near rows with another label set.",
        r"\text{ReliefF}(f, Y)",
        sources.SPOLAOR,
        first_pick="The feature with the largest ReliefF weight.",
    )

    def _score(self, problem: Problem) -> Array:
        return self._mean_over(label_sets(problem.Y)[None], problem)


@kernel
def _pull_of_rows(order: Array, row: int, targets: Array, sizes: Array, count: int) -> Array:
    """The weight of each row's difference from `row`: negative as a hit, positive as a miss."""
    pull = np.zeros(targets.shape[1])
    for target in range(len(targets)):
        classes, size = targets[target], sizes[target]
        own = classes[row]
        wanted = np.minimum(size, count)
        wanted[own] = min(size[own] - 1, count)
        missing, total_missing = wanted.copy(), wanted.sum()
        for other in order:
            group = classes[other]
            if missing[group] == 0:
                continue
            share = -1.0 if group == own else size[group] / (len(pull) - size[own])
            pull[other] += share / wanted[group]
            missing[group] -= 1
            total_missing -= 1
            if total_missing == 0:
                break
    return pull


@kernel
def _add_differences(
    weights: Array, pull: Array, row: int, by_row: tuple[Array, Array, Array], nominal: Array
) -> None:
    """Every row first counts as all zeros, so that only the entries of pulled rows are read."""
    start, columns, values = by_row
    query, from_zero, plain = np.zeros(len(weights)), np.zeros(len(weights)), np.bool_(False)
    for entry in range(start[row], start[row + 1]):
        column = columns[entry]
        query[column] = values[entry]
        from_zero[column] = difference(values[entry], 0.0, nominal[column], plain)
    total_pull = 0.0
    for other in range(len(pull)):
        if pull[other] == 0:
            continue
        total_pull += pull[other]
        for entry in range(start[other], start[other + 1]):
            column = columns[entry]
            gap = difference(query[column], values[entry], nominal[column], plain)
            weights[column] += pull[other] * (gap - from_zero[column])
    for column in range(len(weights)):
        weights[column] += total_pull * from_zero[column]
