"""What the methods share that improve a weight matrix round by round."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from math import ceil

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from mlfs.arrays import Array, Matrix
from mlfs.errors import MethodError
from mlfs.progress import advance, stage
from mlfs.selection.base import Problem, Ranker
from mlfs.selection.design import Design

GRAPH_NEIGHBOURS = 5
LARGEST_NORM = "The feature whose row of W is longest."
# Keeps ‖W_f‖ differentiable at zero.
SMOOTHING = 1e-12
_SETTLED = 1e-11
_TINY = np.finfo(float).tiny
# The weights and the objective after each round, without end.
Rounds = Iterator[tuple[Array, float]]


class Iterative(Ranker):
    """Ranks by ‖W_f‖ after the last round. `objective_` holds its value after each round."""

    max_iter: int

    @abstractmethod
    def _rounds(self, design: Design, Y: Array, graph: Matrix) -> Rounds:
        """The update rules."""

    def _graph(self, design: Design) -> Matrix:
        """The links between near rows, for a method that has them."""
        return None

    def _is_settled(self, before: float, after: float) -> bool:
        """Whether to stop before `max_iter`, given the objective around a round."""
        return False

    def _score(self, problem: Problem) -> Array:
        design, n_rows = Design.of(problem), len(problem.Y)
        # The graph's time grows with the square of the rows, and a round's only with the rows.
        ends = np.linspace(self.is_quadratic * n_rows / (n_rows + 5_000), 1, self.max_iter + 1)
        with stage(0, ends[0]):
            rounds = self._rounds(design, problem.Y.astype(float), self._graph(design))
        self.objective_: list[float] = []
        for done in range(self.max_iter):
            with stage(ends[done], ends[done + 1]):
                W, objective = next(rounds)
            self.objective_.append(objective)
            if done and self._is_settled(*self.objective_[-2:]):
                break
        self.n_iter_ = len(self.objective_)
        # What a constant feature keeps of a random start says nothing about it.
        return np.where(problem.is_constant, 0.0, design.norms(W))

    def _on_tie_scale(self, scores: Array) -> Array:
        # A strong penalty leaves norms of any size, so they tie at 8 digits, not at 10 decimals.
        return np.log(np.maximum(scores, _TINY)) / 100


class Converging(Iterative):
    """Stops early when a round gains under `tol` of the objective."""

    tol: float

    def _is_settled(self, before: float, after: float) -> bool:
        return after >= (1 - self.tol) * before


def row_norms(W: Array) -> Array:
    """‖W_f‖ as a column. Their sum is ‖W‖₂,₁."""
    return np.sqrt((W**2).sum(axis=1, keepdims=True) + SMOOTHING)


def reweighting(gamma: float, W: Array) -> Array:
    """The diagonal of γD(W): the quadratic with these weights touches γ‖W‖₂,₁ from above at W."""
    return gamma / (2 * row_norms(W))


def squared(M: Array) -> float:
    return float((M**2).sum())


def centred(M: Array) -> Array:
    """HM."""
    return M - M.mean(axis=0)


def latent_size(share: float, Y: Array) -> int:
    return max(1, ceil(share * Y.shape[1]))


def solve(apply: Callable[[Array], Array], target: Array, start: Array, diagonal: Array) -> Array:
    """The M with apply(M) = target, by conjugate gradients, which need no matrix for `apply`.

    They run until they settle. Cut short, they would magnify rounding from round to round.
    """

    def flat(function: Callable[[Array], Array]) -> LinearOperator:
        shape = (start.size, start.size)
        return LinearOperator(
            shape, lambda m: function(m.reshape(start.shape)).ravel(), dtype=float
        )

    diagonal = np.maximum(diagonal, SMOOTHING)
    solution, _ = cg(
        flat(apply),
        target.ravel(),
        start.ravel(),
        rtol=_SETTLED,
        M=flat(lambda M: M / diagonal),
        callback=lambda _: advance(0),
    )
    return solution.reshape(start.shape)


def multiplied(M: Array, numerator: Array, denominator: Array) -> Array:
    """A multiplicative update, which keeps M at or above 0."""
    return M * numerator / np.maximum(denominator, _TINY)


def non_negative(design: Design, method: str) -> Matrix:
    """X for multiplicative updates. Scaling leaves negative values only in large sparse data."""
    if (design.columns.values < 0).any():
        raise MethodError(
            f"{method} needs features at or above 0, and this set is too large and sparse to "
            "shift. Split each signed feature in two, or use another method."
        )
    return design.X


def reconstruction_error(design: Design, V: Array, Q: Array) -> float:
    """‖X − VQᵀ‖², without the dense product."""
    return float(design.squares.sum() + (V * (V @ (Q.T @ Q) - 2 * (design.X @ Q))).sum())
