import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import normalized_mutual_info_score

from mlfs.data.dataset import Dataset, Rows
from mlfs.data.feature import Feature
from mlfs.exploration.label_measures import commonest_sets, pairs_of, summary_of

nan = np.nan


def summary_with(Y):
    Y = np.array(Y)
    rows = Rows(np.zeros((len(Y), 1)), Y, (Feature("x"),))
    return summary_of(Dataset("made up", rows, None, list("abc")[: Y.shape[1]]))


def test_the_measures_equal_an_independent_calculation(shared, benchmark_set):
    expected = pd.read_csv(shared / "expected/label-measures.csv", index_col="dataset")
    for name, measures in expected.to_dict("index").items():
        summary = summary_of(benchmark_set(name))
        assert {key: summary[key] for key in measures} == pytest.approx(measures, abs=1e-6)


def test_a_label_counts_where_it_is_known_and_a_label_set_where_all_are():
    Y = [[1, 1, 0], [1, 0, 0], [1, 0, 0], [0, 0, 0], [1, nan, 0]]
    summary, ratio = summary_with(Y), (4 / 5) / (1 / 4)
    assert summary["mean_ir"] == pytest.approx((1 + ratio) / 2)
    assert summary["scumble"] == pytest.approx((1 - ratio**0.5 / ((1 + ratio) / 2)) / 4)
    assert [summary[key] for key in ("complete_rows", "label_sets", "single_label_sets")] == [
        4,
        3,
        2,
    ]
    assert [(list(labels), rows) for labels, rows in commonest_sets(np.array(Y), 1)] == [([0], 2)]


def test_a_measure_with_nothing_to_go_on_is_none():
    summary = summary_with([[0, nan], [nan, 0]])
    assert (summary["label_sets"], summary["mean_ir"], summary["scumble"]) == (0, None, None)


def test_neither_common_nor_very_rare_labels_lead_the_pairs():
    random = np.random.default_rng(0)
    Y = 1.0 * (random.random((1000, 8)) < [0.9, 0.9, 0, 0, 0.05, 0, 0.3, 0.4])
    Y[0, 2:4] = 1
    Y[:, 5] = Y[:, 4] * (random.random(1000) < 0.9)
    Y[:, 7] *= 1 - Y[:, 6]
    Y[500:600, 5] = nan
    pairs = pairs_of(Y)
    assert pairs[["a", "b"]][:3].to_numpy().tolist() == [[4, 5], [6, 7], [2, 3]]
    assert pairs.beats_chance.tolist() == [True] * 3 + [False] * 25
    a, b = Y[~np.isnan(Y[:, 5]), 4:6].T
    assert pairs.shared[0] == pytest.approx(normalized_mutual_info_score(a, b))
    assert pairs.lift[0] == pytest.approx((a * b).mean() / (a.mean() * b.mean()))
    assert (pairs.together[1], pairs.lift[1]) == (0, 0)
