"""The metrics written plainly, on each row's known labels and each label's known rows."""

import numpy as np
import pytest
from sklearn import metrics


def scores_at(curve, step):
    """A curve's metrics and its labels' own scores, under the keys of `plain_metrics`."""
    return (
        {name: values[step] for name, values in curve.metrics.items()}
        | {("f1", label): value for label, value in enumerate(curve.label_f1[step])}
        | {("auc", label): value for label, value in enumerate(curve.label_auc[step])}
    )


def plain_metrics(Y, by_svm, predicted, scores, posteriors, is_paper):
    known, has = ~np.isnan(Y), Y == 1
    f1s = [f1(y[rows], own[rows]) for y, own, rows in zip(has.T, by_svm.T, known.T, strict=True)]
    aucs = [auc(y, own) for y, own in zip(Y.T, posteriors.T, strict=True)]
    is_right = (predicted == Y) | ~known
    if known.all():
        assert f1s == pytest.approx(
            metrics.f1_score(has, by_svm > 0, average=None, zero_division=0)
        )
    return {
        "macro_f1": np.nanmean(f1s),
        "micro_f1": f1(has[known], by_svm[known]),
        "macro_auc": np.nanmean(aucs),
        "hamming_loss": 1 - is_right[known].mean(),
        "subset_accuracy": is_right[known.any(axis=1)].all(axis=1).mean(),
        **(ranking_metrics if known.all() else among_known)(Y, scores, is_paper),
        **{("f1", label): value for label, value in enumerate(f1s)},
        **{("auc", label): value for label, value in enumerate(aucs)},
    }


def f1(y, predicted):
    return 2 * (y * predicted).sum() / (y.sum() + predicted.sum() or 1) if len(y) else np.nan


def auc(y, scores):
    leads = scores[y == 1][:, None] - scores[y == 0]
    return np.mean((leads > 0) + (leads == 0) / 2) if leads.size else np.nan


def ranking_metrics(Y, scores, is_paper):
    ranked = np.ones(len(Y), bool) if is_paper else Y.any(axis=1)
    Y, scores = Y[ranked], scores[ranked]
    return {
        "coverage": metrics.coverage_error(Y, scores) - (not is_paper),
        "average_precision": metrics.label_ranking_average_precision_score(Y, scores),
        "ranking_loss": metrics.label_ranking_loss(Y, scores),
        "one_error": 1 - Y[np.arange(len(Y)), scores.argmax(axis=1)].mean(),
    }


def among_known(Y, scores, is_paper):
    """The same written out, since scikit-learn takes no rows of different lengths."""
    rows = []
    for y, own in zip(Y, scores, strict=True):
        y, own = y[y == y], own[y == y]
        yes, no = own[y == 1], own[y == 0]
        if len(yes):
            precision = np.mean([(yes >= it).sum() / (own >= it).sum() for it in yes])
            misordered = (no >= yes[:, None]).mean() if len(no) else 0
            depth = (own >= yes.min()).sum() - (not is_paper)
            rows.append((depth, precision, misordered, 1 - y[own.argmax()]))
        elif is_paper and len(no):
            rows.append((0, 1, 0, 1))
    names = "coverage", "average_precision", "ranking_loss", "one_error"
    return dict(zip(names, np.mean(rows, axis=0), strict=True))
