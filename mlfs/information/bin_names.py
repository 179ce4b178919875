"""Names for bins: as short as they can be while they are still true of every row."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from itertools import pairwise

import numpy as np

from mlfs.arrays import Array
from mlfs.data.feature import Feature

MISSING = "missing"
_FEWEST_DIGITS, _EXACT_DIGITS = 4, 17
_STEPS_IN_SECONDS = (86_400, 60, 1, 1e-3)


def value_name(value: float, feature: Feature) -> str:
    if np.isnan(value):
        return MISSING
    if feature.categories:
        return feature.categories[int(value)]
    return _moment(value) if feature.is_date else _number(value)


def interval_names(cuts: Array, values: Array, is_date: bool) -> list[str]:
    """One name more than there are cuts. An interval holds its lower edge and not its upper."""
    ordered = np.sort(values)
    edges = cuts
    for rounded in _roundings(cuts, is_date):
        is_true = np.searchsorted(ordered, rounded) == np.searchsorted(ordered, cuts)
        tried = rounded[is_true.argmax(axis=0), np.arange(len(cuts))]
        if is_true.any(axis=0).all() and (np.diff(tried) > 0).all():
            edges = tried
            break
    shown = [_moment(edge) if is_date else _number(edge) for edge in edges]
    between = [f"{low} to {high}" for low, high in pairwise(shown)]
    if is_date:
        return [f"before {shown[0]}", *between, f"{shown[-1]} and later"]
    return [f"below {shown[0]}", *between, f"{shown[-1]} and up"]


def _roundings(cuts: Array, is_date: bool) -> Iterator[Array]:
    """Ways of rounding x cuts, from coarse to fine."""
    if is_date:
        # Upwards, since a day's rows lie at its start.
        yield from (np.ceil([cuts / step]) * step for step in _STEPS_IN_SECONDS)
        return
    for digits in range(_FEWEST_DIGITS, _EXACT_DIGITS):
        ways = [Context(digits, way) for way in (ROUND_HALF_EVEN, ROUND_CEILING, ROUND_FLOOR)]
        yield np.array([[float(way.create_decimal(float(cut))) for cut in cuts] for way in ways])


def _number(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def _moment(seconds: float) -> str:
    moment = np.datetime64(round(seconds * 1e6), "us")
    return str(np.datetime_as_string(moment, "auto")).replace("T", " ")
