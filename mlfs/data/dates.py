"""Dates, however they are spelt, to seconds since 1970 and back."""

import re
from contextlib import suppress
from datetime import UTC
from typing import Any

import numpy as np
import pandas as pd
from dateutil import parser

from mlfs.arrays import Array
from mlfs.data.raw_column import RawColumn
from mlfs.errors import quoted

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
ORDERS = ("day-first", "month-first")
MAY_BE_A_VERSION = re.compile(r"(\d\.\d\d?|\d\d\.\d)\.\d\d")
_ZONE = re.compile(r"(:\d\d(?:\.\d+)?(?: ?[AP]M)?) ?(?:Z|[-+]\d\d(?::?\d\d)?)$", re.I)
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


def part_of(seconds: Array, part: str) -> Array:
    """The weekday from Monday, the month from January or the hour, each counted from 0."""
    if part == "month":
        months = moments_of(np.nan_to_num(seconds)).astype("datetime64[M]").astype(int)
        return np.where(np.isnan(seconds), np.nan, months % 12)
    hours = np.floor(seconds / 3_600)
    # 1970 began on a Thursday.
    return hours % 24 if part == "hour" else (np.floor(hours / 24) + 3) % 7


def share_of_dates(column: RawColumn) -> float:
    """Of the cells that have a value, the share that look like dates."""
    column = column.head(1_000) if column.head(1_000).present else column
    alike = sum(count for word, count in column.present.items() if _DATE.fullmatch(word))
    return alike / max(sum(column.present.values()), 1)


def order_shown(column: RawColumn) -> bool | None:
    """Whether the day comes first, if the dates show it."""
    short = [found for word in column.present if (found := _DAY_AND_MONTH.fullmatch(word))]
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in short)
    return None if day_first == any(int(found[3]) > 12 for found in short) else day_first


def is_day_first(column: RawColumn, known: bool | None) -> bool | None:
    """The order that the dates show, or else the `known` one. None if it does not matter."""
    if (shown := order_shown(column)) is not None:
        return shown
    short = filter(None, map(_DAY_AND_MONTH.fullmatch, column.present))
    if known is None and (doubtful := [date[0] for date in short if int(date[1]) != int(date[3])]):
        raise column.question(
            doubtful,
            f"{quoted(doubtful[0])} in {quoted(column.name)} may have the day or the month first. "
            'Say which with `dates="day-first"` or `dates="month-first"`.',
            {order: {"dates": order} for order in ORDERS},
        )
    return known


def read_dates(column: RawColumn, day_first: bool | None, is_local: bool = False) -> Array:
    """Each row in seconds, and NaN where it is no date. `is_local` goes by the clock as written."""
    if column.is_date:
        dates = pd.DatetimeIndex(column.values)
        return seconds_of(dates.tz_localize(None) if is_local else dates)
    texts = [word if word in column.present else "" for word in column.words]
    texts = [_ZONE.sub(r"\1", text) for text in texts] if is_local else texts
    # With the year first the month always follows, whatever the rest of the column does.
    if day_first:
        texts = [
            _DAY_AND_MONTH.sub(r"\3/\1/\4\5", t) if _DAY_AND_MONTH.fullmatch(t) else t
            for t in texts
        ]
    seconds = seconds_of(pd.to_datetime(texts, format="mixed", errors="coerce", utc=True))
    # pandas 2 holds only the years 1678 to 2261, and databases write 9999-12-31 for "never".
    for at in np.flatnonzero(np.isnan(seconds)).tolist():
        if _DATE.fullmatch(texts[at]):
            with suppress(ValueError, OverflowError):
                moment = parser.parse(texts[at])
                seconds[at] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return column.spread(seconds)
