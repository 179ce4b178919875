"""Speed changes no answer: the one-pass classifiers against refitted ones."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import plain
import pytest
from made_up import awkward_set, planted
from plain_metrics import plain_metrics, scores_at
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from skmultilearn.problem_transform import BinaryRelevance, ClassifierChain, LabelPowerset

import mlfs
from mlfs.data.dataset import Rows
from mlfs.data.feature import Feature
from mlfs.evaluation import curves
from mlfs.evaluation.classifiers.svm import counts
from mlfs.evaluation.curves import curve_of
from mlfs.evaluation.protocols import view_of


def as_rows(X, Y):
    return Rows(np.array(X, float), np.array(Y), tuple(Feature(f"x{j}") for j in range(len(X[0]))))


def refitted(train, Y, test, is_paper):
    """The SVM's predictions; ML-kNN's, its scores and posteriors. Each label has its own rows."""
    if np.isnan(Y).any():
        labels = [refitted(train[y == y], y[y == y, None], test, is_paper) for y in Y.T]
        return np.concatenate(labels, axis=2)
    if not len(Y):
        return [np.full((len(test), 1), value) for value in (0, 0, 0.5, 0.5)]
    by_svm = np.column_stack([refitted_svm(train, y, test) for y in Y.T])
    predicted, scores = plain.mlknn(train, Y, test, is_paper)
    # The paper's score for the opposite label is the other half of the posterior's denominator.
    total = scores + plain.mlknn(train, 1 - Y, test, is_paper)[1] if is_paper else 1
    return by_svm, predicted, scores, (scores / total).round(12)


def refitted_svm(train, y, test):
    if y.min() == y.max():
        return np.full(len(test), y[0])
    return LinearSVC(dual=False, tol=1e-10).fit(train, y).decision_function(test) > 1e-6


def with_unknown(Y, random):
    """The first two labels are unknown on the same rows, and the others on rows of their own."""
    is_unknown = random.random(Y.shape) < [0.5, 0, 0.2, 0.9]
    is_unknown[:, 1], is_unknown[0] = is_unknown[:, 0], True
    return np.where(is_unknown, np.nan, Y)


@pytest.mark.parametrize("protocol", ["standard", "paper"])
@pytest.mark.parametrize(
    ("seed", "n_train", "has_unknown"),
    [(0, 60, False), (1, 290, False), (2, 7, False), (3, 2, False), (4, 70, True), (5, 8, True)],
)
def test_every_metric_at_every_k_equals_a_refit(protocol, seed, n_train, has_unknown):
    data = awkward_set(seed, n_train + 40, 40, is_sparse=seed == 1)
    train_Y, test_Y, random = data.train.Y.copy(), data.test.Y.copy(), np.random.default_rng(seed)
    train_Y[:, 3], test_Y[:5, 3] = seed % 2, 1
    if has_unknown:
        train_Y, test_Y = with_unknown(train_Y, random), with_unknown(test_Y, random)
    rows = replace(data.train, Y=train_Y), replace(data.test, Y=test_Y)
    ranking, ks = np.array([4, 3, 7, 1, 0, 6, 5, 2]), np.arange(1, 9)
    curve, view = curve_of(*rows, ranking, ks, protocol), view_of(*rows, ranking, protocol)
    for step, width in enumerate(view.widths):
        train, test = (columns.by_row().toarray()[:, :width] for columns in view[:2])
        answers = refitted(train, train_Y, test, protocol == "paper")
        expected = plain_metrics(test_Y, *answers, protocol == "paper")
        assert scores_at(curve, step) == pytest.approx(expected, nan_ok=True)


def test_both_svm_solvers_leave_out_unknown_labels(monkeypatch):
    data, random = awkward_set(0), np.random.default_rng(0)
    rows = [replace(part, Y=with_unknown(part.Y, random)) for part in (data.train, data.test)]
    along_a_path = curve_of(*rows, np.arange(8), np.arange(1, 9))
    monkeypatch.setattr(counts, "MOST_COLUMNS_ON_A_PATH", 0)
    in_a_batch = curve_of(*rows, np.arange(8), np.arange(1, 9))
    np.testing.assert_array_equal(in_a_batch.label_f1, along_a_path.label_f1)


def test_what_the_classifiers_see():
    features = (Feature("size"), Feature("key", ("a", "b", "c", "d")), Feature("bit"))
    train = Rows(
        np.array([[2, 0, 1], [4, 1, 0], [np.nan, 1, 0], [12, 3, 1], [6, np.nan, 0]]),
        np.ones((5, 1)),
        features,
    )
    test = Rows(np.array([[22, 2, 1], [np.nan, np.nan, 1], [20, 3, 1]]), np.ones((3, 1)), features)
    standard, paper = (view_of(train, test, np.arange(3), name) for name in ("standard", "paper"))
    assert standard.widths.tolist() == [1, 4, 5]
    assert standard.test.by_row().toarray().tolist() == [
        [2, 0, 0, 0, 1],
        [0.4, 0, 1, 0, 1],
        [1.8, 0, 0, 1, 1],
    ]
    assert paper.train.by_row().toarray().T.tolist() == [
        [0, 0, 3, 2, 1],
        [0, 1, 1, 2, 3],
        [1, 0, 0, 1, 0],
    ]
    assert paper.test.by_row().toarray().T.tolist() == [[2, 3, 0], [0, 3, 2], [1, 1, 1]]


def test_under_standard_no_test_row_affects_the_selection_or_the_classifiers():
    data = awkward_set(0)
    values, Y = data.test.values.copy(), data.test.Y.copy()
    values[1:, :7], Y[1:] = values[1:, :7] * 50 - 9, 1 - Y[1:]
    changed = replace(data, test=replace(data.test, values=values, Y=Y))
    methods = ["wfrfs", "mifs", "mfnmi-max", "lp-relieff"]
    rankings = [mlfs.compare([d], methods, max_k=8).rankings for d in (data, changed)]
    assert rankings[0].equals(rankings[1])

    def seen(d, protocol):
        # Classifiers are fitted on the view's training part and nothing else.
        view = view_of(d.train, d.test, np.arange(8), protocol)
        return view.train.by_row().toarray().tolist(), view.test.by_row().toarray()[0].tolist()

    assert seen(data, "standard") == seen(changed, "standard")
    assert seen(data, "paper") != seen(changed, "paper")


def test_results_do_not_depend_on_the_number_of_threads():
    train, test = mlfs.split(mlfs.load("digits"))
    one, three = (curve_of(train, test, np.arange(64), np.arange(1, 30), threads=n) for n in (1, 3))
    assert all(one.metrics[name].tolist() == three.metrics[name].tolist() for name in one.metrics)
    runs = [mlfs.compare(["sensors"], ["wfrfs", "mifs", "grro"], n_jobs=n) for n in (1, 2, 7)]
    assert runs[0].curves.equals(runs[1].curves) and runs[0].curves.equals(runs[2].curves)


@pytest.mark.parametrize(
    ("ks", "classifier"),
    [(range(1, 41), "svm-mlknn"), (range(55, 65), "svm-mlknn"), ([2, 3, 4], "chain")],
)
def test_a_rough_curve_is_filled_in_to_the_same_end(ks, classifier):
    train, test = (rows.take(np.arange(100)) for rows in mlfs.split(mlfs.load("digits")))
    given, ks = (train, test, np.arange(64)), np.array(ks)
    whole = curve_of(*given, ks, classifier=classifier)
    drafts = [curve_of(*given, curves.rough_ks(ks), classifier=classifier)]
    drafts += curves.filled_in(drafts[0], *given, ks, classifier=classifier)
    assert len(drafts[0].ks) < len(ks) and len(drafts) > 2
    for before, after in pairwise(drafts):
        assert {ks[0], ks[-1]} <= set(before.ks) <= set(after.ks)
        for step in range(len(before.ks)):
            assert scores_at(before, step) == pytest.approx(scores_at(whole.at(before.ks), step))
    np.testing.assert_equal(vars(drafts[-1]), vars(whole))


def test_a_long_curve_is_refitted_at_a_few_ks_with_the_same_values(monkeypatch):
    whole = mlfs.compare(["topics"], ["wfrfs"]).curves
    monkeypatch.setattr(curves, "MOST_K_IN_ONE_PASS", 20)
    monkeypatch.setattr(counts, "MOST_COLUMNS_ON_A_PATH", 20)
    coarse = mlfs.compare(["topics"], ["wfrfs"]).curves
    assert coarse["k"].nunique() == 10
    assert coarse["value"].tolist() == pytest.approx(
        whole["value"][whole["k"].isin(coarse["k"])].tolist()
    )


@pytest.mark.parametrize(
    ("classifier", "oracle"),
    [
        ("chain", ClassifierChain(LogisticRegression(max_iter=1000))),
        ("powerset", LabelPowerset(LogisticRegression(max_iter=1000))),
        (RandomForestClassifier(5, random_state=0), RandomForestClassifier(5, random_state=0)),
    ],
)
def test_other_classifiers_give_their_own_scores(classifier, oracle):
    X, Y = planted(0, n_rows=120)
    X[:2] = [[0], [1]]
    curve = curve_of(
        as_rows(X[:80], Y[:80]),
        as_rows(X[80:], Y[80:]),
        np.arange(30),
        np.array([30]),
        classifier=classifier,
    )
    predicted, scores = oracle.fit(X[:80], Y[:80]).predict(X[80:]), oracle.predict_proba(X[80:])
    if sparse.issparse(predicted):
        predicted, scores = predicted.toarray(), scores.toarray()
    else:
        scores = np.column_stack([by_class[:, 1] for by_class in scores])
    expected = plain_metrics(Y[80:], predicted, predicted, scores, scores, is_paper=False)
    assert scores_at(curve, 0) == pytest.approx(expected)


@pytest.mark.parametrize(
    "wrapper", [OneVsRestClassifier, MultiOutputClassifier, BinaryRelevance, LabelPowerset]
)
def test_a_users_classifier_is_fitted_on_each_labels_known_rows(wrapper):
    (X, Y), random = planted(0, n_rows=120, informative=(0, 1, 2, 3)), np.random.default_rng(0)
    X[:2], Y = [[0], [1]], np.where(random.random(Y.shape) < 0.3, np.nan, Y)
    rows, ks = (as_rows(X[:80], Y[:80]), as_rows(X[80:], Y[80:])), np.array([30])
    curve = curve_of(*rows, np.arange(30), ks, classifier=wrapper(LogisticRegression()))
    models = [LogisticRegression().fit(X[:80][y == y], y[y == y]) for y in Y[:80].T]
    scores = np.column_stack([model.predict_proba(X[80:])[:, 1] for model in models])
    expected = plain_metrics(Y[80:], scores > 0.5, scores > 0.5, scores, scores, is_paper=False)
    assert scores_at(curve, 0) == pytest.approx(expected)
    with pytest.raises(mlfs.InputError, match="Classifier chain needs whole label sets"):
        curve_of(*rows, np.arange(30), ks, classifier="chain")


def ranking_loss_of(classifier):
    X, Y = planted(0, n_rows=120)
    X[:2] = [[0], [1]]
    train, test = as_rows(X[:80], Y[:80]), as_rows(X[80:], Y[80:])
    curve = curve_of(train, test, np.arange(30), np.array([30]), classifier=classifier)
    return curve.metrics["ranking_loss"][0]


@pytest.mark.parametrize(
    "classifier",
    [
        MultiOutputClassifier(LinearSVC(dual=False)),
        BinaryRelevance(LinearSVC(dual=False)),
        make_pipeline(FunctionTransformer(), MultiOutputClassifier(LinearSVC(dual=False))),
        GridSearchCV(MultiOutputClassifier(LinearSVC(dual=False)), {"estimator__C": [1]}, cv=2),
    ],
    ids=lambda classifier: type(classifier).__name__,
)
def test_labels_are_ranked_by_decision_values_where_there_are_no_chances(classifier):
    assert ranking_loss_of(classifier) == ranking_loss_of(
        OneVsRestClassifier(LinearSVC(dual=False))
    )


def test_ranking_labels_by_bare_predictions_is_warned_of():
    with pytest.warns(UserWarning, match="LabelPowerset gives neither chances nor decision values"):
        assert 0 < ranking_loss_of(LabelPowerset(LinearSVC())) < 1


@pytest.mark.parametrize("classifier", ["chain", "powerset", LogisticRegression()])
def test_other_classifiers_take_constant_labels(classifier):
    X, Y = planted(0, n_rows=120, informative=(0,))
    rows = as_rows(X, np.column_stack([np.ones(120, int), Y, np.zeros(120, int)]))
    curve = curve_of(rows, rows, np.arange(2), np.array([2]), classifier=classifier)
    assert curve.label_f1[0] == pytest.approx([1, 0.95, 0], abs=0.05)
