"""What the user says about a table, and the role that this gives each column."""

import re
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from mlfs.data.names import find_columns, names_in
from mlfs.errors import InputError, listed
from mlfs.io.labels import unknown_labels
from mlfs.io.table import Table

LabelChoice = int | str | Sequence[str]


@dataclass(frozen=True)
class Reading:
    """The options that settle what a file leaves open."""

    labels: LabelChoice | None = None
    decimal: str | None = None
    sheet: str | None = None
    groups: str | None = None
    time: str | None = None
    drop: str | Sequence[str] | None = None
    positive: Any = None


@dataclass(frozen=True)
class Roles:
    """Columns by name. `others` are the features, and any identifiers among them."""

    labels: list[str]
    groups: str | None
    time: str | None
    dropped: list[str]
    others: list[str]

    @property
    def keys(self) -> list[str]:
        return [name for name in (self.groups, self.time) if name is not None]


def roles_in(table: Table, reading: Reading, labels_by: str) -> Roles:
    """`labels_by` is where the choice of labels is from."""
    names = table.names
    labels = [names[index] for index in _label_columns(table, reading.labels, labels_by)]

    def named(option: str) -> list[str]:
        choice = getattr(reading, option)
        wanted = [] if choice is None else names_in(choice, names)
        found = [names[index] for index in find_columns(wanted, names, table.file, f"`{option}=`")]
        if both := [name for name in found if name in labels]:
            raise InputError(
                f"{listed(both)} is among the labels, so it cannot be in `{option}=` too. "
                "Name the labels without it."
            )
        if option != "drop" and len(found) > 1:
            raise InputError(f"`{option}=` takes one column, not {listed(found)}.")
        return list(dict.fromkeys(found))

    groups, time, dropped = named("groups"), named("time"), named("drop")
    taken = {*labels, *groups, *time, *dropped}
    others = [name for name in names if name not in taken]
    return Roles(labels, next(iter(groups), None), next(iter(time), None), dropped, others)


def _label_columns(table: Table, choice: LabelChoice | None, given_by: str) -> list[int]:
    if choice is None and table.label_count is not None:
        choice, given_by = table.label_count, f"The label count of {table.file}"
    if isinstance(choice, str):
        is_count = re.fullmatch(r"[-+]?\d+", choice.strip())
        choice = int(choice) if is_count else names_in(choice, table.names)
    if isinstance(choice, int | Integral):
        count, width = int(choice), len(table.names)
        if not 0 < abs(count) < width:
            raise InputError(
                f"{given_by} asks for {abs(count)} labels, but {table.file} has {width} columns. "
                "Leave at least one label and one feature."
            )
        return list(range(count) if count > 0 else range(width + count, width))
    if choice is not None and (not isinstance(choice, Sized) or np.ndim(choice) != 1):
        raise InputError("labels must be column names or a whole number, or a matrix beside one.")
    if choice is None or len(choice) == 0:
        raise unknown_labels(table)
    return sorted(set(find_columns(choice, table.names, table.file, given_by)))
