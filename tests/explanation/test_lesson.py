"""The lesson's claims hold on their merits."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multioutput import MultiOutputClassifier
from sklearn.svm import SVC, LinearSVC

import mlfs
from mlfs.explanation.walk import Walk
from mlfs.io.samples import LESSON

RAIN, WET, CLOUDS, FROST = range(4)


def test_the_second_pick_takes_both_the_weight_and_the_redundancy():
    walk = Walk(mlfs.load(LESSON))
    relevancy, plain = walk.trace.terms["relevancy"][1], walk.trace.relevance.sum(axis=1)
    assert walk.trace.selected[:3].tolist() == [RAIN, FROST, CLOUDS]
    assert relevancy[1:].argmax() + 1 == WET and plain[CLOUDS] > plain[FROST]
    equal = walk.equal.trace.scores_at(1)
    assert equal.argmax() == CLOUDS and equal[CLOUDS] > equal[FROST] + 0.02


@pytest.mark.parametrize("model", [SVC(), SVC(kernel="linear"), LinearSVC(), LogisticRegression()])
def test_frost_pays_with_any_classifier(model):
    data = mlfs.load(LESSON)

    def score(features):
        fitted = MultiOutputClassifier(model).fit(data.train.values[:, features], data.train.Y)
        return f1_score(data.test.Y, fitted.predict(data.test.values[:, features]), average="macro")

    always_yes = f1_score(data.test.Y, np.ones_like(data.test.Y), average="macro")
    assert score([RAIN, FROST]) > always_yes > score([RAIN, CLOUDS])


def test_the_rounded_figures_add_up_on_paper():
    walk = Walk(mlfs.load(LESSON))
    for step in 0, 1:
        products = (walk.weights[step] * walk.trace.relevance)[WET:4]
        terms = np.array([term[step, WET:4] for term in walk.trace.terms.values()])
        assert products.round(3).sum(axis=1) == pytest.approx(terms[0].round(3))
        assert terms.round(3).sum(axis=0) == pytest.approx(terms.sum(axis=0).round(3))


def test_gardens_water_has_nothing_left_on_enough_rows():
    left = Walk(mlfs.load("garden")).left
    assert left.share[3, 0] == 0 and left.too_few_from[0] > 3
