"""What every selector shares: scikit-learn's contract, and the checks of its input."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast, dataclass_transform

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Rows, count_of_features
from mlfs.data.frames import encode_frame, label_matrix, matched, warn_of_keys
from mlfs.data.schema import as_pandas
from mlfs.errors import MethodError
from mlfs.information.binning import STRATEGIES, Binning
from mlfs.information.column_layout import Columns, columns_of
from mlfs.information.packed import Variables
from mlfs.selection.about import About
from mlfs.selection.column_types import ColumnTypes
from mlfs.selection.options import option, options_of, with_inherited_parameters

TIE_DECIMALS = 10
T = TypeVar("T")


@dataclass_transform(field_specifiers=(field,))
def parameters(cls: type[T]) -> type[T]:
    """Write the constructor from the class's fields, and leave the rest to scikit-learn."""
    return dataclass(eq=False, repr=False)(cls)


class Problem(NamedTuple):
    """Checked training data. `is_constant` marks the features that come last."""

    columns: Columns
    nominal: Array
    is_constant: Array
    Y: Array

    @classmethod
    def of(cls, X: Matrix, Y: Array, nominal: Array | None) -> "Problem":
        nominal = np.zeros(X.shape[1], bool) if nominal is None else nominal
        return cls(columns_of(X), nominal, constant_columns(X), Y)


class Learnt:
    """Stands in for an attribute until `fit` sets it."""

    def __get__(self, selector: Any, owner: type) -> Any:
        if selector is None:
            return self
        raise NotFittedError(f"This {owner.__name__} is not fitted yet. Call `fit` first.")


@parameters
class Selector(SelectorMixin, BaseEstimator):
    """A multi-label feature selector.

    Parameters
    ----------
    n_features_to_select : int, float or None
        k as a count, or as a share of the features rounded down. None is a fifth of them.

    Attributes
    ----------
    selected_ : column indices in pick order, shape (k,)
    selected_scores_ : each pick's score when it was picked, shape (k,)
    """

    about: ClassVar[About]
    # Whether the first picks are the same whatever `n_features_to_select` is.
    is_nested: ClassVar[bool] = False
    # Whether the time of a fit grows with the square of the rows; selection_time.py prices that.
    is_quadratic: ClassVar[bool] = False
    # Whether it goes label by label, and so can count each label on the rows where it is known.
    takes_unknown_labels: ClassVar[bool] = False
    n_features_to_select: int | float | None = None
    selected_, selected_scores_ = Learnt(), Learnt()
    _types = cast("ColumnTypes | None", None)

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "__init__" in vars(cls):
            cls.__init__ = with_inherited_parameters(cls)  # type: ignore[method-assign]

    def fit(self, X: Any, y: Any) -> Self:
        """Select from X, shape (rows, features), for the 0/1 labels y, shape (rows, labels).

        X is an array, a sparse matrix or a DataFrame, whose categorical and text columns are
        nominal features. NaN is a missing value in X, and an unknown label in y. y may also hold
        a list of tags for each row; any other 1-D y is one label per class. If X and y both
        have an index, their rows are matched by it.
        """
        self._forget()
        X, y = matched(X, y)
        validate_data(self, X, y, skip_check_array=True)
        features = None
        if isinstance(X, pd.DataFrame):
            dtypes, (features, X) = X.dtypes.tolist(), encode_frame(X)
            self._types = ColumnTypes(features, dtypes)
        X = check_array(
            X,
            accept_sparse=("csr", "csc"),
            ensure_all_finite="allow-nan",
            ensure_min_samples=2,
            estimator=self,
        )
        self.n_features_in_ = X.shape[1]
        Y, nominal = label_matrix(y, X.shape[0]), None
        if features:
            warn_of_keys(rows := Rows(X, Y, tuple(features)))
            nominal = rows.nominal
        return self._fit_matrix(X, Y, nominal)

    def fit_rows(self, rows: Rows) -> Self:
        """The same as `fit(rows.X, rows.Y)`, without building a DataFrame on the way."""
        self._forget()
        self.feature_names_in_ = np.array([feature.name for feature in rows.features], object)
        self.n_features_in_ = len(rows.features)
        return self._fit_matrix(rows.values, rows.Y, rows.nominal)

    def transform(self, X: Any) -> Any:
        """The selected columns of X, in their order in X.

        In a DataFrame, numbers, dates and categories get the types that they had in `fit`.
        """
        check_is_fitted(self)
        if self._types and isinstance(frame := as_pandas(X), pd.DataFrame):
            validate_data(self, frame, skip_check_array=True, reset=False)
            X = self._types.impose(frame, self.selected_)
        try:
            return super().transform(X)
        except np.exceptions.DTypePromotionError:
            # NumPy has no common type for dates and numbers; pandas falls back on objects.
            return X.iloc[:, self.get_support()].to_numpy()

    def __sklearn_is_fitted__(self) -> bool:
        # A fit that fails leaves `n_features_in_` behind, which scikit-learn would take as fitted.
        return hasattr(self, "selected_")

    def _forget(self) -> None:
        """A fit that fails must not leave the last one's picks behind."""
        self._types = None
        for name in list(vars(self)):
            if isinstance(getattr(type(self), name, None), Learnt):
                delattr(self, name)

    def _fit_matrix(self, X: Matrix, Y: Array, nominal: Array | None) -> Self:
        for setting in options_of(self):
            setting.check(getattr(self, setting.name))
        if not self.takes_unknown_labels:
            require_known(Y, self.about.title)
        k = count_of_features(self.n_features_to_select, X.shape[1])
        self.selected_, self.selected_scores_ = self._select(Problem.of(X, Y, nominal), k)
        return self

    @abstractmethod
    def _select(self, problem: Problem, k: int) -> tuple[Array, Array]:
        """The first k picks and their scores."""

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@parameters
class Binned(Selector):
    """A selector that counts, and so bins numeric features inside `fit`."""

    n_bins: int = option(3, "Bins for each numeric feature", 2, 32, grid=(3, 5, 8))
    strategy: str = option("width", "Bins of equal width or equal frequency", choices=STRATEGIES)

    def _bin(self, problem: Problem) -> Variables:
        binning = Binning.fit(problem.columns, problem.nominal, self.n_bins, self.strategy)
        return binning.variables(problem.columns)


