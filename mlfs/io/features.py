"""A table's features: typed by the training rows alone, and read alike in the test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.column_typing import fit_column, read_column, with_unseen
from mlfs.data.feature import Feature
from mlfs.data.numerals import Marks
from mlfs.data.raw_column import RawColumn
from mlfs.data.schema import check_finite
from mlfs.data.words import is_id_name
from mlfs.io.table import Table
from mlfs.progress import tracked

_NEARLY_EVERY_ROW = 0.9
_FEWEST_IDENTIFIERS = 4
_MOST_CATEGORIES = 1_000


@dataclass(frozen=True)
class Typed:
    features: tuple[Feature, ...]
    values: Matrix
    notes: list[str]
    identifiers: list[str] = field(default_factory=list)


def fit_features(
    table: Table, names: Sequence[str], decimal: str | None, declared: Mapping[str, Feature]
) -> Typed:
    """The columns of these names, but for those that turn out to be identifiers."""
    wanted = set(names)
    given = [j for j, column in enumerate(table.columns) if column.name in wanted]
    identifiers = [table.names[j] for j in given if _is_declared_identifier(table, j)]
    given = [j for j in given if table.names[j] not in identifiers]
    features, notes = [table.columns[j] for j in given], []
    untyped = [cells for cells in table.untyped if cells.name in wanted]
    identifiers += [cells.name for cells in untyped if cells.name in table.text]
    untyped = [cells for cells in untyped if cells.name not in table.text]
    marks, block = _marks(table, untyped, decimal), np.empty((len(table), len(untyped)), order="F")
    for cells in tracked(untyped, len(untyped)):
        feature, values, note = fit_column(cells, marks, declared.get(cells.name))
        check_finite(cells, values)
        if is_identifier(feature, values):
            identifiers.append(cells.name)
        else:
            block[:, len(features) - len(given)] = values
            features.append(feature)
            notes += [note] if note else []
    values = _beside(table.values[:, given], block[:, : len(features) - len(given)])
    return Typed(tuple(features), values, notes, identifiers)


def read_features(table: Table, fitted: Sequence[Feature], decimal: str | None) -> Typed:
    """Other rows in the terms of `fitted`, which gain any categories that only these rows have."""
    position = {name: index for index, name in enumerate(table.names)}
    own = set(table.columns)
    alike = [j for j, feature in enumerate(fitted) if feature in own]
    others = [j for j, feature in enumerate(fitted) if feature not in own]
    columns = [table.named(fitted[j].name) for j in others]
    features, notes = list(fitted), []
    marks, block = _marks(table, columns, decimal), np.empty((len(table), len(others)), order="F")
    for j, cells, out in tracked(zip(others, columns, block.T, strict=True), len(others)):
        features[j] = with_unseen(fitted[j], cells)
        out[:], note = read_column(features[j], cells, marks)
        check_finite(cells, out)
        notes += [note] if note else []
    values = _beside(table.values[:, [position[fitted[j].name] for j in alike]], block)
    if alike and others:
        values = values[:, np.argsort(alike + others)]
    return Typed(tuple(features), values, notes)


def is_identifier(feature: Feature, values: Array) -> bool:
    """Whether a column tells rows apart, so that counting would pick it first."""
    if feature.is_nominal:
        present = values[~np.isnan(values)]
        enough = max(_NEARLY_EVERY_ROW * len(present), _FEWEST_IDENTIFIERS)
        return len(np.unique(present)) >= min(enough, _MOST_CATEGORIES + 1)
    if not _may_number_rows(feature) or len(values) < _FEWEST_IDENTIFIERS:
        return False
    if feature.name == "column 1":
        # With no header to name it, only a running number gives a row number away.
        return bool((np.diff(values) == 1).all())
    enough = max(_NEARLY_EVERY_ROW * len(values), _FEWEST_IDENTIFIERS)
    return len(np.unique(values)) >= enough and bool((values % 1 == 0).all())


def _may_number_rows(feature: Feature) -> bool:
    return feature.categories is None and (feature.name == "column 1" or is_id_name(feature.name))


def _is_declared_identifier(table: Table, index: int) -> bool:
    column = table.columns[index]
    if column.name in table.text:
        return True
    is_suspect = column.is_nominal or _may_number_rows(column)
    return is_suspect and is_identifier(column, table.column(index))


def _marks(table: Table, columns: list[RawColumn], decimal: str | None) -> Marks:
    return Marks(columns, decimal, table.separator)


def _beside(left: Matrix, right: Array) -> Matrix:
    if not right.shape[1] or not left.shape[1]:
        return right if right.shape[1] else left
    if sparse.issparse(left):
        return sparse.hstack([left, sparse.csr_array(right)], format="csr")
    return np.hstack([left, right])
