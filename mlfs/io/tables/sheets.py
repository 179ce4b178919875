"""A text file or a workbook to rows of text."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import xlrd

from mlfs.data.raw_column import text_of
from mlfs.errors import ChoiceNeededError, InputError, listed
from mlfs.io import limits
from mlfs.io.budget import admit
from mlfs.io.files import WORKBOOKS, File, damaged, open_archive
from mlfs.io.table import no_rows
from mlfs.io.tables.grid import (
    Row,
    Sheet,
    count_filled,
)
from mlfs.io.tables.text import read_text


def read_sheet(file: File, sheet: str | None = None, in_blocks: bool = True) -> Sheet:
    found = _read_workbook(file, sheet) if file.suffix in WORKBOOKS else read_text(file, in_blocks)
    if not found.rows:
        raise no_rows(file.name)
    return found


def read_only_sheet(file: File) -> Sheet:
    """For small tables, whose readers have no option to choose a sheet."""
    admit([file])
    try:
        return read_sheet(file, in_blocks=False)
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
