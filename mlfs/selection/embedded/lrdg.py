"""LRDG: regression onto pseudo-labels, under a graph of them that is rebuilt each round."""

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.information.column_layout import columns_of
from mlfs.selection import citations
from mlfs.selection.about import OPTIMISATION, About
from mlfs.selection.base import parameters
from mlfs.selection.design import Design, require_small
from mlfs.selection.embedded.iterative import (
    GRAPH_NEIGHBOURS,
    LARGEST_NORM,
    Iterative,
    Rounds,
    centred,
    multiplied,
    squared,
)
from mlfs.selection.neighbours import Neighbours, nearest_columns, nearest_rows
from mlfs.selection.options import generator, option

_GRID = (0.1, 1.0, 10.0)
_LABEL_NEIGHBOURS = 3


@parameters
class LRDG(Iterative):
    """Latent representation learning with dynamic graph constraints, with `objective_` by round."""

    about = About(
        "lrdg",
        "LRDG",
        OPTIMISATION,
        "Regresses pseudo-labels V on the features; V follows the labels and the graph of rows.",
        r"\lVert W_f \rVert_2 \text{ after minimising } \lVert H(XW - V) \rVert^2"
        r" + \alpha \lVert Y - V \rVert^2 + \beta \lVert S_X - VV^\top \rVert^2"
        r" + \gamma\,\mathrm{tr}(W L_V W^\top) + \gamma\,\mathrm{tr}(V^\top L_Y V)"
        r",\quad W, V \ge 0",
        citations.LRDG,
        citations.FROM_CODE,
        LARGEST_NORM,
        "Centring makes the source's terms signed, and its objective then jumps up and down. We "
        "split those terms by sign and take the square root of V's factor, so rankings differ "
        "from the source's. With under 4 labels, each is linked to all the others.",
    )
    is_quadratic = True
    alpha: float = option(1.0, "Weight of staying near the labels", 0.0, 1e6, grid=_GRID)
    beta: float = option(1.0, "Weight of matching the graph of rows", 0.0, 1e6, grid=_GRID)
    gamma: float = option(1.0, "Weight of the two graphs of labels", 0.0, 1e6, grid=_GRID)
    max_iter: int = option(50, "Rounds", 1)
    random_state: int = option(0, "The seed of the start", 0)

    def _graph(self, design: Design) -> Matrix:
        require_small(design.columns.n_columns, "LRDG", "features")
        return _links(nearest_rows(design.columns, GRAPH_NEIGHBOURS))[0]

    def _rounds(self, design: Design, Y: Array, graph: Matrix) -> Rounds:
        X, alpha, beta, gamma = design.X, self.alpha, self.beta, self.gamma
        Sx, (Sy, Py) = graph, _links(nearest_rows(columns_of(Y), GRAPH_NEIGHBOURS))
        XHX_plus, XHX_minus = _by_sign(design.gram - len(Y) * np.outer(design.means, design.means))
        shapes = (X.shape[1], Y.shape[1]), Y.shape
        W, V = map(generator(self.random_state).random, shapes)
        while True:
            Sv, Pv = _links(nearest_columns(V, _LABEL_NEIGHBOURS))
            plus, minus = _by_sign(centred(X @ W))
            up = plus + V.mean(axis=0) + alpha * Y + 2 * beta * (Sx @ V) + gamma * (Sy @ V)
            down = minus + V + alpha * V + 2 * beta * V @ (V.T @ V) + gamma * Py[:, None] * V
            # A whole step would overshoot the term in VVᵀ, and swing to and fro.
            V = multiplied(V, np.sqrt(up), np.sqrt(down))
            plus, minus = _by_sign(X.T @ centred(V))
            up, down = plus + XHX_minus @ W + gamma * W @ Sv, minus + XHX_plus @ W + gamma * W * Pv
            W = multiplied(W, up, down)
            objective = (
                squared(centred(X @ W - V))
                + alpha * squared(Y - V)
                + beta * (squared(Sx.data) - 2 * (V * (Sx @ V)).sum() + squared(V.T @ V))
                + gamma * ((W * (W * Pv - W @ Sv)).sum() + (V * (Py[:, None] * V - Sy @ V)).sum())
            )
            yield W, objective


def _links(near: Neighbours) -> tuple[Matrix, Array]:
    """Weights exp(−dist²/2), with a link from each point to itself, and the degrees."""
    S = near.heat_graph(2.0) + sparse.eye_array(len(near.others))
    return S, S.sum(axis=1)


def _by_sign(M: Array) -> tuple[Array, Array]:
    return np.maximum(M, 0), np.maximum(-M, 0)
