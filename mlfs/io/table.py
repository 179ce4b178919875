"""Columns as a reader found them, before any is called a label or a feature."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.column_typing import loosely
from mlfs.data.dataset import dense
from mlfs.data.dates import moments_of
from mlfs.data.feature import Feature
from mlfs.data.names import check_unique
from mlfs.data.raw_column import Places, RawColumn, stacked
from mlfs.data.schema import check_finite
from mlfs.data.words import is_id_name
from mlfs.errors import InputError, listed
from mlfs.io import limits


@dataclass(frozen=True, eq=False)
class Table:
    """The `columns` whose types the file gives, held in `values`, and then the `untyped` ones.

    Those get a type only once they are known to be features. Row i is at `lines[i]` of the file.
    `text` names the columns that the file declares as free text. `label_count` is the file's own
    word on its labels: so many from the start or, if negative, from the end.
    """

    columns: list[Feature]
    values: Matrix
    file: str
    lines: Array
    unit: str = "line"
    text: frozenset[str] = frozenset()
    label_count: int | None = None
    notes: list[str] = field(default_factory=list)
    untyped: list[RawColumn] = field(default_factory=list)
    separator: str | None = None

    def __post_init__(self) -> None:
        check_unique(self.names, self.file)
        stored = self.values.data if sparse.issparse(self.values) else self.values
        if np.isinf(stored).any():
            index = int((abs(self.values) == np.inf).nonzero()[1][0])
            check_finite(self.cells(index), self.column(index))

    @classmethod
    def of_cells(cls, untyped: list[RawColumn], place: Places, **facts: Any) -> "Table":
        nothing, lines = np.empty((len(place.lines), 0)), np.asarray(place.lines)
        return cls([], nothing, place.file, lines, place.unit, untyped=untyped, **facts)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns] + [cells.name for cells in self.untyped]

    def named(self, name: str) -> RawColumn:
        return self.cells(self._positions[name])

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    def cells(self, index: int) -> RawColumn:
        if index >= len(self.columns):
            return self.untyped[index - len(self.columns)]
        column, values = self.columns[index], self.column(index)
        if column.categories is not None:
            codes = np.nan_to_num(values, nan=-1).astype(int)
            values = pd.Categorical.from_codes(codes, column.categories)
        elif column.is_date:
            values = pd.array(moments_of(values))
        return RawColumn(column.name, values, Places(self.file, self.unit, self.lines))

    def bits(self, names: list[str]) -> Array | None:
        """These columns at once, if the file declares them as numbers and all are 0 or 1."""
        plain = {
            c.name: j for j, c in enumerate(self.columns) if c.categories in (None, ("0", "1"))
        }
        if not plain.keys() >= set(names):
            return None
        block = self.values[:, [plain[name] for name in names]]
        stored = block.data if sparse.issparse(block) else block
        return dense(block.astype(np.int32)) if np.isin(stored, (0, 1)).all() else None

    def preview(self, rows: int = 4, per_end: int = 25) -> dict[str, list[str]]:
        """The first rows of the columns at either end, which is where labels usually are."""
        every = range(len(self.names))
        ends = sorted({*every[:per_end], *every[-per_end:]})
        return {self.names[j]: self.cells(j).head(rows).texts().tolist() for j in ends}

    def column(self, index: int) -> Array:
        if not sparse.issparse(self.values):
            return self.values[:, index]
        matrix, filled = self._by_column, np.zeros(len(self))
        entries = slice(matrix.indptr[index], matrix.indptr[index + 1])
        filled[matrix.indices[entries]] = matrix.data[entries]
        return filled

    @cached_property
    def _by_column(self) -> Matrix:
        return self.values.tocsc()


def whole_column(tables: list[Table], name: str) -> RawColumn:
    """The training rows' cells and then any test rows'."""
    return stacked([table.named(name) for table in tables])


def no_rows(file: str) -> InputError:
    return InputError(f"{file} has no rows of data. Check that the whole file was saved.")


def append_labels(features: Table, labels: Table) -> Table:
    """A features file and a labels file side by side. A column that both have matches the rows."""
    if len(features) != len(labels):
        raise InputError(
            f"{features.file} has {len(features):,} rows, but {labels.file} has {len(labels):,}. "
            "Give each row of features one row of labels."
        )
    limits.LABEL_CELLS.check(len(labels) * len(labels.names), labels.file)
    known = set(features.names)
    shared = [name for name in labels.names if name in known]
    own = [labels.cells(index) for index, name in enumerate(labels.names) if name not in known]
    kept = [cells for cells in own if not (is_id_name(cells.name) and len(cells.words) > 2)]
    if not kept:
        raise InputError(
            f"Every column of {labels.file} is also in {features.file}. "
            "Give that file alone, and name its labels."
        )
    if shared:
        order = _matching_rows(features, labels, shared)
        kept = [cells.take(order) for cells in kept]
    return replace(
        features,
        untyped=features.untyped + kept,
        label_count=-len(kept),
        notes=features.notes + labels.notes,
    )


def _matching_rows(features: Table, labels: Table, shared: list[str]) -> Array:
    def keys(table: Table) -> list[tuple[str, ...]]:
        columns = [table.named(name) for name in shared]
        spelt = [cells.spread(map(loosely, cells.words), object) for cells in columns]
        return list(zip(*spelt, strict=True))

    ours, row_of = keys(features), {key: row for row, key in enumerate(keys(labels))}
    if len(row_of) < len(labels) or set(ours) != set(row_of):
        raise InputError(
            f"{features.file} and {labels.file} both have {listed(shared)}, but it does not pair "
            "their rows one to one. Make it a unique key, or remove it from one file."
        )
    return np.array([row_of[key] for key in ours])
