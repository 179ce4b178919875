"""SCMFS: sparse regression onto a factor that features and labels share."""

from mlfs.arrays import Array, Matrix
from mlfs.selection import citations
from mlfs.selection.about import OPTIMISATION, About
from mlfs.selection.base import parameters
from mlfs.selection.design import Design
from mlfs.selection.embedded.iterative import (
    LARGEST_NORM,
    Iterative,
    Rounds,
    latent_size,
    multiplied,
    non_negative,
    reconstruction_error,
    reweighting,
    row_norms,
    squared,
)
from mlfs.selection.options import generator, option

_GRID = (0.01, 0.1, 1.0)


@parameters
class SCMFS(Iterative):
    """Feature selection with a shared common mode. `objective_` holds its value by round.

    The objective has no minimiser, so the start and the number of rounds are part of the method.
    """

    about = About(
        "scmfs",
        "SCMFS",
        OPTIMISATION,
        "Factorises features and labels with one shared V, and regresses V on the features.",
        r"\lVert W_f \rVert_2 \text{ after minimising } \lVert XW - V \rVert^2"
        r" + \alpha \lVert X - VQ \rVert^2 + \beta \lVert Y - VB \rVert^2"
        r" + \gamma \lVert W \rVert_{2,1},\quad W, V, Q, B \ge 0",
        citations.SCMFS,
        citations.FROM_CODE,
        LARGEST_NORM,
        "The inner size is a share of the labels; the source fixes it at 23, for 26 labels. "
        "Denominators are kept only from 0, where the source keeps them above 0.001.",
    )
    alpha: float = option(0.1, "Weight of reconstructing the features", 0.0, 1e6, grid=_GRID)
    beta: float = option(0.1, "Weight of reconstructing the labels", 0.0, 1e6, grid=_GRID)
    gamma: float = option(0.1, "Weight of sparsity", 0.0, 1e6, grid=_GRID)
    latent_share: float = option(0.88, "The inner size, as a share of the labels", 0.0, 10.0)
    max_iter: int = option(60, "Rounds", 1)
    random_state: int = option(0, "The seed of the start", 0)

    def _rounds(self, design: Design, Y: Array, graph: Matrix) -> Rounds:
        X, alpha, beta, gamma = non_negative(design, "SCMFS"), self.alpha, self.beta, self.gamma
        (n, d), r = X.shape, latent_size(self.latent_share, Y)
        shapes = (d, r), (n, r), (r, d), (r, Y.shape[1])
        W, V, Q, B = map(generator(self.random_state).random, shapes)
        while True:
            W = multiplied(W, X.T @ V, design.gram_times(W) + reweighting(gamma, W) * W)
            fitted = X @ W
            V = multiplied(
                V,
                fitted + alpha * (X @ Q.T) + beta * Y @ B.T,
                V + V @ (alpha * Q @ Q.T + beta * B @ B.T),
            )
            Q = multiplied(Q, V.T @ X, V.T @ V @ Q)
            B = multiplied(B, V.T @ Y, V.T @ V @ B)
            objective = (
                squared(fitted - V)
                + alpha * reconstruction_error(design, V, Q.T)
                + beta * squared(Y - V @ B)
                + gamma * row_norms(W).sum()
            )
            yield W, objective
