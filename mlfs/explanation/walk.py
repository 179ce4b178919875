"""A greedy selection laid out for stepping through. "Step t" means that t features are selected."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, Rows, count_of_features
from mlfs.errors import InputError
from mlfs.information.diagnostics import BinnedData
from mlfs.information.left import Left, left_of
from mlfs.selection.constancy import constancy_notice
from mlfs.selection.greedy.loop import TRACE_CELLS, Greedy, forced_by_rank
from mlfs.selection.registry import (
    greedy_methods,
    parse_method,
    title_of,
    with_defaults,
    write_method,
)

FEWEST_STEPS = 20
MOST_STEPS = 400
DIAL = (0.0, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0)
Force = Sequence[int | str] | Mapping[int, int | str] | Mapping[int, int]


class Walk:
    """One method's picks on one data set, and how its score splits by label.

    `method` is the name with its options, or None for a selector that was given as an object.
    """

    def __init__(
        self,
        data: Dataset,
        method: Any = "wfrfs",
        n_bins: int | None = None,
        strategy: str | None = None,
        force: Force | None = None,
        k: int | float | None = None,
    ) -> None:
        settings = {"n_bins": n_bins, "strategy": strategy, "force": force}
        self.data = data
        self.selector = _selector(method, {key: v for key, v in settings.items() if v is not None})
        self.method = write_method(*parse_method(method)) if isinstance(method, str) else None
        self.title = title_of(self.method) if self.method else _title_of_object(self.selector)
        k = self.selector.n_features_to_select if k is None else k
        self.n_steps = steps_for(data, k, max(forced_by_rank(self.selector.force), default=0))
        self.selector.set_params(n_features_to_select=self.n_steps)
        self.trace = self.selector.fit_rows(data.train).trace_
        self.varies = self.trace.label_entropy > 0

    @cached_property
    def notes(self) -> list[str]:
        """Why the picks mean nothing, if that is so."""
        return list(filter(None, [constancy_notice(self.data.train)]))

    def picks_on(self, rows: Rows) -> Array:
        """What the same method picks from other rows."""
        return clone(self.selector).fit_rows(rows).selected_

    @cached_property
    def equal(self) -> "Walk | None":
        """The whole walk again with equal weights, if this one has others."""
        if not self.focus:
            return None
        return Walk(self.data, clone(self.selector).set_params(focus=0.0))

    @cached_property
    def binned(self) -> BinnedData:
        own = self.selector.get_params()
        return BinnedData(self.data, **{key: own[key] for key in {"n_bins", "strategy"} & set(own)})

    @cached_property
    def ratios(self) -> Array:
        """R(l,S) at each step, from the empty S on."""
        return np.vstack([np.zeros(self.data.n_labels), self.trace.relevancy_ratio])

    @cached_property
    def left(self) -> Left:
        """The method's own measure of what is left of each label, if it has one."""
        if self.trace.left is None:
            return left_of(self.binned, self.trace.selected)
        never = np.full(self.data.n_labels, self.n_steps + 1)
        return Left(np.vstack([self.varies, self.trace.left]), never)

    @cached_property
    def focus(self) -> float | None:
        """None unless the method weights the labels. A subclass may have replaced its terms."""
        selector: Any = self.selector
        if not hasattr(selector, "label_weights"):
            return None
        return selector.focus if self._term_of(selector.label_weights(selector.focus)) else None

    @cached_property
    def dial(self) -> dict[float | None, Array]:
        """By focus, what multiplies each label's term at each step. It has `focus` among them."""
        selector: Any = self.selector
        if self.focus is not None:
            return {focus: selector.label_weights(focus) for focus in sorted({*DIAL, self.focus})}
        ones = np.ones((self.n_steps + 1, self.data.n_labels))
        by_size = np.maximum(np.arange(self.n_steps + 1), 1)[:, None] * ones
        return {None: by_size if self._term_of(by_size) and not self._term_of(ones) else ones}

    @property
    def weights(self) -> Array:
        return self.dial[self.focus]

    @property
    def has_changing_relevance(self) -> bool:
        return hasattr(self.selector, "gains_by_label")

    @cached_property
    def split_term(self) -> str | None:
        """The term that is the sum over labels of weight times relevance, if there is one."""
        if self.has_changing_relevance:
            return next(iter(self.trace.terms))
        return self._term_of(self.weights)

    def relevance_by_step(self) -> Iterator[Array]:
        """What each feature offers each label at each step, shape (features, labels)."""
        selector: Any = self.selector
        if self.has_changing_relevance:
            return selector.gains_by_label(self.data.train)
        return (self.trace.relevance for _ in range(self.n_steps))

    def _term_of(self, weights: Array) -> str | None:
        sums = weights[:-1] @ self.trace.relevance.T
        return next((name for name, t in self.trace.terms.items() if np.allclose(t, sums)), None)


def most_steps(data: Dataset) -> int:
    return min(data.n_features, MOST_STEPS, max(TRACE_CELLS // data.n_features, 1))


def steps_for(data: Dataset, k: int | float | None, last_forced: int) -> int:
    """With no k, a walk is long enough to show the pick after the last forced one."""
    most, wanted = most_steps(data), count_of_features(k, data.n_features, data.name)
    if k is None:
        return min(max(wanted, FEWEST_STEPS, last_forced + 1), most)
    if wanted > most:
        raise InputError(f"A walk on {data.name} has at most {most} steps, not {wanted}. Lower k.")
    return wanted


def _selector(method: Any, settings: dict[str, Any]) -> Greedy:
    if isinstance(method, str):
        selector = with_defaults(method, **settings)
    else:
        selector = method() if isinstance(method, type) else method
    if not isinstance(selector, Greedy):
        name = method if isinstance(method, str) else type(selector).__name__
        raise InputError(
            f"{name} does not pick one feature at a time, so it has no steps to show. "
            f"The methods that do are {', '.join(greedy_methods())}, and any GreedySelector."
        )
    if isinstance(method, str):
        return selector
    own = selector.get_params()
    return clone(selector).set_params(**{key: settings[key] for key in settings if key in own})


def _title_of_object(selector: Greedy) -> str:
    about = vars(type(selector)).get("about")
    defaults = type(selector)().get_params() if about else {}
    options = ", ".join(
        f"{key}={value}"
        for key, value in selector.get_params().items()
        if key not in ("n_features_to_select", "force", "exclude")
        and value != defaults.get(key, value)
    )
    title = about.title if about else type(selector).__name__
    return f"{title} ({options})" if options else title
