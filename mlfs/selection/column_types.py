"""New rows in the types of the frame that a selector was fitted on."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from mlfs.arrays import Array
from mlfs.data.column_typing import categories_of
from mlfs.data.feature import Feature
from mlfs.data.raw_column import Places, RawColumn
from mlfs.data.schema import Schema
from mlfs.data.words import finder


@dataclass(frozen=True, eq=False)
class ColumnTypes:
    """pandas types each file by itself, so one `7+` or one absent category retypes a column."""

    features: Sequence[Feature]
    dtypes: Sequence[Any]

    def impose(self, frame: pd.DataFrame, positions: Array) -> pd.DataFrame:
        """`frame`, with those of the columns at `positions` read again whose type differs."""
        given = frame.dtypes.tolist()
        retyped = [j for j in positions.tolist() if self._differs(j, given[j])]
        if not retyped:
            return frame
        features = [self._with_new_categories(j, frame.iloc[:, j]) for j in retyped]
        values, notes = Schema(tuple(features)).apply(frame.iloc[:, retyped])
        for note in notes:
            warnings.warn(note, stacklevel=4)
        frame = frame.copy(deep=False)
        for j, feature, column in zip(retyped, features, values.T, strict=True):
            frame.isetitem(j, _written_as(self.dtypes[j], feature, column))
        return frame

    def _differs(self, position: int, given: Any) -> bool:
        dtype = self.dtypes[position]
        if isinstance(dtype, pd.CategoricalDtype):
            # Equal dtypes may still hold their categories in another order, and so other codes.
            return not dtype.categories.equals(getattr(given, "categories", None))
        for is_kind in is_numeric_dtype, is_datetime64_any_dtype:
            if is_kind(dtype):
                return not is_kind(given)
        return bool(self.features[position].categories) and is_numeric_dtype(given)

    def _with_new_categories(self, position: int, column: pd.Series) -> Feature:
        """They go last, so that no code shifts and no value is lost."""
        feature = self.features[position]
        if feature.categories is None:
            return feature
        find, words = finder(feature.categories), RawColumn.of("", column, Places(""), True).present
        new = categories_of((word for word in words if find(word) is None), as_written=True)
        return replace(feature, categories=feature.categories + new)


def _written_as(dtype: Any, feature: Feature, values: Array) -> Any:
    if feature.is_date:
        dates = pd.to_datetime(values, unit="s", utc=True)
        return dates.tz_convert(getattr(dtype, "tz", None))
    if feature.categories is None:
        return values
    codes = np.nan_to_num(values, nan=-1).astype(int)
    if not isinstance(dtype, pd.CategoricalDtype):
        return np.asarray(pd.Categorical.from_codes(codes, feature.categories), object)
    new = pd.Series(feature.categories[len(dtype.categories) :], dtype=object)
    if is_numeric_dtype(dtype.categories) and pd.to_numeric(new, errors="coerce").notna().all():
        new = pd.to_numeric(new)
    categories = [*dtype.categories, *new]
    return pd.Categorical.from_codes(codes, categories, dtype.ordered)
