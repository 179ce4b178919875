"""DataFrames, Polars and Arrow tables, and arrays to a `Dataset`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.data.dataset import Dataset
from mlfs.data.feature import Feature
from mlfs.data.frames import are_tag_lists, canonical, matched
from mlfs.data.raw_column import Places
from mlfs.data.schema import as_pandas, columns_of
from mlfs.errors import InputError
from mlfs.io.assembly import assemble
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.table import Table, append_labels, no_rows


def dataset_from(source: Any, options: ReadingOptions, name: str) -> Dataset:
    """`source` is a table or a training and a test table. Labels are columns, or matrices too."""
    is_split = isinstance(source, list | tuple) and len(source) > 0 and all(map(_is_table, source))
    parts, labels = list(source) if is_split else [source], options.labels
    if len(parts) > 2:
        raise InputError(f"Give one table, or a training and a test table, not {len(parts)}.")
    files = [name] if len(parts) == 1 else ["the training table", "the test table"]
    if _are_columns_of(parts[0], labels):
        labels = list(getattr(labels, "column_names", None) or labels.columns)
    is_names = isinstance(labels, pd.Index) or (
        isinstance(labels, list | tuple) and all(isinstance(label, str) for label in labels)
    )
    if labels is None or pd.api.types.is_scalar(labels) or is_names:
        choice = list(map(str, labels)) if is_names else labels
        tables = [table_from(as_pandas(X), file, "x") for X, file in zip(parts, files, strict=True)]
        return assemble(name, tables, replace(options, labels=choice))
    targets: Any = labels if is_split else [labels]
    if not isinstance(targets, list | tuple) or len(targets) != len(parts):
        raise InputError("Give the labels as column names, or as one matrix for each table.")
    tables = [
        append_labels(
            table_from(_named(X, "x"), file, "x"), table_from(_named(y, "y"), "labels", "y")
        )
        for (X, y), file in zip(map(matched, parts, targets), files, strict=True)
    ]
    return assemble(name, tables, replace(options, labels=None))


def table_from(data: Any, name: str, stand_in: str) -> Table:
    """A DataFrame, array or sparse matrix. Unnamed columns are called `stand_in`0, 1, ..."""
    if stand_in == "y" and are_tag_lists(data) and not isinstance(data, pd.Series):
        data = pd.Series(list(data), dtype=object)
    if isinstance(data, pd.Series):
        data = data.to_frame(data.name or f"{stand_in}0")
    if not isinstance(data, pd.DataFrame) and not sparse.issparse(data):
        data = _rectangular(data, name, stand_in)
    if 0 in data.shape:
        raise no_rows(name)
    place = Places(name, "row", np.arange(1, data.shape[0] + 1))
    if not isinstance(data, pd.DataFrame):
        columns = [Feature(f"{stand_in}{index}") for index in range(data.shape[1])]
        values = canonical(data) if sparse.issparse(data) else np.array(data, float, order="F")
        return Table(columns, values, place)
    found = columns_of(data, name=name)
    stored = [c for c in found if isinstance(c.values, pd.arrays.SparseArray)]
    parts = [sparse.csc_array(column.parsed(None)[:, None]) for column in stored]  # type: ignore[index]
    return Table(
        [Feature(column.name) for column in stored],
        canonical(sparse.hstack(parts)) if parts else np.empty((len(data), 0)),
        place,
        untyped=[c for c in found if not isinstance(c.values, pd.arrays.SparseArray)],
        order=[column.name for column in found],
    )


def _is_table(part: Any) -> bool:
    return len(getattr(part, "shape", ())) == 2


def _are_columns_of(source: Any, labels: Any) -> bool:
    def names(table: Any) -> Any:
        return getattr(table, "column_names", getattr(table, "columns", ()))

    own = names(labels)
    return len(own) > 0 and not isinstance(own, pd.RangeIndex) and set(own) <= set(names(source))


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
    if data.dtype.kind in "biuf":
        return data
    # An array has one type for all its columns, so its text is read as the cells of a file are.
    frame = pd.DataFrame(data, pd.RangeIndex(1, len(data) + 1)).add_prefix(stand_in)
    frame.attrs["file"] = name
    return frame
