"""Classifiers that are refitted for each k: scikit-multilearn's, or a user's own."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import dense

DEFAULT_CLASSIFIER = "svm-mlknn"
CLASSIFIERS = {
    DEFAULT_CLASSIFIER: "Linear SVM and ML-kNN",
    "chain": "Classifier chain",
    "powerset": "Label powerset",
}
_MOST_DENSE_CELLS = 50_000_000


def predict_with(classifier: Any, train: Matrix, Y: Array, test: Matrix) -> tuple[Array, Array]:
    """Predictions and scores for `test`. A label with one class in training is given that class."""
    varies = Y.min(axis=0) < Y.max(axis=0)
    predicted = np.tile(Y[0].astype(bool), (test.shape[0], 1))
    scores = np.where(predicted, np.inf, -np.inf)
    if not varies.any():
        return predicted, scores
    if max(train.shape[0], test.shape[0]) * train.shape[1] <= _MOST_DENSE_CELLS:
        train, test = dense(train), dense(test)
    if isinstance(classifier, str):
        found = (_chain if classifier == "chain" else _powerset)(train, Y[:, varies], test)
    else:
        model = clone(classifier).fit(train, Y[:, varies].squeeze())
        found = dense(model.predict(test)), _scores(model, test)
    predicted[:, varies] = found[0].reshape(len(predicted), -1) > 0
    # A lone label may come back as a binary problem, with a column for each class.
    scores[:, varies] = found[1].reshape(len(predicted), -1)[:, -varies.sum() :]
    return predicted, scores


def _scores(model: Any, test: Matrix) -> Array:
    """How sure the model is of each label: its chances, or else its decision values."""
    from sklearn.pipeline import Pipeline

    model = getattr(model, "best_estimator_", model)
    if isinstance(model, Pipeline):
        return _scores(model[-1], model[:-1].transform(test) if len(model) > 1 else test)
    # scikit-multilearn's wrappers offer chances even when the classifier inside has none.
    for method in "predict_proba", "decision_function":
        if hasattr(model, method) and hasattr(getattr(model, "classifier", model), method):
            scores = getattr(model, method)(test)
            if isinstance(scores, list):
                return np.column_stack([by_class[:, -1] for by_class in scores])
            return dense(scores)
    if parts := _one_per_label(model):
        return np.column_stack([_scores(part, test) for part in parts])
    warnings.warn(
        f"{type(model).__name__} gives neither chances nor decision values, so the metrics that "
        "rank labels rest on its 0/1 predictions and look worse than they may be.",
        stacklevel=1,
    )
    return dense(model.predict(test))


def _one_per_label(model: Any) -> list[Any]:
    from sklearn.multioutput import MultiOutputClassifier
    from skmultilearn.problem_transform import BinaryRelevance

    if isinstance(model, MultiOutputClassifier):
        return model.estimators_
    # Its subclasses give each classifier several labels.
    return model.classifiers_ if type(model) is BinaryRelevance else []


def _base() -> Any:
    # These libraries are slow to import, and the default classifiers never need them.
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(max_iter=1000)


def _as_skmultilearn_wants(X: Matrix) -> Matrix:
    return sparse.csr_matrix(X) if sparse.issparse(X) else X


def _chain(train: Matrix, Y: Array, test: Matrix) -> tuple[Array, Array]:
    from skmultilearn.problem_transform import ClassifierChain

    train, test = _as_skmultilearn_wants(train), _as_skmultilearn_wants(test)
    model = ClassifierChain(_base(), require_dense=[not sparse.issparse(train), True]).fit(train, Y)
    return dense(model.predict(test)), dense(model.predict_proba(test))


def _powerset(train: Matrix, Y: Array, test: Matrix) -> tuple[Array, Array]:
    from skmultilearn.problem_transform import LabelPowerset

    train, test = _as_skmultilearn_wants(train), _as_skmultilearn_wants(test)
    model = LabelPowerset(_base(), require_dense=[not sparse.issparse(train), True]).fit(train, Y)
    # Its own predict_proba adds up the same numbers one cell at a time, which takes minutes.
    has_label = np.zeros((len(model.reverse_combinations_), Y.shape[1]))
    for label_set, labels in enumerate(model.reverse_combinations_):
        has_label[label_set, labels] = 1
    chances = model.classifier.predict_proba(test)
    return has_label[chances.argmax(axis=1)], chances @ has_label
