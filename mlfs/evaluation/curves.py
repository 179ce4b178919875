"""Test performance of the first k features of a ranking, for many k."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.svm import LinearSVC

from mlfs.arrays import Array
from mlfs.data.dataset import Rows
from mlfs.evaluation.classifiers import mlknn, svm
from mlfs.evaluation.classifiers.refitted import DEFAULT_CLASSIFIER, predict_with
from mlfs.evaluation.metrics import METRICS, f1_metrics, row_metrics, row_totals
from mlfs.evaluation.protocols import View, view_of

# The one-pass SVM holds two k x k matrices, so past this k the curve is refitted at a few points.
MOST_K_IN_ONE_PASS = 600
_MOST_COLUMNS_IN_ONE_PASS = 2 * MOST_K_IN_ONE_PASS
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
) -> Curve:
    view = view_of(train, test, ranking[: ks[-1]], protocol)
    view = view._replace(widths=view.widths[ks - 1])
    truth, is_paper = np.array(test.Y, dtype=bool, order="C"), protocol == "paper"
    if classifier == DEFAULT_CLASSIFIER:
        with _mapper(threads) as each:
            hits, claimed = _svm_counts(view, train.Y, truth, each)
            model = mlknn.fit(view.train, train.Y, view.widths, is_paper, each)
            totals = mlknn.totals_on(model, view.test, truth, each)
    else:
        hits, claimed, totals = _refitted(classifier, view, train.Y, truth)
    f1, by_label = f1_metrics(hits, claimed, truth)
    found = f1 | row_metrics(totals, truth, is_paper)
    return Curve(ks, {name: found[name] for name in METRICS}, by_label)


@contextmanager
def _mapper(threads: int) -> Iterator[mlknn.Mapper]:
    if threads == 1:
        yield map
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _svm_counts(view: View, Y: Array, truth: Array, each: mlknn.Mapper) -> Array:
    """True positives and predicted positives, shape 2 x steps x labels."""
    widths = view.widths
    # One pass pays only where it serves many ks, or few columns.
    in_one_pass = widths[-1] <= min(50 * len(widths), _MOST_COLUMNS_IN_ONE_PASS)
    design = svm.design_of(view.train) if in_one_pass else None
    by_row = None if in_one_pass else view.train.by_row()

    def refitted_path(y: Array) -> Array:
        path = np.zeros((len(widths), widths[-1] + 1))
        for weights, width in zip(path, widths, strict=True):
            assert by_row is not None
            # The primal solver draws no random numbers, so threads cannot change its answer.
            model = LinearSVC(dual=False, tol=1e-6).fit(by_row[:, :width], y)
            weights[: width + 1] = np.r_[model.intercept_, model.coef_[0]]
        return path

    def counts_of(label: int) -> Array:
        y, is_true = 2.0 * Y[:, label] - 1, truth[:, label].copy()
        if y.min() == y.max():
            return np.outer([is_true.sum(), len(is_true)], np.full(len(widths), y[0] > 0))
        path = svm.weight_path(design, y, widths) if in_one_pass else refitted_path(y)
        return svm.count_predictions(view.test, is_true, path, widths)

    return np.stack(list(each(counts_of, range(Y.shape[1]))), axis=-1)


def _refitted(classifier: Any, view: View, Y: Array, truth: Array) -> list[Array]:
    train, test, steps = view.train.by_row(), view.test.by_row(), []
    for width in view.widths:
        predicted, scores = predict_with(classifier, train[:, :width], Y, test[:, :width])
        counts = (predicted & truth).sum(axis=0), predicted.sum(axis=0)
        steps.append((*counts, row_totals(truth, predicted, scores)))
    return [np.array(part) for part in zip(*steps, strict=True)]
