"""PMFS: Pareto fronts of relevance and distinctness."""

from bisect import bisect_right

import numpy as np

from mlfs.arrays import Array, Matrix
from mlfs.selection import citations
from mlfs.selection.about import MULTI_CRITERIA, About
from mlfs.selection.base import TIE_DECIMALS
from mlfs.selection.filters.criteria_table import ByCriteria, distance_blocks, ridge_table, share


class PMFS(ByCriteria):
    """Pareto-based multi-label feature selection."""

    about = About(
        "pmfs",
        "PMFS",
        MULTI_CRITERIA,
        "Sorts features into Pareto fronts by their largest ridge coefficient and their distance "
        "from the others.",
        r"-\text{front}(f) - \frac{1}{1 + \text{crowding}(f)} \text{ under } \max_l B_{fl}"
        r" \text{ and } \sum_g \lVert B_f - B_g \rVert_2",
        citations.PMFS,
        citations.FROM_CODE,
        "An end of the first front: of the two, the one with the lower column index.",
        "Constant features are left out of the sum of distances. The score is negated, so that "
        "higher is better.",
    )

    def _judge(self, X: Matrix, Y: Array) -> Array:
        B = ridge_table(X, Y, "PMFS")
        apart = np.concatenate([block.sum(axis=1) for block in distance_blocks(B)])
        # Rounded, so that a feature does not dominate its own copy.
        aims = np.column_stack([B.max(axis=1), apart / len(B)]).round(TIE_DECIMALS)
        fronts, crowding = _fronts(aims), np.zeros(len(aims))
        for front in np.unique(fronts):
            crowding[fronts == front] = _crowding(aims[fronts == front])
        return -(fronts + 1 / (1 + crowding))


def _fronts(aims: Array) -> Array:
    """Each point's Pareto front, from 1, where more of both aims is better.

    Taken by falling first aim, a point joins the first front that has less of the second.
    """
    points, which = np.unique(-aims, axis=0, return_inverse=True)
    fronts: list[int] = []
    reached: list[float] = []
    for second in points[:, 1].tolist():
        front = bisect_right(reached, second)
        reached[front : front + 1] = [second]
        fronts.append(front + 1)
    return np.array(fronts)[which.ravel()]


def _crowding(aims: Array) -> Array:
    """The gap between a point's two neighbours, summed over the aims as a share of their range."""
    crowding = np.zeros(len(aims))
    for aim in aims.T:
        order = np.argsort(aim, kind="stable")
        crowding[order[1:-1]] += share(aim[order[2:]] - aim[order[:-2]], np.ptp(aim))
        crowding[order[[0, -1]]] = np.inf
    return crowding
