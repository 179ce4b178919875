import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import mutual_info_score, roc_auc_score

import mlfs
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.feature import Feature
from mlfs.errors import InputError
from mlfs.evaluation.splits import splits_of
from mlfs.exploration.exploring import explore
from mlfs.exploration.feature_bins import bins_of, pointing
from mlfs.exploration.findings import Findings
from mlfs.exploration.picture import Marks, Picture


def set_of(X, Y, categories=None):
    """With a given split whose test rows are two, so that the training rows are X and Y."""
    features = tuple(Feature(f"x{j}", (categories or {}).get(j)) for j in range(X.shape[1]))
    rows = Rows(X, Y if np.isnan(Y).any() else Y.astype(np.int8), features)
    return Dataset("made up", rows, rows.take(np.arange(2)), [f"y{j}" for j in range(Y.shape[1])])


@pytest.fixture(scope="module")
def planted():
    """y0 rises with x0, y1 falls with x1, y2 peaks within x2, y3 is noise, and no row has y4."""
    random = np.random.default_rng(0)
    X = random.random((300, 8))
    X[:, 7] = random.integers(60, size=300)
    Y = np.c_[X[:, 0] > 0.6, X[:, 1] < 0.3, abs(X[:, 2] - 0.5) < 0.15, random.random(300) < 0.3]
    return set_of(X, np.c_[Y, np.zeros(300)], {7: tuple(map(str, range(60)))})


def test_the_figures_are_the_steppers_under_the_same_binning():
    binning = {"n_bins": 5, "strategy": "frequency"}
    seen, walk = explore("lopsided", **binning), mlfs.explain("lopsided", k=4, **binning)
    picks, last = walk.picks.feature.tolist(), walk.weights.query("step == 4")
    assert np.allclose(seen.score(picks)[["ratio", "left"]], last[["ratio", "left"]])
    assert np.allclose((1 - seen.relevance.loc[picks]).sum(), last.ratio)
    for size, pick in enumerate(walk.picks.itertuples(index=False)):
        suggestion = seen._found.suggestion(walk.picks["index"].tolist()[:size])
        assert seen.relevance.index[suggestion.feature] == pick.feature
        assert suggestion.relevancy - suggestion.redundancy == pytest.approx(pick.score)


def test_each_label_is_counted_and_scored_on_its_known_training_rows():
    random = np.random.default_rng(1)
    X = 1.0 * (random.random((200, 3)) < 0.4)
    Y = 1.0 * (X + random.normal(size=X.shape) > 0.5)
    Y[:, :2][random.random((200, 2)) < 0.3] = np.nan
    data = set_of(X, Y)
    seen = explore(data)
    for label, y in enumerate(Y.T):
        known = ~np.isnan(y)
        share = mutual_info_score(X[known, 0], y[known]) / mutual_info_score(y[known], y[known])
        assert seen.relevance.iloc[0, label] == pytest.approx(share)
        aucs, pairs = [], []
        for fold in splits_of(data.train, 3):
            train, test = fold.train[known[fold.train]], fold.test[known[fold.test]]
            predicted = Ridge(3).fit(X[train], y[train]).predict(X[test])
            aucs.append(roc_auc_score(y[test], predicted.round(9)))
            pairs.append(y[test].sum() * (1 - y[test]).sum())
        expected = pytest.approx(np.average(aucs, weights=pairs))
        assert seen.score("x0, x1, x2").auc[label] == seen.labels.auc[label] == expected
    other = explore(replace(data, test=data.train.take(np.arange(50, 150))))
    assert other.score([0, 1]).equals(seen.score([0, 1]))


def test_a_hopeless_label_shows_as_such_and_many_categories_earn_nothing(planted):
    found = Findings(planted, 3, "width")
    assert list(found.verdicts) == [*["predictable"] * 3, "at chance", "too few rows"]
    assert found.relevance.share[:, 3].argmax() == 7
    assert np.argwhere(found.relevance.serves).tolist() == [[0, 0], [1, 1], [2, 2]]
    assert found.relevance.unserved_by([0, 2, 7]).tolist() == [1]
    assert [pointing(found.binned, one, one).way for one in range(3)] == [1, -1, 0]


