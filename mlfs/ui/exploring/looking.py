"""What is being looked at, as the address says it, and what a click makes of that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any
from urllib.parse import parse_qsl

from mlfs.errors import InputError, quoted
from mlfs.exploration.findings import Findings
from mlfs.selection.registry import parse_method, write_method

TABS = {
    "overview": "Overview",
    "labels": "Labels",
    "pairs": "Pairs",
    "copies": "Copies",
    "methods": "Two methods",
    "set": "Your set",
}
VIEWS = [*TABS, "label", "feature", "find"]
SORTS = ("label", "rows", "auc")
Query = Mapping[str, list[str]]
_FEATURE_KEYS = ("feature", "set", "added", "removed", "swap")
KEYS_OF_ONE_SET = (*_FEATURE_KEYS, "label", "bar", "k")


@dataclass(frozen=True)
class Looking:
    """Labels and features are numbers here, and names in the address, which so outlives a change
    of columns.

    `added` and `removed` are the last change to the `set`, and `swap` is a member that the next
    addition replaces. `marks` keeps the two methods' picks in the picture in other views. `bar`
    counts the selected feature's bars, two for each value: without the label, and with it.
    """

    view: str = "overview"
    label: int | None = None
    feature: int | None = None
    bar: int | None = None
    sort: str = "-rows"
    find: str = ""
    marks: str = ""
    method: str = "wfrfs"
    versus: str = "forward-ridge"
    k: int | None = None
    set: tuple[int, ...] = ()
    added: int | None = None
    removed: int | None = None
    swap: int | None = None

    @property
    def before(self) -> list[int] | None:
        """The set before its last change, if there was one."""
        if self.added is None and self.removed is None:
            return None
        kept = [feature for feature in self.set if feature not in (self.added, self.removed)]
        return kept if self.removed is None else [*kept, self.removed]

    def as_query(self, found: Findings) -> Query:
        """Every key, with no value where it has its default."""
        query = {}
        for field in fields(self):
            value, names = getattr(self, field.name), _names(field.name, found)
            values = [] if value == field.default else value if field.name == "set" else [value]
            query[field.name] = [names[one] if names else str(one) for one in values]
        return query

    def after(
        self, click: str, found: Findings, picks: Callable[[str, int], list[int]]
    ) -> "Looking":
        """`click` is a query of the fields to change, or one of `add`, `remove` and `start`."""
        asked = dict(parse_qsl(click, keep_blank_values=True))
        new: dict[str, Any] = {"bar": None, "find": ""}
        if asked.keys() & {"add", "remove", "start"}:
            members = self._changed_set(asked, found, picks)
            new |= {"view": "set", "added": None, "removed": None, "swap": None} | members
        for key in asked.keys() & KEYS:
            names, text = _names(key, found), asked[key]
            text = names[_number(text, 0, len(names) - 1)] if names and text else text
            new[key] = _read(key, text, found) if text else getattr(Looking, key)
        if new.get("view") in ("methods", "set"):
            new["marks"] = "methods" * (new["view"] == "methods")
        return replace(self, **new)

    def _changed_set(
        self, asked: dict[str, str], found: Findings, picks: Callable[[str, int], list[int]]
    ) -> dict[str, Any]:
        if "start" in asked:
            method, k = asked["start"], self.k or found.usual_k
            return {"set": tuple(picks(_method(method), k)) if method else ()}
        feature = _number(asked.get("add") or asked["remove"], 0, found.data.n_features - 1)
        if "remove" in asked:
            return {"set": tuple(one for one in self.set if one != feature), "removed": feature}
        if feature in self.set:
            return {}
        if self.swap in self.set:
            swapped = tuple(feature if one == self.swap else one for one in self.set)
            return {"set": swapped, "added": feature, "removed": self.swap}
        if len(self.set) == found.largest_k:
            raise InputError(f"A set here has at most {found.largest_k} features. Swap one.")
        return {"set": (*self.set, feature), "added": feature}


KEYS = tuple(field.name for field in fields(Looking))


def looking_at(query: Query, found: Findings) -> tuple[Looking, list[str]]:
    """What can be used of an address, and a notice for each part that cannot."""
    usable: dict[str, Any] = {}
    notices = []
    for key in KEYS:
        values = []
        for text in dict.fromkeys(filter(None, query.get(key, []))):
            try:
                values.append(_read(key, text, found))
            except InputError as error:
                notices.append(f"The link's {key}, {quoted(text)}, is left out. {error}")
        if values:
            usable[key] = tuple(values[: found.largest_k]) if key == "set" else values[-1]
        if len(values) > found.largest_k:
            notices.append(f"The link's {key} is cut to {found.largest_k}, the most here.")
    return Looking(**usable), notices


def _names(key: str, found: Findings) -> list[str]:
    if key == "label":
        return found.data.label_names
    return found.data.feature_names if key in _FEATURE_KEYS else []


def _read(key: str, text: str, found: Findings) -> Any:
    if names := _names(key, found):
        if text not in names:
            raise InputError(f"{found.data.name} has nothing of that name.")
        return names.index(text)
    if key in ("method", "versus"):
        return _method(text)
    if key in ("k", "bar"):
        return _number(text, 1, found.largest_k) if key == "k" else _number(text, 0, 999)
    choices = {
        "view": VIEWS,
        "marks": ["methods"],
        "sort": [*SORTS, *(f"-{column}" for column in SORTS)],
    }.get(key, [text])
    if text not in choices:
        raise InputError(f"It must be one of {', '.join(choices)}.")
    return text


def _method(text: str) -> str:
    return write_method(*parse_method(text))


def _number(text: str, low: int, high: int) -> int:
    if not (text.isdecimal() and len(text) < 10 and low <= int(text) <= high):
        raise InputError(f"It must be a whole number from {low} to {high}.")
    return int(text)
