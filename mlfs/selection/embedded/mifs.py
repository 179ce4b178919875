"""MIFS: sparse regression onto a few latent labels."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import laplacian

from mlfs.arrays import Array, Matrix
from mlfs.selection import citations
from mlfs.selection.about import OPTIMISATION, About
from mlfs.selection.base import parameters
from mlfs.selection.design import Design
from mlfs.selection.embedded.iterative import (
    GRAPH_NEIGHBOURS,
    LARGEST_NORM,
    Converging,
    Rounds,
    latent_size,
    reweighting,
    row_norms,
    solve,
    squared,
)
from mlfs.selection.neighbours import nearest_rows
from mlfs.selection.options import generator, option


@parameters
class MIFS(Converging):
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
        citations.MIFS,
        first_pick=LARGEST_NORM,
        departures="The objective has no minimiser, so the start and the stop matter, and both "
        "are ours. V starts as a seeded random mix of the labels; each round solves "
        "for W, then for B, then for V. L is from a "
        "5-neighbour heat-kernel graph as wide as the mean squared distance of neighbours.",
    )
    is_quadratic = True
    alpha: float = option(1.0, "Weight of reconstructing the labels", 0.0, 1e6, grid=(0.1, 1.0))
    beta: float = option(
        0.1, "Weight of agreement between neighbouring rows", 0.0, 1e6, grid=(0.1, 1.0)
    )
    gamma: float = option(1.0, "Weight of sparsity", 0.0, 1e6, grid=(0.1, 1.0, 10.0))
    latent_share: float = option(0.3, "Latent labels, as a share of the labels", 0.0, 1.0)
    max_iter: int = option(50, "Most rounds", 1)
    tol: float = option(1e-3, "Stop when a round gains less than this share", 0.0)
    random_state: int = option(0, "The seed of the start", 0)

    def _graph(self, design: Design) -> Matrix:
        return nearest_rows(design.columns, GRAPH_NEIGHBOURS).heat_graph()

    def _rounds(self, design: Design, Y: Array, graph: Matrix) -> Rounds:
        X, L, size = design.X, sparse.csr_array(laplacian(graph)), latent_size(self.latent_share, Y)
        V = Y @ generator(self.random_state).standard_normal((Y.shape[1], size))
        W, penalty = np.zeros((X.shape[1], size)), np.full((X.shape[1], 1), self.gamma / 2)
        while True:
            W = self._update_weights(design, V, W, penalty)
            penalty, B, fitted = reweighting(self.gamma, W), np.linalg.lstsq(V, Y)[0], X @ W
            V = self._update_latent(V, B, fitted, Y, L)
            objective = (
                squared(fitted - V)
                + self.alpha * squared(Y - V @ B)
                + self.beta * (V * (L @ V)).sum()
                + self.gamma * row_norms(W).sum()
            )
            yield W, objective

    @staticmethod
    def _update_weights(design: Design, V: Array, W: Array, penalty: Array) -> Array:
        target, diagonal = design.X.T @ V, design.squares[:, None] + penalty
        return solve(lambda M: design.gram_times(M) + penalty * M, target, W, diagonal)

    def _update_latent(self, V: Array, B: Array, fitted: Array, Y: Array, L: Matrix) -> Array:
        """V + βLV + αVBBᵀ = XW + αYBᵀ, which is quick to solve in the eigenbasis of BBᵀ."""
        spectrum, basis = np.linalg.eigh(self.alpha * B @ B.T)
        target, shift = (fitted + self.alpha * Y @ B.T) @ basis, 1 + spectrum
        diagonal = shift + self.beta * L.diagonal()[:, None]
        rotated = solve(lambda M: shift * M + self.beta * (L @ M), target, V @ basis, diagonal)
        return rotated @ basis.T
