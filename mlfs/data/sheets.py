"""CSV, TSV and Excel files to a grid of text, with the header found under any title."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import isfinite
from typing import Any

import pandas as pd

from mlfs.data import limits
from mlfs.data.files import WORKBOOKS, File, damaged, open_archive
from mlfs.data.table import check_unique, no_rows
from mlfs.data.words import TRUTH, is_missing, plain_name
from mlfs.errors import ChoiceNeededError, InputError, listed, quoted
from mlfs.escaping import from_spreadsheet

# In order of preference: where two fit equally, the comma is more likely part of a number.
_SEPARATORS = "\t;,|"
_NUMERAL = re.compile(r"[-+]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?")
_SAMPLE_ROWS = 200
_END = "\x03"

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


def read_sheet(file: File, sheet: str | None = None) -> Sheet:
    found = _read_workbook(file, sheet) if file.suffix in WORKBOOKS else _read_text(file)
    if not found.rows:
        raise no_rows(file.name)
    return found


def read_only_sheet(file: File) -> Sheet:
    """For small tables, whose readers have no option to choose a sheet."""
    try:
        return read_sheet(file)
    except ChoiceNeededError as error:
        raise InputError(
            f"{file.name} has tables on the sheets {listed(error.choices)}. "
            f"Save the one to use as CSV."
        ) from None


def grid_of(sheet: Sheet, stand_in: str = "column") -> Grid:
    """The table in a sheet. Without a header, its columns are called `stand_in` 1, 2, ..."""
    first = _header_position(sheet.rows)
    notes = [f"Skipped {first} line(s) above the table in {sheet.file}."] if first else []
    header, body = sheet.rows[first][1], sheet.rows[first + 1 :]
    has_header = not _is_data(header)
    if not has_header:
        header, body = [""] * _extent(header), sheet.rows[first:]
        notes.append(f"{sheet.file} has no header, so its columns are numbered.")
    elif body and _lacks_row_names_heading(header, body[0][1]):
        header = ["", *header]
    body = [row for row in body if row[1] != header]
    if _counts_up(header):
        header = [name and f"{stand_in} {name}" for name in header]
    while len(header) > 3 and body and _is_footer(body[-1][1]):
        notes.append(f"Skipped {quoted(body.pop()[1][0])} under the table in {sheet.file}.")
    if not body:
        raise no_rows(sheet.file)
    width = _extent(header) if has_header else len(header)
    columns = list(zip(*(_fitted(row, width, sheet) for row in body), strict=True))
    kept = [j for j in range(width) if header[j] or any(columns[j])]
    # An unnamed first column under a header holds row names, which pair up separate files.
    unnamed = "unnamed" if has_header else stand_in
    names = [from_spreadsheet(header[j]) or f"{unnamed} {n}" for n, j in enumerate(kept, 1)]
    check_unique(names, f"{sheet.file}, line {sheet.rows[first][0]}")
    lines, texts = [number for number, _ in body], [list(columns[j]) for j in kept]
    return Grid([sheet.file] * len(lines), names, texts, lines, sheet.separator, has_header, notes)


def _extent(cells: list[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _header_position(rows: list[Row]) -> int:
    """The first row about as wide and as full as the table's rows."""
    sample = [cells for _, cells in rows[:_SAMPLE_ROWS]]
    extent, filled = (sorted(map(size, sample))[len(sample) // 2] for size in (_extent, _filled))
    for position, cells in enumerate(sample):
        following = sample[min(position + 1, len(sample) - 1)]
        is_wide = _extent(cells) >= extent or _lacks_row_names_heading(cells, following)
        if is_wide and _filled(cells) > filled / 2 and not cells[0].startswith("# "):
            return position
        # A header may be too short for its rows; that is an error to report, not a title.
        if _filled(cells) > max(filled / 2, 2) and _has_number(following):
            return position
    return 0


def _has_number(cells: list[str]) -> bool:
    return any(map(_NUMERAL.fullmatch, cells))


def _lacks_row_names_heading(header: list[str], row: list[str]) -> bool:
    """R writes its row names, which start at 1, with no heading."""
    return _extent(header) + 1 == _extent(row) and row[0] == "1" and not _is_data(header)


def _counts_up(cells: list[str]) -> bool:
    """pandas numbers unnamed columns 0, 1, 2, ..."""
    named = cells[1:] if not cells[0] else cells
    return len(named) > 2 and named == [str(number) for number in range(len(named))]


def _is_data(cells: list[str]) -> bool:
    is_numeric = all(_NUMERAL.fullmatch(cell) or is_missing(cell) for cell in cells)
    return is_numeric and _has_number(cells) and not _counts_up(cells)


def _is_footer(cells: list[str]) -> bool:
    is_remark = _extent(cells) == 1 and " " in cells[0] and not cells[0][0].isdigit()
    return is_remark or plain_name(cells[0]) in ("total", "totals", "grandtotal", "sum")


def _fitted(row: Row, width: int, sheet: Sheet) -> list[str]:
    number, cells = row
    if len(cells) == width:
        return cells
    if _extent(cells) > width or (len(cells) < width and sheet.separator):
        found = _extent(cells) if len(cells) > width else len(cells)
        raise InputError(
            f"{sheet.file}, {'line' if sheet.separator else 'row'} {number}: found {found} values "
            f"for {width} columns. Give each column a name and a value, and put quotes around "
            "a value that contains the separator."
        )
    return cells[:width] + [""] * (width - len(cells))


def _non_empty(rows: Iterable[Row], file: str, most_cells: int) -> list[Row]:
    kept, size = [], 0
    for number, cells in rows:
        size += max(len(cells), 1)
        limits.check_cells(size, file, most=most_cells)
        trimmed = [cell.strip() for cell in cells]
        if any(trimmed):
            kept.append((number, trimmed))
    return kept


def _read_text(file: File) -> Sheet:
    text = file.text()
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text, re.I):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _separator(text[: 2**22], file.name)
    limits.check_cells(text.count(separator), file.name, most=limits.MOST_TABLE_CELLS)
    # A quote that is never closed swallows the rest of the file, and with it this last row.
    ended = _split(f"{text}\n{_END}", separator, file.name)
    *rows, (number, last) = _non_empty(ended, file.name, limits.MOST_TABLE_CELLS)
    if last != [_END]:
        raise InputError(
            f"{file.name}, line {number}: a quote is never closed. Close or remove it."
        )
    return Sheet(file.name, rows, separator)


def _split(text: str, separator: str, file: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}, line {number}: {error}. Check for an unclosed quote.") from None


def _separator(text: str, file: str) -> str:
    """The separator that cuts the most rows into the same number of cells."""

    def agreement(separator: str) -> int:
        try:
            rows = list(islice(_split(text, separator, file), _SAMPLE_ROWS))
        except InputError:
            return 0
        widths = Counter(_extent(cells) and len(cells) for _, cells in rows)
        del widths[0]
        # Half of the rows must be cut, or a comma in a title would split a one-column file.
        cut = [count for width, count in widths.items() if width > 1]
        return max(cut) if 2 * sum(cut) >= widths.total() > 0 else 0

    best, lines = max(_SEPARATORS, key=agreement), text.strip().splitlines()[:_SAMPLE_ROWS] or [""]
    if agreement(best):
        return "\t" if _is_column_of_tags(lines, best) else best
    last_words = lines[-1].split()
    is_from_r = lines[0].startswith('"') and '" "' in lines[0]
    return " " if is_from_r or (len(last_words) > 1 and _is_data(last_words)) else ","


def _is_column_of_tags(lines: list[str], separator: str) -> bool:
    """One heading over lists of words, as against a title over a table."""
    words = {word.strip().casefold() for line in lines[1:] for word in line.split(separator)}
    is_ragged = len({line.count(separator) for line in lines[1:] if line.strip()}) > 1
    is_headed = plain_name(lines[0]) in ("tags", "labels") or (
        is_ragged and separator not in lines[0]
    )
    return is_headed and not _has_number(list(words)) and not words & set(TRUTH)


def _read_workbook(file: File, wanted: str | None) -> Sheet:
    content = file.read()
    if file.suffix != ".xls":
        open_archive(file.name, content)
    try:
        sheets = {
            name: rows
            for name, cells in _worksheets(content, file.suffix)
            if (rows := _non_empty(_as_text(cells), file.name, limits.MOST_WORKBOOK_CELLS))
        }
    except InputError:
        raise
    except Exception as error:  # The two libraries report damage with many kinds of error.
        raise damaged(file.name, error) from error
    tables = [name for name, rows in sheets.items() if any(_filled(c) > 1 for _, c in rows[1:])]
    choices = (
        [name for name in sheets if name.casefold() == wanted.casefold()] if wanted else tables
    )
    if len(choices) > 1 or (wanted and not choices):
        raise ChoiceNeededError(
            f"{file.name} has the sheets {listed(sheets)}. Choose one with --sheet "
            "(sheet= in Python).",
            "sheet",
            tables,
        )
    return Sheet(
        file.name, sheets[choices[0]] if choices else next(iter(sheets.values()), []), None
    )


def _worksheets(content: bytes, suffix: str) -> Iterator[tuple[str, Iterable[Iterable[Any]]]]:
    if suffix == ".xls":
        frames = pd.read_excel(
            io.BytesIO(content), None, header=None, dtype=object, na_filter=False
        )
        yield from ((name, frame.to_numpy().tolist()) for name, frame in frames.items())
        return
    # Imported here because it is slow to import and most runs never need it.
    import openpyxl

    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True):
        if sheet.sheet_state == "visible":
            # The size that a file declares is often wrong, and would pad every row to it.
            sheet.reset_dimensions()
            yield sheet.title, sheet.iter_rows(values_only=True)


def _as_text(rows: Iterable[Iterable[Any]]) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        yield number, [_cell_text(cell) for cell in cells]


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and isfinite(cell):
        return Stored(repr(cell))
    return "" if cell is None else str(cell)
