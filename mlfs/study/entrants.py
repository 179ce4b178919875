"""What enters a comparison: a built-in method, a selector object, or a ranking made elsewhere."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.rankings import Ranking
from mlfs.errors import InputError, MethodError, listed, quoted
from mlfs.selection.base import Selector, constant_columns, order_by
from mlfs.selection.options import options_of
from mlfs.selection.registry import METHODS, parse_method, with_defaults, write_method
from mlfs.study.settings import Settings


@dataclass(frozen=True)
class Entrant:
    """`method` is a method's written name, a selector, or a `Ranking`."""

    name: str
    method: Any

    def prepared(self, data: Dataset, settings: Settings, fold: int) -> Any:
        """An unfitted selector, or the fixed order of this data set's features."""
        if isinstance(self.method, Ranking):
            return self.method.indices_for(data)
        if not isinstance(self.method, str):
            return clone(self.method)
        # One seed for every fold would make a random selection look perfectly stable.
        shared = {"n_bins": settings.n_bins, "strategy": settings.strategy}
        return with_defaults(self.method, random_state=settings.seed + fold, **shared)


def entrants_of(methods: Any) -> list[Entrant]:
    if isinstance(methods, str):
        methods = [part for part in methods.split(",") if part.strip()]
    named: Iterable[tuple[Any, Any]]
    if isinstance(methods, Mapping):
        named = methods.items()
    else:
        named = [(None, m) for m in (methods if isinstance(methods, Iterable) else [methods])]
    entrants = []
    for name, method in named:
        if isinstance(method, str):
            method = write_method(*parse_method(method))
        elif isinstance(method, type) or not (
            isinstance(method, Ranking) or hasattr(method, "fit")
        ):
            raise InputError(
                f"{quoted(method)} is not a method. Give a name, a "
                f"selector object or an mlfs.Ranking."
            )
        entrants.append(Entrant(_name_of(method) if name is None else str(name), method))
    if not entrants:
        raise InputError("Choose at least one method.")
    if twice := [name for name, n in Counter(e.name for e in entrants).items() if n > 1]:
        raise InputError(
            f"{listed(twice)} enters twice. Give each its own options or, in Python, its own name "
            "in a dictionary."
        )
    return entrants


def _name_of(method: Any) -> str:
    if isinstance(method, str):
        return method
    if isinstance(method, Ranking):
        # A ranking from a file called d2f.csv must not pass for this package's D2F.
        return f"{method.name} (ranking)" if method.name in METHODS else method.name
    if type(method) not in METHODS.values():
        return type(method).__name__
    values = {option: getattr(method, option.name) for option in options_of(method)}
    changed = {option.name: value for option, value in values.items() if value != option.default}
    return write_method(method.about.name, changed)


def identity_of(prepared: Any) -> Any:
    """What decides a ranking besides the data, or None if that includes a user's own code."""
    if isinstance(prepared, np.ndarray):
        return prepared.tolist()
    is_built_in = type(prepared) in METHODS.values()
    if not is_built_in or any(getattr(prepared, name, None) is not None for name in _CONSTRAINTS):
        return None
    values = {option.name: getattr(prepared, option.name) for option in options_of(prepared)}
    return write_method(prepared.about.name, values)


_CONSTRAINTS = ("force", "exclude")


def rank(prepared: Any, train: Rows, k: int) -> Array:
    """The first k features, from training rows alone."""
    if isinstance(prepared, np.ndarray):
        ranking = prepared
    elif isinstance(prepared, Selector):
        ranking = prepared.set_params(n_features_to_select=k).fit_rows(train).selected_
    else:
        ranking = _ranking_of(prepared.fit(_without_gaps(train.values), train.Y), train)
    if len(ranking) < k:
        raise MethodError(f"The ranking has {len(ranking)} features, but k runs to {k}. Lower k.")
    return np.array(ranking[:k], dtype=np.int64)


def _without_gaps(values: Any) -> Any:
    """Most scikit-learn selectors refuse missing values, so those become the column's mean."""
    if not np.isnan(values.data if sparse.issparse(values) else values).any():
        return values.copy()
    from sklearn.impute import SimpleImputer

    return SimpleImputer(keep_empty_features=True).fit_transform(values)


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
