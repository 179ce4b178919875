"""MDFS: sparse regression onto labels smoothed over near rows and near labels."""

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
    centred,
    reweighting,
    row_norms,
    solve,
    squared,
)
from mlfs.selection.neighbours import Neighbours, nearest_columns, nearest_rows
from mlfs.selection.options import generator, option


@parameters
class MDFS(Converging):
    """Manifold regularised discriminative feature selection, with `objective_` by round."""

    about = About(
        "mdfs",
        "MDFS",
        OPTIMISATION,
        "Regresses soft labels F on the features; near rows, and near labels, get similar F.",
        r"\lVert W_f \rVert_2 \text{ after minimising } \mathrm{tr}(F^\top L F)"
        r" + \alpha \lVert H(XW - F) \rVert^2 + \alpha \lVert F - Y \rVert^2"
        r" + \beta\,\mathrm{tr}(F L_0 F^\top) + \gamma \lVert W \rVert_{2,1}",
        citations.MDFS,
        citations.FROM_CODE,
        LARGEST_NORM,
        "Rows have 5 neighbours, and labels 5 or half of the others if that is fewer. The authors' "
        "demo takes q − 1 for both, which links every label to every other. It also ranks "
        "principal components fitted on test rows too; we rank features.",
    )
    is_quadratic = True
    alpha: float = option(1.0, "Weight of fitting the labels", 1e-6, 1e6)
    beta: float = option(
        1.0, "Weight of agreement between neighbouring labels", 0.0, 1e6, grid=(0.1, 1.0, 10.0)
    )
    gamma: float = option(100.0, "Weight of sparsity", 1e-6, 1e6, grid=(0.1, 1.0, 10.0, 100.0))
    max_iter: int = option(50, "Most rounds", 1)
    tol: float = option(1e-3, "Stop when a round gains less than this share", 0.0)
    random_state: int = option(0, "The seed of the start", 0)

    def _graph(self, design: Design) -> Matrix:
        return _laplacian_of(nearest_rows(design.columns, GRAPH_NEIGHBOURS))

    def _rounds(self, design: Design, Y: Array, graph: Matrix) -> Rounds:
        X, L, q = design.X, graph, Y.shape[1]
        L0 = _laplacian_of(nearest_columns(Y, min(GRAPH_NEIGHBOURS, q // 2)))
        # Y, F and W are turned so that L0 is diagonal, which changes no norm of a row.
        spectrum, basis = np.linalg.eigh(L0.toarray())
        Y = F = (2 * Y - 1) @ basis
        W = generator(self.random_state).random((X.shape[1], q)) @ basis
        while True:
            F = self._update_labels(F, centred(X @ W) + Y, L, spectrum)
            W = self._update_weights(design, F, W)
            objective = (
                (F * (L @ F)).sum()
                + self.alpha * (squared(centred(X @ W - F)) + squared(F - Y))
                + self.beta * (F**2 * spectrum).sum()
                + self.gamma * row_norms(W).sum()
            )
            yield W, objective

    def _update_labels(self, F: Array, target: Array, L: Matrix, spectrum: Array) -> Array:
        """(L + αH + α·Id)F + βFL₀ = α(HXW + Y)"""
        shift = self.alpha + self.beta * spectrum
        return solve(
            lambda M: L @ M + self.alpha * centred(M) + shift * M,
            self.alpha * target,
            F,
            L.diagonal()[:, None] + self.alpha + shift,
        )

    def _update_weights(self, design: Design, F: Array, W: Array) -> Array:
        """(XᵀHX + (γ/α)D(W))W = XᵀHF"""
        penalty, sums = reweighting(self.gamma / self.alpha, W), len(F) * design.means
        return solve(
            lambda M: design.gram_times(M) - np.outer(sums, design.means @ M) + penalty * M,
            design.X.T @ centred(F),
            W,
            design.centred_squares[:, None] + penalty,
        )


def _laplacian_of(near: Neighbours) -> Matrix:
    links = near.graph(np.ones(near.others.shape))
    return sparse.csr_array(laplacian((links + links.T) / 2))
