"""Columns as a reader found them, before any is called a label or a feature."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import dense
from mlfs.data.dates import moments_of
from mlfs.data.feature import Feature
from mlfs.data.names import check_unique
from mlfs.data.numerals import Marks
from mlfs.data.raw_column import Places, RawColumn, stacked, text_of
from mlfs.data.reading import Layout
from mlfs.data.schema import check_finite
from mlfs.data.words import is_id_name, loosely
from mlfs.errors import InputError, listed
from mlfs.io import limits
from mlfs.io.reading_options import LAYOUT, ReadingOptions

_TOP_ROWS, _TOP_COLUMNS_AT_EACH_END = 8, 100


@dataclass(frozen=True, eq=False)
class Table:
    """The `columns` whose types the file gives, held in `values`, and the `untyped` ones.

    They stand in that order, or in `order`. `text` names the
    columns that the file declares as strings. `label_count` is the file's own word on its labels:
    so many from the start or, if negative, from the end. `evidence` is the top, as it was written,
    of the columns of a text file that went straight to numbers.
    """

    columns: list[Feature]
    values: Matrix
    place: Places
    text: frozenset[str] = frozenset()
    label_count: int | None = None
    notes: list[str] = field(default_factory=list)
    untyped: list[RawColumn] = field(default_factory=list)
    order: list[str] | None = None
    layout: Layout = field(default_factory=Layout)
    evidence: list[RawColumn] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_unique(self.names, self.file)
        stored = self.values.data if sparse.issparse(self.values) else self.values
        if np.isinf(stored).any():
            name = self.columns[int((abs(self.values) == np.inf).nonzero()[1][0])].name
            check_finite(self.named(name), self.column(name))

    def __len__(self) -> int:
        return len(self.place.lines)

    @property
    def file(self) -> str:
        return self.place.file

    @cached_property
    def names(self) -> list[str]:
        return self.order or self._own_names

    @cached_property
    def positions(self) -> dict[str, int]:
        """Among `columns` and then `untyped`."""
        return {name: at for at, name in enumerate(self._own_names)}

    @cached_property
    def n_missing(self) -> dict[str, int]:
        """For each of `columns`."""
        if sparse.issparse(values := self.values):
            counts = np.bincount(values.indices[np.isnan(values.data)], minlength=values.shape[1])
        else:
            counts = np.isnan(values).sum(axis=0)
        return dict(zip(self.positions, counts.tolist(), strict=False))

    def stored(self, name: str) -> Feature | None:
        at = self.positions.get(name, len(self.columns))
        return self.columns[at] if at < len(self.columns) else None

    def named(self, name: str) -> RawColumn:
        if not (feature := self.stored(name)):
            return self.untyped[self.positions[name] - len(self.columns)]
        values = self.column(name)
        if feature.categories is not None:
            codes = np.nan_to_num(values, nan=-1).astype(int)
            values = pd.Categorical.from_codes(codes, feature.categories)
        elif feature.is_date:
            values = pd.array(moments_of(values))
        return RawColumn(name, values, self.place, null="?")

    def column(self, name: str) -> Array:
        index = self.positions[name]
        if not sparse.issparse(self.values):
            return self.values[:, index]
        matrix, filled = self._by_column, np.zeros(len(self))
        entries = slice(matrix.indptr[index], matrix.indptr[index + 1])
        filled[matrix.indices[entries]] = matrix.data[entries]
        return filled

    def block(self, names: list[str]) -> Matrix:
        """Stored columns. A run of them takes no more memory, where it is all in one piece."""
        at = [self.positions[name] for name in names]
        is_run = bool(at) and at == list(range(at[0], at[-1] + 1))
        if is_run and isinstance(self.values, np.ndarray) and self.values.flags.f_contiguous:
            return self.values[:, at[0] : at[-1] + 1]
        return self.values[:, at]

    def bits(self, names: list[str]) -> Array | None:
        """These columns at once, if they are stored as numbers and all are 0, 1 or unknown."""
        if not all(f and f.categories in (None, ("0", "1")) for f in map(self.stored, names)):
            return None
        block = self.block(names)
        stored = block.data if sparse.issparse(block) else block
        is_unknown = np.isnan(stored)
        if not ((stored == 0) | (stored == 1) | is_unknown).all():
            return None
        return dense(block.astype(float if is_unknown.any() else np.int32))

    def marks(self, options: ReadingOptions, without: Sequence[str]) -> Marks:
        labels = set(without)
        columns = [c for c in (*self.untyped, *self.evidence) if c.name not in labels]
        day_first = None if options.dates is None else options.dates == "day-first"
        return Marks(columns, options.decimal, self.layout.separator, day_first)

    def unused(self, options: ReadingOptions) -> list[str]:
        """A note on each option that has no meaning for this kind of file."""
        layout = self.layout
        has = {"encoding": self.place.unit == "line", "separator": layout.separator}
        is_grid = bool(layout.separator or layout.sheet)
        return [
            f"`{option}=` does not apply to {self.file}, so it is not used."
            for option in LAYOUT
            if option in options.given and not has.get(option, is_grid)
        ]

    def top(self) -> dict[str, dict[int, str]]:
        """The first rows of the columns at either end, which is where labels usually are."""
        ends = [*self.names[:_TOP_COLUMNS_AT_EACH_END], *self.names[-_TOP_COLUMNS_AT_EACH_END:]]
        first = dense(
            self.values[:_TOP_ROWS][:, [self.positions[n] for n in ends if self.stored(n)]]
        )
        numbers, written = iter(first.T.tolist()), {column.name: column for column in self.evidence}
        top, lines = {}, self.place.lines[:_TOP_ROWS].tolist()
        for name in ends:
            feature = self.stored(name)
            stored = next(numbers) if feature else []
            if feature and not feature.is_date and name not in written:
                spelt = dict(enumerate(feature.categories or ()))
                cells = [spelt.get(value) or text_of(value) or "?" for value in stored]
            else:
                cells = (written.get(name) or self.named(name)).head(_TOP_ROWS).texts().tolist()
            top[name] = dict(zip(lines, map(str, cells), strict=False))
        return top

    @property
    def _own_names(self) -> list[str]:
        return [feature.name for feature in self.columns] + [cells.name for cells in self.untyped]

    @cached_property
    def _by_column(self) -> Matrix:
        return self.values.tocsc()


def whole_column(tables: list[Table], name: str) -> RawColumn:
    """The training rows' cells and then any test rows'."""
    return stacked([table.named(name).as_cells() for table in tables])


def check_has(table: Table, names: list[str], other: Table) -> None:
    if absent := [name for name in names if name not in table.positions]:
        raise InputError(
            f"{listed(absent)} is in {other.file} but absent from {table.file}. "
            "Give the training and test files the same columns."
        )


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
    own = [labels.named(name) for name in labels.names if name not in known]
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
        order=features.names + [cells.name for cells in kept],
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
