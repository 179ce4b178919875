"""The columns that say whose a row is, and when it was."""

import re

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.column_typing import propose_type
from mlfs.data.dates import seconds_of, share_of_dates
from mlfs.data.numerals import Marks
from mlfs.data.raw_column import RawColumn
from mlfs.data.schema import read_columns
from mlfs.data.words import is_numeral, loosely, spellings
from mlfs.errors import InputError, listed, quoted

_PERIOD = re.compile(r"\d{4}(-\d\d|[- ]?Q[1-4])", re.I)


def group_numbers(cells: RawColumn) -> tuple[Array, list[str]]:
    """Each row's group, numbered as they first occur, and a note on rows that have none."""
    is_gap = cells.spread(map(cells.is_gap, cells.words), bool)
    if is_gap.all():
        raise InputError(f"{quoted(cells.name)} is empty. Name another column in `groups=`.")
    spelling = spellings(cells.words)
    keys = [loosely(word) if is_numeral(word) else spelling[word] for word in cells.words]
    alike = pd.factorize(np.array(keys, object))[0][cells.codes]
    own = len(cells.words) + np.arange(len(cells))
    note = (
        f"{is_gap.sum():,} row(s) have no {quoted(cells.name)}, so each is a group of its own. "
        f"The first is at {cells.place(int(is_gap.argmax()))}."
    )
    return pd.factorize(np.where(is_gap, own, alike))[0], [note] if is_gap.any() else []


def moments(cells: RawColumn, marks: Marks) -> Array:
    """Each row's time, as a number that is greater for a later row."""
    name = quoted(cells.name)
    if gaps := [word for word in cells.words if cells.is_gap(word)]:
        raise InputError(
            f"{cells.place_of(gaps[0])}: {name} has no value, so the row has no place in time. "
            "Fill it in, or remove the row."
        )
    if all(map(_PERIOD.fullmatch, cells.words)):
        starts = [word.replace(" ", "") for word in cells.words]
        values = cells.spread(seconds_of(pd.to_datetime(starts, format="mixed", errors="coerce")))
    else:
        if isinstance(cells.values, pd.Categorical):
            cells = RawColumn.of(cells.name, cells.texts(), cells.place)
        values = np.full(len(cells), np.nan)
        if propose_type(cells, marks).type in ("number", "date") or share_of_dates(cells) == 1:
            features = propose_type(cells, marks, "number").features
            ((_, values, _),) = read_columns(features, lambda _: cells, marks)
    if not np.isfinite(values).all():
        raise InputError(
            f"{name} holds {listed(cells.words, 3)}, which give no order in time. "
            "Name a column of dates or numbers in `time=`."
        )
    return np.ravel(values).copy()
