"""A multi-label data set in memory."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.feature import Feature
from mlfs.data.labels import as_labels
from mlfs.data.names import find_columns, names_in
from mlfs.data.reading import Reading
from mlfs.data.schema import Schema
from mlfs.errors import InputError, quoted

DEFAULT_SHARE = 0.2
_HASHED_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a data set.

    `values` is rows x features, a float array or a CSR array, with NaN where a value is missing.
    `Y` is rows x labels: whole numbers 0 and 1, or floats with NaN if any label is unknown. Rows
    with the same number in `groups` stay on one side of a split, and
    where there is a `time`, test rows are the later ones.
    """

    values: Matrix
    Y: Array
    features: tuple[Feature, ...]
    groups: Array | None = None
    time: Array | None = None

    def __post_init__(self) -> None:
        if self.Y.dtype.kind == "f":
            object.__setattr__(self, "Y", as_labels(self.Y))

    def __len__(self) -> int:
        return len(self.Y)

    @cached_property
    def nominal(self) -> Array:
        return np.array([feature.is_nominal for feature in self.features])

    @property
    def X(self) -> Any:
        """`values` as `to_sklearn` gives them, but read-only: an edit would change no result."""
        if not sparse.issparse(self.values):
            return self._framed(_locked(self.values), _locked)
        parts = tuple(map(_locked, _parts_of(self.values)[::-1]))
        return self._framed(type(self.values)(parts, self.values.shape), _locked)

    def to_sklearn(self) -> Any:
        """A copy of `values`: a DataFrame in which nominal features are categorical.

        Sparse data with no nominal feature stays a CSR array.
        """
        return self._framed(
            self.values.copy(order="K")
            if isinstance(self.values, np.ndarray)
            else self.values.copy(),
            np.asarray,
        )

    def _framed(self, values: Matrix, held: Callable[[Array], Array]) -> Any:
        names = [feature.name for feature in self.features]
        if not sparse.issparse(values):
            frame = pd.DataFrame(values, columns=names, copy=False)
        elif not self.nominal.any():
            return values
        else:
            columns = values.tocsc()
            frame = pd.DataFrame(
                {
                    name: pd.arrays.SparseArray(columns[:, [j]].toarray().ravel(), fill_value=0.0)
                    for j, name in enumerate(names)
                }
            )
        for j in np.flatnonzero(self.nominal).tolist():
            codes = np.nan_to_num(self.column(j), nan=-1).astype(int)
            levels = pd.Categorical.from_codes(codes, range(len(self.features[j].categories or ())))
            levels = pd.Categorical.from_codes(held(levels.codes.copy()), dtype=levels.dtype)
            frame.isetitem(j, pd.Series(levels, copy=False))
        return frame

    def column(self, feature: int) -> Array:
        return dense(self.values[:, [feature]]).ravel()

    def take(self, rows: Array) -> "Rows":
        groups, time = (None if key is None else key[rows] for key in (self.groups, self.time))
        return Rows(self.values[rows], self.Y[rows], self.features, groups, time)

    def read_only(self, copy: bool = True) -> "Rows":
        """These rows, safe from edits. Without `copy`, nobody else may hold their arrays."""
        if not any(array.flags.writeable for array in self._arrays()):
            return self
        rows = replace(self)
        if copy:
            groups, time = (None if key is None else key.copy() for key in (self.groups, self.time))
            rows = Rows(self.values.copy(), self.Y.copy(), self.features, groups, time)
        if sparse.issparse(rows.values):
            # SciPy would otherwise try this later, in place.
            rows.values.sum_duplicates()
        for array in rows._arrays():
            array.flags.writeable = False
        return rows

    def _arrays(self) -> list[Array]:
        keys = [key for key in (self.groups, self.time) if key is not None]
        return [*_parts_of(self.values), self.Y, *keys]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """`train` holds every row, and `test` is None, unless the files gave a split.

    `notes` say what was done to the data on the way in. `mlfs.load(source, **options)` reads it
    again; `source` is None for data that came from memory. `reading` is how it was read.
    `aside` holds the identifier, group, time and dropped columns, with the rows of `all_rows()`.
    `label_yes` has the value that was taken as yes, for labels not written as 0 and 1. The arrays
    are read-only, so that the checksum stays true.
    """

    name: str
    train: Rows
    test: Rows | None
    label_names: list[str]
    notes: tuple[str, ...] = ()
    description: str = ""
    source: str | tuple[str, ...] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    identifiers: tuple[str, ...] = ()
    group_column: str | None = None
    time_column: str | None = None
    dropped: tuple[str, ...] = ()
    aside: pd.DataFrame | None = None
    reading: Reading | None = None
    label_yes: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for role, rows in zip(("train", "test"), self._parts, strict=False):
            object.__setattr__(self, role, rows.read_only())

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Copying and unpickling make arrays writable again.
        vars(self).update(state)
        self.__post_init__()

    def __repr__(self) -> str:
        shape = f"{self.n_rows} rows, {self.n_features} features, {self.n_labels} labels"
        return f"<Dataset {self.name}: {shape}>"

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.train.features

    @cached_property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def schema(self) -> Schema:
        return Schema(self.features, self.identifiers, self.group_column, self.time_column)

    @property
    def column_names(self) -> list[str]:
        """Every column that is no label."""
        keys = [name for name in (self.group_column, self.time_column) if name is not None]
        return list(dict.fromkeys([*self.identifiers, *keys, *self.schema.columns, *self.dropped]))

    @property
    def n_rows(self) -> int:
        return sum(len(part) for part in self._parts)

    @property
    def n_features(self) -> int:
        return len(self.features)

    @property
    def n_labels(self) -> int:
        return len(self.label_names)

    @cached_property
    def label_counts(self) -> Array:
        """Positive rows of each label, over all rows."""
        return np.sum([(part.Y == 1).sum(axis=0) for part in self._parts], axis=0)

    @property
    def cardinality(self) -> float:
        """The mean number of labels in a row, with each label's share of the rows that know it."""
        if all(part.Y.dtype.kind != "f" for part in self._parts):
            return float(self.label_counts.sum() / self.n_rows)
        known = sum((~np.isnan(part.Y)).sum(axis=0) for part in self._parts)
        return float((self.label_counts / np.maximum(known, 1)).sum())

    @property
    def density(self) -> float:
        return self.cardinality / self.n_labels

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the values, labels, split, groups, time and feature kinds, but no names."""
        digest = hashlib.sha256(self.train.nominal.tobytes())
        for part in self._parts:
            X = part.values
            arrays = _parts_of(X)
            digest.update(json.dumps([X.shape, part.Y.shape, len(arrays)]).encode())
            for array in arrays:
                for block in np.array_split(array, 1 + array.size // _HASHED_AT_ONCE):
                    digest.update(np.ascontiguousarray(block, dtype="<f8").tobytes())
            digest.update(np.packbits(part.Y == 1).data)
            if part.Y.dtype.kind == "f":
                digest.update(b"unknown" + np.packbits(np.isnan(part.Y)).tobytes())
            for role, key in (b"groups", part.groups), (b"time", part.time):
                if key is not None:
                    digest.update(role + key.astype("<f8").tobytes())
        return digest.hexdigest()

    def all_rows(self) -> Rows:
        """The training rows, then the test rows."""
        if self.test is None:
            return self.train
        values = stack_rows([self.train.values, self.test.values])
        keys = (self.train.groups, self.test.groups), (self.train.time, self.test.time)
        groups, time = (None if a is None or b is None else np.r_[a, b] for a, b in keys)
        return Rows(values, np.vstack([self.train.Y, self.test.Y]), self.features, groups, time)

    def keep(self, features: Any) -> "Dataset":
        """The same data set with only these features, by index or by name, in this order."""
        names = self.feature_names
        indices = names_in(features, names) if isinstance(features, str) else list(features)
        named = [feature for feature in indices if isinstance(feature, str)]
        position = dict(zip(named, find_columns(named, names, self.name), strict=True))
        chosen = np.arange(self.n_features)[
            [position[f] if isinstance(f, str) else f for f in indices]
        ]
        kept = tuple(self.features[index] for index in chosen)
        train, *test = (
            replace(part, values=part.values[:, chosen], features=kept).read_only(copy=False)
            for part in self._parts
        )
        unread: dict[str, Any] = {"source": None, "options": {}, "reading": None}
        return replace(self, train=train, test=test[0] if test else None, **unread)

    @property
    def _parts(self) -> list[Rows]:
        return [self.train] if self.test is None else [self.train, self.test]


def _parts_of(matrix: Matrix) -> list[Array]:
    return [matrix.indptr, matrix.indices, matrix.data] if sparse.issparse(matrix) else [matrix]


def _locked(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def dense(matrix: Matrix) -> Array:
    return matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)


def stack_rows(matrices: list[Matrix]) -> Matrix:
    if any(sparse.issparse(matrix) for matrix in matrices):
        return sparse.vstack([sparse.csr_array(matrix) for matrix in matrices], format="csr")
    return np.vstack(matrices)


def renamed(data: Dataset, name: str | None) -> Dataset:
    """The set under another name, which it keeps when it is read again."""
    if not name or name == data.name:
        return data
    return replace(data, name=name, options={**data.options, "name": name})


def count_of_features(k: Any, n_features: int, owner: str = "the data") -> int:
    """k as a count, from a count or from a share rounded down; None is the default share."""
    k = DEFAULT_SHARE if k is None else k
    if isinstance(k, Integral) and int(k) >= 1:
        if int(k) > n_features:
            raise InputError(
                f"k is {k}, but {owner} has only {n_features} feature(s). "
                f"Choose k from 1 to {n_features}."
            )
        return int(k)
    if isinstance(k, Real) and 0 < float(k) <= 1:
        # Without the small addition, 0.29 * 100 would round down to 28.
        return max(1, int(float(k) * n_features + 1e-9))
    raise InputError(f"k must be a count from 1 up or a share up to 1, not {quoted(k)}.")
