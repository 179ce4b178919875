"""Rows of text to named columns, with the header found under any title."""

import re
from dataclasses import dataclass, replace

from mlfs.data.words import is_missing, plain_name
from mlfs.errors import InputError, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.table import check_unique, no_rows

_NUMERAL = re.compile(r"[-+]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?")
SAMPLE_ROWS = 200

Row = tuple[int, list[str]]


class Stored(str):
    """A fraction that a workbook holds as a number, so that its decimal mark is not in doubt."""

    def strip(self, chars: str | None = None) -> "Stored":
        return self


@dataclass(frozen=True)
class Sheet:
    """The non-empty rows of a file, with their line numbers. A workbook has no `separator`."""

    file: str
    rows: list[Row]
    separator: str | None


@dataclass(frozen=True)
class Grid:
    """Named columns of trimmed text. Row i came from `files[i]` at `lines[i]`."""

    files: list[str]
    names: list[str]
    columns: list[list[str]]
    lines: list[int]
    separator: str | None
    has_header: bool
    notes: list[str]

    @property
    def file(self) -> str:
        return self.files[0]

    @property
    def unit(self) -> str:
        return "line" if self.separator else "row"

    def place(self, row: int) -> str:
        return f"{self.files[row]}, {self.unit} {self.lines[row]}"

    def above(self, other: "Grid") -> "Grid":
        """These rows and then the other's, which has the same columns in any order."""
        theirs = dict(zip(other.names, other.columns, strict=True))
        columns = [
            cells + theirs[name] for name, cells in zip(self.names, self.columns, strict=True)
        ]
        files, lines = self.files + other.files, self.lines + other.lines
        return replace(
            self, files=files, columns=columns, lines=lines, notes=self.notes + other.notes
        )

    def find(self, *names: str) -> int | None:
        """The first column with one of these names, whatever its case and spacing."""
        plain = [plain_name(name) for name in self.names]
        return next((plain.index(name) for name in names if name in plain), None)


def grid_of(sheet: Sheet, stand_in: str = "column") -> Grid:
    """The table in a sheet. Without a header, its columns are called `stand_in` 1, 2, ..."""
    first = _header_position(sheet.rows)
    notes = [f"Skipped {first} line(s) above the table in {sheet.file}."] if first else []
    header, body = sheet.rows[first][1], sheet.rows[first + 1 :]
    is_numbered = _counts_up(header) or _is_narrow_pandas_header(header, body)
    has_header = is_numbered or not is_data(header)
    if not has_header:
        header, body = [""] * extent_of(header), sheet.rows[first:]
        notes.append(f"{sheet.file} has no header, so its columns are numbered.")
    elif body and _lacks_row_names_heading(header, body[0][1]):
        header = ["", *header]
    body = [row for row in body if row[1] != header]
    if is_numbered:
        header = [name and f"{stand_in} {name}" for name in header]
    while len(header) > 3 and body and _is_footer(body[-1][1]):
        notes.append(f"Skipped {quoted(body.pop()[1][0])} under the table in {sheet.file}.")
    if not body:
        raise no_rows(sheet.file)
    width = extent_of(header) if has_header else len(header)
    columns = list(zip(*(_fitted(row, width, sheet) for row in body), strict=True))
    kept = [j for j in range(width) if header[j] or any(columns[j])]
    # An unnamed first column under a header holds row names, which pair up separate files.
    unnamed = "unnamed" if has_header else stand_in
    names = [from_spreadsheet(header[j]) or f"{unnamed} {n}" for n, j in enumerate(kept, 1)]
    check_unique(names, f"{sheet.file}, line {sheet.rows[first][0]}")
    lines, texts = [number for number, _ in body], [list(columns[j]) for j in kept]
    return Grid([sheet.file] * len(lines), names, texts, lines, sheet.separator, has_header, notes)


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
    return any(map(_NUMERAL.fullmatch, cells))


def _lacks_row_names_heading(header: list[str], row: list[str]) -> bool:
    """R writes its row names, which start at 1, with no heading."""
    return extent_of(header) + 1 == extent_of(row) and row[0] == "1" and not is_data(header)


def _counts_up(cells: list[str]) -> bool:
    """pandas numbers unnamed columns 0, 1, 2, ..."""
    named = cells[1:] if not cells[0] else cells
    return len(named) > 2 and named == [str(number) for number in range(len(named))]


def _is_narrow_pandas_header(header: list[str], body: list[Row]) -> bool:
    """So few column numbers could be a row of data, unless they stand beside an index."""
    if header not in (["", "0"], ["", "0", "1"]):
        return False
    index = {cells[0] for _, cells in body}
    return len(index) == len(body) and all(map(str.isdecimal, index))


def is_data(cells: list[str]) -> bool:
    is_numeric = all(_NUMERAL.fullmatch(cell) or is_missing(cell) for cell in cells)
    return is_numeric and has_number(cells) and not _counts_up(cells)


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
            f"{sheet.file}, {'line' if sheet.separator else 'row'} {number}: found {found} values "
            f"for {width} columns. Give each column a name and a value, and put quotes around "
            "a value that contains the separator."
        )
    return cells[:width] + [""] * (width - len(cells))
