"""Test performance of the first k features of a ranking, for many k."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import interpreted
from mlfs.data.dataset import Rows
from mlfs.evaluation.classifiers import mlknn
from mlfs.evaluation.classifiers.refitted import DEFAULT_CLASSIFIER, predict_with
from mlfs.evaluation.classifiers.svm.counts import count_predictions
from mlfs.evaluation.metrics import (
    METRICS,
    N_TOTALS,
    SVM_METRICS,
    f1_metrics,
    label_aucs,
    macro,
    positives_of,
    row_metrics,
    row_totals,
)
from mlfs.evaluation.protocols import View, view_of
from mlfs.information.known import signs_of
from mlfs.information.nearest import Search
from mlfs.progress import stage, tracked

# The one-pass SVM holds two k x k matrices, so past this k the curve is refitted at a few points.
MOST_K_IN_ONE_PASS = 600
COARSE_POINTS = 10


@dataclass(frozen=True, eq=False)
class Curve:
    """Each metric has one value per k; `label_f1` and `label_auc` are ks x labels.

    A score is NaN where the test rows cannot give one. Older saved curves have no AUC.
    """

    ks: Array
    metrics: Mapping[str, Array]
    label_f1: Array
    label_auc: Array | None = None

    def at(self, ks: Array) -> "Curve":
        """The part at some of its ks."""
        steps = np.searchsorted(self.ks, ks)
        metrics = {name: values[steps] for name, values in self.metrics.items()}
        label_auc = None if self.label_auc is None else self.label_auc[steps]
        return Curve(ks, metrics, self.label_f1[steps], label_auc)


def ks_between(min_k: int, max_k: int, classifier: Any = DEFAULT_CLASSIFIER) -> Array:
    """Every k where one pass gives them all, and otherwise a few, evenly spaced."""
    if classifier == DEFAULT_CLASSIFIER and max_k <= MOST_K_IN_ONE_PASS:
        return np.arange(min_k, max_k + 1)
    return np.unique(np.linspace(min_k, max_k, COARSE_POINTS).round().astype(np.int64))


def curve_of(
    train: Rows,
    test: Rows,
    ranking: Array,
    ks: Array,
    protocol: str = "standard",
    classifier: Any = DEFAULT_CLASSIFIER,
    threads: int = 1,
    metrics: Collection[str] = tuple(METRICS),
) -> Curve:
    view = view_of(train, test, ranking[: ks[-1]], protocol)
    view = view._replace(widths=view.widths[ks - 1])
    truth, is_paper = signs_of(test.Y), protocol == "paper"
    hits, claimed, aucs = np.full((3, len(ks), truth.shape[1]), np.nan)
    totals = np.full((len(ks), N_TOTALS), np.nan)
    is_tiny = (len(train) + len(test)) * view.widths[-1] * truth.shape[1] <= 1000
    threads = 1 if is_tiny else threads
    with interpreted(is_tiny):
        if classifier != DEFAULT_CLASSIFIER:
            hits, claimed, totals, aucs = _refitted(classifier, view, train.Y, test.Y)
        else:
            if set(SVM_METRICS) & set(metrics):
                with stage(0, 0.5):
                    hits, claimed = count_predictions(view, signs_of(train.Y), truth, threads)
            if set(metrics) - set(SVM_METRICS):
                with stage(0.5, 0.8):
                    model = mlknn.fit(
                        Search.of(view.train, view.widths, view.test), train.Y, is_paper, threads
                    )
                with stage(0.8, 1):
                    totals, aucs = mlknn.score(model, view.test, truth, threads)
    f1, by_label = f1_metrics(hits, claimed, truth)
    found = f1 | row_metrics(totals, truth, is_paper) | {"macro_auc": macro(aucs)}
    return Curve(ks, {name: found[name] for name in METRICS if name in metrics}, by_label, aucs)


def _refitted(classifier: Any, view: View, train_Y: Array, test_Y: Array) -> list[Array]:
    train, test, truth, steps = view.train.by_row(), view.test.by_row(), signs_of(test_Y), []
    for width in tracked(view.widths, len(view.widths)):
        predicted, scores = predict_with(classifier, train[:, :width], train_Y, test[:, :width])
        totals, aucs = row_totals(truth, predicted, scores), label_aucs(scores, test_Y)
        steps.append((*positives_of(predicted, truth), totals, aucs))
    return [np.array(part) for part in zip(*steps, strict=True)]
