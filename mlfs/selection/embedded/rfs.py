"""RFS: a regression whose loss and penalty are both sums of norms."""

import numpy as np

from mlfs.arrays import Array, Matrix
from mlfs.selection import citations
from mlfs.selection.about import OPTIMISATION, About
from mlfs.selection.base import parameters
from mlfs.selection.design import Design, ridge
from mlfs.selection.embedded.iterative import (
    LARGEST_NORM,
    Converging,
    Rounds,
    row_norms,
)
from mlfs.selection.options import option


@parameters
class RFS(Converging):
    """Robust feature selection. `objective_` holds its value after each round."""

    about = About(
        "rfs",
        "RFS",
        OPTIMISATION,
        "Regresses the labels on the features, with a loss that gives little weight to odd rows.",
        r"\lVert W_f \rVert_2 \text{ after minimising } \lVert XW - Y \rVert_{2,1}"
        r" + \gamma \lVert W \rVert_{2,1}",
        citations.RFS,
        citations.FROM_CODE,
        LARGEST_NORM,
        "Each round is solved on the shorter side of X, where the source always takes rows x "
        "rows. It stops on a share of the objective, not on an absolute change. As in the source, "
        "there is no intercept.",
    )
    gamma: float = option(
        1.0, "Weight of sparsity", 1e-3, 1e6, grid=(1e-3, 0.01, 0.1, 1.0, 10.0, 100.0, 1e3)
    )
    max_iter: int = option(50, "Most rounds", 1)
    tol: float = option(1e-5, "Stop when a round gains less than this share", 0.0)

    def _rounds(self, design: Design, Y: Array, graph: Matrix) -> Rounds:
        X = design.X
        u, v = np.ones((X.shape[1], 1)), np.ones((X.shape[0], 1))
        while True:
            # W = (Xᵀ diag(1/v) X + γ² diag(1/u))⁻¹ Xᵀ diag(1/v) Y, as a plain ridge regression.
            W = u**0.5 * ridge(X * v**-0.5 * u.T**0.5, Y * v**-0.5, self.gamma**2, "RFS")
            norms, errors = row_norms(W), row_norms(Y - X @ W)
            u, v = 2 * norms, 2 * errors / self.gamma
            yield W, errors.sum() + self.gamma * norms.sum()
