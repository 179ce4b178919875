"""MGFS: PageRank on a graph of features."""

import numpy as np

from mlfs.arrays import Array, Matrix
from mlfs.progress import advance
from mlfs.selection import citations
from mlfs.selection.about import MULTI_CRITERIA, About
from mlfs.selection.design import require_small
from mlfs.selection.filters.criteria_table import ByCriteria, by_label, distance_blocks, share

DAMPING = 0.85


class MGFS(ByCriteria):
    """Multi-label graph-based feature selection."""

    about = About(
        "mgfs",
        "MGFS",
        MULTI_CRITERIA,
        "Favours features whose correlations with the labels are least like other features'.",
        r"\text{PageRank}(f) \text{ with weights } \lVert C_f - C_g \rVert_2,"
        r"\quad C_{fl} = 1 - \mathrm{corr}(f, l)",
        citations.MGFS,
        citations.FROM_CODE,
        "The feature with the highest PageRank.",
        "Constant features are left out of the graph; the source counts them as perfectly "
        "correlated with every label. PageRank runs until it settles to rounding.",
    )

    def _judge(self, X: Matrix, Y: Array) -> Array:
        require_small(X.shape[1], "MGFS", "features")
        C = 1 - by_label(_correlations, X, Y)
        return _page_rank(np.vstack(list(distance_blocks(C.round(12)))))


def _correlations(X: Matrix, Y: Array) -> Array:
    """0 for a column or label that is constant on these rows."""
    Y, squares = Y - Y.mean(axis=0), (X * X).sum(axis=0)
    spread = squares - X.sum(axis=0) ** 2 / len(Y)
    spread[spread < 1e-12 * squares] = 0
    return share(X.T @ Y, np.sqrt(np.outer(spread, (Y**2).sum(axis=0))))


def _page_rank(E: Array) -> Array:
    """What does not follow a link, for damping or for want of one, is spread evenly."""
    rank, degrees = np.full(len(E), 1 / len(E)), E.sum(axis=1)
    while True:
        advance(1)
        followed = DAMPING * share(rank, degrees) @ E
        rank, before = followed + (1 - followed.sum()) / len(E), rank
        if np.abs(rank - before).sum() < 1e-13:
            return rank
