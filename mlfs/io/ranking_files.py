"""CSV and Excel files to a `Ranking`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlfs.data.numerals import Marks, fit_numbers, numbers_of
from mlfs.data.rankings import Ranking
from mlfs.data.words import folded, plain_name
from mlfs.errors import InputError, listed, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.files import File
from mlfs.io.tables.grid import Grid, Sheet, grid_of
from mlfs.io.tables.sheets import read_only_sheet

_NAME_HEADINGS = ("feature", "features", "featurename", "name", "attribute", "variable")
_INDEX_HEADINGS = ("index", "indices", "idx", "featureindex", "featureid", "column", "ranking")
_SET_HEADINGS = ("dataset", "data", "set")
_RANK_HEADINGS = ("rank", "order", "position")
_WHOLE = re.compile(r"\d+(\.0*)?|\d\.\d+e\+\d\d", re.I)


def read_ranking(
    path: str | Path, *, name: str | None = None, index_base: int | None = None
) -> Ranking:
    """A ranking from a CSV or Excel file. docs/own-method.md lists the layouts."""
    return ranking_from(File.at(path), name, index_base, str(path))


def ranking_from(file: File, name: str | None, index_base: int | None, source: str) -> Ranking:
    if index_base not in (None, 0, 1):
        raise InputError(f"Indices count from 0 or 1, not {quoted(index_base)}.")
    sheet = _with_pandas_headings(read_only_sheet(file))
    rows = [[cell for cell in cells if cell] for _, cells in sheet.rows]
    if len(rows) > 1 and max(map(len, rows[1:])) > 1:
        return Ranking(name or file.stem, _from_table(sheet), index_base, source)
    cells = rows[0] if len(rows) == 1 else [row[0] for row in rows]
    if plain_name(cells[0]) in _RANK_HEADINGS:
        raise InputError(
            f"{file.name} has ranks but no features. Add a feature column or, if the numbers "
            "are the features' indices, head them index."
        )
    headings = [
        i
        for i, cell in enumerate(cells[:5])
        if plain_name(cell) in _NAME_HEADINGS + _INDEX_HEADINGS
    ]
    # A lone "name" at the top is a heading, and anything above it a title.
    first = headings[0] + 1 if headings and (headings[0] == 0 or " " in cells[0]) else 0
    if not first and len(cells) > 1 and all(map(_WHOLE.fullmatch, cells[1:])):
        first = 0 if _WHOLE.fullmatch(cells[0]) else 1
    return Ranking(name or file.stem, _parsed(cells[first:], file.name), index_base, source)


def _with_pandas_headings(sheet: Sheet) -> Sheet:
    """pandas heads an unnamed Series 0, and its index with nothing. Head them by what they hold."""
    (line, header), *body = sheet.rows
    if not body or any(len(cells) != len(header) for _, cells in body):
        return sheet
    first = [cells[0] for _, cells in body]
    are_names = not all(map(_WHOLE.fullmatch, first))
    # Above indices with no other 0, it cannot be told from the index 0.
    if header == ["0"] and (are_names or "0" in first):
        header = ["feature"]
    elif header == ["", "0"] and first == [str(row) for row in range(len(first))]:
        header = ["", "feature"]
    elif len(header) == 2 and not header[0] and are_names:
        holds_ranks = plain_name(header[1]) in (*_RANK_HEADINGS, "ranking")
        header = ["feature", "rank" if holds_ranks else "score"]
    return replace(sheet, rows=[(line, header), *body])


def _from_table(sheet: Sheet) -> list[Any] | dict[str, list[Any]]:
    grid = grid_of(sheet)
    named, counted = grid.find(*_NAME_HEADINGS), grid.find(*_INDEX_HEADINGS)
    # Beside another column of features, "ranking" holds their ranks.
    ranks = grid.find(
        *_RANK_HEADINGS, *["ranking"] * (named is not None or counted != grid.find("ranking"))
    )
    counted = None if counted == ranks else counted
    if named is None and counted is None:
        raise InputError(
            f"{grid.file} has the columns {listed(grid.names)}. Give one column or one row of "
            "features, or head their column feature or index."
        )
    cells = grid.texts(named if named is not None else counted or 0)
    if "" in cells:
        raise InputError(f"{grid.place(cells.index(''))}: the feature is missing. Name it.")
    # Beside a column of indices, a feature called "3" is surely a name.
    features = (
        list(map(from_spreadsheet, cells))
        if None not in (named, counted)
        else _parsed(cells, grid.file)
    )
    order = _order(grid, ranks)
    if (sets := grid.find(*_SET_HEADINGS)) is None:
        return [features[row] for row in order]
    by_dataset: dict[str, list[Any]] = {}
    owners, spelling = list(map(from_spreadsheet, grid.texts(sets))), dict[str, str]()
    if "" in owners:
        raise InputError(f"{grid.place(owners.index(''))}: the data set is missing. Name it.")
    for row in order:
        owner = spelling.setdefault(folded(owners[row]), owners[row])
        by_dataset.setdefault(owner, []).append(features[row])
    return by_dataset


def _order(grid: Grid, column: int | None) -> list[int]:
    if column is None:
        _check_sorted_by_score(grid)
        return list(range(len(grid.place.lines)))
    ranks = numbers_of(grid.cells[column], _marks(grid))
    if np.isnan(ranks).any():
        place = grid.place(int(np.isnan(ranks).argmax()))
        raise InputError(f"{place}: the rank is missing. Number the rows 1, 2, 3, ...")
    return np.argsort(ranks, kind="stable").tolist()


def _check_sorted_by_score(grid: Grid) -> None:
    """With no ranks, the file's order counts; scores in no order would suggest otherwise."""
    column = grid.find("score", "scores", "weight", "importance")
    typed = None if column is None else fit_numbers(grid.cells[column], _marks(grid))
    if typed is None:
        return
    sets = grid.find(*_SET_HEADINGS)
    steps = np.diff(typed[1])
    if sets is not None:
        steps = steps[np.diff(grid.cells[sets].codes) == 0]
    if (steps > 0).any():
        raise InputError(
            f"{grid.file} has scores that do not fall from row to row, and no ranks. "
            "Add a rank column, or sort it best first and remove the scores."
        )


def _marks(grid: Grid) -> Marks:
    return Marks(grid.cells, separator=grid.separator)


def _parsed(cells: list[str], file: str) -> list[Any]:
    if not cells:
        raise InputError(f"{file} lists no features. Give their names or indices, best first.")
    if all(map(_WHOLE.fullmatch, cells)):
        return [int(float(cell)) for cell in cells]
    return [from_spreadsheet(cell) for cell in cells]
