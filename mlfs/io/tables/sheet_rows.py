"""A text file's or a worksheet's rows of text, before any of them is called a header."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.words import is_missing, is_numeral

SAMPLE_ROWS = 200

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Block:
    """Some rows. Those of one width are in `table`, as Arrow text, and start on `lines`."""

    odd: list[Row]
    table: Any = None
    lines: Array = field(default_factory=lambda: np.empty(0, int))

    def rows(self, positions: Any = slice(None)) -> list[Row]:
        """The odd rows and those at `positions` of the table, in order, but for empty ones."""
        rows, at = list(self.odd), np.arange(len(self.lines))[positions]
        if len(at):
            cells = zip(*(c.to_pylist() for c in self.table.take(at).columns), strict=True)
            rows += [
                (n, [c.strip() for c in row])
                for n, row in zip(self.lines[at].tolist(), cells, strict=True)
            ]
        return sorted(row for row in rows if any(row[1]))


@dataclass(frozen=True)
class Sheet:
    """The non-empty rows of a file, with their line numbers. A workbook has no `separator`.

    If there are `blocks`, `rows` are only the top. `blocks(width)` then gives the whole file, which
    has at most `n_lines`.
    """

    file: str
    rows: list[Row]
    separator: str | None
    encoding: str | None = None
    name: str | None = None
    others: tuple[str, ...] = ()
    blocks: Callable[[int], Iterator[Block]] | None = None
    n_lines: int = 0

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
