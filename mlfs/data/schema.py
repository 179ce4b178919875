"""The columns' types, fitted on training rows and applied to any other rows."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.column_typing import fit_column, read_column
from mlfs.data.feature import KINDS, Feature
from mlfs.data.names import check_unique, find_columns
from mlfs.data.numerals import DECIMALS, Marks
from mlfs.data.raw_column import Places, RawColumn
from mlfs.errors import InputError, quoted


@dataclass(frozen=True)
class Schema:
    """The features, and the names of the columns that say which row is which.

    >>> schema = Schema.fit(pd.DataFrame({"plan": ["pro", "basic"], "size": ["1,5 GB", "2 GB"]}))
    >>> schema.apply(pd.DataFrame({"size": ["1.000 GB"], "plan": ["Pro"]}))[0].tolist()
    [[1.0, 1000.0]]
    """

    features: tuple[Feature, ...]
    identifiers: tuple[str, ...] = ()
    groups: str | None = None
    time: str | None = None

    @classmethod
    def fit(cls, frame: pd.DataFrame, decimal: str | None = None) -> "Schema":
        columns = _columns(frame, range(frame.shape[1]))
        marks = _marks(frame, columns, decimal)
        return cls(tuple(fit_column(cells, marks)[0] for cells in columns))

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def keep(self, names: Iterable[str]) -> "Schema":
        kept = find_columns(names, self.names, "The data")
        return replace(self, features=tuple(self.features[index] for index in kept))

    def apply(self, frame: pd.DataFrame, decimal: str | None = None) -> tuple[Array, list[str]]:
        """The rows' values in the features' order and codes, and notes on cells that do not fit."""
        file = frame.attrs.get("file", "The DataFrame")
        wanted = set(self.names)
        check_unique((name for name in map(str, frame.columns) if name in wanted), file)
        columns = _columns(frame, find_columns(self.names, frame.columns, file))
        marks, notes = _marks(frame, columns, decimal), []
        values = np.empty((len(frame), len(columns)))
        for index, (feature, cells) in enumerate(zip(self.features, columns, strict=True)):
            values[:, index], note = read_column(feature, cells, marks)
            check_finite(cells, values[:, index])
            notes += [note] if note else []
        return values, notes

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, without the entries that are at their defaults."""
        usual = asdict(Feature(""))
        features = [
            {
                key: list(value) if isinstance(value, tuple) else value
                for key, value in vars(feature).items()
                if key == "name" or value != usual[key]
            }
            for feature in self.features
        ]
        return vars(self) | {"features": features, "identifiers": list(self.identifiers)}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Schema":
        try:
            features = tuple(map(_feature_from, stored["features"]))
            identifiers = tuple(map(str, stored.get("identifiers", ())))
            return cls(features, identifiers, stored.get("groups"), stored.get("time"))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"The stored description of the columns is damaged ({error}). Write it again."
            ) from None


def check_finite(cells: RawColumn, values: Array) -> None:
    if (is_infinite := np.isinf(values)).any():
        raise InputError(
            f"{cells.place(int(is_infinite.argmax()))}: {quoted(cells.name)} is infinite. "
            "Give a finite number, or mark the value as missing."
        )


def _feature_from(stored: Mapping[str, Any]) -> Feature:
    feature = Feature(**stored)
    texts = [feature.name, feature.unit, *(feature.categories or ())]
    is_known = feature.kind in KINDS and feature.decimal in (None, *DECIMALS)
    if not is_known or not all(isinstance(text, str) for text in texts):
        raise ValueError(f"at {quoted(feature.name)}")
    categories = None if feature.categories is None else tuple(feature.categories)
    return replace(feature, categories=categories)


def _columns(frame: pd.DataFrame, positions: Iterable[int]) -> list[RawColumn]:
    """A frame from `read_cells` knows its file, and has the lines as its index."""
    place = Places("The DataFrame", "row", range(1, len(frame) + 1))
    if "file" in frame.attrs:
        place = Places(frame.attrs["file"], str(frame.index.name or "row"), frame.index)
    return [RawColumn.of(frame.columns[j], frame.iloc[:, j], place) for j in positions]


def _marks(frame: pd.DataFrame, columns: list[RawColumn], decimal: str | None) -> Marks:
    return Marks(columns, decimal, frame.attrs.get("separator"))
