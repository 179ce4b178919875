"""The nine metrics. Tied labels take their worst rank, as in scikit-learn.

`truth` holds signs: 1 for yes, -1 for no, and 0 for an unknown label, which is never scored.
"""

from dataclasses import dataclass

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import assume, reordering_kernel
from mlfs.errors import InputError, near_match, quoted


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
    "macro_auc": Metric("Macro-AUC", True),
}
SVM_METRICS = ("macro_f1", "micro_f1")
PAPER_METRICS = tuple(METRICS)[:4]
N_TOTALS = 6
_WRONG, _EXACT, _DEPTH, _PRECISION, _MISORDERED, _TOP_WRONG = range(N_TOTALS)
_LARGEST_KEY = np.iinfo(np.int64).max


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


def keys_of(scores: Array, predicted: Array) -> Array:
    """Twice each score's rank within its row, where equal scores share one, plus its prediction."""
    order = np.argsort(scores, axis=1)
    ordered = np.take_along_axis(scores, order, axis=1)
    keys = np.zeros(scores.shape, np.int32)
    ranks = np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1, dtype=np.int32)
    np.put_along_axis(keys, order[:, 1:], 2 * ranks, axis=1)
    return keys + predicted


def room_for(n_labels: int, n_steps: int) -> tuple[Array, Array, Array]:
    """What `add_row` works in."""
    return np.empty(n_labels, np.int64), np.empty((7, n_steps), np.int32), np.empty(n_steps)


@reordering_kernel
def add_row(totals: Array, truth: Array, keys: Array, room: tuple[Array, Array, Array]) -> None:
    """Add one test row to the sums behind `row_metrics`. `keys` is labels x steps.

    The inner loops run along the steps, on vector instructions.
    """
    true_labels, counts, precision = room
    wrong, top, top_wrong, depth = counts[0], counts[1], counts[2], counts[3]
    misordered, rank, true_rank = counts[4], counts[5], counts[6]
    n_labels, n_steps, n_true, n_known = len(truth), len(precision), 0, 0
    for step in range(n_steps):
        wrong[step], top[step], depth[step], misordered[step], precision[step] = 0, -1, 0, 0, 0.0
    for label in range(n_labels):
        if truth[label] == 0:
            continue
        own, is_true = keys[label], np.int32(truth[label] > 0)
        true_labels[n_true] = label
        n_true, n_known = n_true + int(is_true), n_known + 1
        for step in range(n_steps):
            key, best = own[step], top[step]
            wrong[step] += key & 1 ^ is_true
            top_wrong[step] = 1 - is_true if key > best else top_wrong[step]
            top[step] = key | 1 if key > best else best
    for label in true_labels[:n_true]:
        own = keys[label]
        for step in range(n_steps):
            rank[step] = true_rank[step] = 0
        for other in range(n_labels):
            if truth[other]:
                _count_ahead(rank, keys[other], own)
        for other in true_labels[:n_true]:
            _count_ahead(true_rank, keys[other], own)
        for step in range(n_steps):
            depth[step] = rank[step] if rank[step] > depth[step] else depth[step]
            precision[step] += true_rank[step] / rank[step]
            misordered[step] += rank[step] - true_rank[step]
    for step in range(n_steps if n_known else 0):
        totals[_WRONG, step] += wrong[step]
        totals[_EXACT, step] += wrong[step] == 0
    n_pairs = n_true * (n_known - n_true) if n_true < n_known else 1
    for step in range(n_steps if n_true else 0):
        totals[_DEPTH, step] += depth[step]
        totals[_PRECISION, step] += precision[step] / n_true
        totals[_MISORDERED, step] += misordered[step] / n_pairs
        totals[_TOP_WRONG, step] += top_wrong[step]


@reordering_kernel
def _count_ahead(counts: Array, keys: Array, own: Array) -> None:
    for step in range(len(counts)):
        counts[step] += np.int32(keys[step] | 1) >= own[step]


def row_totals(truth: Array, predicted: Array, scores: Array) -> Array:
    """The sums behind `row_metrics` at one step. Each argument is rows x labels."""
    assume(truth.shape == predicted.shape == scores.shape, "an answer for each row and label")
    totals, keys = np.zeros((N_TOTALS, 1)), keys_of(scores, predicted)[:, :, None].copy()
    _add_rows(totals, truth, keys, room_for(truth.shape[1], 1))
    return totals[:, 0]


