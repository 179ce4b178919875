"""DataFrames and arrays to the numbers that the package works on."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Dataset, Feature, dense
from mlfs.data.words import TRUTH
from mlfs.errors import InputError
from mlfs.io.assembly import assemble, names_rows
from mlfs.io.labels import read_labels
from mlfs.io.table import Table, append_labels, no_rows
from mlfs.io.tables.cells import typed_column
from mlfs.io.tables.dates import seconds_of
from mlfs.io.tables.grid import Grid
from mlfs.io.tables.numbers import NumberReader


def dataset_from(source: Any, labels: Any, name: str) -> Dataset:
    """`labels` are columns of `source`, or a matrix of their own."""
    if isinstance(labels, pd.DataFrame) and isinstance(source, pd.DataFrame):
        are_its_own = (
            not isinstance(labels.columns, pd.RangeIndex)
            and labels.columns.isin(source.columns).all()
        )
        labels = labels.columns if are_its_own else labels
    is_names = isinstance(labels, pd.Index) or (
        isinstance(labels, list | tuple) and all(isinstance(label, str) for label in labels)
    )
    if labels is None or pd.api.types.is_scalar(labels) or is_names:
        choice = [str(label) for label in labels] if is_names else labels
        return assemble(name, table_from(source, name, "x"), None, choice, "labels")
    labels = _in_order_of(source, labels)
    features, targets = _named(source, "x"), _named(labels, "y")
    table = append_labels(table_from(features, name, "x"), table_from(targets, "labels", "y"))
    return assemble(name, table, None, None, "labels")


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


def table_from(data: Any, name: str, stand_in: str) -> Table:
    """A DataFrame, array or sparse matrix. Unnamed columns are called `stand_in`0, 1, ..."""
    if (
        isinstance(data, list)
        and any(_is_list_of_tags(row) for row in data[:20])
        and stand_in == "y"
    ):
        data = pd.Series(data)
    if isinstance(data, pd.Series):
        data = data.to_frame(data.name or f"{stand_in}0")
    if not isinstance(data, pd.DataFrame) and not sparse.issparse(data):
        try:
            data = np.asarray(data)
        except ValueError:
            raise InputError(f"The rows of {name} differ in length. Give rows x columns.") from None
        data = data[:, None] if data.ndim == 1 else data
        if data.ndim != 2:
            raise InputError(f"{name} has {data.ndim} dimensions. Give rows x columns.")
        if data.dtype.kind not in "biuf":
            data = pd.DataFrame(data).add_prefix(stand_in)
    if 0 in data.shape:
        raise no_rows(name)
    if isinstance(data, pd.DataFrame):
        columns, values = _encode(data)
    else:
        columns = [Feature(f"{stand_in}{index}") for index in range(data.shape[1])]
        values = _canonical(data) if sparse.issparse(data) else data.astype(float)
    n_rows = data.shape[0]
    return Table(columns, values, [name] * n_rows, np.arange(1, n_rows + 1), "row")


def encode_frame(frame: pd.DataFrame) -> tuple[Matrix, Array, list[str]]:
    """A frame's numbers, its nominal columns, and the identifiers, which are made constant."""
    columns, values = _encode(frame, blank_identifiers=True)
    identifiers = [column.name for column in columns if column.categories == ()]
    return values, np.array([column.is_nominal for column in columns]), identifiers


def label_matrix(y: Any, n_rows: int) -> Array:
    """Labels as a 0/1 matrix. A single column of classes becomes one label per class."""
    Y = dense(y)
    if Y.ndim not in (1, 2) or len(Y) != n_rows:
        raise InputError(f"X has {n_rows} rows, but y has shape {Y.shape}. Give rows x labels.")
    if Y.ndim == 2 and Y.shape[1] and Y.dtype.kind in "biuf" and ((Y == 0) | (Y == 1)).all():
        return Y.astype(np.int32)
    if Y.size == n_rows:
        classes, names = pd.factorize(Y.ravel(), sort=True)
        if classes.min() < 0 or (Y.dtype.kind == "f" and not (np.rint(Y) == Y).all()):
            raise InputError("Unknown label type: y has NaN or fractions. Give classes or 0/1.")
        one_hot = (classes[:, None] == np.arange(len(names))).astype(np.int32)
        return one_hot[:, 1:] if len(names) == 2 else one_hot
    table = table_from(y, "y", "y")
    return read_labels(table, list(range(len(table.columns))))[1]


def _is_list_of_tags(row: Any) -> bool:
    is_collection = isinstance(row, list | tuple | set)
    return is_collection and any(
        isinstance(tag, str) and tag.casefold() not in TRUTH for tag in row
    )


def _canonical(matrix: Matrix) -> Matrix:
    rows = sparse.csr_array(matrix, dtype=float, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    # scikit-learn's linear models take only 32-bit indices.
    parts = rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return sparse.csr_array(parts, rows.shape)


def _encode(frame: pd.DataFrame, blank_identifiers: bool = False) -> tuple[list[Feature], Matrix]:
    if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in set(frame.dtypes)):
        return [Feature(str(name)) for name in frame.columns], frame.to_numpy(float, copy=True)
    is_sparse = any(isinstance(kind, pd.SparseDtype) for kind in frame.dtypes)
    columns, parts = [], []
    for name, series in frame.items():
        categories, values = _encode_series(series)
        if blank_identifiers and categories and names_rows(values):
            categories, values = (), np.zeros(len(values))
        columns.append(Feature(str(name), categories))
        parts.append(sparse.csc_array(values[:, None]) if is_sparse else values)
    return columns, _canonical(sparse.hstack(parts)) if is_sparse else np.column_stack(parts)


def _encode_series(series: pd.Series) -> tuple[tuple[str, ...] | None, Array]:
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy(float)
        return tuple(map(str, series.cat.categories)), np.where(codes < 0, np.nan, codes)
    if isinstance(series.dtype, pd.SparseDtype):
        # pandas fills a sparse matrix of floats with NaN where the matrix means 0.
        array = series.array
        values = np.full(len(array), np.nan_to_num(float(array.fill_value)))
        values[array.sp_index.indices] = array.sp_values
        return None, values
    if pd.api.types.is_datetime64_any_dtype(series):
        return None, seconds_of(series)
    if pd.api.types.is_timedelta64_dtype(series):
        return None, series.dt.total_seconds().to_numpy()
    if pd.api.types.is_numeric_dtype(series):
        return None, series.to_numpy(float, na_value=np.nan)
    # Text is read as it would be from a file.
    name, cells, rows = (
        str(series.name),
        [_text(cell) for cell in series],
        range(1, len(series) + 1),
    )
    grid = Grid(["The DataFrame"] * len(cells), [name], [cells], list(rows), None, True, [])
    return typed_column(grid, NumberReader(grid), name, cells)[:2]


def _text(cell: Any) -> str:
    if isinstance(cell, list | tuple | set | frozenset | np.ndarray):
        return ";".join(sorted(map(str, cell)))
    return "" if pd.isna(cell) else str(cell).strip()
