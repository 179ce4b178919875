"""The best that a constant answer scores: the floor that any features should rise above."""

import numpy as np

from mlfs.arrays import Array
from mlfs.evaluation.curves import Curve
from mlfs.evaluation.metrics import METRICS, f1_metrics, macro, row_metrics
from mlfs.information.known import signs_of

_LABEL_SETS_TRIED = 20


def floor_of(Y: Array, protocol: str = "standard") -> Curve:
    """A curve with the one point k = 0, for test rows with these labels.

    Each metric has its own answer, chosen on these same rows. A label's own floor is the F1 of
    always saying yes, and an AUC of one half.
    """
    truth = signs_of(Y)
    yes, no = (truth > 0).sum(axis=0), (truth < 0).sum(axis=0)
    f1, label_f1 = f1_metrics(yes[None], (yes + no)[None], truth)
    label_auc = np.where(yes * no, 0.5, np.nan)[None]
    # Micro-F1 is best with a yes for the commonest labels, down to some place.
    order = np.argsort(-yes / np.maximum(yes + no, 1))
    micro = 2 * yes[order].cumsum() / np.maximum((yes + no)[order].cumsum() + yes.sum(), 1)
    wrong, exact = np.minimum(yes, no).sum(), _most_rows_right(truth, yes > no)
    totals = np.array([[wrong, exact, *_ranked(truth, order)] for order in _orders(truth)])
    found = row_metrics(totals, truth, protocol == "paper")
    found |= {
        "macro_f1": f1["macro_f1"],
        "micro_f1": np.maximum(f1["micro_f1"], micro),
        "macro_auc": macro(label_auc),
    }
    best = {
        name: (np.max if metric.higher_is_better else np.min)(found[name], keepdims=True)
        for name, metric in METRICS.items()
    }
    return Curve(np.zeros(1, np.int64), best, label_f1, label_auc)


def _most_rows_right(truth: Array, usual: Array) -> int:
    """Of the commonest label sets, with each unknown label as it usually is."""
    filled = np.packbits(np.where(truth == 0, usual, truth > 0), axis=1)
    sets, counts = np.unique(filled.view(f"V{filled.shape[1]}"), return_counts=True)
    scored = truth[truth.any(axis=1)]
    known, has = np.packbits(scored != 0, axis=1), np.packbits(scored > 0, axis=1)
    tried = (np.frombuffer(it, np.uint8) for it in sets[np.argsort(-counts)[:_LABEL_SETS_TRIED]])
    return max(int((answer & known == has).all(axis=1).sum()) for answer in tried)


def _orders(truth: Array) -> list[Array]:
    """Labels from the commonest down, under several weightings of the rows.

    With all labels known, no order beats the first on one-error or the last on ranking loss. For
    coverage and average precision no sorting is always the best, and these come close.
    """
    has, known = truth > 0, truth != 0
    n_true, n_false = has.sum(axis=1), (truth < 0).sum(axis=1)
    orders = []
    for size in n_true > 0, n_true, n_true**2, n_true * n_false:
        weights = np.divide(1.0, size, out=np.zeros(len(size)), where=size > 0)
        having, asked = (np.einsum("i,ij->j", weights, part) for part in (has, known))
        orders.append(np.argsort(-having / np.where(asked, asked, 1), kind="stable"))
    return orders


def _ranked(truth: Array, order: Array) -> tuple[float, float, float, float]:
    """The sums of depth, precision, misordered pairs and wrong top labels, as in `row_totals`."""
    ordered = truth[np.ix_((truth > 0).any(axis=1), order)]
    ranks = np.cumsum(ordered != 0, axis=1, dtype=np.int32)
    rows, places = np.nonzero(ordered > 0)
    n_true, rank = np.bincount(rows), ranks[rows, places]
    ends = n_true.cumsum()
    true_rank = np.arange(1, len(rows) + 1) - (ends - n_true)[rows]
    n_pairs = np.maximum(n_true * (ranks[:, -1] - n_true), 1)
    return (
        rank[ends - 1].sum(),
        (true_rank / rank / n_true[rows]).sum(),
        ((rank - true_rank) / n_pairs[rows]).sum(),
        (rank[ends - n_true] > 1).sum(),
    )
