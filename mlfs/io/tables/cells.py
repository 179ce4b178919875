"""A grid of text to typed columns: numbers, dates, yes or no, or categories."""

from collections.abc import Iterable, Mapping

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Feature
from mlfs.data.words import MISSING, TRUTH, folded, is_id_name, is_missing
from mlfs.errors import quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.table import Table
from mlfs.io.tables.dates import read_dates
from mlfs.io.tables.grid import Grid
from mlfs.io.tables.numbers import MOSTLY, NumberReader

Categories = tuple[str, ...]


def table_of(grid: Grid, decimal: str | None, declared: Mapping[str, Categories]) -> Table:
    """`declared` gives the categories of some columns, in their order."""
    numbers, columns, values, notes = NumberReader(grid, decimal), [], [], list(grid.notes)
    for name, cells in zip(grid.names, grid.columns, strict=True):
        categories, column, note = _as_declared(cells, declared.get(name)) or typed_column(
            grid, numbers, name, cells
        )
        columns.append(Feature(name, categories))
        values.append(column)
        notes += [note] if note else []
    lines = np.array(grid.lines)
    return Table(columns, np.column_stack(values), grid.files, lines, grid.unit, notes=notes)


def typed_column(
    grid: Grid, numbers: NumberReader, name: str, cells: list[str]
) -> tuple[Categories | None, Array, str]:
    """A column's categories if it has any, its values, and a note if the reading may surprise."""
    if (values := numbers.read(name, cells, 1.0 if is_id_name(name) else MOSTLY)) is not None:
        return None, values, ""
    if (values := read_dates(grid, name, cells)) is not None:
        return None, values, f"Read {quoted(name)} as dates, in seconds since 1970."
    if {cell.casefold() for cell in cells} - MISSING <= set(TRUTH):
        return None, np.array([TRUTH.get(cell.casefold(), np.nan) for cell in cells]), ""
    categories, values = categories_of(map(from_spreadsheet, cells))
    has_numbers = 2 * sum(category.isdecimal() for category in categories) > len(categories)
    note = f"Read {quoted(name)} as categories, since it has words among its numbers."
    return categories, values, note if has_numbers else ""


def categories_of(cells: Iterable[str]) -> tuple[tuple[str, ...], Array]:
    """The sorted categories, alike whatever their letter case, and each cell's position."""
    cells = list(cells)
    key = {cell: folded(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    spelling = {key[cell]: cell for cell in reversed(key)}
    position = {word: code for code, word in enumerate(sorted(spelling))}
    codes = np.array([position[key[cell]] if cell in key else np.nan for cell in cells], float)
    return tuple(spelling[word] for word in position), codes


def _as_declared(
    cells: list[str], categories: Categories | None
) -> tuple[Categories, Array, str] | None:
    """None if nothing is declared, or if the file has been edited past the declaration."""
    if not categories:
        return None
    code = {"": np.nan} | {name.strip(): float(place) for place, name in enumerate(categories)}
    try:
        return categories, np.array([code[from_spreadsheet(cell)] for cell in cells]), ""
    except KeyError:
        return None
