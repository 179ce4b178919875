"""A selector's settings, which users can change by name."""

import ast
import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import wraps
from math import isfinite
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from mlfs.errors import InputError, listed, quoted

T = TypeVar("T")
# As in scikit-learn, None there draws a new seed in every fit.
SEED = "random_state"
# Parameters of every greedy selector that say which features to take, and not how to score them.
CONSTRAINTS = ("force", "exclude")


@dataclass(frozen=True)
class Option:
    """A setting that users can change by name. `grid` is the values that tuning usually tries."""

    name: str
    default: Any
    help: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    grid: tuple[Any, ...] = ()

    @property
    def is_free(self) -> bool:
        """A constructor's parameter that nothing describes, so that any value goes."""
        return not self.help

    @property
    def grid_text(self) -> str:
        return ", ".join(f"{v:g}" if isinstance(v, float) else str(v) for v in self.grid)

    @property
    def description(self) -> str:
        meaning = f": {self.help}" if self.help else ""
        tuning = f" (tuned over {self.grid_text})" if self.grid else ""
        return f"{self.name}={self.default}{meaning}{tuning}"

    def check(self, value: Any) -> None:
        if self.is_free or (self.name == SEED and isinstance(value, np.random.RandomState | None)):
            return
        if self.choices:
            valid, wanted = value in self.choices, f"one of {listed(self.choices)}"
        else:
            whole = isinstance(self.default, int)
            wanted = f"a {'whole ' if whole else ''}number from {self.low}"
            wanted += " up" if self.high is None else f" to {self.high}"
            valid = (
                isinstance(value, Integral if whole else Real)
                and isfinite(value)
                and (self.low is None or float(value) >= self.low)
                and (self.high is None or float(value) <= self.high)
            )
        if not valid:
            raise InputError(f"{self.name} must be {wanted}, not {quoted(value)}.")

    def parse(self, text: str) -> Any:
        value: Any
        try:
            is_literal = self.is_free or text == "None"
            value = ast.literal_eval(text) if is_literal else type(self.default)(text.lower())
        except (ValueError, SyntaxError):
            value = text
        self.check(value)
        return value

    def checked(self, value: Any) -> Any:
        """A value from Python or a study file, in which 10 and 10.0 are the same setting."""
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, np.random.RandomState):
            # A study must be repeatable, so it takes one seed and leaves the state as it is.
            value = _seed_from(copy.deepcopy(value))
        if isinstance(value, str) and (not self.is_free or value == "None"):
            return self.parse(value)
        self.check(value)
        return value if self.is_free or value is None else type(self.default)(value)


def option(
    default: T,
    help: str,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
    grid: tuple[Any, ...] = (),
) -> T:
    """A keyword argument of a selector, with the description that makes it an `Option`."""
    described = {"option": (help, low, high, choices, grid)}
    return field(default=default, kw_only=True, metadata=described)


def generator(random_state: int | np.random.RandomState | None) -> np.random.Generator:
    """As in scikit-learn, a `RandomState` moves on with each fit."""
    is_state = isinstance(random_state, np.random.RandomState)
    return np.random.default_rng(_seed_from(random_state) if is_state else random_state)


def _seed_from(state: Any) -> int:
    return int(state.randint(2**31 - 1))


def options_of(selector: Any) -> list[Option]:
    return [
        Option(item.name, item.default, *item.metadata["option"])
        for item in fields(selector)
        if "option" in item.metadata
    ]


def settable_options(selector: type) -> list[Option]:
    """The described options, and whatever else a subclass's own constructor takes."""
    described, own = options_of(selector), inspect.signature(selector).parameters
    taken = {"n_features_to_select", *CONSTRAINTS, *(option.name for option in described)}
    free = [
        Option(name, None if parameter.default is parameter.empty else parameter.default, "")
        for name, parameter in own.items()
        if name not in taken
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]
    # A subclass that takes a described option in its own constructor may give it another default.
    return [
        replace(option, default=own[option.name].default)
        if option.name in own and type(own[option.name].default) is type(option.default)
        else option
        for option in described
    ] + free


def with_inherited_parameters(selector: Any) -> Callable[..., None]:
    """A subclass's own constructor, which also takes the parameters that it does not repeat.

    scikit-learn knows only those in the signature, so `clone` would reset the others.
    """
    own = selector.__init__
    signature = inspect.signature(own)
    inherited = [item.name for item in fields(selector) if item.name not in signature.parameters]

    @wraps(own)
    def constructor(self: Any, *values: Any, **named: Any) -> None:
        given = {name: named.pop(name) for name in inherited if name in named}
        own(self, *values, **named)
        vars(self).update(given)

    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=getattr(selector, name))
        for name in inherited
    ]
    parameters = sorted([*signature.parameters.values(), *added], key=lambda item: item.kind)
    constructor.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return constructor