class Ranker(Selector):
    """A selector that scores every feature once; the scores are kept in `scores_`."""

    is_nested = True
    scores_ = Learnt()

    @abstractmethod
    def _score(self, problem: Problem) -> Array:
        """One score per feature; higher is better."""

    def _on_tie_scale(self, scores: Array) -> Array:
        """The scores on a scale where those equal to 10 decimals should tie, as bits do."""
        return scores

    def _select(self, problem: Problem, k: int) -> tuple[Array, Array]:
        self.scores_ = self._score(problem)
        selected = order_by(self._on_tie_scale(self.scores_), problem.is_constant)[:k]
        return selected, self.scores_[selected]


def require_known(Y: Array, method: str) -> None:
    if n_incomplete := int(np.isnan(Y).any(axis=1).sum()):
        raise MethodError(
            f"{method} needs all of a row's labels, and {n_incomplete:,} of the {len(Y):,} rows "
            "have an unknown one. Use a method that goes label by label, such as wfrfs or "
            "forward-ridge."
        )


def order_by(scores: Array, is_constant: Array) -> Array:
    """Features from best to worst: constant ones last, and ties to the lowest index."""
    return np.lexsort((-np.round(scores, TIE_DECIMALS), is_constant))


def constant_columns(X: Matrix) -> Array:
    """Which columns hold one value. Missing counts as a value, as it does in binning."""
    low, high = X.min(axis=0), X.max(axis=0)
    if sparse.issparse(X):
        low, high = low.toarray().ravel(), high.toarray().ravel()
    is_constant = low == high
    gapped = np.flatnonzero(np.isnan(high))
    if gapped.size:
        part = X[:, gapped]
        is_constant[gapped] = np.asarray((part != part).sum(axis=0)).ravel() == X.shape[0]
    return is_constant