@reordering_kernel
def _add_rows(totals: Array, truth: Array, keys: Array, room: tuple[Array, Array, Array]) -> None:
    for row in range(len(truth)):
        add_row(totals, truth[row], keys[row], room)


def row_metrics(totals: Array, truth: Array, as_scikit_learn: bool) -> dict[str, Array]:
    """The metrics that average over rows, from totals of shape steps x N_TOTALS.

    Ranking metrics skip rows with no label. `as_scikit_learn` counts those rows instead, and does
    not take 1 off the coverage.
    """
    n_rows, n_labelled = int(truth.any(axis=1).sum()), int((truth > 0).any(axis=1).sum())
    n_unlabelled = n_rows - n_labelled if as_scikit_learn else 0
    counted = (n_labelled + n_unlabelled) or np.nan
    return {
        "hamming_loss": totals[:, _WRONG] / (np.count_nonzero(truth) or np.nan),
        "coverage": totals[:, _DEPTH] / counted - (0 if as_scikit_learn else 1),
        "average_precision": (totals[:, _PRECISION] + n_unlabelled) / counted,
        "ranking_loss": totals[:, _MISORDERED] / counted,
        "one_error": (totals[:, _TOP_WRONG] + n_unlabelled) / counted,
        "subset_accuracy": totals[:, _EXACT] / (n_rows or np.nan),
    }


def positives_of(predicted: Array, truth: Array) -> tuple[Array, Array]:
    """Each label's true positives and predicted positives."""
    return (predicted & (truth > 0)).sum(axis=0), (predicted & (truth != 0)).sum(axis=0)


def f1_metrics(hits: Array, claimed: Array, truth: Array) -> tuple[dict[str, Array], Array]:
    """Macro-F1, Micro-F1 and each label's F1, from true and predicted positives, steps x labels.

    A label that is known on no row has no F1.
    """
    sizes = claimed + (truth > 0).sum(axis=0)
    by_label = np.where(truth.any(axis=0), 2 * hits / np.maximum(sizes, 1), np.nan)
    micro = 2 * hits.sum(axis=1) / np.maximum(sizes.sum(axis=1), 1 if truth.any() else np.nan)
    return {"macro_f1": macro(by_label), "micro_f1": micro}, by_label


def macro(by_label: Array) -> Array:
    """The mean along the last axis, over the labels that have a score."""
    counted = np.count_nonzero(~np.isnan(by_label), axis=-1)
    return np.nansum(by_label, axis=-1) / np.where(counted, counted, np.nan)


def label_aucs(scores: Array, Y: Array) -> Array:
    """Each label's chance that a row with it scores above a row without; a tie counts half.

    Both are rows x labels. Rows where Y is NaN are left out, and a label with one class gets NaN.
    """
    has, is_unknown = Y.T == 1, np.isnan(Y.T)
    # Whole numbers in the order of the scores, whose last bit gives way to the label.
    keys = np.add(scores.T, 0.0, dtype=np.float64, order="C").view(np.int64)
    keys ^= keys >> 63 & _LARGEST_KEY
    keys &= -2
    keys |= has
    keys[is_unknown] = _LARGEST_KEY - 1
    keys.sort()
    places, n_yes = np.arange(len(Y)), has.sum(axis=1)
    twice_places = 2 * np.einsum("ij,j->i", keys & 1, places)
    # That order puts rows with the label last among equals. Where it matters, put them first too.
    is_tied = (keys[:, 1:] ^ keys[:, :-1] == 1).any(axis=1)
    flipped = np.sort(np.where(keys[is_tied] == _LARGEST_KEY - 1, _LARGEST_KEY, keys[is_tied] ^ 1))
    twice_places[is_tied] = twice_places[is_tied] // 2 + np.einsum("ij,j->i", ~flipped & 1, places)
    n_pairs = n_yes * (len(Y) - is_unknown.sum(axis=1) - n_yes)
    return (twice_places - n_yes * (n_yes - 1)) / np.where(n_pairs, 2 * n_pairs, np.nan)


def tallied_aucs(scores: Array, without: Array, having: Array) -> Array:
    """The same for a few scores along the last axis, from how many rows of each class got each."""
    twice_won = np.zeros(scores.shape[:-1])
    for at in range(scores.shape[-1]):
        twice_won += having[..., at] * (without * (1 + np.sign(scores[..., [at]] - scores))).sum(-1)
    n_pairs = having.sum(axis=-1) * without.sum(axis=-1)
    return twice_won / np.where(n_pairs, 2 * n_pairs, np.nan)
