"""The one greedy loop. A method supplies only the terms of its score."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from numbers import Integral
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.errors import InputError, MethodError, near_match, quoted
from mlfs.information.measures import Information
from mlfs.progress import stage
from mlfs.selection.base import TIE_DECIMALS, Binned, Learnt, Problem, Selector, parameters
from mlfs.selection.greedy.trace import Trace

TRACE_CELLS = 5_000_000
Terms = Mapping[str, Array | float]


class Selected:
    """The set S of features picked so far, with sums over it that cost one term per step."""

    def __init__(self, picks: Iterable[int] = ()) -> None:
        self._picks = list(picks)
        self._sums: dict[Callable[[int], Array], tuple[int, Any]] = {}

    def __len__(self) -> int:
        return len(self._picks)

    def __iter__(self) -> Iterator[int]:
        return iter(self._picks)

    def sum(self, term: Callable[[int], Array]) -> Any:
        """Σ_s term(s), or 0 for an empty S. Pass the same function each step, not a new lambda."""
        done, total = self._sums.pop(term, (0, 0.0))
        for pick in self._picks[done:]:
            total = total + term(pick)
        self._sums[term] = len(self), total
        return total

    def mean(self, term: Callable[[int], Array]) -> Any:
        """(1/|S|) Σ_s term(s), or 0 for an empty S."""
        return self.sum(term) / max(len(self), 1)

    def _add(self, pick: int) -> None:
        # A sum that the last step did not ask for came from a one-off function: forget it.
        self._sums = {term: kept for term, kept in self._sums.items() if kept[0] == len(self)}
        self._picks.append(pick)


@parameters
class Greedy(Selector):
    """Picks the best-scoring feature k times, and keeps every step in `trace_`.

    Parameters
    ----------
    force : features, by index or column name, to pick first in this order; or a mapping from
        rank (1 is the first pick) to feature
    exclude : features never to pick
    """

    is_nested = True
    force: Sequence[int | str] | Mapping[int, int | str] | None = field(default=None, kw_only=True)
    exclude: Sequence[int | str] | None = field(default=None, kw_only=True)
    trace_ = Learnt()

    @abstractmethod
    def terms(self, info: Any, S: Selected) -> Terms:
        """Named, signed terms, each with one value per feature, that add up to the score."""

    @abstractmethod
    def _information(self, problem: Problem) -> Any:
        """What `terms` receives as `info`."""

    def _left(self, info: Any, S: Selected) -> Array | None:
        """`Trace.left`, for a method that measures it."""
        return None

    def _select(self, problem: Problem, k: int) -> tuple[Array, Array]:
        n_features = len(problem.nominal)
        forced, is_excluded = self._constraints(n_features, k)
        ends = np.linspace(0.4 if self.is_quadratic else 0.1, 1, k + 1).tolist()
        with stage(0, ends[0]):
            info, S = self._information(problem), Selected()
        is_open = ~is_excluded
        is_open[list(forced.values())] = False
        kept_steps = min(k, max(TRACE_CELLS // n_features, 1))
        kept: dict[str, Array] = {}
        of_picks: dict[str, Array] = {}
        for step in range(k):
            with stage(ends[step], ends[step + 1]):
                terms = self.terms(info, S)
            scores = np.zeros(n_features)
            for values in terms.values():
                scores += values
            pick = forced[step] if step in forced else best(scores, is_open, problem.is_constant)
            for name, values in terms.items():
                if name not in kept:
                    kept[name], of_picks[name] = np.zeros((kept_steps, n_features)), np.zeros(k)
                kept[name][step : step + 1] = values
                of_picks[name][step] = values[pick] if isinstance(values, np.ndarray) else values
            is_open[pick] = False
            S._add(pick)
        self.trace_ = Trace(
            selected=np.array(list(S)),
            scores=np.sum(list(of_picks.values()), axis=0),
            forced=np.isin(np.arange(k), list(forced)),
            pick_terms=of_picks,
            terms=kept,
            relevance=info.relevance,
            label_entropy=info.label_entropy,
            is_constant=problem.is_constant,
            is_excluded=is_excluded,
            left=self._left(info, S),
        )
        return self.trace_.selected, self.trace_.scores

    def _constraints(self, n_features: int, k: int) -> tuple[dict[int, int], Array]:
        """The forced features by step, and which features are excluded."""
        by_rank = forced_by_rank(self.force)
        forced = {rank - 1: self._index(feature, n_features) for rank, feature in by_rank.items()}
        is_excluded = np.zeros(n_features, bool)
        is_excluded[[self._index(feature, n_features) for feature in _as_list(self.exclude)]] = True
        if not all(step in range(k) for step in forced):
            raise InputError(f"Forced features need ranks from 1 to k = {k}. Raise k.")
        if len(set(forced.values())) < len(forced) or is_excluded[list(forced.values())].any():
            raise InputError("A feature is forced twice, or both forced and excluded.")
        if k > (left := n_features - is_excluded.sum()):
            raise InputError(f"k is {k}, but only {left} features are not excluded. Lower k.")
        return forced, is_excluded

    def _index(self, feature: int | str, n_features: int) -> int:
        return feature_index(feature, list(getattr(self, "feature_names_in_", [])), n_features)


@parameters
class GreedySelector(Binned, Greedy):
    """The base of a greedy criterion on binned features: subclass it and write `terms`.

    >>> class MeanRedundancy(GreedySelector):
    ...     def terms(self, info, S):
    ...         return {"relevancy": info.total_relevance, "redundancy": -S.mean(info.redundancy)}
    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]]
    >>> MeanRedundancy(2).fit(X, [[0, 0], [0, 1], [1, 0], [1, 1]]).selected_.tolist()
    [0, 2]
    """

    takes_unknown_labels = True

    def _information(self, problem: Problem) -> Information:
        return Information(self._bin(problem), problem.Y)


def best(scores: Array, is_open: Array, is_constant: Array) -> int:
    """The open feature with the top score: constant ones last, and ties to the lowest index."""
    varying = is_open & ~is_constant
    allowed = varying if varying.any() else is_open
    # Only scores near the top need rounding. A NaN at the top keeps all in, and then wins.
    top = np.where(allowed, scores, -np.inf).max()
    candidates = np.flatnonzero(allowed & ~(scores < top - 2 * 10.0**-TIE_DECIMALS))
    pick = int(candidates[np.round(scores[candidates], TIE_DECIMALS).argmax()])
    if np.isnan(scores[pick]) and not is_constant[pick]:
        raise MethodError(f"The criterion gave NaN for feature {pick}. Check it for 0/0.")
    return pick


def feature_index(feature: int | str, names: list[str], n_features: int) -> int:
    if isinstance(feature, str):
        if feature not in names:
            raise InputError(f"No feature is named {quoted(feature)}.{near_match(feature, names)}")
        return names.index(feature)
    if not isinstance(feature, Integral) or not 0 <= feature < n_features:
        raise InputError(f"Feature indices run from 0 to {n_features - 1}; {feature} is not one.")
    return int(feature)


def feature_name(feature: int | str, names: list[str]) -> str:
    """A name still means the same feature after others have been set aside."""
    return names[feature_index(feature, names, len(names))]


def forced_by_rank(force: Any) -> Mapping[int, int | str]:
    """`force` as a selector takes it: a mapping, a list, one feature, or None."""
    return force if isinstance(force, Mapping) else dict(enumerate(_as_list(force), 1))


def _as_list(features: Any) -> list[Any]:
    if features is None:
        return []
    return [features] if isinstance(features, str | Integral) else list(features)
