"""MFS-MCDM: TOPSIS on ridge coefficients, with the labels as criteria."""

import numpy as np

from mlfs.arrays import Array, Matrix
from mlfs.information.measures import entropy_of_counts
from mlfs.selection import citations
from mlfs.selection.about import MULTI_CRITERIA, About
from mlfs.selection.filters.criteria_table import ByCriteria, ridge_table, share


class MFSMCDM(ByCriteria):
    """Multi-label feature selection by multi-criteria decision making."""

    about = About(
        "mfs-mcdm",
        "MFS-MCDM",
        MULTI_CRITERIA,
        "Favours features whose ridge coefficients V are near each label's largest (TOPSIS).",
        r"\frac{\lVert V_f - \text{worst} \rVert}"
        r"{\lVert V_f - \text{best} \rVert + \lVert V_f - \text{worst} \rVert}",
        citations.MFS_MCDM,
        citations.FROM_CODE,
        "The feature relatively closest to the best coefficient of every label.",
        "The public file cannot run, skips the normalisation and overwrites the weights. This is "
        "the intended form: each label's coefficients get unit length, and then its share of the "
        "labels' entropy. Signs are kept, so a feature that speaks against labels comes late.",
    )

    def _judge(self, X: Matrix, Y: Array) -> Array:
        B = ridge_table(X, Y, "MFS-MCDM")
        H = np.array([entropy_of_counts(np.array([(y == 0).sum(), (y == 1).sum()])) for y in Y.T])
        V = share(B, np.linalg.norm(B, axis=0)) * share(H, H.sum())
        to_best = np.linalg.norm(V - V.max(axis=0), axis=1)
        to_worst = np.linalg.norm(V - V.min(axis=0), axis=1)
        return share(to_worst, to_best + to_worst)
