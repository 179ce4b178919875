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
from mlfs.evaluation.metrics import METRICS, N_TOTALS, f1_metrics, row_metrics, row_totals
from mlfs.evaluation.protocols import View, view_of
from mlfs.information.nearest import Search
from mlfs.progress import stage, tracked

# The one-pass SVM holds two k x k matrices, so past this k the curve is refitted at a few points.
MOST_K_IN_ONE_PASS = 600
COARSE_POINTS = 10


@dataclass(frozen=True, eq=False)
class Curve:
    """Each metric has one value per k; `label_f1` is ks x labels."""

    ks: Array
    metrics: Mapping[str, Array]
    label_f1: Array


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
    truth, is_paper = np.array(test.Y, dtype=bool, order="C"), protocol == "paper"
    hits, claimed = np.full((2, len(ks), truth.shape[1]), np.nan)
    totals = np.full((len(ks), N_TOTALS), np.nan)
    is_tiny = (len(train) + len(test)) * view.widths[-1] * truth.shape[1] <= 1000
    threads = 1 if is_tiny else threads
    with interpreted(is_tiny):
        if classifier != DEFAULT_CLASSIFIER:
            hits, claimed, totals = _refitted(classifier, view, train.Y, truth)
        else:
            if {"macro_f1", "micro_f1"} & set(metrics):
                with stage(0, 0.5):
                    hits, claimed = count_predictions(view, train.Y, truth, threads)
            if set(metrics) - {"macro_f1", "micro_f1"}:
                with stage(0.5, 0.8):
                    model = mlknn.fit(
                        Search.of(view.train, view.widths, view.test), train.Y, is_paper, threads
                    )
                with stage(0.8, 1):
                    totals = mlknn.totals_on(model, view.test, truth, threads)
    f1, by_label = f1_metrics(hits, claimed, truth)
    found = f1 | row_metrics(totals, truth, is_paper)
    return Curve(ks, {name: found[name] for name in METRICS if name in metrics}, by_label)


def _refitted(classifier: Any, view: View, Y: Array, truth: Array) -> list[Array]:
    train, test, steps = view.train.by_row(), view.test.by_row(), []
    for width in tracked(view.widths, len(view.widths)):
        predicted, scores = predict_with(classifier, train[:, :width], Y, test[:, :width])
        counts = (predicted & truth).sum(axis=0), predicted.sum(axis=0)
        steps.append((*counts, row_totals(truth, predicted, scores)))
    return [np.array(part) for part in zip(*steps, strict=True)]
