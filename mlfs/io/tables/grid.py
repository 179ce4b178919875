"""A small table of text, for the readers of scores and rankings."""

from dataclasses import dataclass, field
from functools import cached_property

from mlfs.data.raw_column import Places, RawColumn
from mlfs.data.words import plain_name
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.tables.gathering import table_of
from mlfs.io.tables.sheet_rows import Sheet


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


def grid_of(sheet: Sheet) -> Grid:
    table = table_of(sheet, ReadingOptions())
    return Grid(table.untyped, table.place, sheet.separator, bool(table.layout.header), table.notes)
