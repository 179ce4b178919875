"""Roughly how long a curve takes, from its shape alone."""

from collections.abc import Sequence
from typing import NamedTuple

from mlfs.arrays import Array


class Cost(NamedTuple):
    """Seconds on one core. The neighbour search is the part that is quadratic in rows."""

    svm: float
    neighbours: float

    @property
    def seconds(self) -> float:
        return self.svm + self.neighbours


def curve_cost(
    n_train: int, n_test: int, ks: Sequence[int] | Array, n_labels: int, density: float = 1.0
) -> Cost:
    """`density` is the share of the features' values that are not 0."""
    n_rows, k, n_steps = n_train + n_test, int(ks[-1]), len(ks)
    per_row = 10 + k * density
    # The two caps are fitted to the benchmark sets.
    hessian = k * min(k, 600, n_train / 10)
    svm = 3e-9 * n_labels * (n_steps + 10) * (n_train * per_row + hessian)
    search = 3e-10 * n_rows * n_train * (n_steps * min(10 * density, 1) + k * density)
    return Cost(svm, search + 3e-9 * n_rows * n_steps * (10 + n_labels))


def counting_seconds(n_train: int, n_features: int, k: int, n_labels: int) -> float:
    """What a greedy information criterion takes to pick k features."""
    return n_features * (1e-8 * n_train + k * (2e-11 * n_train + 1e-9 * (20 + n_labels)))
