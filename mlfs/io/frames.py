"""DataFrames and arrays to the numbers that the package works on."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.column_typing import fit_column
from mlfs.data.dataset import Dataset, dense
from mlfs.data.feature import Feature
from mlfs.data.numerals import Marks
from mlfs.data.raw_column import Places, RawColumn
from mlfs.data.words import TRUTH
from mlfs.errors import ChoiceNeededError, InputError, listed, quoted
from mlfs.io.assembly import assemble
from mlfs.io.features import is_identifier
from mlfs.io.labels import read_labels
from mlfs.io.roles import Reading
from mlfs.io.table import Table, append_labels, no_rows
from mlfs.io.tags import looks_like_tags

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def dataset_from(source: Any, reading: Reading, name: str) -> Dataset:
    """`source` is a table or a training and a test table. Labels are columns, or matrices too."""
    parts, labels = list(source) if _are_tables(source) else [source], reading.labels
    if len(parts) > 2:
        raise InputError(f"Give one table, or a training and a test table, not {len(parts)}.")
    files = [name] if len(parts) == 1 else ["the training table", "the test table"]
    if _are_columns_of(parts[0], labels):
        labels = labels.columns  # type: ignore[union-attr]
    is_names = isinstance(labels, pd.Index) or (
        isinstance(labels, list | tuple) and all(isinstance(label, str) for label in labels)
    )
    if labels is None or pd.api.types.is_scalar(labels) or is_names:
        choice = [str(label) for label in labels] if is_names else labels  # type: ignore[union-attr]
        tables = [table_from(part, file, "x") for part, file in zip(parts, files, strict=True)]
        return assemble(name, tables, replace(reading, labels=choice))
    targets: Any = labels if _are_tables(source) else [labels]
    if not isinstance(targets, list | tuple) or len(targets) != len(parts):
        raise InputError("Give the labels as column names, or as one matrix for each table.")
    tables = [
        append_labels(
            table_from(_named(X, "x"), file, "x"),
            table_from(_named(_in_order_of(X, y), "y"), "labels", "y"),
        )
        for X, y, file in zip(parts, targets, files, strict=True)
    ]
    return assemble(name, tables, replace(reading, labels=None))


def table_from(data: Any, name: str, stand_in: str) -> Table:
    """A DataFrame, array or sparse matrix. Unnamed columns are called `stand_in`0, 1, ..."""
    if stand_in == "y" and _are_tag_lists(data) and not isinstance(data, pd.Series):
        data = pd.Series(list(data), dtype=object)
    if isinstance(data, pd.Series):
        data = data.to_frame(data.name or f"{stand_in}0")
    if not isinstance(data, pd.DataFrame) and not sparse.issparse(data):
        data = _rectangular(data, name, stand_in)
    if 0 in data.shape:
        raise no_rows(name)
    lines = np.arange(1, data.shape[0] + 1)
    if not isinstance(data, pd.DataFrame):
        columns = [Feature(f"{stand_in}{index}") for index in range(data.shape[1])]
        values = _canonical(data) if sparse.issparse(data) else data.astype(float, copy=False)
        return Table(columns, values, name, lines, "row")
    if _is_sparse(data):
        return Table(*_encode(data), name, lines, "row")
    return Table.of_cells(_cells_of(data, name), Places(name, "row", lines))


def encode_frame(frame: pd.DataFrame) -> tuple[list[Feature], Matrix]:
    """A frame's types and numbers. An identifier is made constant, with no categories."""
    return _encode(frame, blank_identifiers=True)


def label_matrix(y: Any, n_rows: int) -> Array:
    """Labels as a 0/1 matrix. A single column of classes becomes one label per class."""
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    has_tags = _are_tag_lists(y)
    Y = np.empty(len(y)) if has_tags else dense(y)
    if Y.ndim not in (1, 2) or len(Y) != n_rows:
        raise InputError(f"X has {n_rows} rows, but y has shape {Y.shape}. Give rows x labels.")
    if Y.ndim == 2 and Y.shape[1] and Y.dtype.kind in "biuf" and ((Y == 0) | (Y == 1)).all():
        return Y.astype(np.int32)
    if Y.size == n_rows and not has_tags:
        return _one_per_class(Y.ravel())
    table = table_from(y, "y", "y")
    try:
        return read_labels([table], table.names)[1]
    except ChoiceNeededError as error:
        # `fit` has no `positive=` to answer with.
        raise InputError(
            f"A label holds 0/1, -1/+1 or yes/no, but one in y holds {listed(error.choices)}. "
            f"Pass y == the value that means yes."
        ) from None


