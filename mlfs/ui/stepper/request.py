"""What the page's address asks Python for. The player keeps the rest of the address to itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, quoted
from mlfs.explanation.small_table import table_of
from mlfs.explanation.walk import most_steps
from mlfs.selection.base import Binned
from mlfs.selection.greedy.loop import Greedy
from mlfs.selection.options import settable_options
from mlfs.selection.registry import METHODS, option_named, parse_method, title_of, write_method

Pairs = tuple[tuple[int, int], ...]
_PAIR = re.compile(r"(\d{1,9}):(\d{1,9})")


@dataclass(frozen=True)
class Request:
    """`also` is a feature to carry at every step, and `row` the one whose neighbours are shown.

    `score` asks for test scores that are slow.
    """

    data: str
    method: str = "wfrfs"
    versus: str | None = None
    bins: int = Binned.n_bins
    strategy: str = Binned.strategy
    force: Pairs = ()
    flip: Pairs = ()
    also: int | None = None
    row: int | None = None
    score: int | None = None

    def as_query(self) -> dict[str, str]:
        """Every key, with a default as empty text."""
        values = {field.name: (getattr(self, field.name), field.default) for field in fields(self)}
        return {key: "" if now == usual else _text(now) for key, (now, usual) in values.items()}


KEYS = tuple(field.name for field in fields(Request))


def _text(value: object) -> str:
    return ",".join(f"{a}:{b}" for a, b in value) if isinstance(value, tuple) else str(value)


def request_of(query: Mapping[str, str], name: str, data: Dataset) -> tuple[Request, list[str]]:
    """What can be used of an address, and a notice for each part that cannot."""
    readers = {
        "method": _method,
        "versus": _method,
        "bins": option_named(Binned, "n_bins", "").parse,
        "strategy": option_named(Binned, "strategy", "").parse,
        "force": lambda text: _forced(text, data),
        "flip": lambda text: _flips(text, data),
        "also": lambda text: _number(text, 0, data.n_features - 1),
        "row": lambda text: _number(text, 1, len(data.train)),
        "score": lambda text: _number(text, 1, 1),
    }
    request, notices = Request(name), []
    for key, read in readers.items():
        if not query.get(key):
            continue
        try:
            request = replace(request, **{key: read(query[key])})
        except InputError as error:
            notices.append(f"The link's {key}, {quoted(query[key])}, is left out. {error}")
            if key == "method":
                # Its forced picks were made on that method's path.
                query = {**query, "force": ""}
    return request, notices


def _method(text: str) -> str:
    name, options = parse_method(text)
    if not issubclass(METHODS[name], Greedy):
        raise InputError(f"{title_of(name)} does not pick one feature at a time.")
    usual = {option.name: option.default for option in settable_options(METHODS[name])}
    return write_method(name, {key: v for key, v in options.items() if v != usual[key]})


def _number(text: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or not low <= int(text) <= high:
        raise InputError(f"It must be a whole number from {low} to {high}.")
    return int(text)


def _pairs(text: str) -> Pairs:
    found = [_PAIR.fullmatch(item) for item in text.split(",")]
    if not all(found):
        raise InputError("It must be pairs of numbers, such as 2:4,3:1.")
    return tuple((int(match[1]), int(match[2])) for match in found if match)


def _forced(text: str, data: Dataset) -> Pairs:
    pairs, steps = _pairs(text), most_steps(data)
    if not all(1 <= rank <= steps and index < data.n_features for rank, index in pairs):
        raise InputError(f"A walk has up to {steps} picks among {data.n_features:,} features.")
    if any(len(set(numbers)) < len(pairs) for numbers in zip(*pairs, strict=True)):
        raise InputError("It names a rank or a feature twice.")
    return tuple(sorted(pairs))


def _flips(text: str, data: Dataset) -> Pairs:
    pairs, table = _pairs(text), table_of(data)
    if table is None:
        raise InputError("Only a small table of yes and no can be edited.")
    if not all(row < len(data.train) and column < len(table["names"]) for row, column in pairs):
        raise InputError("It names a cell that the table does not have.")
    return tuple(dict.fromkeys(pairs))
