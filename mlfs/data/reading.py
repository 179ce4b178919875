"""All that was decided about a table, as one value that can be shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from mlfs.data.feature import Feature
from mlfs.data.labels import LabelColumn

ROLES = ("feature", "label", "identifier", "groups", "time", "dropped")


class Skipped(NamedTuple):
    line: int
    why: str
    text: str


class Column(NamedTuple):
    """`missing` counts the training rows that have no value."""

    name: str
    type: str
    role: str
    missing: int
    why: str


@dataclass(frozen=True)
class Layout:
    """Where the table is in its file. Lines count from 1. `sheets` are all that hold a table."""

    file: str = ""
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header: tuple[int, ...] = ()
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True, repr=False)
class Reading:
    """How the training table is read. `top` has its first rows, by column and line."""

    layout: Layout
    described: tuple[Column, ...]
    features: tuple[Feature, ...]
    labels: tuple[LabelColumn, ...]
    top: Mapping[str, Mapping[int, str]] = field(compare=False)
    notes: tuple[str, ...] = ()
    groups: str | None = None
    time: str | None = None

    def __repr__(self) -> str:
        return f"<Reading of {self.layout.file}>\n{self.columns}"

    @property
    def columns(self) -> pd.DataFrame:
        return pd.DataFrame(self.described, columns=Column._fields)

    @property
    def skipped(self) -> pd.DataFrame:
        return pd.DataFrame(self.layout.skipped, columns=Skipped._fields)

    @property
    def yes(self) -> dict[str, str]:
        """The value that was taken as yes, for each label that is not written as 0 and 1."""
        return {column.name: column.yes for column in self.labels if column.yes}

    def with_role(self, role: str) -> list[str]:
        return [column.name for column in self.described if column.role == role]
