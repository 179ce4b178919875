"""The sizes past which input is refused. Each is above the largest Mulan sets."""

from dataclasses import dataclass

from mlfs.errors import InputError

_MIB = 2**20
_IN_PYTHON = "or read the data in Python and pass it to mlfs.load"


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    advice: str

    def check(self, amount: int, where: str) -> None:
        if amount > self.most:
            raise InputError(f"{where}: the data is over the limit of {self}. {self.advice}")

    def __str__(self) -> str:
        return f"{self.most // _MIB if self.unit.startswith('MiB') else self.most:,} {self.unit}"


BYTES = Limit(500 * _MIB, "MiB unpacked", f"Keep fewer rows or columns, {_IN_PYTHON}.")
ROWS = Limit(25_000_000, "rows", "Keep a sample of the rows.")
COLUMNS = Limit(2_000_000, "columns", "Leave out the rarest columns, and number the rest in order.")
# A sparse matrix counts only the values that it stores.
CELLS = Limit(
    200_000_000,
    "stored values",
    "Keep fewer rows or columns. Zeros do not count if the data is saved as sparse.",
)
LABEL_CELLS = Limit(
    200_000_000, "rows x labels", "Leave out the rarest labels, or keep fewer rows."
)
# A table's cells are read as text first, which takes more memory.
TABLE_CELLS = Limit(50_000_000, "cells in a table", f"Keep fewer rows or columns, {_IN_PYTHON}.")
# A workbook holds each cell as XML, which is far slower to read than text.
WORKBOOK_CELLS = Limit(
    20_000_000,
    "cells in a workbook",
    f"Save the one sheet as CSV, which may have {TABLE_CELLS.most:,}.",
)
ARCHIVE_FILES = Limit(1_000, "files in a zip", "Zip only the files of the data set.")
ARCHIVE_DEPTH = Limit(3, "zips inside one another", "Unpack it, and give the innermost zip.")
XML_BYTES = Limit(16 * _MIB, "MiB of XML", "Keep only the list of labels in it.")
XML_DEPTH = Limit(100, "levels of XML", "List the labels side by side.")