def test_noise_beats_chance_about_one_time_in_twenty():
    random = np.random.default_rng(2)
    noise = set_of(1.0 * (random.random((150, 80)) < 0.3), random.random((150, 200)) < 0.3)
    found = Findings(noise, 3, "width")
    assert 0.01 < (found.relevance.best_share > 0).mean() < 0.09
    assert 0.005 < (found.verdicts == "predictable").mean() < 0.09


@pytest.mark.parametrize(("feature", "last"), [(0, "and up"), (7, "47 more")])
def test_the_bars_hold_each_row_once(planted, feature, last):
    binned = Findings(planted, 3, "width").binned
    bins = bins_of(binned, feature, 0)
    bars = [bar for one in bins for bar in one.bars]
    for value, rows in enumerate([[bar.without for bar in bars], [bar.having for bar in bars]]):
        assert sorted(np.concatenate(rows)) == list(np.flatnonzero(planted.train.Y[:, 0] == value))
    assert bins[-1].name.endswith(last)
    table = binned.count_table(feature, 0)
    assert all([one.size - one.having, one.having] == list(table.loc[one.name]) for one in bins[:3])


def test_copies_are_found_in_any_form_and_a_shared_outlier_makes_none():
    random = np.random.default_rng(3)
    X = random.normal(size=(200, 9))
    X[:, 1], X[:, 2] = 5 - 3 * X[:, 0], X[:, 0] + 0.2 * X[:, 2]
    X[0, 3:5] = 1e4
    X[:, 5] = random.integers(4, size=200)
    X[:, 6], X[:, 7:] = np.array([2, 0, 3, 1])[X[:, 5].astype(int)], 1
    seen = explore(set_of(X, X[:, :1] > 0, dict.fromkeys([5, 6], tuple("abcd"))))
    assert list(map(sorted, seen.copies)) == [["x0", "x1", "x2"], ["x5", "x6"]]
    sensors = explore("sensors").copies
    assert [(len(group), len({name[:-1] for name in group})) for group in sensors] == [(7, 1)] * 10


def test_a_wide_set_needs_no_matrix_of_all_pairs_and_shows_what_matters():
    random = np.random.default_rng(4)
    X = 1.0 * (random.random((200, 5000)) < 0.05)
    X[:, 4000] = X[:, 10]
    found = Findings(set_of(sparse.csr_array(X), X[:, 10:50]), 3, "width")
    tracemalloc.start()
    assert found.copies == [[10, 4000]]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000**2 * 4 / 3
    picture = Picture(found, [Marks("", [])])
    hidden = next(label for label in range(40) if label not in picture.labels)
    picture = Picture(found, [Marks("", [10, 4000])], hidden)
    assert len(picture.labels) == 25
    assert abs(picture.features.index(10) - picture.features.index(4000)) == 1
    # Each label's own feature is there, and they form a diagonal.
    own = [picture.features.index(10 + label) for label in picture.labels]
    assert own == sorted(own)


def test_a_set_is_checked(planted):
    seen = explore(planted)
    assert seen.score([]).iloc[0].tolist() == ["y0", 0, 1, 0.5]
    with pytest.raises(InputError, match="twice"):
        seen.score(["x0", "x0"])
    with pytest.raises(InputError, match="not a feature"):
        seen.score(["x9"])
    with pytest.raises(InputError, match="n_bins"):
        explore(planted, n_bins=1)


def test_the_notebook_shows_the_picture_and_sentences_with_names_as_text(planted):
    html = explore(replace(planted, label_names=["<b>y0", *planted.label_names[1:]]))._repr_html_()
    assert "3 of 5 labels can be predicted better than chance" in html
    assert html.count(" explains ") > 8 * 5
    assert "&lt;b&gt;y0" in html and "<b>y0" not in html


def test_three_rows_are_shown_though_they_cannot_be_scored():
    seen = explore(set_of(np.eye(3), np.eye(3)[:, :1]))
    assert seen.labels.auc.isna().all() and seen.labels.best_feature[0] == "x0"
    assert "too few to split" in seen._repr_html_()
