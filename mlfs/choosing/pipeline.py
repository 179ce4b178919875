"""A choice as scikit-learn steps that take raw rows."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from mlfs.arrays import Array
from mlfs.choosing.levels import Levels
from mlfs.data.schema import Schema
from mlfs.errors import InputError

# Logistic regression weighs a row by its label's variance, so a ridge penalty scales by that.
_USUAL_LABEL_VARIANCE = 1 / 6


class ChosenColumns(TransformerMixin, BaseEstimator):
    """Raw rows to the terms that the choice was scored on: ranks, bends and indicators."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        nominal = np.array([feature.is_nominal for feature in self.schema.features], bool)
        self.levels_ = Levels.fit(self._read(X)[0], nominal)
        return self

    def transform(self, X: pd.DataFrame) -> Array:
        check_is_fitted(self)
        values, notes = self._read(X)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return (self.levels_.marked(values) @ self.levels_.terms[0]).toarray()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Each term's column, and its number among that column's terms."""
        check_is_fitted(self)
        owners = pd.Series(self.schema.names).iloc[self.levels_.terms[1]]
        return (owners + "_" + owners.groupby(level=0).cumcount().astype(str)).to_numpy(object)

    def _read(self, X: Any) -> tuple[Array, list[str]]:
        if not isinstance(X, pd.DataFrame):
            raise InputError("A choice finds its columns by name, so give it a DataFrame.")
        return self.schema.apply(X)


def pipeline_of(schema: Schema, classifier: Any, penalty: float) -> Pipeline:
    if not schema.features:
        raise InputError("This choice keeps no column, so there is nothing to predict from.")
    if classifier is None:
        logistic = LogisticRegression(C=1 / (_USUAL_LABEL_VARIANCE * penalty), max_iter=1000)
        classifier = OneVsRestClassifier(logistic)
    return Pipeline([("columns", ChosenColumns(schema)), ("classifier", classifier)])
