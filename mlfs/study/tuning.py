"""A method's parameters: chosen inside each split's training rows, or swept."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Rows
from mlfs.errors import InputError, MethodError, quoted
from mlfs.evaluation.curves import curve_of
from mlfs.evaluation.metrics import metric_named
from mlfs.progress import stage
from mlfs.selection.base import TIE_DECIMALS
from mlfs.selection.foreign_selectors import ForeignMethod
from mlfs.selection.method import Context, Method, Picks, code_checksum, plain
from mlfs.selection.options import settable_options
from mlfs.selection.own_selectors import SelectorMethod
from mlfs.selection.registry import METHODS, method_name, write_method
from mlfs.study.untuned import untuned_method

TUNED = "tuned"
DEFAULT_METRIC = "macro_f1"
DEFAULT_INNER_FOLDS = 3
MOST_SETTINGS = 2_000


class Tuned(Method):
    """A method that chooses its parameters on inner folds of each split's training rows.

    The setting with the best mean of `metric`, over the inner folds and the study's values of k,
    wins; the first wins a tie. Inner folds keep groups whole and time in order.

    Parameters
    ----------
    method : a name, or a selector
    grid : the values to try for each parameter, in every combination. By default the method's
        usual grid.

    >>> import mlfs
    >>> results = mlfs.compare(["lopsided"], [Tuned("wfrfs", {"focus": [1, 8]})], max_k=4)
    >>> results.tuned[["method", "parameter"]].values.tolist()
    [['wfrfs:tuned', 'focus']]
    """

    method: SelectorMethod | ForeignMethod
    grid: dict[str, list[Any]]
    metric: str
    inner_folds: int

    def __init__(
        self,
        method: Any,
        grid: Mapping[str, Any] | None = None,
        *,
        metric: str = DEFAULT_METRIC,
        inner_folds: int = DEFAULT_INNER_FOLDS,
    ) -> None:
        inner = _adjustable(method)
        metric_named(metric)
        if not isinstance(inner_folds, Integral) or inner_folds < 2:
            raise InputError(f"Tuning needs 2 inner folds or more, not {quoted(inner_folds)}.")
        if grid is None:
            usual = usual_grid(inner.base) if inner.base else {}
            grid = {name: values for name, values in usual.items() if name not in inner.options}
        if not grid:
            raise InputError(f"{inner.name} has no usual grid to tune over. Give one.")
        vars(self).update(
            label=None,
            method=inner,
            grid=_lists(grid),
            metric=metric,
            inner_folds=int(inner_folds),
        )
        vars(self)["_candidates"] = _variants(inner, self.grid)

    _candidates: list[tuple[dict[str, Any], Method]]

    @property
    def own_name(self) -> str:
        return f"{self.method.name}:{TUNED}"

    @property
    def base(self) -> str | None:
        return self.method.base

    @property
    def options(self) -> Mapping[str, Any]:
        return self.method.options

    @property
    def parameters(self) -> Mapping[str, Any]:
        return {k: v for k, v in self.method.parameters.items() if k not in self.grid}

    @cached_property
    def content(self) -> dict[str, Any]:
        content = self.method.content | {"tune": plain(self.grid)}
        if not self.base:
            tried = [value for values in self.grid.values() for value in values]
            content |= code_checksum([*self.parameters.values(), *tried])
        if self.metric != DEFAULT_METRIC:
            content["metric"] = self.metric
        if self.inner_folds != DEFAULT_INNER_FOLDS:
            content["inner_folds"] = self.inner_folds
        return content

    @property
    def is_seeded(self) -> bool:
        return True

    def notes(self, shared: Mapping[str, Any]) -> list[str]:
        return self.method.notes({k: v for k, v in shared.items() if k not in self.grid})

    def key(self, context: Context) -> Any:
        keys = [candidate.key(context) for _, candidate in self._candidates]
        if None in keys:
            return None
        seed = context.seed_from(context.seed)
        return [
            TUNED,
            list(self.grid),
            keys,
            self.metric,
            self.inner_folds,
            seed,
            plain(context.ks),
        ]

    def quadratic_seconds(self, like: Rows, n_rows: int) -> float:
        return self.method.quadratic_seconds(like, n_rows)

    @property
    def n_trials(self) -> int:
        return len(self._candidates) * self.inner_folds

    def rank(self, train: Rows, context: Context) -> Picks:
        merits, failure = np.zeros(len(self._candidates)), None
        edges = np.linspace(0, 1, self.n_trials + 2)
        for fold, split in enumerate(context.inner_splits(train, self.inner_folds)):
            parts = split.parts(train)
            # Settings often agree on a ranking, which then needs scoring once.
            scored: dict[bytes, float] = {}
            for place, (_, candidate) in enumerate(self._candidates):
                trial = fold * len(merits) + place
                with stage(edges[trial], edges[trial + 1]):
                    try:
                        merits[place] += self._merit(candidate, parts, context, scored)
                    except MethodError as error:
                        merits[place], failure = -np.inf, error
        if failure and np.isneginf(merits).all():
            raise failure
        # A metric that the inner test rows leave undefined is so for every setting alike.
        merits[np.isnan(merits)] = 0
        chosen, best = self._candidates[int(merits.round(TIE_DECIMALS).argmax())]
        with stage(edges[-2], 1):
            return Picks(best.rank(train, context).ranking, plain(chosen))

    def _merit(
        self,
        candidate: Method,
        parts: tuple[Rows, Rows],
        context: Context,
        scored: dict[bytes, float],
    ) -> float:
        with stage(0, 0.5):
            ranking = first_k(candidate.rank(parts[0], context), context.k)
        if ranking.tobytes() not in scored:
            with stage(0.5, 1):
                curve = curve_of(
                    *parts,
                    ranking,
                    context.ks,
                    context.protocol,
                    context.classifier,
                    metrics=(self.metric,),
                )
            sign = 1 if metric_named(self.metric).higher_is_better else -1
            scored[ranking.tobytes()] = sign * float(curve.metrics[self.metric].mean())
        return scored[ranking.tobytes()]


def first_k(picks: Picks, k: int) -> Array:
    if len(picks.ranking) < k:
        raise MethodError(
            f"The ranking has {len(picks.ranking)} features, but k runs to {k}. Lower k."
        )
    return np.array(picks.ranking[:k], dtype=np.int64)


def usual_grid(method: str) -> dict[str, list[Any]]:
    options = settable_options(METHODS[method_name(method)])
    return {option.name: list(option.grid) for option in options if option.grid}


def sweep(method: Any, /, **values: Any) -> list[Method]:
    """One method for each value of a parameter, or each combination of several.

    >>> sweep("wfrfs", focus=[0, 8])
    [<Method wfrfs:focus=0>, <Method wfrfs:focus=8>]
    """
    if not values:
        raise InputError("Name a parameter to sweep, as in sweep('wfrfs', focus=[0, 1, 8]).")
    inner = _adjustable(method)
    return [
        variant
        if variant.base and inner.label is None
        else variant.renamed(write_method(inner.name, setting))
        for setting, variant in _variants(inner, _lists(values))
    ]


def _adjustable(method: Any) -> SelectorMethod | ForeignMethod:
    found = untuned_method(method)
    if not isinstance(found, SelectorMethod | ForeignMethod):
        raise InputError(f"{found.name} has no parameters to vary.")
    return found


def _lists(grid: Mapping[str, Any]) -> dict[str, list[Any]]:
    lists = {
        name: list(values)
        if isinstance(values, Iterable) and not isinstance(values, str)
        else [values]
        for name, values in grid.items()
    }
    if empty := [name for name, values in lists.items() if not values]:
        raise InputError(f"Give {quoted(empty[0])} at least one value.")
    if (count := np.prod([float(len(values)) for values in lists.values()])) > MOST_SETTINGS:
        raise InputError(f"That makes {count:,.0f} settings; the most is {MOST_SETTINGS:,}.")
    return lists


def _variants(
    method: SelectorMethod | ForeignMethod, grid: Mapping[str, list[Any]]
) -> list[tuple[dict[str, Any], Method]]:
    settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    return [(setting, method.with_options(setting)) for setting in settings]
