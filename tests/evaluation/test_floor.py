"""The floor against every constant answer, and the AUC against scikit-learn's."""

from itertools import permutations, product

import numpy as np
import pytest
from plain_metrics import among_known
from sklearn.metrics import roc_auc_score

from mlfs.evaluation.floor import floor_of
from mlfs.evaluation.metrics import METRICS, label_aucs


def of_every_constant_answer(Y, is_paper):
    known, found = ~np.isnan(Y), []
    for said in product([False, True], repeat=Y.shape[1]):
        hits, sizes = ((Y == 1) & said).sum(axis=0), (known & said).sum(axis=0) + np.nansum(Y, 0)
        is_wrong = known & np.not_equal(Y, said)
        found += [
            ("macro_f1", np.mean(2 * hits / np.maximum(sizes, 1))),
            ("micro_f1", 2 * hits.sum() / sizes.sum()),
            ("hamming_loss", is_wrong[known].mean()),
            ("subset_accuracy", 1 - is_wrong[known.any(axis=1)].any(axis=1).mean()),
        ]
    for order in permutations(range(Y.shape[1])):
        found += among_known(Y, np.tile(order, (len(Y), 1)), is_paper).items()
    return [*found, ("macro_auc", 0.5)]


@pytest.mark.parametrize("protocol", ["standard", "paper"])
@pytest.mark.parametrize(("seed", "unknown"), [(0, 0), (1, 0), (2, 0), (3, 0.3), (4, 0.6)])
def test_the_floor_is_the_best_of_all_constant_answers(seed, unknown, protocol):
    random = np.random.default_rng(seed)
    Y = (random.random((40, 4)) < [0.4, 0.1, 0.45, 0.55]) * 1.0
    Y[random.random(Y.shape) < unknown] = np.nan
    scores, floor = of_every_constant_answer(Y, protocol == "paper"), floor_of(Y, protocol)
    for name, metric in METRICS.items():
        best = (max if metric.higher_is_better else min)(v for n, v in scores if n == name)
        assert floor.metrics[name] == pytest.approx([best]), name


def test_each_label_has_a_floor_of_its_own():
    Y = np.array([[1, 0, 1, np.nan], [0, 0, 1, np.nan], [0, 0, np.nan, np.nan]])
    floor = floor_of(Y)
    np.testing.assert_array_equal(floor.label_f1, [[2 * 1 / (3 + 1), 0, 1, np.nan]])
    np.testing.assert_array_equal(floor.label_auc, [[0.5, np.nan, np.nan, np.nan]])
    assert floor.metrics["macro_f1"].tolist() == [0.5]


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_a_labels_auc_is_scikit_learns_on_its_known_rows(decimals):
    random = np.random.default_rng(decimals)
    Y = (random.random((60, 6)) < [0, 0.1, 0.5, 0.5, 0.9, 1]) * 1.0
    scores = (Y + random.normal(size=Y.shape)).round(decimals)
    Y[random.random(Y.shape) < [0, 0, 0.4, 1, 0.1, 0.1]] = np.nan
    expected = np.full(6, np.nan)
    for label in 1, 2, 4:
        known = ~np.isnan(Y[:, label])
        expected[label] = roc_auc_score(Y[known, label], scores[known, label])
    assert label_aucs(scores, Y) == pytest.approx(expected, nan_ok=True)
