"""DataFrames and arrays to the numbers that the package works on."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.assembly import differs_in_nearly_every_row
from mlfs.data.cells import TRUTH, categories_of, seconds_of
from mlfs.data.dataset import Feature, dense
from mlfs.data.labels import read_labels
from mlfs.data.table import Table, no_rows
from mlfs.errors import InputError


def table_from(data: Any, name: str, stand_in: str) -> Table:
    """A DataFrame, array or sparse matrix. Unnamed columns are called `stand_in`0, 1, ..."""
    if isinstance(data, pd.Series):
        data = data.to_frame(data.name or f"{stand_in}0")
    if not isinstance(data, pd.DataFrame) and not sparse.issparse(data):
        data = np.asarray(data)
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
        if blank_identifiers and categories and differs_in_nearly_every_row(values):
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
    try:
        return None, series.mask(series.isna()).astype(float).to_numpy()
    except (TypeError, ValueError):
        cells = [_text(cell) for cell in series]
    categories, codes = categories_of(cells)
    if all(category.casefold() in TRUTH for category in categories):
        return None, np.array([TRUTH.get(cell.casefold(), np.nan) for cell in cells])
    return categories, codes


def _text(cell: Any) -> str:
    if isinstance(cell, list | tuple | set | frozenset | np.ndarray):
        return ";".join(sorted(map(str, cell)))
    return "" if pd.isna(cell) else str(cell).strip()
