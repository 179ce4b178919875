"""A multi-label data set in memory."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.errors import InputError, quoted

DEFAULT_SHARE = 0.2


@dataclass(frozen=True)
class Feature:
    """A nominal feature has `categories`, and its values are positions among them."""

    name: str
    categories: tuple[str, ...] | None = None

    @property
    def is_nominal(self) -> bool:
        """Two categories are simply 0 and 1; only more than two need care."""
        return self.categories is not None and len(self.categories) > 2


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a data set.

    `values` is rows x features, a float array or a CSR array, with NaN where a value is missing.
    `Y` is rows x labels, of 0 and 1. Rows with the same number in `groups` stay on one side of a
    split, and where there is a `time`, test rows are the later ones.
    """

    values: Matrix
    Y: Array
    features: tuple[Feature, ...]
    groups: Array | None = None
    time: Array | None = None

    def __len__(self) -> int:
        return len(self.Y)

    @cached_property
    def nominal(self) -> Array:
        return np.array([feature.is_nominal for feature in self.features])

    @cached_property
    def X(self) -> Any:
        """`values` for scikit-learn: a DataFrame in which nominal features are categorical.

        Sparse data with no nominal feature stays a CSR array.
        """
        names = [feature.name for feature in self.features]
        if not sparse.issparse(self.values):
            frame = pd.DataFrame(self.values, columns=names)
        elif not self.nominal.any():
            return self.values
        else:
            columns = self.values.tocsc()
            frame = pd.DataFrame(
                {
                    name: pd.arrays.SparseArray(columns[:, [j]].toarray().ravel(), fill_value=0.0)
                    for j, name in enumerate(names)
                }
            )
        for j in np.flatnonzero(self.nominal).tolist():
            codes = np.nan_to_num(self.column(j), nan=-1).astype(int)
            positions = range(len(self.features[j].categories or ()))
            frame[names[j]] = pd.Categorical.from_codes(codes, positions)
        return frame

    def column(self, feature: int) -> Array:
        return dense(self.values[:, [feature]]).ravel()

    def take(self, rows: Array) -> "Rows":
        groups, time = (None if key is None else key[rows] for key in (self.groups, self.time))
        return Rows(self.values[rows], self.Y[rows], self.features, groups, time)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """`train` holds every row, and `test` is None, unless the files gave a split.

    `notes` say what was done to the data on the way in. `mlfs.load(source, **options)` reads it
    again; `source` is None for data that came from memory.
    """

    name: str
    train: Rows
    test: Rows | None
    label_names: list[str]
    notes: tuple[str, ...] = ()
    description: str = ""
    source: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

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
        return np.sum([part.Y.sum(axis=0) for part in self._parts], axis=0)

    @property
    def cardinality(self) -> float:
        """The mean number of labels in a row."""
        return float(self.label_counts.sum() / self.n_rows)

    @property
    def density(self) -> float:
        return self.cardinality / self.n_labels

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the values, labels, split and feature kinds. Names are no part of it."""
        digest = hashlib.sha256(self.train.nominal.tobytes())
        for part in self._parts:
            X = part.values
            arrays = [X.indptr, X.indices, X.data] if sparse.issparse(X) else [X]
            digest.update(json.dumps([X.shape, part.Y.shape, len(arrays)]).encode())
            for array in arrays:
                digest.update(np.ascontiguousarray(array, dtype="<f8").data)
            digest.update(np.packbits(part.Y.astype(bool)).data)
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
        """The same data set with only these feature indices, in this order."""
        indices = list(features)
        kept = tuple(self.features[index] for index in indices)
        train, *test = (Rows(part.values[:, indices], part.Y, kept) for part in self._parts)
        return replace(self, train=train, test=test[0] if test else None, source=None, options={})

    @property
    def _parts(self) -> list[Rows]:
        return [self.train] if self.test is None else [self.train, self.test]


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
