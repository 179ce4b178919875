"""SSFS: the features that load on a factor shared with the labels."""

from mlfs.arrays import Array, Matrix
from mlfs.selection import citations
from mlfs.selection.about import OPTIMISATION, About
from mlfs.selection.base import parameters
from mlfs.selection.design import Design
from mlfs.selection.embedded.iterative import (
    GRAPH_NEIGHBOURS,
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
from mlfs.selection.neighbours import nearest_rows
from mlfs.selection.options import generator, option


@parameters
class SSFS(Iterative):
    """Feature selection with a shared latent structure. `objective_` holds its value by round."""

    about = About(
        "ssfs",
        "SSFS",
        OPTIMISATION,
        "Factorises features and labels with one shared V, in which near rows are similar.",
        r"\lVert Q_f \rVert_2 \text{ after minimising } \lVert X - VQ^\top \rVert^2"
        r" + \alpha \lVert Y - VM \rVert^2 + \beta\,\mathrm{tr}(V^\top L V)"
        r" + \gamma \lVert Q \rVert_{2,1},\quad V, Q, M \ge 0",
        citations.SSFS,
        citations.FROM_CODE,
        "The feature whose row of Q is longest.",
        "The 5-neighbour graph is MIFS's: symmetric, and as wide as the mean squared distance of "
        "neighbours. The source's has one-way links of weight exp(−dist/30), and none between "
        "equal rows. The inner size is a share of the labels; the source fixes it at 23, for 26.",
    )
    is_quadratic = True
    alpha: float = option(
        0.01, "Weight of reconstructing the labels", 0.0, 1e6, grid=(0.01, 0.1, 1.0)
    )
    beta: float = option(
        0.7, "Weight of agreement between neighbouring rows", 0.0, 1e6, grid=(0.01, 0.1, 0.7)
    )
    gamma: float = option(0.9, "Weight of sparsity", 0.0, 1e6, grid=(0.01, 0.1, 0.9))
    latent_share: float = option(0.88, "The inner size, as a share of the labels", 0.0, 10.0)
    max_iter: int = option(30, "Rounds", 1)
    random_state: int = option(0, "The seed of the start", 0)

    def _graph(self, design: Design) -> Matrix:
        return nearest_rows(design.columns, GRAPH_NEIGHBOURS).heat_graph()

    def _rounds(self, design: Design, Y: Array, graph: Matrix) -> Rounds:
        X, alpha, beta, gamma = non_negative(design, "SSFS"), self.alpha, self.beta, self.gamma
        S, A = graph, graph.sum(axis=1)[:, None]
        (n, d), r = X.shape, latent_size(self.latent_share, Y)
        shapes = (n, r), (d, r), (r, Y.shape[1])
        V, Q, M = map(generator(self.random_state).random, shapes)
        while True:
            V = multiplied(
                V,
                X @ Q + alpha * Y @ M.T + beta * (S @ V),
                V @ (Q.T @ Q + alpha * M @ M.T) + beta * A * V,
            )
            M = multiplied(M, V.T @ Y, V.T @ V @ M)
            Q = multiplied(Q, X.T @ V, Q @ (V.T @ V) + reweighting(gamma, Q) * Q)
            objective = (
                reconstruction_error(design, V, Q)
                + alpha * squared(Y - V @ M)
                + beta * (V * (A * V - S @ V)).sum()
                + gamma * row_norms(Q).sum()
            )
            yield Q, objective
