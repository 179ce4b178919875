"""One name, selector or ranking as a `Method`, as it is and with no tuning."""

from typing import Any

from sklearn.base import clone

from mlfs.data.rankings import Ranking
from mlfs.errors import InputError, quoted
from mlfs.selection.base import Selector
from mlfs.selection.foreign_selectors import ForeignMethod
from mlfs.selection.method import Method, RankingMethod
from mlfs.selection.own_selectors import SelectorMethod
from mlfs.selection.registry import parse_method


def untuned_method(given: Any) -> Method:
    if isinstance(given, Method):
        return given
    if isinstance(given, str):
        return SelectorMethod.named(*parse_method(given))
    if isinstance(given, Ranking):
        return RankingMethod(given)
    if isinstance(given, Selector):
        return SelectorMethod.of(given)
    if not isinstance(given, type) and hasattr(given, "fit") and hasattr(given, "get_params"):
        return ForeignMethod(clone(given))
    raise InputError(
        f"{quoted(given)} is not a method. Give a name, a selector object or an mlfs.Ranking."
    )
