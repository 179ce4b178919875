"""ReliefF (Kononenko 1994) per label, and against the label set."""

from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import kernel
from mlfs.information.column_layout import Columns, columns_of
from mlfs.information.distances import difference
from mlfs.information.known import known_groups
from mlfs.information.measures import label_sets
from mlfs.information.scaling import scale_all
from mlfs.progress import stage, tracked
from mlfs.selection import citations
from mlfs.selection.about import TRANSFORMATION, About
from mlfs.selection.base import Problem, Ranker, parameters
from mlfs.selection.neighbours import Distances, Nearness, smallest
from mlfs.selection.options import option

# The nearest few rows serve every common class. Sorting all rows would take most of the time.
_SORTED_FOR_A_NEIGHBOUR = 8


class _Classes(NamedTuple):
    """For each target: every row's class, each class's size, and the rows in order of class."""

    codes: Array
    sizes: Array
    members: Array

    @classmethod
    def of(cls, codes: Array) -> "_Classes":
        sizes = np.array([np.bincount(target, minlength=codes.max() + 1) for target in codes])
        return cls(codes, sizes, np.argsort(codes, kind="stable").astype(np.uint32))


@parameters
class _ReliefF(Ranker):
    is_quadratic = True
    n_neighbors: int = option(
        10, "Nearest hits, and nearest misses of each class", 1, grid=(5, 10, 20)
    )

    def _mean_over(self, targets: Array, scaled: Columns, nominal: Array) -> Array:
        """ReliefF's weights averaged over `targets`, class codes of shape targets x rows."""
        varying = np.array([t for t in targets if t.min() < t.max()], dtype=np.int32)
        weights = np.zeros(scaled.n_columns)
        if len(varying) == 0:
            return weights
        n_rows, X, count = scaled.n_rows, scaled.by_row(), int(self.n_neighbors)
        classes, n_sorted = _Classes.of(varying), min(_SORTED_FOR_A_NEIGHBOUR * count, n_rows - 1)
        distances = Distances(scaled, nominal, squared=False)
        for row in tracked(range(n_rows), n_rows):
            near = Nearness.of(distances.of(row), row)
            pull = _pull_of_rows(near, near.first(n_sorted), row, classes, count)
            _add_differences(weights, pull, row, (X.indptr, X.indices, X.data), nominal)
        return weights / (n_rows * len(targets))


class BRReliefF(_ReliefF):
    """ReliefF for each label, averaged."""

    about = About(
        "br-relieff",
        "BR+ReliefF",
        TRANSFORMATION,
        "Rewards differing from near rows of the other class, for each label in turn.",
        r"\frac{1}{q} \sum_l \text{ReliefF}(f, l)",
        citations.SPOLAOR,
        first_pick="The feature with the largest mean ReliefF weight.",
    )

    takes_unknown_labels = True

    def _score(self, problem: Problem) -> Array:
        scaled, Y = scale_all(problem.columns, problem.nominal), problem.Y
        groups = [(rows, labels) for rows, labels in known_groups(Y) if rows.any()]
        total = np.zeros(scaled.n_columns)
        for done, (rows, labels) in enumerate(groups):
            known = scaled if rows.all() else columns_of(scaled.by_row()[rows])
            with stage(done / len(groups), (done + 1) / len(groups)):
                mean = self._mean_over(Y[np.ix_(rows, labels)].T, known, problem.nominal)
            total += len(labels) / Y.shape[1] * mean
        return total


class LPReliefF(_ReliefF):
    """ReliefF against the label set."""

    about = About(
        "lp-relieff",
        "LP+ReliefF",
        TRANSFORMATION,
        "Rewards differing from near rows with another label set.",
        r"\text{ReliefF}(f, Y)",
        citations.SPOLAOR,
        first_pick="The feature with the largest ReliefF weight.",
    )

    def _score(self, problem: Problem) -> Array:
        scaled = scale_all(problem.columns, problem.nominal)
        return self._mean_over(label_sets(problem.Y)[None], scaled, problem.nominal)


@kernel
def _pull_of_rows(near: Nearness, first: Array, row: int, classes: _Classes, count: int) -> Array:
    """The weight of each row's difference from `row`: negative as a hit, positive as a miss.

    A class with too few rows among the `first` is searched by itself.
    """
    pull, keys = np.zeros(len(near.keys)), np.empty_like(near.keys)
    for target in range(len(classes.codes)):
        codes, sizes = classes.codes[target], classes.sizes[target]
        own, found = codes[row], np.zeros_like(sizes)
        chosen = np.empty((len(sizes), min(count, len(pull))), np.int64)
        for other in first:
            if found[codes[other]] < count:
                chosen[codes[other], found[codes[other]]] = other
                found[codes[other]] += 1
        start = 0
        for group, size in enumerate(sizes):
            wanted = min(size - (group == own), count)
            if found[group] < wanted:
                members = classes.members[target, start : start + size]
                for place in range(size):
                    keys[place] = near.keys[members[place]]
                for place, key in enumerate(smallest(keys[:size], wanted)):
                    chosen[group, place] = key & near.mask
            share = -1.0 if group == own else size / (len(pull) - sizes[own])
            for other in chosen[group, :wanted]:
                pull[other] += share / wanted
            start += size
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
