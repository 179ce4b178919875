"""CSV and Excel files to a `Ranking`."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.numerals import Marks, is_number, numbers_of
from mlfs.data.rankings import Ranking
from mlfs.data.raw_column import RawColumn
from mlfs.data.words import folded, plain_name
from mlfs.errors import InputError, listed, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.files import File
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.table import Table
from mlfs.io.tables.gathering import table_of
from mlfs.io.tables.sheet_rows import Row, Sheet, count_filled
from mlfs.io.tables.sheets import read_only_sheet

_NAME = ("feature", "features", "featurename", "name", "attribute", "variable")
_INDEX = ("index", "indices", "idx", "featureindex", "featureid", "column", "ranking")
_SET = ("dataset", "data", "set")
_RANK = ("rank", "order", "position")
_SCORE = ("score", "scores", "weight", "importance")
_WHOLE = re.compile(r"\d+(\.0*)?|\d\.\d+e\+\d\d", re.I)


def read_ranking(
    path: str | Path, *, name: str | None = None, index_base: int | None = None
) -> Ranking:
    """A ranking from a CSV or Excel file. docs/own-method.md lists the layouts."""
    return ranking_from(File.at(path), name, index_base, str(path))


def ranking_from(file: File, name: str | None, index_base: int | None, source: str) -> Ranking:
    if index_base not in (None, 0, 1):
        raise InputError(f"Indices count from 0 or 1, not {quoted(index_base)}.")
    sheet = read_only_sheet(file)
    cells = _bare_list(sheet.rows)
    features = _indices_or_names(cells) if cells else _features(_table(sheet))
    return Ranking(name or file.stem, features, index_base, source)


def _bare_list(rows: list[Row]) -> list[str]:
    """One row or one column, without any title or heading. Empty for any other table."""
    if any(count_filled(cells) > 1 for _, cells in rows[1:]):
        return []
    cells = [from_spreadsheet(cell) for _, row in rows for cell in row if cell]
    for at, heading in enumerate(map(plain_name, cells[:5])):
        if heading in _NAME + _INDEX + _RANK and (at == 0 or " " in cells[0]):
            return [] if heading in _RANK else cells[at + 1 :]
    are_indices = all(map(_WHOLE.fullmatch, cells[1:]))
    is_title = are_indices and not _WHOLE.fullmatch(cells[0])
    # Above indices with no other 0, pandas's heading 0 cannot be told from the index 0.
    is_heading = cells[0] == "0" and (not are_indices or "0" in cells[1:])
    return cells[len(rows) > 1 and (is_title or is_heading) :]


def _indices_or_names(cells: list[str]) -> list[Any]:
    return [int(float(c)) for c in cells] if all(map(_WHOLE.fullmatch, cells)) else list(cells)


def _table(sheet: Sheet) -> Table:
    """A pandas Series gets headings that say what it holds."""
    (line, header), *body = sheet.rows
    first = [cells[0] for _, cells in body]
    if header == ["", "0"] and first == [str(row) for row in range(len(first))]:
        header = ["", "feature"]
    elif len(header) == 2 and not header[0] and not all(map(_WHOLE.fullmatch, first)):
        header = ["feature", "rank" if plain_name(header[1]) in (*_RANK, "ranking") else "score"]
    return table_of(replace(sheet, rows=[(line, header), *body]), ReadingOptions())


def _features(table: Table) -> list[Any] | dict[str, list[Any]]:
    columns = {plain_name(column.name): column for column in reversed(table.untyped)}

    def take(*headings: str) -> RawColumn | None:
        return next((columns.pop(heading) for heading in headings if heading in columns), None)

    if not (named := take(*_NAME, *_INDEX)):
        raise InputError(
            f"{table.file} has the columns {listed(table.names)}, but no features. Give one column "
            "or one row of their names or indices, or head their column feature or index."
        )
    # Beside another column of features, "ranking" holds their ranks.
    ranks, sets, scores = take(*_RANK, "ranking"), take(*_SET), take(*_SCORE)
    cells, marks = _filled(named, "feature"), Marks(table.untyped, None, table.layout.separator)
    # Beside a column of indices, a feature called "3" is surely a name.
    features = cells if take(*_INDEX) else _indices_or_names(cells)
    owners = _filled(sets, "data set") if sets else [""] * len(cells)
    order = np.arange(len(cells))
    if ranks:
        if (missing := np.isnan(numbers := numbers_of(ranks, marks))).any():
            place = table.place(int(missing.argmax()))
            raise InputError(f"{place}: the rank is missing. Number the rows 1, 2, 3, ...")
        order = np.argsort(numbers, kind="stable")
    elif scores and _rise(scores, owners, marks):
        raise InputError(
            f"{table.file} has scores that do not fall from row to row, and no ranks. "
            "Add a rank column, or sort it best first and remove the scores."
        )
    by_set, spelling = defaultdict(list), dict[str, str]()
    for row in order:
        by_set[spelling.setdefault(folded(owners[row]), owners[row])].append(features[row])
    return dict(by_set) if sets else by_set[""]


def _filled(column: RawColumn, what: str) -> list[str]:
    if "" in column.words:
        raise InputError(f"{column.place_of('')}: the {what} is missing. Give it.")
    return list(map(from_spreadsheet, column.texts()))


def _rise(scores: RawColumn, owners: list[str], marks: Marks) -> bool:
    if 2 * sum(map(is_number, scores.present)) <= len(scores.present):
        return False
    return bool((pd.Series(numbers_of(scores, marks)).groupby(np.array(owners)).diff() > 0).any())
