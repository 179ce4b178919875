"""Classifiers that are refitted for each k: scikit-multilearn's, or a user's own."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import dense
from mlfs.errors import InputError
from mlfs.information.known import known_groups

DEFAULT_CLASSIFIER = "svm-mlknn"
CLASSIFIERS = {
    DEFAULT_CLASSIFIER: "Linear SVM and ML-kNN",
    "chain": "Classifier chain",
    "powerset": "Label powerset",
}
_MOST_DENSE_CELLS = 50_000_000


def predict_with(classifier: Any, train: Matrix, Y: Array, test: Matrix) -> tuple[Array, Array]:
    """Predictions and scores for `test`. A label with one class in training is given that class.

    Labels that are known on the same rows are fitted together, on those rows.
    """
    has, lacks = (Y == 1).any(axis=0), (Y == 0).any(axis=0)
    predicted, varying = np.tile(has & ~lacks, (test.shape[0], 1)), np.flatnonzero(has & lacks)
    scores, groups = np.where(predicted, np.inf, -np.inf), known_groups(Y[:, varying])
    if isinstance(classifier, str) and len(groups) > 1:
        raise InputError(
            f"{CLASSIFIERS[classifier]} needs whole label sets, and some training rows have "
            "unknown labels. The default `classifier=` fits each label on its known rows."
        )
    if max(train.shape[0], test.shape[0]) * train.shape[1] <= _MOST_DENSE_CELLS:
        train, test = dense(train), dense(test)
    for known, places in groups:
        labels, rows = varying[places], slice(None) if known.all() else np.flatnonzero(known)
        found = _fitted(classifier, train[rows], Y[rows][:, labels].astype(int), test)
        predicted[:, labels] = found[0].reshape(len(predicted), -1) > 0
        # A lone label may come back as a binary problem, with a column for each class.
        scores[:, labels] = found[1].reshape(len(predicted), -1)[:, -len(labels) :]
    return predicted, scores


def _fitted(classifier: Any, train: Matrix, Y: Array, test: Matrix) -> tuple[Array, Array]:
    if isinstance(classifier, str):
        return (_chain if classifier == "chain" else _powerset)(train, Y, test)
    model = clone(classifier).fit(train, Y.squeeze() if _takes_one_label(classifier) else Y)
    return dense(model.predict(test)), _scores(model, test)


def _takes_one_label(classifier: Any) -> bool:
    """Whether it wants a lone label as a vector. A wrapper of multi-label models does not."""
    from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
    from skmultilearn.base import MLClassifierBase

    parts = classifier, *classifier.get_params().values()
    return not any(
        isinstance(it, ClassifierChain | MultiOutputClassifier | MLClassifierBase) for it in parts
    )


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
