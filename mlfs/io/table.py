"""Typed columns as a reader found them, before any is called a label or a feature."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Feature, dense, stack_rows
from mlfs.data.words import folded, is_id_name
from mlfs.errors import InputError, listed, quoted


@dataclass(frozen=True, eq=False)
class Table:
    """Row i of `values` came from `files[i]` at `lines[i]`.

    `text` names the columns that the file declares as free text. `label_count` is the file's own
    word on its labels: so many from the start or, if negative, from the end.
    """

    columns: list[Feature]
    values: Matrix
    files: list[str]
    lines: Array
    unit: str = "line"
    text: frozenset[str] = frozenset()
    label_count: int | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_unique(self.names, self.file)
        stored = self.values.data if sparse.issparse(self.values) else self.values
        if np.isinf(stored).any():
            row, column = (int(found[0]) for found in (abs(self.values) == np.inf).nonzero())
            raise InputError(
                f"{self.place(row)}: {quoted(self.names[column])} is infinite. "
                "Give a finite number, or mark the value as missing."
            )

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def file(self) -> str:
        return self.files[0]

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def rows(self, part: slice) -> "Table":
        return replace(
            self, values=self.values[part], files=self.files[part], lines=self.lines[part]
        )

    def place(self, row: int) -> str:
        return f"{self.files[row]}, {self.unit} {self.lines[row]}"

    def column(self, index: int) -> Array:
        if not sparse.issparse(self.values):
            return self.values[:, index]
        matrix, filled = self._by_column, np.zeros(len(self))
        entries = slice(matrix.indptr[index], matrix.indptr[index + 1])
        filled[matrix.indices[entries]] = matrix.data[entries]
        return filled

    def shown(self, index: int, value: float) -> str:
        """A value of a column as the file spelt it."""
        categories = self.columns[index].categories
        return f"{value:.15g}" if categories is None else categories[int(value)]

    def preview(self, rows: int = 4, per_end: int = 25) -> dict[str, list[str]]:
        """The first rows of the columns at either end, which is where labels usually are."""
        every = range(len(self.columns))
        top = dense(self.values[:rows])
        return {
            self.names[j]: ["" if np.isnan(value) else self.shown(j, value) for value in top[:, j]]
            for j in sorted({*every[:per_end], *every[-per_end:]})
        }

    @cached_property
    def _by_column(self) -> Matrix:
        return self.values.tocsc()


def no_rows(file: str) -> InputError:
    return InputError(f"{file} has no rows of data. Check that the whole file was saved.")


def check_unique(names: list[str], file: str) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{file}: the name {listed(repeated)} is repeated. "
            "Give each column a name of its own, in a header above the data."
        )


def append_rows(train: Table, test: Table) -> Table:
    """One table from two with the same columns, in any order and with any categories."""
    for one, other in (train, test), (test, train):
        present = set(other.names)
        if absent := [name for name in one.names if name not in present]:
            raise InputError(
                f"{listed(absent)} is in {one.file} but absent from {other.file}. "
                "Give the training and test files the same columns."
            )
    position = {name: index for index, name in enumerate(test.names)}
    order = [position[name] for name in train.names]
    columns, recoded = list(train.columns), {}
    for index, theirs in enumerate(order):
        if columns[index] != test.columns[theirs]:
            columns[index], recoded[index] = _merge_column(train, index, test, theirs)
    return replace(
        train,
        columns=columns,
        values=stack_rows([train.values, _with_columns(test.values[:, order], recoded)]),
        files=train.files + test.files,
        lines=np.concatenate([train.lines, test.lines]),
        text=train.text | test.text,
        notes=train.notes + test.notes,
    )


def _merge_column(train: Table, ours: int, test: Table, theirs: int) -> tuple[Feature, Array]:
    """The column that serves both files, and the test values in its terms."""
    column, values = train.columns[ours], test.column(theirs)
    if np.isnan(values).all():
        return column, values
    if np.isnan(train.column(ours)).all():
        return test.columns[theirs], values
    present = ~np.isnan(values)
    distinct, codes = np.unique(values[present], return_inverse=True)
    spelt = [test.shown(theirs, value) for value in distinct]
    merged = np.full(len(values), np.nan)
    if column.categories is None:
        try:
            merged[present] = np.array(spelt, dtype=float)[codes]
        except ValueError:
            raise InputError(
                f"{quoted(column.name)} holds numbers in {train.file} but {listed(spelt, 3)} in "
                f"{test.file}. Give it the same kind of value in both."
            ) from None
        return column, merged
    categories = list(column.categories)
    position = {folded(name): code for code, name in enumerate(categories)}
    position |= {name: code for code, name in enumerate(categories)}
    for name in spelt:
        if position.setdefault(name, position.get(folded(name), len(categories))) == len(
            categories
        ):
            categories.append(name)
    merged[present] = np.array([position[name] for name in spelt])[codes]
    return Feature(column.name, tuple(categories)), merged


def _with_columns(values: Matrix, columns: dict[int, Array]) -> Matrix:
    if not columns:
        return values
    changed = values.tolil() if sparse.issparse(values) else values
    for index, column in columns.items():
        changed[:, [index]] = column[:, None]
    return changed.tocsr() if sparse.issparse(values) else changed


def append_labels(features: Table, labels: Table) -> Table:
    """A features file and a labels file side by side. A column that both have matches the rows."""
    if len(features) != len(labels):
        raise InputError(
            f"{features.file} has {len(features):,} rows, but {labels.file} has {len(labels):,}. "
            "Give each row of features one row of labels."
        )
    known = set(features.names)
    shared = [name for name in labels.names if name in known]
    kept = [
        index
        for index, name in enumerate(labels.names)
        if name not in known and not (is_id_name(name) and len(np.unique(labels.column(index))) > 2)
    ]
    if not kept:
        raise InputError(
            f"Every column of {labels.file} is also in {features.file}. "
            "Give that file alone, and name its labels."
        )
    order = _matching_rows(features, labels, shared) if shared else np.arange(len(labels))
    block = dense(labels.values[order][:, kept])
    is_sparse = sparse.issparse(features.values)
    return replace(
        features,
        columns=features.columns + [labels.columns[index] for index in kept],
        values=sparse.hstack([features.values, sparse.csr_array(block)], format="csr")
        if is_sparse
        else np.hstack([features.values, block]),
        # From here on, only labels can be at fault.
        files=labels.files,
        lines=labels.lines[order],
        label_count=-len(kept),
        notes=features.notes + labels.notes,
    )


def _matching_rows(features: Table, labels: Table, shared: list[str]) -> Array:
    def keys(table: Table) -> list[tuple[str, ...]]:
        indices = [table.names.index(name) for name in shared]
        spelt = [
            ["" if np.isnan(v) else table.shown(i, v) for v in table.column(i)] for i in indices
        ]
        return list(zip(*spelt, strict=True))

    ours, row_of = keys(features), {key: row for row, key in enumerate(keys(labels))}
    if len(row_of) < len(labels) or set(ours) != set(row_of):
        raise InputError(
            f"{features.file} and {labels.file} both have {listed(shared)}, but it does not pair "
            "their rows one to one. Make it a unique key, or remove it from one file."
        )
    return np.array([row_of[key] for key in ours])