def _one_per_class(y: Array) -> Array:
    classes, names = pd.factorize(y, sort=True)
    if classes.min() < 0 or (y.dtype.kind == "f" and not (np.rint(y) == y).all()):
        raise InputError("Unknown label type: y has NaN or fractions. Give classes or 0/1.")
    if y.dtype.kind in "OSU" and looks_like_tags(RawColumn.of("y", y, str)):
        warnings.warn(
            f"y is read as {len(names)} classes, though {quoted(max(map(str, names), key=len))} "
            "looks like a list of tags. For tags, give each row a list, as y.str.split(';') does, "
            "or use mlfs.load(frame, labels='tags').",
            stacklevel=4,
        )
    one_hot = (classes[:, None] == np.arange(len(names))).astype(np.int32)
    return one_hot[:, 1:] if len(names) == 2 else one_hot


def _are_tables(source: Any) -> bool:
    is_list = isinstance(source, list | tuple) and len(source) > 0
    return is_list and all(getattr(part, "ndim", 0) == 2 for part in source)


def _are_columns_of(source: Any, labels: Any) -> bool:
    if not isinstance(labels, pd.DataFrame) or not isinstance(source, pd.DataFrame):
        return False
    is_named = not isinstance(labels.columns, pd.RangeIndex)
    return is_named and bool(labels.columns.isin(source.columns).all())


def _are_tag_lists(y: Any) -> bool:
    """Rows of equal length that hold only numbers, or yes and no, are a matrix."""
    if not isinstance(y, list | tuple) and getattr(y, "ndim", 0) != 1:
        return False
    if getattr(y, "dtype", np.dtype(object)).kind != "O":
        return False
    rows = [row for row in y if isinstance(row, _COLLECTIONS)]
    return bool(rows) and (
        not isinstance(y, list | tuple)
        or len({len(row) for row in rows}) > 1
        or any(isinstance(row, set | frozenset) for row in rows)
        or any(isinstance(tag, str) and tag.casefold() not in TRUTH for r in rows[:20] for tag in r)
    )


def _in_order_of(source: Any, labels: Any) -> Any:
    """pandas objects with the same index in another order are matched by it."""
    if all(isinstance(part, pd.DataFrame | pd.Series) for part in (source, labels)):
        is_same_set = len(source) == len(labels) and source.index.isin(labels.index).all()
        if is_same_set and source.index.is_unique:
            return labels.loc[source.index]
    return labels


def _named(data: Any, stand_in: str) -> Any:
    is_unnamed = isinstance(data, pd.DataFrame) and isinstance(data.columns, pd.RangeIndex)
    return data.add_prefix(stand_in) if is_unnamed else data


def _rectangular(data: Any, name: str, stand_in: str) -> Any:
    """A matrix of numbers, or else a DataFrame."""
    try:
        data = np.asarray(data)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Give rows x columns.") from None
    if data.dtype.names:
        return pd.DataFrame(data)
    data = data[:, None] if data.ndim == 1 else data
    if data.ndim != 2:
        raise InputError(f"{name} has {data.ndim} dimensions. Give rows x columns.")
    return data if data.dtype.kind in "biuf" else pd.DataFrame(data).add_prefix(stand_in)


def _canonical(matrix: Matrix) -> Matrix:
    rows = sparse.csr_array(matrix, dtype=float, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    # scikit-learn's linear models take only 32-bit indices.
    parts = rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return sparse.csr_array(parts, rows.shape)


def _is_sparse(frame: pd.DataFrame) -> bool:
    return any(isinstance(kind, pd.SparseDtype) for kind in frame.dtypes)


def _cells_of(frame: pd.DataFrame, file: str) -> list[RawColumn]:
    places = Places(file, "row", range(1, len(frame) + 1))
    return [RawColumn.of(name, series, places) for name, series in frame.items()]


def _encode(frame: pd.DataFrame, blank_identifiers: bool = False) -> tuple[list[Feature], Matrix]:
    if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in set(frame.dtypes)):
        return [Feature(str(name)) for name in frame.columns], frame.to_numpy(float, copy=True)
    is_sparse, columns = _is_sparse(frame), _cells_of(frame, "The DataFrame")
    features, parts, marks = [], [], Marks(columns)
    for cells in columns:
        feature, values, _ = fit_column(cells, marks)
        if blank_identifiers and feature.is_nominal and is_identifier(feature, values):
            feature, values = Feature(cells.name, ()), np.zeros(len(values))
        features.append(feature)
        parts.append(sparse.csc_array(values[:, None]) if is_sparse else values)
    return features, _canonical(sparse.hstack(parts)) if is_sparse else np.column_stack(parts)
