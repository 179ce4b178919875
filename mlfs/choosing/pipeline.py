"""A choice as scikit-learn steps that take raw rows."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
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
    """Raw rows to the terms that the choice was scored on, times `scale`.

    Those are powers of ranks, indicators, and the products of each of the `pairs` of features.
    """

    def __init__(
        self, schema: Schema, pairs: Sequence[tuple[str, str]] = (), scale: float = 1.0
    ) -> None:
        self.schema, self.pairs, self.scale = schema, pairs, scale

    def fit(self, X: Any, y: Any = None) -> Self:
        names = self.schema.names
        nominal = np.array([feature.is_nominal for feature in self.schema.features], bool)
        self.levels_ = Levels.fit(self._read(X)[0], nominal)[0]
        self.used_ = (
            np.arange(len(names)),
            [(names.index(a), names.index(b)) for a, b in self.pairs],
        )
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        values, notes = self._read(X)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        terms = self.levels_.inputs(self.levels_.codes(values), *self.used_)
        return self.scale * terms.astype(float)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Each term's feature or pair, and its number among the terms of that."""
        check_is_fitted(self)
        owners = [*self.schema.names, *(f"{a} x {b}" for a, b in self.pairs)]
        widths = zip(owners, self.levels_.widths(*self.used_), strict=True)
        return np.array([f"{name}_{at}" for name, width in widths for at in range(width)], object)

    def _read(self, X: Any) -> tuple[Array, list[str]]:
        if not hasattr(X, "columns"):
            raise InputError("A choice finds its columns by name, so give it a DataFrame.")
        return self.schema.apply(X)


class OnKnownRows(OneVsRestClassifier):
    """A classifier for each label, fitted on the rows where that label is not NaN."""

    def fit(self, X: Array, y: Any, **params: Any) -> Self:
        if sparse.issparse(y) or not pd.isna(y := np.asarray(y)).any():
            return super().fit(X, y, **params)
        Y = np.where(pd.isna(y), np.nan, y).astype(float).reshape(len(y), -1)
        super().fit(X, (Y == 1).astype(int))
        for label in np.flatnonzero(np.isnan(Y).any(axis=0) & ~np.isnan(Y).all(axis=0)):
            known = ~np.isnan(Y[:, label])
            alone = OneVsRestClassifier(self.estimator).fit(X[known], Y[known, label])
            self.estimators_[label] = alone.estimators_[0]
        return self


def pipeline_of(
    schema: Schema, pairs: Sequence[tuple[str, str]], classifier: Any, penalty: float
) -> Pipeline:
    if not schema.features:
        raise InputError("This choice keeps no column, so there is nothing to predict from.")
    scale = 1.0
    if classifier is None:
        # Smaller terms are a heavier penalty. The argument for one differs between versions of
        # scikit-learn (C, then alpha), and its default does not.
        scale = (_USUAL_LABEL_VARIANCE * penalty) ** -0.5
        # The default solver warns in scikit-learn 1.6 with a later SciPy.
        classifier = OnKnownRows(LogisticRegression(solver="newton-cg"))
    return Pipeline([("columns", ChosenColumns(schema, pairs, scale)), ("classifier", classifier)])
