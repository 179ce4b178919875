"""ReliefF (Kononenko 1994) per label, and against the label set."""

import numpy as np

from mlfs.arrays import Array
from mlfs.information.columns import Columns, kernel
from mlfs.information.distances import difference, distances_from, read_row
from mlfs.information.measures import label_sets
from mlfs.information.scaling import scale_all
from mlfs.selection.about import TRANSFORMATION, About
from mlfs.selection.base import Problem, Ranker, parameters
from mlfs.selection.filters.univariate import SPOLAOR
from mlfs.selection.options import option


@parameters
class _ReliefF(Ranker):
    n_neighbors: int = option(10, "Nearest hits, and nearest misses of each class", 1)

    def _mean_over(self, targets: Array, problem: Problem) -> Array:
        """ReliefF's weights averaged over `targets`, class codes of shape targets x rows."""
        scaled = scale_all(problem.columns, problem.nominal)
        varying = np.array([t for t in targets if t.min() < t.max()], dtype=np.int32)
        weights = np.zeros(scaled.n_columns)
        if len(varying) == 0:
            return weights
        sizes = np.array([np.bincount(t, minlength=varying.max() + 1) for t in varying])
        for row in range(scaled.n_rows):
            query = read_row(scaled, row)
            distances = distances_from(scaled, query, problem.nominal, False)
            order = np.argsort(distances.round(10), kind="stable")
            pull = _pull_of_rows(order, row, varying, sizes, int(self.n_neighbors))
            _add_differences(weights, pull, query, scaled, problem.nominal)
        return weights / (scaled.n_rows * len(targets))


class BRReliefF(_ReliefF):
    """ReliefF for each label, averaged."""

    about = About(
        "br-relieff",
        "BR+ReliefF",
        TRANSFORMATION,
        "Rewards differing from near rows of the other class, for each label in turn.",
        r"\frac{1}{q} \sum_l \text{ReliefF}(f, l)",
        SPOLAOR,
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
        SPOLAOR,
    )

    def _score(self, problem: Problem) -> Array:
        return self._mean_over(label_sets(problem.Y)[None], problem)


@kernel
def _pull_of_rows(order: Array, row: int, targets: Array, sizes: Array, count: int) -> Array:
    """The weight of each row's difference from `row`: negative as a hit, positive as a miss."""
    pull = np.zeros(len(order))
    for target in range(len(targets)):
        classes, size = targets[target], sizes[target]
        own = classes[row]
        wanted = np.minimum(size, count)
        wanted[own] = min(size[own] - 1, count)
        missing, total_missing = wanted.copy(), wanted.sum()
        for other in order:
            group = classes[other]
            if other == row or missing[group] == 0:
                continue
            share = -1.0 if group == own else size[group] / (len(order) - size[own])
            pull[other] += share / wanted[group]
            missing[group] -= 1
            total_missing -= 1
            if total_missing == 0:
                break
    return pull


@kernel
def _add_differences(
    weights: Array, pull: Array, query: Array, scaled: Columns, nominal: Array
) -> None:
    total_pull, plain = pull.sum(), np.bool_(False)
    for column in range(len(weights)):
        first, last = scaled.start[column], scaled.start[column + 1]
        from_zero = difference(query[column], 0.0, nominal[column], plain)
        total = total_pull * from_zero
        for entry in range(first, last):
            gap = difference(query[column], scaled.values[entry], nominal[column], plain)
            total += pull[scaled.rows[entry]] * (gap - from_zero)
        weights[column] += total
