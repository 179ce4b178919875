"""The eight metrics. Tied labels take their worst rank, as in scikit-learn."""

from dataclasses import dataclass

import numpy as np

from mlfs.arrays import Array
from mlfs.errors import InputError, near_match, quoted
from mlfs.information.kernels import kernel


@dataclass(frozen=True)
class Metric:
    title: str
    higher_is_better: bool

    @property
    def axis_title(self) -> str:
        return f"{self.title} ({'higher' if self.higher_is_better else 'lower'} is better)"


METRICS = {
    "macro_f1": Metric("Macro-F1", True),
    "micro_f1": Metric("Micro-F1", True),
    "hamming_loss": Metric("Hamming loss", False),
    "coverage": Metric("Coverage", False),
    "average_precision": Metric("Average precision", True),
    "ranking_loss": Metric("Ranking loss", False),
    "one_error": Metric("One-error", False),
    "subset_accuracy": Metric("Subset accuracy", True),
}
PAPER_METRICS = tuple(METRICS)[:4]
N_TOTALS = 6
_WRONG, _EXACT, _DEPTH, _PRECISION, _MISORDERED, _TOP_WRONG = range(N_TOTALS)


def metric_title(name: str) -> str:
    """A user's own metric is shown as it was given."""
    return METRICS[name].title if name in METRICS else name


def metric_named(name: str) -> Metric:
    if name not in METRICS:
        raise InputError(
            f"There is no metric {quoted(name)}.{near_match(name, METRICS)} "
            f"The metrics are {', '.join(METRICS)}."
        )
    return METRICS[name]


@kernel
def add_row(totals: Array, truth: Array, predicted: Array, scores: Array) -> None:
    """Add one test row to the sums behind `row_metrics`."""
    n_labels, wrong, n_true, best = len(truth), 0, 0, 0
    for label in range(n_labels):
        wrong += truth[label] != predicted[label]
        n_true += truth[label]
    totals[_WRONG] += wrong
    totals[_EXACT] += wrong == 0
    if n_true == 0:
        return
    depth, precision, misordered, top_score = 0, 0.0, 0, scores[0]
    for label in range(n_labels):
        if scores[label] > top_score:
            best, top_score = label, scores[label]
        if not truth[label]:
            continue
        rank, true_rank, score = 0, 0, scores[label]
        for other in range(n_labels):
            ahead = scores[other] >= score
            rank += ahead
            true_rank += ahead & truth[other]
        depth = max(depth, rank)
        precision += true_rank / rank
        misordered += rank - true_rank
    totals[_DEPTH] += depth
    totals[_PRECISION] += precision / n_true
    totals[_MISORDERED] += misordered / max(n_true * (n_labels - n_true), 1)
    totals[_TOP_WRONG] += not truth[best]


@kernel
def row_totals(truth: Array, predicted: Array, scores: Array) -> Array:
    totals = np.zeros(N_TOTALS)
    for row in range(len(truth)):
        add_row(totals, truth[row], predicted[row], scores[row])
    return totals


def row_metrics(totals: Array, truth: Array, as_scikit_learn: bool) -> dict[str, Array]:
    """The metrics that average over rows, from totals of shape steps x N_TOTALS.

    Ranking metrics skip rows with no label. `as_scikit_learn` counts those rows instead, and does
    not take 1 off the coverage.
    """
    n_rows, n_labelled = len(truth), int(truth.any(axis=1).sum())
    n_unlabelled = n_rows - n_labelled if as_scikit_learn else 0
    counted = (n_labelled + n_unlabelled) or np.nan
    return {
        "hamming_loss": totals[:, _WRONG] / truth.size,
        "coverage": totals[:, _DEPTH] / counted - (0 if as_scikit_learn else 1),
        "average_precision": (totals[:, _PRECISION] + n_unlabelled) / counted,
        "ranking_loss": totals[:, _MISORDERED] / counted,
        "one_error": (totals[:, _TOP_WRONG] + n_unlabelled) / counted,
        "subset_accuracy": totals[:, _EXACT] / n_rows,
    }


def f1_metrics(hits: Array, claimed: Array, truth: Array) -> tuple[dict[str, Array], Array]:
    """Macro-F1, Micro-F1 and each label's F1, from true and predicted positives, steps x labels."""
    sizes = claimed + truth.sum(axis=0)
    by_label = 2 * hits / np.maximum(sizes, 1)
    micro = 2 * hits.sum(axis=1) / np.maximum(sizes.sum(axis=1), 1)
    return {"macro_f1": by_label.mean(axis=1), "micro_f1": micro}, by_label
