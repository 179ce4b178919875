"""A selector's settings, which users can change by name."""

from dataclasses import dataclass, field, fields
from math import isfinite
from numbers import Integral, Real
from typing import Any, TypeVar

from mlfs.errors import InputError, listed, quoted

T = TypeVar("T")
# As in scikit-learn, None there draws a new seed in every fit.
SEED = "random_state"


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

    def check(self, value: Any) -> None:
        if value is None and self.name == SEED:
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
        try:
            value = type(self.default)(text)
        except ValueError:
            value = text
        self.check(value)
        return value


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


def options_of(selector: Any) -> list[Option]:
    return [
        Option(item.name, item.default, *item.metadata["option"])
        for item in fields(selector)
        if "option" in item.metadata
    ]
