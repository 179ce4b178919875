"""GRRO: relevancy and redundancy traded off for all features at once."""

import numpy as np
from sklearn.metrics.pairwise import cosine_distances

from mlfs.arrays import Array
from mlfs.errors import MethodError
from mlfs.information.measures import Information
from mlfs.selection.about import OPTIMISATION, About
from mlfs.selection.base import Binned, Problem, Ranker, parameters
from mlfs.selection.options import option

MOST_FEATURES = 6_000


@parameters
class GRRO(Binned, Ranker):
    """Global relevance and redundancy optimisation, solved as a Sylvester equation."""

    about = About(
        "grro",
        "GRRO",
        OPTIMISATION,
        "Solves for all weights at once; C is I(f;l), G is I(f;g), R the labels' cosine distance.",
        r"\sum_l W_{fl},\quad (\mathrm{Id} + \alpha G)\,W + \beta\,W R = C",
        "Zhang, Lin, Jiang, Li, Tang and Tan 2020",
    )
    alpha: float = option(100.0, "Weight of redundancy between features", 0.0, 1e6)
    beta: float = option(0.1, "Weight of distance between labels", 0.0, 1e6)

    def _score(self, problem: Problem) -> Array:
        n_features = len(problem.nominal)
        if n_features > MOST_FEATURES:
            raise MethodError(
                f"GRRO needs a features x features matrix, so it takes up to {MOST_FEATURES:,} "
                f"features; this set has {n_features:,}. Use a greedy method."
            )
        info = Information(self._bin(problem), problem.Y)
        G = np.array([info.redundancy(feature) for feature in range(n_features)])
        np.fill_diagonal(G, 1.0)
        # G and R are symmetric, so the equation falls apart in their eigenbases.
        g, feature_basis = np.linalg.eigh(G)
        r, label_basis = np.linalg.eigh(cosine_distances(problem.Y.T.astype(float)))
        scale = 1 + self.alpha * g[:, None] + self.beta * r
        if np.abs(scale).min() < 1e-10:
            raise MethodError("GRRO's equation is singular on this data. Change alpha or beta.")
        rotated = feature_basis.T @ info.relevance @ label_basis / scale
        return (feature_basis @ rotated @ label_basis.T).sum(axis=1)
