"""Rows of text to named columns, with the header found under any title."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from mlfs.arrays import Array
from mlfs.data.names import check_unique
from mlfs.data.raw_column import Places, RawColumn
from mlfs.data.words import is_missing, is_numeral, plain_name
from mlfs.errors import InputError, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.table import Table, no_rows

SAMPLE_ROWS = 200

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Block:
    """Rows of one width on consecutive lines, as an Arrow table of text."""

    first_line: int
    text: Any


@dataclass(frozen=True)
class Sheet:
    """The non-empty rows of a file, with their line numbers. A workbook has no `separator`.

    In a long file, `rows` are the top, the end and any irregular stretch, and `blocks` the rest.
    """

    file: str
    rows: list[Row]
    separator: str | None
    blocks: list[Block] = field(default_factory=list)

    @property
    def unit(self) -> str:
        return "line" if self.separator else "row"


@dataclass(frozen=True)
class Grid:
    """Named columns of text."""

    cells: list[RawColumn]
    place: Places
    separator: str | None = None
    has_header: bool = True
    notes: list[str] = field(default_factory=list)

    @property
    def file(self) -> str:
        return self.place.file

    @cached_property
    def names(self) -> list[str]:
        return [cells.name for cells in self.cells]

    def texts(self, column: int) -> list[str]:
        return self.cells[column].texts().tolist()

    def find(self, *names: str) -> int | None:
        """The first column with one of these names, whatever its case and spacing."""
        plain = [plain_name(name) for name in self.names]
        return next((plain.index(name) for name in names if name in plain), None)

    def table(self) -> Table:
        return Table.of_cells(self.cells, self.place, notes=self.notes, separator=self.separator)


def grid_of(sheet: Sheet, stand_in: str = "column", n_rows: int | None = None) -> Grid:
    """The table in a sheet. Without a header, its columns are called `stand_in` 1, 2, ...

    `n_rows` is how many rows to expect, which tells the header 0,1 from a row of data.
    """
    first = _header_position(sheet.rows)
    notes = [f"Skipped {first} line(s) above the table in {sheet.file}."] if first else []
    header, body = sheet.rows[first][1], sheet.rows[first + 1 :]
    is_one_over = n_rows == len(body) + sum(len(block.text) for block in sheet.blocks)
    is_numbered = _counts_up(header, 1 if is_one_over else 3) or _is_beside_index(header, body)
    has_header = is_numbered or not is_data(header)
    if not has_header:
        header, body = [""] * extent_of(header), sheet.rows[first:]
        notes.append(f"{sheet.file} has no header, so its columns are numbered.")
    elif body and _lacks_row_names_heading(header, body[0][1]):
        body = [(line, ["", *cells] if cells == header else cells) for line, cells in body]
        header = ["", *header]
    if has_header and _gives_units(body):
        notes.append(f"Skipped the row of units under the header in {sheet.file}.")
        body = body[1:]
    while len(header) > 3 and body and _is_footer(body[-1][1]):
        notes.append(f"Skipped {quoted(body.pop()[1][0])} under the table in {sheet.file}.")
    header = header[: extent_of(header)] if has_header else header
    if all(cells[: len(header)] == header for _, cells in body):
        raise no_rows(sheet.file)
    columns, place = _columns(sheet, body, len(header))
    is_blank = _rows_of([""] * len(header), columns)
    is_repeat = _repeated_headers(header, columns)
    if is_repeat.any():
        where = place(int(is_repeat.argmax()))
        notes.append(f"Skipped the header where it is repeated, as at {where}.")
    if (is_blank | is_repeat).any():
        rows = np.flatnonzero(~(is_blank | is_repeat))
        columns = [cells.take(rows) for cells in columns]
        place = Places(sheet.file, sheet.unit, place.lines[rows])
    kept = [j for j, name in enumerate(header) if name or not columns[j].equals("").all()]
    if is_numbered:
        header = [name and f"{stand_in} {name}" for name in header]
    # An unnamed first column under a header holds row names, which pair up separate files.
    unnamed = "unnamed" if has_header else stand_in
    names = [from_spreadsheet(header[j]) or f"{unnamed} {n}" for n, j in enumerate(kept, 1)]
    check_unique(names, f"{sheet.file}, {sheet.unit} {sheet.rows[first][0]}")
    named = [RawColumn(name, columns[j].values, place) for name, j in zip(names, kept, strict=True)]
    return Grid(named, place, sheet.separator, has_header, notes)


def _columns(sheet: Sheet, body: list[Row], width: int) -> tuple[list[RawColumn], Places]:
    """The rows and the blocks as one, in the file's order."""
    rows = [_fitted(row, width, sheet) for row in body]
    lines = np.array([line for line, _ in body])
    place = Places(sheet.file, sheet.unit, lines)
    columns = [RawColumn.of("", list(column), place) for column in zip(*rows, strict=True)]
    if not sheet.blocks:
        return columns, place
    headings = list(map(str, range(width)))
    loose, parts, numbers, done = pa.table([c.values for c in columns], headings), [], [], 0
    for block in sheet.blocks:
        _check_width(block, width, sheet)
        above = int(np.searchsorted(lines, block.first_line))
        parts += [loose[done:above], block.text.select(range(width)).rename_columns(headings)]
        numbers += [lines[done:above], block.first_line + np.arange(len(block.text))]
        done = above
    whole = pa.concat_tables([*filter(len, parts), loose[done:]])
    place = Places(sheet.file, sheet.unit, np.concatenate([*numbers, lines[done:]]))
    return [RawColumn("", column, place) for column in whole.columns], place


