"""Test performance of the first k features of a ranking, for many k."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import interpreted
from mlfs.data.dataset import Rows
from mlfs.errors import InputError
from mlfs.evaluation.classifiers import mlknn
from mlfs.evaluation.classifiers.refitted import DEFAULT_CLASSIFIER, predict_with
from mlfs.evaluation.classifiers.svm.counts import Svms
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
from mlfs.evaluation.protocols import view_of
from mlfs.information.known import signs_of
from mlfs.information.nearest import Search
from mlfs.progress import stage, tracked

# The one-pass SVM holds two k x k matrices, so past this k the curve is refitted at a few points.
MOST_K_IN_ONE_PASS = 600
COARSE_POINTS = 10
# Each part starts its SVMs again from saved weights, which adds about 3% to the work.
_PARTS = 6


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
    scoring = _Scoring(train, test, ranking, ks, protocol, classifier, threads, metrics)
    return scoring.up_to(len(ks))


def rough_ks(ks: Array) -> Array:
    """A few of these, for a first look. Curves bend early, and small ks cost little."""
    return ks[np.unique([0, len(ks) // 16, len(ks) // 4, len(ks) - 1])]


def filled_in(
    rough: Curve,
    train: Rows,
    test: Rows,
    ranking: Array,
    ks: Array,
    protocol: str = "standard",
    classifier: Any = DEFAULT_CLASSIFIER,
    threads: int = 1,
) -> Iterator[Curve]:
    """The rough curve with more and more of `ks`, from the left. The last is `curve_of`'s."""
    scoring = _Scoring(train, test, ranking, ks, protocol, classifier, threads, rough.metrics)
    # The work so far grows with about the square of k, so these parts take about as long.
    ends = np.unique(np.ceil(len(ks) * np.sqrt(np.arange(1, _PARTS + 1) / _PARTS)).astype(int))
    for part, end in enumerate(ends.tolist()):
        with stage(part / len(ends), (part + 1) / len(ends)):
            exact = scoring.up_to(end)
        yield _joined(exact, rough.at(rough.ks[rough.ks > exact.ks[-1]]))


def _joined(left: Curve, right: Curve) -> Curve:
    metrics = {name: np.r_[values, right.metrics[name]] for name, values in left.metrics.items()}
    by_label = np.r_[left.label_f1, right.label_f1], np.r_[left.label_auc, right.label_auc]
    return Curve(np.r_[left.ks, right.ks], metrics, *by_label)


class _Scoring:
    """A curve under way. Each call of `up_to` adds to the work of the one before."""

    def __init__(
        self,
        train: Rows,
        test: Rows,
        ranking: Array,
        ks: Array,
        protocol: str,
        classifier: Any,
        threads: int,
        metrics: Collection[str],
    ) -> None:
        _require_scorable(train, test, ranking, ks)
        view = view_of(train, test, ranking[: ks[-1]], protocol)
        self._view, self._ks = view._replace(widths=view.widths[ks - 1]), ks
        self._train_Y, self._test_Y, self._truth = train.Y, test.Y, signs_of(test.Y)
        self._is_paper, self._classifier, self._metrics = protocol == "paper", classifier, metrics
        n_labels, self._n_done = test.Y.shape[1], 0
        self._is_tiny = (len(train) + len(test)) * view.widths[-1] * n_labels <= 1000
        self._threads = 1 if self._is_tiny else threads
        self._positives = np.full((2, len(ks), n_labels), np.nan)
        self._aucs = np.full((len(ks), n_labels), np.nan)
        self._totals = np.full((len(ks), N_TOTALS), np.nan)

    def up_to(self, n_steps: int) -> Curve:
        """The curve at the first ks."""
        with interpreted(self._is_tiny):
            if self._classifier == DEFAULT_CLASSIFIER:
                self._in_one_pass(n_steps)
            else:
                self._refit(n_steps)
        self._n_done, aucs = n_steps, self._aucs[:n_steps]
        hits, claimed = self._positives[:, :n_steps]
        found, label_f1 = f1_metrics(hits, claimed, self._truth)
        found |= row_metrics(self._totals[:n_steps], self._truth, self._is_paper)
        found["macro_auc"] = macro(aucs)
        metrics = {name: found[name] for name in METRICS if name in self._metrics}
        return Curve(self._ks[:n_steps], metrics, label_f1, aucs)

    def _in_one_pass(self, n_steps: int) -> None:
        view, threads = self._view, self._threads
        # ML-kNN does every k at once, so that its sums are the same however the steps are split.
        has_search = not self._n_done and bool(set(self._metrics) - set(SVM_METRICS))
        if set(SVM_METRICS) & set(self._metrics):
            with stage(0, 0.5 if has_search else 1):
                self._positives[:, :n_steps] = self._svms.counts(n_steps, threads)
        if has_search:
            with stage(0.5, 0.8):
                search = Search.of(view.train, view.widths, view.test)
                model = mlknn.fit(search, self._train_Y, self._is_paper, threads)
            with stage(0.8, 1):
                self._totals, self._aucs = mlknn.score(model, view.test, self._truth, threads)

    @cached_property
    def _svms(self) -> Svms:
        return Svms(self._view, signs_of(self._train_Y), self._truth)

    def _refit(self, n_steps: int) -> None:
        rows, steps = (
            (self._view.train.by_row(), self._view.test.by_row()),
            range(self._n_done, n_steps),
        )
        for step in tracked(steps, len(steps)):
            train, test = (part[:, : self._view.widths[step]] for part in rows)
            predicted, scores = predict_with(self._classifier, train, self._train_Y, test)
            self._positives[:, step] = positives_of(predicted, self._truth)
            self._totals[step] = row_totals(self._truth, predicted, scores)
            self._aucs[step] = label_aucs(scores, self._test_Y)


def _require_scorable(train: Rows, test: Rows, ranking: Array, ks: Array) -> None:
    if 0 in train.Y.shape or 0 in test.Y.shape:
        raise InputError("Scoring needs a training row, a test row and a label.")
    if train.Y.shape[1] != test.Y.shape[1] or len(train.features) != len(test.features):
        raise InputError("Training and test rows must have the same features and labels.")
    if not len(ks) or (np.diff(ks, prepend=0) <= 0).any() or ks[-1] > len(ranking):
        raise InputError(f"The values of k must rise from 1 to at most {len(ranking)}.")
