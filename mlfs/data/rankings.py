"""A ranking of features that was made elsewhere."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.data.files import File
from mlfs.data.grid import Grid, Sheet, grid_of
from mlfs.data.numbers import NumberReader
from mlfs.data.sheets import read_only_sheet
from mlfs.data.words import folded, plain_name
from mlfs.errors import InputError, MethodError, listed, near_match, quoted
from mlfs.escaping import from_spreadsheet

_NAME_HEADINGS = ("feature", "features", "featurename", "name", "attribute", "variable")
_INDEX_HEADINGS = ("index", "indices", "idx", "featureindex", "featureid", "column", "ranking")
_SET_HEADINGS = ("dataset", "data", "set")
_RANK_HEADINGS = ("rank", "order", "position")
_WHOLE = re.compile(r"\d+(\.0*)?|\d\.\d+e\+\d\d", re.I)


@dataclass(frozen=True)
class Ranking:
    """Features from best to worst, as names or indices; or a mapping of those by data set.

    Indices count from `index_base`. If that is None, the ranking must show it by holding
    0 or the number of features.
    """

    name: str
    features: Sequence[Any] | Mapping[str, Sequence[Any]]
    index_base: int | None = 0
    source: str | None = None

    def check_against(self, datasets: Sequence[Dataset]) -> None:
        """Refuse a ranking that is ambiguous, or that fits none of the data sets."""
        if (
            len(datasets) > 1
            and not isinstance(self.features, Mapping)
            and _are_indices(self.features)
        ):
            raise InputError(
                f"{self.name} gives indices but not their data set. Add a dataset column, "
                "or use feature names."
            )
        misfits = []
        for data in datasets:
            try:
                self.indices_for(data)
            except MethodError as error:
                misfits.append(str(error))
        if len(misfits) == len(datasets):
            raise InputError(misfits[0])

    def indices_for(self, data: Dataset) -> Array:
        features = self.features
        if isinstance(features, Mapping):
            by_name = {name.casefold(): ranked for name, ranked in features.items()}
            if data.name.casefold() not in by_name:
                raise MethodError(f"{self.name} ranks {listed(features)}, but not {data.name}.")
            features = by_name[data.name.casefold()]
        if twice := [feature for feature, count in Counter(features).items() if count > 1]:
            raise InputError(f"{self.name} lists {listed(twice)} twice. List each feature once.")
        indices = (
            self._counted(features, data) if _are_indices(features) else self._named(features, data)
        )
        return np.array(indices, dtype=np.int64)

    def _named(self, names: Sequence[Any], data: Dataset) -> list[int]:
        position = {folded(name): index for index, name in enumerate(data.feature_names)}
        position |= {name: index for index, name in enumerate(data.feature_names)}
        for name in map(str, names):
            if position.setdefault(name, position.get(folded(name), -1)) < 0:
                raise MethodError(
                    f"{self.name} lists {quoted(name)}, which is not a feature of {data.name}."
                    f"{near_match(name, data.feature_names)}"
                )
        return [position[str(name)] for name in names]

    def _counted(self, numbers: Sequence[int], data: Dataset) -> list[int]:
        low, high, base = min(numbers), max(numbers), self.index_base
        if base is None and low > 0 and high < data.n_features:
            raise InputError(
                f"The indices in {self.name} may count from 0 or, as in MATLAB, from 1. Say which "
                "with --index-base (index_base= in Python), or use feature names."
            )
        base = min(low, 1) if base is None else base
        if low < base or high >= data.n_features + base:
            raise MethodError(
                f"{self.name} has the index {low if low < base else high}, but those of "
                f"{data.name} run from {base} to {data.n_features + base - 1}."
            )
        return [number - base for number in numbers]


def read_ranking(
    path: str | Path, *, name: str | None = None, index_base: int | None = None
) -> Ranking:
    """A ranking from a CSV or Excel file. docs/own-method.md lists the layouts."""
    return ranking_from(File.at(path), name, index_base, str(path))


def ranking_from(file: File, name: str | None, index_base: int | None, source: str) -> Ranking:
    if index_base not in (None, 0, 1):
        raise InputError(f"Indices count from 0 or 1, not {quoted(index_base)}.")
    sheet = read_only_sheet(file)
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
    cells = grid.columns[named if named is not None else counted or 0]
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
    for row in order:
        by_dataset.setdefault(from_spreadsheet(grid.columns[sets][row]), []).append(features[row])
    return by_dataset


def _order(grid: Grid, column: int | None) -> list[int]:
    if column is None:
        _check_sorted_by_score(grid)
        return list(range(len(grid.lines)))
    ranks = NumberReader(grid).read(grid.names[column], grid.columns[column], least_share=0)
    assert ranks is not None
    if np.isnan(ranks).any():
        place = grid.place(int(np.isnan(ranks).argmax()))
        raise InputError(f"{place}: the rank is missing. Number the rows 1, 2, 3, ...")
    return np.argsort(ranks, kind="stable").tolist()


def _check_sorted_by_score(grid: Grid) -> None:
    """With no ranks, the file's order counts; scores in no order would suggest otherwise."""
    column = grid.find("score", "scores", "weight", "importance")
    scores = None if column is None else NumberReader(grid).read("score", grid.columns[column])
    if scores is None:
        return
    sets = grid.find(*_SET_HEADINGS)
    steps = np.diff(scores)
    if sets is not None:
        steps = steps[np.array(grid.columns[sets][1:]) == np.array(grid.columns[sets][:-1])]
    if (steps > 0).any():
        raise InputError(
            f"{grid.file} has scores that do not fall from row to row, and no ranks. "
            "Add a rank column, or sort it best first and remove the scores."
        )


def _parsed(cells: list[str], file: str) -> list[Any]:
    if not cells:
        raise InputError(f"{file} lists no features. Give their names or indices, best first.")
    if all(map(_WHOLE.fullmatch, cells)):
        return [int(float(cell)) for cell in cells]
    return [from_spreadsheet(cell) for cell in cells]


def _are_indices(features: Sequence[Any]) -> bool:
    return len(features) > 0 and all(isinstance(feature, Integral) for feature in features)
