"""The sizes past which input is refused. Each is above the largest Mulan sets."""

from mlfs.errors import InputError

MOST_BYTES = 500 * 2**20
MOST_CELLS = 200_000_000
# Spreadsheet cells are read as text first, which takes more memory.
MOST_TABLE_CELLS = 50_000_000
# A workbook holds each cell as XML, which is far slower to read than text.
MOST_WORKBOOK_CELLS = 20_000_000
MOST_ARCHIVE_FILES = 1_000
MOST_XML_BYTES = 16 * 2**20
MOST_XML_DEPTH = 100


def check_bytes(size: int, file: str, verb: str = "is", most: int | None = None) -> None:
    most = most or MOST_BYTES
    if size > most:
        raise InputError(
            f"{file} {verb} over the limit of {most / 2**20:,.0f} MiB. "
            "Use fewer rows or columns, or load the data as arrays in Python."
        )


def check_cells(cells: int, file: str, what: str = "cells", most: int | None = None) -> None:
    most = most or MOST_CELLS
    if cells > most:
        raise InputError(
            f"{file} has over {most:,} {what}, which is the limit. Use fewer rows or columns."
        )
