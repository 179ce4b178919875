"""MIFS: sparse regression onto a few latent labels."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import laplacian

from mlfs.arrays import Array, Matrix
from mlfs.information.columns import Columns
from mlfs.information.distances import nearest_along
from mlfs.information.scaling import Scaling
from mlfs.selection.about import OPTIMISATION, About
from mlfs.selection.base import Problem, Ranker, parameters
from mlfs.selection.options import option

GRAPH_NEIGHBOURS = 5
_DESCENT_STEPS = 8
# Keeps ‖W_f‖ differentiable at zero.
_SMOOTHING = 1e-12


@parameters
class MIFS(Ranker):
    """Multi-label informed feature selection. `objective_` holds its value after each round.

    The objective has no minimiser, so the start and the stopping rule are part of the method:
    V starts as a seeded random mix of the labels, and the rounds stop when one gains under `tol`
    of the objective, or after `max_iter`.
    """

    about = About(
        "mifs",
        "MIFS",
        OPTIMISATION,
        "Regresses a few latent labels V on the features, with a penalty that drops features.",
        r"\lVert W_f \rVert_2 \text{ after minimising } \lVert XW - V \rVert^2"
        r" + \alpha \lVert Y - VB \rVert^2 + \beta\,\mathrm{tr}(V^\top L V)"
        r" + \gamma \lVert W \rVert_{2,1}",
        "Jian, Li, Shu and Liu 2016",
    )
    alpha: float = option(1.0, "Weight of reconstructing the labels", 0.0, 1e6)
    beta: float = option(0.1, "Weight of agreement between neighbouring rows", 0.0, 1e6)
    gamma: float = option(1.0, "Weight of sparsity", 0.0, 1e6)
    latent_share: float = option(0.3, "Latent labels, as a share of the labels", 0.0, 1.0)
    max_iter: int = option(50, "Most rounds", 1)
    tol: float = option(1e-3, "Stop when a round gains less than this share", 0.0)
    random_state: int = option(0, "The seed of the start", 0)

    def _score(self, problem: Problem) -> Array:
        features = range(problem.columns.n_columns)
        scaling = Scaling.fit(problem.columns, problem.nominal, features, one_hot=True)
        scaled = scaling.apply(problem.columns)
        X = scaled.by_row()
        L = _graph_laplacian(scaled, X)
        is_dense = X.nnz > np.prod(X.shape) / 4
        W = self._minimise(X.toarray() if is_dense else X, problem.Y.astype(float), L)
        # A nominal feature has a row of W for each category.
        return np.sqrt(np.add.reduceat((W**2).sum(axis=1), np.r_[0, scaling.widths[:-1]]))

    def _minimise(self, X: Matrix, Y: Array, L: Matrix) -> Array:
        n_latent = max(1, int(np.ceil(self.latent_share * Y.shape[1])))
        V = Y @ np.random.default_rng(self.random_state).standard_normal((Y.shape[1], n_latent))
        W, norms = np.zeros((X.shape[1], n_latent)), np.ones((X.shape[1], 1))
        column_energy = (X * X).sum(axis=0)[:, None]
        self.objective_: list[float] = []
        for done in range(self.max_iter):
            W = self._update_weights(X, V, W, self.gamma / (2 * norms), column_energy)
            norms = np.sqrt((W**2).sum(axis=1, keepdims=True) + _SMOOTHING)
            B, fitted = np.linalg.lstsq(V, Y)[0], X @ W
            V = self._update_latent(V, B, fitted, Y, L)
            self.objective_.append(
                ((fitted - V) ** 2).sum()
                + self.alpha * ((Y - V @ B) ** 2).sum()
                + self.beta * (V * (L @ V)).sum()
                + self.gamma * norms.sum()
            )
            if done and self.objective_[-1] >= (1 - self.tol) * self.objective_[-2]:
                break
        self.n_iter_ = len(self.objective_)
        return W

    @staticmethod
    def _update_weights(X: Matrix, V: Array, W: Array, ridge: Array, energy: Array) -> Array:
        """`ridge` makes a quadratic that touches the ℓ2,1 penalty from above at the current W."""
        diagonal = np.maximum(energy + ridge, _SMOOTHING)
        return _descend(lambda M: X.T @ (X @ M) + ridge * M, X.T @ V, W, diagonal)

    def _update_latent(self, V: Array, B: Array, fitted: Array, Y: Array, L: Matrix) -> Array:
        gram = self.alpha * B @ B.T
        target = fitted + self.alpha * Y @ B.T
        return _descend(
            lambda M: M + self.beta * (L @ M) + M @ gram, target, V, 1 + gram.diagonal()
        )


def _descend(
    apply: Callable[[Array], Array], target: Array, start: Array, diagonal: Array
) -> Array:
    """Conjugate-gradient steps on apply(M) = target, which need no features x features matrix."""
    solution, residual = start, target - apply(start)
    direction = residual / diagonal
    size = first_size = (residual * direction).sum()
    for _ in range(_DESCENT_STEPS):
        if size <= 1e-20 * first_size or size < 1e-200:
            break
        applied = apply(direction)
        step = size / (direction * applied).sum()
        solution, residual = solution + step * direction, residual - step * applied
        previous, size = size, (residual**2 / diagonal).sum()
        direction = residual / diagonal + size / previous * direction
    return solution


def _graph_laplacian(scaled: Columns, X: Matrix) -> Matrix:
    """Heat-kernel weights between near rows, as wide as their mean squared distance."""
    n_rows = scaled.n_rows
    count = min(GRAPH_NEIGHBOURS, n_rows - 1)
    rows, width = np.arange(n_rows), np.array([scaled.n_columns])
    near = nearest_along(scaled, scaled, rows, width, count, True)[0]
    squared = np.column_stack([((X - X[others]) ** 2).sum(axis=1) for others in near.T])
    weights = np.exp(-squared / max(squared.mean(), _SMOOTHING))
    graph = sparse.csr_array((weights.ravel(), (rows.repeat(count), near.ravel())), (n_rows,) * 2)
    return sparse.csr_array(laplacian(graph.maximum(graph.T)))
