"""Columns found by their names, however those were typed."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mlfs.data.words import folded
from mlfs.errors import InputError, listed, near_match

# Between a survey question and one of its options, in the name of that option's column.
OPTION_OF = " - "


def find_column(name: object, columns: Iterable[object]) -> int | None:
    """The column of that name, or else the only one that differs just in case and spacing."""
    names = [str(column) for column in columns]
    if str(name) in names:
        return names.index(str(name))
    wanted = _loosely(str(name))
    matches = [index for index, known in enumerate(names) if _loosely(known) == wanted]
    return matches[0] if len(matches) == 1 else None


def find_columns(
    names: Iterable[object], columns: Iterable[object], file: str, given_by: str = ""
) -> list[int]:
    """Each name's position. `given_by` is where the names are from, for the message."""
    known, wanted = [str(column) for column in columns], [str(name) for name in names]
    position = {name: index for index, name in enumerate(known)}
    found = [position[name] if name in position else find_column(name, known) for name in wanted]
    if absent := [name for name, index in zip(wanted, found, strict=True) if index is None]:
        fault = (
            f"{given_by} names {listed(absent)}, but {file} has no such column."
            if given_by
            else f"{file} has no column {listed(absent)}."
        )
        unclaimed = set(known) - set(wanted)
        raise InputError(
            fault + (near_match(absent[0], unclaimed) or f" Its columns are {listed(known)}.")
        )
    return [index for index in found if index is not None]


def with_options(names: Iterable[str], columns: Sequence[str]) -> list[str]:
    """The names, with each question replaced by its option columns, and each option by its own.

    >>> with_options(["Use?", "Q4", "Tea"], ["Use? - Bus", "Use? - Car", "Q4_1", "Drink - Tea"])
    ['Use? - Bus', 'Use? - Car', 'Q4_1', 'Drink - Tea']
    """
    known, found = set(columns), []
    for name in names:
        if name in known or find_column(name, columns) is not None:
            found.append(name)
            continue
        option = re.compile(rf"{re.escape(folded(name))}\.?({OPTION_OF}.+| \[.+\]|_\d+)")
        own = [column for column in columns if folded(column).endswith(OPTION_OF + folded(name))]
        options = [column for column in columns if option.fullmatch(folded(column))]
        found += options or (own if len(own) == 1 else [name])
    return found


def names_in(choice: object, columns: Sequence[str]) -> list[str]:
    """Names from a list, or from comma-separated text that is not itself a column's name."""
    if isinstance(choice, str):
        split = next(csv.reader(choice.splitlines(), skipinitialspace=True), [])
        return [choice] if choice in columns else [name for name in split if name]
    return [str(name) for name in choice] if isinstance(choice, Iterable) else [str(choice)]


def check_unique(names: Iterable[str], file: str) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{file}: the name {listed(repeated)} is repeated. "
            "Give each column a name of its own, in a header above the data."
        )


def _loosely(name: str) -> str:
    return folded(name.replace("_", " ").replace("-", " "))
