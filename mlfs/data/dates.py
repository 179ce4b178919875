"""Dates, however they are spelt, to seconds since 1970 and back."""

import re
from typing import Any

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.raw_column import RawColumn
from mlfs.errors import InputError, quoted

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{2})([ T].*)?")
_DATE = re.compile(
    rf"{_DAY_AND_MONTH.pattern}|\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}([ T].*)?"
    r"|(\d{1,2}[-. ]+[a-z]{3,9}|[a-z]{3,9}\.? \d{1,2})[-., ]+\d{2,4}( .*)?",
    re.I,
)


def seconds_of(dates: Any) -> Array:
    """Seconds since 1970, and NaN for a missing date."""
    index = pd.DatetimeIndex(pd.to_datetime(dates, utc=True))
    return np.array((index - pd.Timestamp(0, tz="UTC").as_unit("s")).total_seconds(), dtype=float)


def moments_of(seconds: Array) -> Array:
    return np.rint(seconds * 1e6).astype("datetime64[us]")


def iso_dates(seconds: Array) -> Array:
    """Dates in UTC, to the day, second or microsecond as the column needs; "" for a gap."""
    gaps, known, moments = np.isnan(seconds), np.nan_to_num(seconds), moments_of(seconds)
    unit: Any = "us" if (known % 1).any() else "s" if (known % 86_400).any() else "D"
    return np.where(gaps, "", np.datetime_as_string(moments, unit))


def count_dates(cells: RawColumn) -> int:
    """How many cells look like dates."""
    return sum(count for word, count in cells.present.items() if _DATE.fullmatch(word))


def is_day_first(cells: RawColumn, known: bool | None = None) -> bool | None:
    """The order that the dates show, or else the `known` one. None if it does not matter."""
    short = [found for word in cells.present if (found := _DAY_AND_MONTH.fullmatch(word))]
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in short)
    month_first = any(int(found[3]) > 12 for found in short)
    if day_first != month_first:
        return day_first
    doubtful = [found[0] for found in short if int(found[1]) != int(found[3])]
    if doubtful and known is None:
        raise InputError(
            f"{cells.place_of(doubtful[0])}: {quoted(doubtful[0])} in {quoted(cells.name)} may "
            "have the day or the month first. Write the dates as 2024-12-31."
        )
    return known


def read_dates(cells: RawColumn, day_first: bool | None) -> Array:
    """Each row in seconds, and NaN where it is no date."""
    # With the year first the month always follows, whatever the rest of the column does.
    ordered = [
        _DAY_AND_MONTH.sub(r"\3/\1/\4\5", word)
        if day_first and _DAY_AND_MONTH.fullmatch(word)
        else word
        for word in cells.words
    ]
    dates = pd.to_datetime(ordered, format="mixed", errors="coerce", utc=True)
    return cells.spread(seconds_of(dates))
