"""GRRO: relevancy and redundancy traded off for all features at once."""

import numpy as np
from sklearn.metrics.pairwise import cosine_distances

from mlfs.arrays import Array
from mlfs.errors import MethodError
from mlfs.information.measures import Information
from mlfs.progress import stage, tracked
from mlfs.selection import citations
from mlfs.selection.about import OPTIMISATION, About
from mlfs.selection.base import Binned, Problem, Ranker, parameters
from mlfs.selection.design import require_small
from mlfs.selection.options import option


@parameters
class GRRO(Binned, Ranker):
    """Global relevance and redundancy optimisation, solved as a Sylvester equation."""

    about = About(
        "grro",
        "GRRO",
        OPTIMISATION,
        "Solves for all weights at once; C is I(f;l), G is I(f;g), R the labels' cosine distance.",
        r"\sum_l W_{fl},\quad (\mathrm{Id} + \alpha G)\,W + \beta\,W R = C",
        citations.GRRO,
        first_pick="The feature whose row of W has the largest sum.",
    )
    alpha: float = option(
        100.0, "Weight of redundancy between features", 0.0, 1e6, grid=(1.0, 10.0, 100.0)
    )
    beta: float = option(0.1, "Weight of distance between labels", 0.0, 1e6, grid=(0.01, 0.1))

    def _score(self, problem: Problem) -> Array:
        n_features = len(problem.nominal)
        require_small(n_features, "GRRO", "features")
        info = Information(self._bin(problem), problem.Y)
        with stage(0, 0.5):
            G = np.array([info.redundancy(f) for f in tracked(range(n_features), n_features)])
        np.fill_diagonal(G, 1.0)
        # G and R are symmetric, so the equation falls apart in their eigenbases.
        g, feature_basis = np.linalg.eigh(G)
        r, label_basis = np.linalg.eigh(cosine_distances(problem.Y.T.astype(float)))
        scale = 1 + self.alpha * g[:, None] + self.beta * r
        if np.abs(scale).min() < 1e-10:
            raise MethodError("GRRO's equation is singular on this data. Change alpha or beta.")
        rotated = feature_basis.T @ info.relevance @ label_basis / scale
        return (feature_basis @ rotated @ label_basis.T).sum(axis=1)

    def _on_tie_scale(self, scores: Array) -> Array:
        # A large alpha shrinks all weights alike: keep at least 8 digits of the largest.
        return scores / (min(100 * np.abs(scores).max(), 1.0) or 1.0)