def _check_width(block: Block, width: int, sheet: Sheet) -> None:
    beyond = [RawColumn("", column, str) for column in block.text.columns[width:]]
    row = int(np.argmin(_rows_of([""] * len(beyond), beyond))) if beyond else 0
    cells = [column[row].as_py().strip() for column in block.text.columns]
    _fitted((block.first_line + row, cells), width, sheet)


def _rows_of(words: list[str], columns: list[RawColumn]) -> Array:
    """Which rows are just these words."""
    found = np.ones(len(columns[0]), bool)
    for word, cells in zip(words, columns, strict=True):
        if not found.any():
            break
        found &= cells.equals(word)
    return found


def _repeated_headers(header: list[str], columns: list[RawColumn]) -> Array:
    """As in files joined end to end. A row is data if its every cell is usual in its column."""
    same = _rows_of(header, columns)
    headings = zip(header, columns, strict=True)
    is_header = same.any() and not all(
        is_numeral(h) or c.equals(h)[~same].any() for h, c in headings
    )
    return same & is_header


def extent_of(cells: list[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def count_filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _header_position(rows: list[Row]) -> int:
    """The first row about as wide and as full as the table's rows."""
    sample = [cells for _, cells in rows[:SAMPLE_ROWS]]
    extent, filled = (
        sorted(map(size, sample))[len(sample) // 2] for size in (extent_of, count_filled)
    )
    for position, cells in enumerate(sample):
        following = sample[min(position + 1, len(sample) - 1)]
        is_wide = extent_of(cells) >= extent or _lacks_row_names_heading(cells, following)
        # pandas leaves the heading of its index empty. Under a title, a header would follow.
        is_above_data = bool(following[0]) and has_number(following) >= has_number(sample[-1])
        headings = count_filled(cells) + (not cells[0] and is_above_data)
        if is_wide and headings > filled / 2 and not cells[0].startswith("# "):
            return position
        # A header may be too short for its rows; that is an error to report, not a title.
        if count_filled(cells) > max(filled / 2, 2) and has_number(following):
            return position
    return 0


def has_number(cells: list[str]) -> bool:
    return any(map(is_numeral, cells))


def _lacks_row_names_heading(header: list[str], row: list[str]) -> bool:
    """R writes its row names, which start at 1, with no heading."""
    return extent_of(header) + 1 == extent_of(row) and row[0] == "1" and not is_data(header)


def _counts_up(cells: list[str], fewest: int = 3) -> bool:
    """pandas numbers unnamed columns 0, 1, 2, ..."""
    named = cells[1:] if not cells[0] else cells
    return len(named) >= fewest and named == [str(number) for number in range(len(named))]


def _is_beside_index(header: list[str], body: list[Row]) -> bool:
    """So few column numbers could be a row of data, unless they stand beside an index."""
    if header not in (["", "0"], ["", "0", "1"]):
        return False
    index = {cells[0] for _, cells in body}
    return len(index) == len(body) and all(map(str.isdecimal, index))


def is_data(cells: list[str]) -> bool:
    is_numeric = all(is_numeral(cell) or is_missing(cell) for cell in cells)
    return is_numeric and has_number(cells) and not _counts_up(cells)


def _gives_units(body: list[Row]) -> bool:
    """Whether the first row has no number, and words above columns that have nothing else."""
    if len(body) < 3 or has_number(body[0][1]):
        return False
    first, *below = (cells for _, cells in body[:SAMPLE_ROWS])
    columns = zip(first, *(cells for cells in below if len(cells) >= len(first)), strict=False)
    is_numeric = [is_data(rest) for cell, *rest in columns if not is_missing(cell)]
    return 2 * sum(is_numeric) > len(is_numeric) > 1 or (is_numeric == [True] and len(first) > 2)


def _is_footer(cells: list[str]) -> bool:
    is_remark = extent_of(cells) == 1 and " " in cells[0] and not cells[0][0].isdigit()
    return is_remark or plain_name(cells[0]) in ("total", "totals", "grandtotal", "sum")


def _fitted(row: Row, width: int, sheet: Sheet) -> list[str]:
    number, cells = row
    if len(cells) == width:
        return cells
    if extent_of(cells) > width or (len(cells) < width and sheet.separator):
        found = extent_of(cells) if len(cells) > width else len(cells)
        raise InputError(
            f"{sheet.file}, {sheet.unit} {number}: found {found} values "
            f"for {width} columns. Give each column a name and a value, and put quotes around "
            "a value that contains the separator."
        )
    return cells[:width] + [""] * (width - len(cells))
