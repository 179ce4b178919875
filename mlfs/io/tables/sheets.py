"""A text file or a workbook to rows of text."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

import xlrd

from mlfs.data.raw_column import UNSAVED_FORMULA, text_of
from mlfs.data.reading import Layout
from mlfs.errors import ChoiceNeededError, InputError, listed
from mlfs.io import limits
from mlfs.io.budget import admit
from mlfs.io.files import WORKBOOKS, File, open_archive, reporting_damage
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.table import no_rows
from mlfs.io.tables.sheet_rows import Row, Sheet, count_filled
from mlfs.io.tables.text import read_text

_NO_VALUE = re.compile(rb"f>(<v ?/>|<v></v>|</c>)")


def read_sheet(file: File, options: ReadingOptions, is_whole: bool = False) -> Sheet:
    """A text file is read as it is needed, unless the sheet `is_whole`."""
    if file.suffix in WORKBOOKS:
        found = _read_workbook(file, options.sheet)
    else:
        top = None if is_whole else max([0, *(options.header or ())]) + len(options.skip or ())
        found = read_text(file, options.separator, top)
    if not found.rows:
        raise no_rows(file.name)
    return found


def read_only_sheet(file: File) -> Sheet:
    """For small tables, whose readers have no option to choose a sheet."""
    admit([file])
    try:
        return read_sheet(file, ReadingOptions(), is_whole=True)
    except ChoiceNeededError as error:
        raise InputError(
            f"{file.name} has tables on the sheets {listed(error.choices)}. "
            f"Save the one to use as CSV."
        ) from None


def _rows(values: Iterable[Iterable[Any]], file: str) -> list[Row]:
    """As text, but for the empty ones."""
    rows, size = [], 0
    for number, cells in enumerate((list(map(text_of, row)) for row in values), 1):
        limits.WORKBOOK_CELLS.check(size := size + max(len(cells), 1), file)
        rows += [(number, cells)] if any(cells) else []
    return rows


def _read_workbook(file: File, wanted: str | None) -> Sheet:
    content = file.read()
    if file.suffix != ".xls":
        open_archive(file.name, content)
    with reporting_damage(file.name):
        found = (_old_worksheets if file.suffix == ".xls" else _worksheets)(content)
        sheets = {name: rows for name, cells in found if (rows := _rows(cells, file.name))}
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
            answers={name: {"sheet": name} for name in tables},
        )
    name = choices[0] if choices else next(iter(sheets), "")
    return Sheet(Layout(file.name, sheet=name, sheets=tuple(tables)), sheets.get(name, []))


def _old_worksheets(content: bytes) -> Iterator[tuple[str, Iterable[Iterable[Any]]]]:
    book = xlrd.open_workbook(file_contents=content, ragged_rows=True, logfile=io.StringIO())

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return cell.value

    for sheet in book.sheets():
        if not sheet.visibility:
            yield sheet.name, (map(value, row) for row in sheet.get_rows())


def _worksheets(content: bytes) -> Iterator[tuple[str, Iterable[Iterable[Any]]]]:
    # Imported here because it is slow to import and most runs never need it.
    import openpyxl

    def book(data_only: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)

    def value(saved: Any, typed: Any) -> Any:
        is_unsaved = typed.data_type == "f" and saved.value is None and saved.data_type == "n"
        return UNSAVED_FORMULA if is_unsaved else saved.value

    # A program that writes formulas may not work them out. Finding those takes a second reading.
    with open_archive("", content) as parts:
        names = [name for name in parts.namelist() if "worksheets/" in name]
        has_unsaved = any(_NO_VALUE.search(parts.read(name)) for name in names)
    for sheet, *formulas in zip(*map(book, [True, False][: 1 + has_unsaved]), strict=True):
        if sheet.sheet_state == "visible":
            for own in sheet, *formulas:
                # The size that a file declares is often wrong, and would pad every row to it.
                own.reset_dimensions()
            if formulas:
                yield (
                    sheet.title,
                    (map(value, *rows) for rows in zip(sheet, formulas[0], strict=True)),
                )
            else:
                yield sheet.title, sheet.iter_rows(values_only=True)
