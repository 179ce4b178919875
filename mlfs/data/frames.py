"""What a selector's `fit` is given, as numbers. It picks columns, so each is one feature."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.column_typing import one_feature_type, propose_type
from mlfs.data.dataset import Rows, dense
from mlfs.data.feature import Feature
from mlfs.data.labels import LabelProposer, as_labels, is_yes_or_no
from mlfs.data.numerals import Marks
from mlfs.data.raw_column import Places, RawColumn
from mlfs.data.schema import as_pandas, columns_of, read_columns
from mlfs.data.suspects.set_aside import key_notices
from mlfs.data.tags import looks_like_tags
from mlfs.data.words import TRUTH
from mlfs.errors import ChoiceNeededError, InputError, listed, quoted

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def matched(X: Any, y: Any) -> tuple[Any, Any]:
    """Polars and Arrow tables as DataFrames, and y in the order of X if both have an index."""
    has_indices = all(isinstance(part, pd.DataFrame | pd.Series) for part in (X, y))
    if has_indices and len(X) == len(y) and not X.index.equals(y.index):
        if not (X.index.is_unique and X.index.isin(y.index).all()):
            raise InputError(
                "The features and the labels each have an index, but these do not pair the rows "
                "one to one. Give both the same index or, to pair them in order, pass the labels "
                "as y.to_numpy()."
            )
        y = y.loc[X.index]
    return as_pandas(X), as_pandas(y)


def encode_frame(frame: pd.DataFrame) -> tuple[list[Feature], Matrix]:
    """A frame's types and numbers. An identifier is made constant, with no categories."""
    if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in set(frame.dtypes)):
        return [Feature(str(name)) for name in frame.columns], frame.to_numpy(float, copy=True)
    is_sparse = any(isinstance(kind, pd.SparseDtype) for kind in frame.dtypes)
    features, parts, marks = [], [], Marks(columns := columns_of(frame))
    for column in columns:
        feature, values = _one_feature(column, marks), np.zeros((len(frame), 1))
        if feature.categories != ():
            ((_, values, _),) = read_columns([feature], {feature.column: column}.__getitem__, marks)
        features.append(feature)
        parts.append(sparse.csc_array(values) if is_sparse else dense(values))
    return features, canonical(sparse.hstack(parts)) if is_sparse else np.hstack(parts)


def _one_feature(column: RawColumn, marks: Marks) -> Feature:
    is_number = not column.is_text and column.parsed(None) is not None
    try:
        found = propose_type(column, marks, "number" if is_number else None)
    except ChoiceNeededError as question:
        raise InputError(f"{question} Those are arguments of mlfs.load.") from None
    if found.type in ("tags", "text"):
        found = propose_type(column, marks, one_feature_type(column, found.type))
    return found.features[0] if found.features else Feature(column.name, ())


def warn_of_keys(rows: Rows) -> None:
    """Of the columns that name rows, or groups of rows, and would be picked for that alone."""
    if left_out := [feature.name for feature in rows.features if feature.categories == ()]:
        warnings.warn(
            f"Left out as identifiers: {listed(left_out)}. To use the words of free text, read "
            "the table with mlfs.load.",
            stacklevel=3,
        )
    for notice in key_notices(rows):
        warnings.warn(f"{notice} Take it out of X.", stacklevel=3)


def label_matrix(y: Any, n_rows: int) -> Array:
    """Labels as 0 and 1, with NaN where unknown. One column of classes gives a label per class."""
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1 and y.iloc[:, 0].dtype.kind == "O":
        y = y.iloc[:, 0]
    has_tags = are_tag_lists(y)
    Y = np.empty(len(y)) if has_tags else dense(y)
    if Y.ndim not in (1, 2) or len(Y) != n_rows or not Y.size:
        raise InputError(f"X has {n_rows} rows, but y has shape {Y.shape}. Give rows x labels.")
    if Y.ndim == 2 and Y.dtype.kind in "biuf" and ((Y == 0) | (Y == 1) | (Y != Y)).all():
        return as_labels(Y.copy())
    if Y.size == n_rows and not has_tags:
        return _one_per_class(Y.ravel())
    table = y if isinstance(y, pd.DataFrame) else pd.DataFrame({"y": list(y)} if has_tags else Y)
    columns, parts = [column.as_cells() for column in columns_of(table, name="y")], []
    for column in columns:
        try:
            label = LabelProposer(columns).propose(column, "tags" if has_tags else None, has_tags)
        except ChoiceNeededError:
            raise InputError(
                f"A label holds 0/1, -1/+1 or yes/no, but {quoted(column.name)} in y holds "
                f"{listed(column.present)}. Pass y == the value that means yes."
            ) from None
        parts.append(label.read(column))
    return as_labels(np.hstack(parts))


def _one_per_class(y: Array) -> Array:
    classes, names = pd.factorize(y, sort=True)
    if not len(names) or (
        y.dtype.kind == "f" and not (np.isfinite(names) & (np.rint(names) == names)).all()
    ):
        raise InputError("Unknown label type: y has fractions or no values. Give classes or 0/1.")
    Y = np.where(classes[:, None] < 0, np.nan, classes[:, None] == np.arange(len(names)))
    if y.dtype.kind not in "OSU":
        return as_labels(Y[:, 1:] if len(names) == 2 else Y)
    column = RawColumn.of("y", y.tolist(), Places("y"))
    if is_yes_or_no(column):
        return as_labels(LabelProposer([]).propose(column, None, True).read(column))
    if looks_like_tags(column):
        warnings.warn(
            f"y is read as {len(names)} classes, though {quoted(max(map(str, names), key=len))} "
            "looks like a list of tags. For tags, give each row a list, as y.str.split(';') does, "
            "or use mlfs.load(frame, labels='tags').",
            stacklevel=4,
        )
    # Of two words, neither is known to be the one that means yes.
    return as_labels(Y)


def are_tag_lists(y: Any) -> bool:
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


def canonical(matrix: Matrix) -> Matrix:
    rows = sparse.csr_array(matrix, dtype=float, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    # scikit-learn's linear models take only 32-bit indices.
    parts = rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return sparse.csr_array(parts, rows.shape)
