"""CSV, TSV and Excel files to rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import xlrd

from mlfs.data.cells import text_of
from mlfs.data.words import TRUTH, plain_name
from mlfs.errors import ChoiceNeededError, InputError, listed
from mlfs.io import limits
from mlfs.io.files import WORKBOOKS, File, damaged, open_archive
from mlfs.io.table import no_rows
from mlfs.io.tables.grid import (
    SAMPLE_ROWS,
    Row,
    Sheet,
    count_filled,
    extent_of,
    has_number,
    is_data,
)

# In order of preference: where two fit equally, the comma is more likely part of a number.
_SEPARATORS = "\t;,|"
_END = "\x03"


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


def _non_empty(rows: Iterable[Row], file: str, limit: limits.Limit) -> list[Row]:
    kept, size = [], 0
    for number, cells in rows:
        size += max(len(cells), 1)
        limit.check(size, file)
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
    # A quote that is never closed swallows the rest of the file, and with it this last row.
    ended = _split(f"{text}\n{_END}", separator, file.name)
    *rows, (number, last) = _non_empty(ended, file.name, limits.TABLE_CELLS)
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
            rows = list(islice(_split(text, separator, file), SAMPLE_ROWS))
        except InputError:
            return 0
        widths = Counter(extent_of(cells) and len(cells) for _, cells in rows)
        del widths[0]
        # Half of the rows must be cut, or a comma in a title would split a one-column file.
        cut = [count for width, count in widths.items() if width > 1]
        return max(cut) if 2 * sum(cut) >= widths.total() > 0 else 0

    best, lines = max(_SEPARATORS, key=agreement), text.strip().splitlines()[:SAMPLE_ROWS] or [""]
    if agreement(best):
        return "\t" if _is_column_of_tags(lines, best) else best
    last_words = lines[-1].split()
    is_from_r = lines[0].startswith('"') and '" "' in lines[0]
    return " " if is_from_r or (len(last_words) > 1 and is_data(last_words)) else ","


def _is_column_of_tags(lines: list[str], separator: str) -> bool:
    """One heading over lists of words, as against a title over a table."""
    words = {word.strip().casefold() for line in lines[1:] for word in line.split(separator)}
    is_ragged = len({line.count(separator) for line in lines[1:] if line.strip()}) > 1
    is_headed = plain_name(lines[0]) in ("tags", "labels") or (
        is_ragged and separator not in lines[0]
    )
    return is_headed and not has_number(list(words)) and not words & set(TRUTH)


def _read_workbook(file: File, wanted: str | None) -> Sheet:
    content = file.read()
    if file.suffix != ".xls":
        open_archive(file.name, content)
    try:
        sheets = {
            name: rows
            for name, cells in (_old_worksheets if file.suffix == ".xls" else _worksheets)(content)
            if (rows := _non_empty(_as_text(cells), file.name, limits.WORKBOOK_CELLS))
        }
    except InputError:
        raise
    except Exception as error:  # The two libraries report damage with many kinds of error.
        raise damaged(file.name, error) from error
    tables = [
        name for name, rows in sheets.items() if any(count_filled(c) > 1 for _, c in rows[1:])
    ]
    choices = (
        [name for name in sheets if name.casefold() == wanted.casefold()] if wanted else tables
    )
    if len(choices) > 1 or (wanted and not choices):
        raise ChoiceNeededError(
            f"{file.name} has the sheets {listed(sheets)}. Choose one with `sheet=`.",
            "sheet",
            tables,
        )
    return Sheet(
        file.name, sheets[choices[0]] if choices else next(iter(sheets.values()), []), None
    )


def _old_worksheets(content: bytes) -> Iterator[tuple[str, Iterable[Iterable[Any]]]]:
    book = xlrd.open_workbook(file_contents=content, ragged_rows=True, logfile=io.StringIO())

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        is_whole = cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer()
        return int(cell.value) if is_whole else cell.value

    for sheet in book.sheets():
        if not sheet.visibility:
            yield sheet.name, (map(value, row) for row in sheet.get_rows())


def _worksheets(content: bytes) -> Iterator[tuple[str, Iterable[Iterable[Any]]]]:
    # Imported here because it is slow to import and most runs never need it.
    import openpyxl

    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True):
        if sheet.sheet_state == "visible":
            # The size that a file declares is often wrong, and would pad every row to it.
            sheet.reset_dimensions()
            yield sheet.title, sheet.iter_rows(values_only=True)


def _as_text(rows: Iterable[Iterable[Any]]) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        yield number, [text_of(cell) for cell in cells]
