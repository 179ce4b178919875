"""A text file's or a worksheet's rows of text, before any of them is called a header."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.reading import Layout
from mlfs.data.words import is_missing, is_numeral

SAMPLE_ROWS = 200

Row = tuple[int, list[str]]


@dataclass
class Numeric:
    """The columns that may be cut as numbers from now on. With no `mark`, they are whole."""

    columns: list[int] = field(default_factory=list)
    mark: str | None = None


@dataclass(frozen=True)
class Block:
    """Some rows. Those of the usual width are in Arrow `columns`, and start on `lines`."""

    odd: list[Row]
    columns: list[Any] = field(default_factory=list)
    lines: Array = field(default_factory=lambda: np.empty(0, int))
    is_last: bool = True

    def rows(self, positions: Any = slice(None)) -> list[Row]:
        """The odd rows and the usual ones at `positions`, in order, but for empty ones."""
        at = np.arange(len(self.lines))[positions]
        columns = (
            [[str(cell).strip() for cell in c.take(at).to_pylist()] for c in self.columns]
            if len(at)
            else []
        )
        usual = zip(self.lines[at].tolist(), map(list, zip(*columns, strict=True)), strict=True)
        return sorted((row for row in [*self.odd, *usual] if any(row[1])), key=lambda row: row[0])


@dataclass(frozen=True)
class Sheet:
    """The non-empty rows of a file, with their line numbers. A workbook has no `separator`.

    If there are `blocks`, `rows` are only the top. `blocks(width, numeric)` then gives the whole
    file, which has at most `n_lines`.
    """

    layout: Layout
    rows: list[Row]
    blocks: Callable[[int, Numeric], Iterator[Block]] | None = None
    n_lines: int = 0

    @property
    def file(self) -> str:
        return self.layout.file

    @property
    def separator(self) -> str | None:
        return self.layout.separator

    @property
    def unit(self) -> str:
        return "line" if self.separator else "row"


def extent_of(cells: list[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def count_filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def has_number(cells: list[str]) -> bool:
    return any(map(is_numeral, cells))


def are_numbers(cells: list[str]) -> bool:
    return all(is_numeral(cell) or is_missing(cell) for cell in cells) and has_number(cells)
