"""A scikit-learn selector, pipeline or parameter search as a `Method`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Rows
from mlfs.errors import InputError, MethodError
from mlfs.selection.base import Selector, constant_columns, order_by, require_known
from mlfs.selection.method import (
    Context,
    Method,
    Picks,
    apart_from_registered,
    code_checksum,
    plain,
)
from mlfs.selection.options import SEED

_SEARCH_FOLDS = 5


@dataclass(frozen=True, eq=False, repr=False)
class ForeignMethod(Method):
    """`estimator` is never fitted."""

    estimator: Any

    def with_options(self, options: Mapping[str, Any]) -> "ForeignMethod":
        try:
            return ForeignMethod(clone(self.estimator).set_params(**options))
        except ValueError as error:
            raise InputError(str(error)) from error

    @property
    def own_name(self) -> str:
        return apart_from_registered(type(self.estimator).__name__, "own")

    @cached_property
    def parameters(self) -> Mapping[str, Any]:
        nested = self.estimator.get_params(deep=True).items()
        return {name: type(value) if hasattr(value, "fit") else value for name, value in nested}

    @cached_property
    def content(self) -> dict[str, Any]:
        content = {"object": type(self.estimator).__qualname__, "options": plain(self.parameters)}
        return content | code_checksum(self.parameters.values())

    @property
    def is_seeded(self) -> bool:
        return bool(self._open_seeds)

    @property
    def _open_seeds(self) -> list[str]:
        return [k for k, v in self.parameters.items() if k.split("__")[-1] == SEED and v is None]

    def rank(self, train: Rows, context: Context) -> Picks:
        parts = (value for value in self.parameters.values() if isinstance(value, type))
        # A search or a pipeline around one of our selectors leaves unknown labels to that.
        if not any(issubclass(part, Selector) for part in parts):
            require_known(train.Y, self.name)
        seed = context.seed_from(context.seed)
        estimator = clone(self.estimator).set_params(**dict.fromkeys(self._open_seeds, seed))
        if hasattr(estimator, "cv") and (train.groups is not None or train.time is not None):
            _keep_groups_and_time(estimator, train, context.inner_splits)
        if "refit" in self.parameters and not estimator.refit:
            estimator.refit = True
        filled = Rows(_without_gaps(train), train.Y.copy(), train.features)
        if train.nominal.any():
            try:
                return _fitted_picks(clone(estimator), filled.to_sklearn(), filled, context.k)
            except (TypeError, KeyError, pd.errors.InvalidIndexError):
                # It was written for arrays, and so takes a nominal feature as its codes.
                pass
        return _fitted_picks(estimator, filled.values.copy(), filled, context.k)


def _keep_groups_and_time(search: Any, train: Rows, inner_splits: Callable[..., Any]) -> None:
    folds = _SEARCH_FOLDS if search.cv is None else search.cv
    if isinstance(folds, Integral) or hasattr(folds, "split"):
        search.cv = [(split.train, split.test) for split in inner_splits(train, folds)]


def _without_gaps(rows: Rows) -> Matrix:
    """Most scikit-learn selectors refuse missing values, so those become the mean or the mode."""
    values = rows.values
    if not np.isnan(values.data if sparse.issparse(values) else values).any():
        return values.copy()
    from sklearn.impute import SimpleImputer

    imputer = SimpleImputer(keep_empty_features=True).fit(values)
    for feature in np.flatnonzero(rows.nominal).tolist():
        codes = rows.column(feature)
        imputer.statistics_[feature] = np.bincount(
            codes[~np.isnan(codes)].astype(int), minlength=1
        ).argmax()
    return imputer.transform(values)


def _fitted_picks(estimator: Any, X: Any, train: Rows, k: int) -> Picks:
    fitted = estimator.fit(X, train.Y)
    selector = getattr(fitted, "best_estimator_", fitted)
    if hasattr(selector, "steps"):
        selector, X = _selector_in(selector, X)
    if isinstance(selector, Selector) and len(selector.selected_) < k:
        selector.n_features_to_select = k
        selector.fit(X, train.Y)
    return Picks(_ranking_of(selector, train), plain(getattr(fitted, "best_params_", {})))


def _selector_in(pipeline: Any, X: Any) -> tuple[Any, Any]:
    """A fitted pipeline's selecting step, or else its last, and the rows that this step saw."""
    steps = [step for _, step in pipeline.steps]
    selecting = [hasattr(step, "get_support") or hasattr(step, "selected_") for step in steps]
    place = selecting.index(True) if any(selecting) else len(steps) - 1
    if not place:
        return steps[0], X
    names = getattr(X, "columns", [f"x{index}" for index in range(X.shape[1])])
    for step in steps[:place]:
        passed = getattr(step, "get_feature_names_out", list)(names)
        if list(passed) != list(names):
            raise MethodError(
                f"{type(step).__name__} changes the columns before they are ranked, so the "
                "ranking is not one of the features. Put the selector first."
            )
    return steps[place], pipeline[:place].transform(X)


def _ranking_of(fitted: Any, train: Rows) -> Array:
    if hasattr(fitted, "selected_"):
        return np.asarray(fitted.selected_)
    inner, n_features = getattr(fitted, "estimator_", fitted), len(train.features)
    if hasattr(fitted, "ranking_"):
        scores = -np.asarray(fitted.ranking_, dtype=float)
        # Recursive elimination ranks all its survivors 1; their last fit tells them apart.
        if (last := _importances(inner)) is not None and len(last) == (scores == -1).sum():
            scores[scores == -1] = last
    else:
        scores = getattr(fitted, "scores_", _importances(inner))
    if scores is None or np.shape(scores) != (n_features,):
        raise MethodError(
            f"{type(fitted).__name__} does not rank features. After fit it needs selected_, "
            "ranking_, scores_, feature_importances_ or coef_."
        )
    # Ranks, because scores such as p-values can differ by less than the tie tolerance.
    ranks = np.unique(np.where(np.isnan(scores), -np.inf, scores), return_inverse=True)[1]
    return order_by(ranks.astype(float), constant_columns(train.values))


def _importances(model: Any) -> Any:
    if hasattr(model, "coef_"):
        return np.abs(np.atleast_2d(model.coef_)).sum(axis=0)
    return getattr(model, "feature_importances_", None)
