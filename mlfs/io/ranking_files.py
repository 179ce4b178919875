"""CSV and Excel files to a `Ranking`."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.numerals import Marks, numbers_of, numbers_or_none
from mlfs.data.rankings import Ranking
from mlfs.data.words import folded, plain_name
from mlfs.errors import InputError, listed, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.files import File
from mlfs.io.tables.grid import Grid, grid_of
from mlfs.io.tables.sheet_rows import Sheet, count_filled
from mlfs.io.tables.sheets import read_only_sheet

_NAME = ("feature", "features", "featurename", "name", "attribute", "variable")
_INDEX = ("index", "indices", "idx", "featureindex", "featureid", "column", "ranking")
_SET = ("dataset", "data", "set")
_RANK = ("rank", "order", "position")
_WHOLE = re.compile(r"\d+(\.0*)?|\d\.\d+e\+\d\d", re.I)


def read_ranking(
    path: str | Path, *, name: str | None = None, index_base: int | None = None
) -> Ranking:
    """A ranking from a CSV or Excel file. docs/own-method.md lists the layouts."""
    return ranking_from(File.at(path), name, index_base, str(path))


def ranking_from(file: File, name: str | None, index_base: int | None, source: str) -> Ranking:
    if index_base not in (None, 0, 1):
        raise InputError(f"Indices count from 0 or 1, not {quoted(index_base)}.")
    return Ranking(
        name or file.stem, _features(grid_of(_headed(read_only_sheet(file)))), index_base, source
    )


def _headed(sheet: Sheet) -> Sheet:
    """A bare list, and a pandas Series, as a table with headings that say what it holds."""
    (line, header), *body = sheet.rows
    first = [cells[0] for _, cells in body]
    are_names = not all(map(_WHOLE.fullmatch, first))
    if not body or all(count_filled(cells) == 1 for _, cells in body):
        body = [(n, [cell]) for n, cells in sheet.rows for cell in cells if cell]
        cells = [plain_name(cell) for _, (cell,) in body]
        headings = [n for n, cell in enumerate(cells[:5]) if cell in _NAME + _INDEX + _RANK]
        # Anything above a heading is a title, and so is a word above indices.
        if headings and (headings[0] == 0 or " " in header[0]):
            return replace(sheet, rows=body[headings[0] :])
        is_title = bool(first) and not are_names and not _WHOLE.fullmatch(header[0])
        # Above indices with no other 0, pandas's heading 0 cannot be told from the index 0.
        header, body = (
            ["feature"],
            body[is_title or (header == ["0"] and (are_names or "0" in first)) :],
        )
    elif header == ["", "0"] and first == [str(row) for row in range(len(first))]:
        header = ["", "feature"]
    elif len(header) == 2 and not header[0] and are_names:
        header = ["feature", "rank" if plain_name(header[1]) in (*_RANK, "ranking") else "score"]
    return replace(sheet, rows=[(line, header), *body])


def _features(grid: Grid) -> list[Any] | dict[str, list[Any]]:
    columns = [found for found in (grid.find(*_NAME), grid.find(*_INDEX)) if found is not None]
    if not columns:
        raise InputError(
            f"{grid.file} has the columns {listed(grid.names)}, but no features. Give one column "
            "or one row of their names or indices, or head their column feature or index."
        )
    # Beside another column of features, "ranking" holds their ranks.
    ranks = grid.find(*_RANK, *["ranking"] * (columns[0] != grid.find("ranking")))
    cells, sets = _filled(grid, columns[0], "feature"), grid.find(*_SET)
    # Beside a column of indices, a feature called "3" is surely a name.
    are_indices = len({*columns} - {ranks}) == 1 and all(map(_WHOLE.fullmatch, cells))
    features = [int(float(cell)) if are_indices else cell for cell in cells]
    owners = [""] * len(cells) if sets is None else _filled(grid, sets, "data set")
    by_set, spelling = defaultdict(list), dict[str, str]()
    for row in _order(grid, ranks, owners):
        by_set[spelling.setdefault(folded(owners[row]), owners[row])].append(features[row])
    return by_set[""] if sets is None else dict(by_set)


def _filled(grid: Grid, column: int, what: str) -> list[str]:
    if "" in (cells := grid.texts(column)):
        raise InputError(f"{grid.place(cells.index(''))}: the {what} is missing. Give it.")
    return list(map(from_spreadsheet, cells))


def _order(grid: Grid, ranks: int | None, owners: list[str]) -> list[int]:
    marks = Marks(grid.cells, separator=grid.separator)
    if ranks is not None:
        if (missing := np.isnan(numbers := numbers_of(grid.cells[ranks], marks))).any():
            place = grid.place(int(missing.argmax()))
            raise InputError(f"{place}: the rank is missing. Number the rows 1, 2, 3, ...")
        return np.argsort(numbers, kind="stable").tolist()
    # With no ranks the file's order counts, but scores in another order would suggest otherwise.
    column = grid.find("score", "scores", "weight", "importance")
    scores = None if column is None else numbers_or_none(grid.cells[column], marks)
    if scores is not None and (pd.Series(scores).groupby(np.array(owners)).diff() > 0).any():
        raise InputError(
            f"{grid.file} has scores that do not fall from row to row, and no ranks. "
            "Add a rank column, or sort it best first and remove the scores."
        )
    return list(range(len(owners)))
