"""What the user says about a table, and how one more answer or correction is added to that."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mlfs.data.dates import ORDERS
from mlfs.data.feature import TYPES
from mlfs.data.names import names_in
from mlfs.data.raw_column import text_of
from mlfs.errors import InputError, quoted

LAYOUT = ("encoding", "separator", "header", "skip", "unskip")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_TYPE = re.compile(rf"\s*(.+?)\s*=\s*({'|'.join(TYPES)})\s*(?:,|$)", re.I)


@dataclass
class ReadingOptions:
    """The options of `load`. Each may also be given as the text of its flag."""

    labels: Any = None
    decimal: str | None = None
    sheet: str | None = None
    groups: Any = None
    time: Any = None
    drop: Any = None
    positive: Any = None
    types: Any = None
    missing: Any = None
    dates: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: Any = None
    skip: Any = None
    unskip: Any = None

    def __post_init__(self) -> None:
        for option in "header", "skip", "unskip":
            setattr(self, option, _lines(option, getattr(self, option)))
        self.types = _types(self.types)
        if self.missing is not None:
            self.missing = words_of(self.missing)
        if self.dates not in (None, *ORDERS):
            raise InputError(f"`dates=` must be {' or '.join(ORDERS)}, not {quoted(self.dates)}.")
        if self.separator is not None:
            self.separator = _SEPARATORS.get(self.separator, self.separator)
            if not re.fullmatch(r"[\t -!#-~]", self.separator):
                raise InputError("`separator=` must be one plain character, or the word tab.")

    @property
    def given(self) -> dict[str, Any]:
        return {option: value for option, value in vars(self).items() if value is not None}


def words_of(choice: Any, known: Iterable[str] = ()) -> list[str]:
    """Cell values from a list, from comma-separated text, or from a single value."""
    if isinstance(choice, str):
        return names_in(choice, list(known))
    return list(map(text_of, choice)) if isinstance(choice, Iterable) else [text_of(choice)]


def _lines(option: str, choice: Any) -> list[int] | None:
    if choice is None:
        return None
    words = [] if choice is False or choice in ("none", "0", 0) else words_of(choice)
    if not all(word.strip().isdecimal() and int(word) for word in words):
        raise InputError(f"`{option}=` takes line numbers, counted from 1, not {quoted(choice)}.")
    return sorted(set(map(int, words)))


def _types(choice: Any) -> dict[str, str] | None:
    if isinstance(choice, str) and not _TYPE.sub("", choice):
        return {name: type.lower() for name, type in _TYPE.findall(choice)}
    if isinstance(choice, Mapping) and all(type in TYPES for type in choice.values()):
        return {str(name): type for name, type in choice.items()}
    if choice is not None:
        raise InputError(
            f'`types=` gives columns their types, as in `types="message=text"`, not as in '
            f"{quoted(choice)}. The types are {', '.join(TYPES)}."
        )
    return None


def merged(options: Mapping[str, Any], change: Mapping[str, Any]) -> dict[str, Any]:
    """The options after one more answer. Types, gaps, lines and dropped columns add up."""
    old, new = ReadingOptions(**options), ReadingOptions(**change)
    result = old.given | new.given
    if new.types:
        result["types"] = (old.types or {}) | new.types
    for option in {"missing", "drop", "skip", "unskip"} & set(new.given):
        both = [*items_of(getattr(old, option)), *items_of(getattr(new, option))]
        result[option] = list(dict.fromkeys(both))
    for option, opposite in ("skip", "unskip"), ("unskip", "skip"):
        if getattr(new, option) and getattr(old, opposite):
            result[opposite] = [n for n in result[opposite] if n not in getattr(new, option)]
    return result


def items_of(choice: Any) -> list[Any]:
    return names_in(choice, []) if isinstance(choice, str) else list(choice or [])
