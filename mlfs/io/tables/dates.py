"""Dates, however they are spelt, to seconds since 1970."""

import re
from typing import Any

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.words import is_missing
from mlfs.errors import InputError, quoted
from mlfs.io.tables.grid import Grid
from mlfs.io.tables.numbers import MOSTLY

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


def read_dates(grid: Grid, name: str, cells: list[str]) -> Array | None:
    """The column in seconds, or None if it does not hold dates."""
    present = [cell for cell in cells if not is_missing(cell)]
    if sum(bool(_DATE.fullmatch(cell)) for cell in present) < MOSTLY * len(present):
        return None
    short = [found for cell in present if (found := _DAY_AND_MONTH.fullmatch(cell))]
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in short)
    month_first = any(int(found[3]) > 12 for found in short)
    doubtful = [found[0] for found in short if int(found[1]) != int(found[3])]
    if day_first == month_first and doubtful:
        raise InputError(
            f"{grid.place(cells.index(doubtful[0]))}: {quoted(doubtful[0])} in {quoted(name)} may "
            "have the day or the month first. Write the dates as 2024-12-31."
        )
    # With the year first the month always follows, whatever the rest of the column does.
    ordered = [
        _DAY_AND_MONTH.sub(r"\3/\1/\4\5", cell)
        if day_first and _DAY_AND_MONTH.fullmatch(cell)
        else cell
        for cell in cells
    ]
    seconds = seconds_of(pd.to_datetime(ordered, format="mixed", errors="coerce", utc=True))
    faults = [row for row, cell in enumerate(cells) if np.isnan(seconds[row]) != is_missing(cell)]
    if len(faults) > (1 - MOSTLY) * len(present) + 1e-9:
        return None
    if faults:
        raise InputError(
            f"{grid.place(faults[0])}: {quoted(name)} holds dates, but here is "
            f"{quoted(cells[faults[0]])}. Correct it, or leave the cell empty."
        )
    return seconds
