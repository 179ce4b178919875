"""A table of what each column costs."""

from os import PathLike

import numpy as np
import pandas as pd

from mlfs.data.dataset import Dataset
from mlfs.data.names import find_column, find_columns
from mlfs.data.numerals import Marks, numbers_of
from mlfs.data.raw_column import Places, RawColumn
from mlfs.errors import InputError, listed, quoted
from mlfs.io.files import File
from mlfs.io.loading import read_cells

_COST_WORDS = ("cost", "price")


def read_costs(source: str | PathLike[str] | File, data: Dataset) -> dict[str, float]:
    """A row for each priced column of `data`: its name and its cost. The header is optional."""
    table, known = read_cells(source), [*data.column_names, *data.label_names]
    file, separator = table.attrs["file"], table.attrs["separator"]
    names_at, costs_at = _positions(table, known, file)
    rows, lines = table.iloc[:, [names_at, costs_at]].to_numpy().tolist(), table.index.tolist()
    header = table.columns[[names_at, costs_at]].tolist()
    if find_column(header[0], known) is not None and any(map(str.isdigit, header[1])):
        rows, lines = [header, *rows], [lines[0] - 1, *lines]
    place = Places(file, str(table.index.name), lines)
    cells = RawColumn.of("cost", [cost for _, cost in rows], place)
    numbers = numbers_of(cells, Marks([cells], data.options.get("decimal"), separator))
    costs: dict[str, float] = {}
    for row, ((written, _), cost) in enumerate(zip(rows, numbers, strict=True)):
        name = known[find_columns([written], known, data.name, place(row))[0]]
        if name in costs:
            raise InputError(f"{place(row)}: {quoted(name)} has a cost already. Keep one of them.")
        if not 0 <= cost < np.inf:
            raise InputError(f"{place(row)}: give {quoted(name)} a cost from 0 up, or no row.")
        costs[name] = float(cost)
    return costs


def _positions(table: pd.DataFrame, known: list[str], file: str) -> tuple[int, int]:
    """Where the names are, and where the costs are."""
    names_at = int(table.isin(known).sum().argmax())
    others = [at for at in range(table.shape[1]) if at != names_at]
    if len(others) > 1:
        others = [at for at in others if any(w in table.columns[at].lower() for w in _COST_WORDS)]
    if len(others) != 1:
        raise InputError(
            f"{file} has the columns {listed(table.columns)}. Give it one with the names of the "
            'data\'s columns, and one called "cost".'
        )
    return names_at, others[0]
