"""Spreadsheet text to numbers, dates and categories, as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.dataset import Feature
from mlfs.data.sheets import Grid
from mlfs.data.table import Table, folded
from mlfs.errors import ChoiceNeededError, InputError, quoted
from mlfs.escaping import from_spreadsheet

DECIMALS = ("point", "comma")
MISSING = frozenset(["", "?", "-", "–", "—", "na", "n/a", "n.a.", "#n/a", "nan", "null", "<na>"])
TRUTH = {
    **dict.fromkeys(["1", "1.0", "+1", "true", "yes", "t", "y", "wahr", "vrai"], 1.0),
    **dict.fromkeys(["0", "0.0", "-1", "false", "no", "f", "n", "falsch", "faux"], 0.0),
}
# A column with at least this share of numbers is numeric, and its other cells are mistakes.
_MOSTLY = 0.8
_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|key)|index|row|no\.?|#|unnamed: 0|column 1)|.*[a-z]I[dD]")
_DECORATION = re.compile(r"^'|[$€£¥%]|(?<=\d)[\s'’](?=\d{3}(?!\d))|^\s+|\s+(?=[%$€£¥]|$)")
_NUMBER = {
    name: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)({mark}\d*)?|{mark}\d+)(e[-+]?\d+)?"
        r"|[-+]?(inf|infinity)",
        re.I | re.A,
    )
    for name, mark, group in [("point", r"\.", ","), ("comma", ",", r"\.")]
}
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{2})([ T].*)?")
_DATE = re.compile(
    rf"{_DAY_AND_MONTH.pattern}|\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}([ T].*)?"
    r"|(\d{1,2}[-. ]+[a-z]{3,9}|[a-z]{3,9}\.? \d{1,2})[-., ]+\d{2,4}( .*)?",
    re.I,
)


def table_of(grid: Grid, decimal: str | None = None) -> Table:
    numbers = NumberReader(grid, decimal)
    columns, values, notes = [], [], list(grid.notes)
    for name, cells in zip(grid.names, grid.columns, strict=True):
        column = numbers.read(name, cells, 1.0 if is_id_name(name) else _MOSTLY)
        if column is None and (column := _dates(grid, name, cells)) is not None:
            notes.append(f"Read {quoted(name)} as dates, in seconds since 1970.")
        if column is None:
            column = _truths(cells)
        categories = None
        if column is None:
            categories, column = categories_of(from_spreadsheet(cell) for cell in cells)
        columns.append(Feature(name, categories))
        values.append(column)
    files, lines = [grid.file] * len(grid.lines), np.array(grid.lines)
    return Table(columns, np.column_stack(values), files, lines, grid.unit, notes=notes)


def is_id_name(name: str) -> bool:
    return _ID_NAME.fullmatch(name) is not None and name.casefold() != "key"


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def categories_of(cells: Iterable[str]) -> tuple[tuple[str, ...], Array]:
    """The sorted categories, alike whatever their letter case, and each cell's position."""
    cells = list(cells)
    key = {cell: folded(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    spelling = {key[cell]: cell for cell in reversed(key)}
    position = {word: code for code, word in enumerate(sorted(spelling))}
    codes = np.array([position[key[cell]] if cell in key else np.nan for cell in cells], float)
    return tuple(spelling[word] for word in position), codes


def seconds_of(dates: Any) -> Array:
    """Seconds since 1970, and NaN for a missing date."""
    index = pd.DatetimeIndex(pd.to_datetime(dates, utc=True))
    return np.array((index - pd.Timestamp(0, tz="UTC").as_unit("s")).total_seconds(), dtype=float)


class NumberReader:
    """Reads columns of numbers. The whole file is the evidence for its decimal mark."""

    def __init__(self, grid: Grid, decimal: str | None = None) -> None:
        if decimal not in (None, *DECIMALS):
            raise InputError(f"decimal must be point or comma, not {quoted(decimal)}.")
        self._grid, self._decimal = grid, decimal
        has_commas = any("," in "".join(cells) for cells in grid.columns)
        self._is_plain = decimal != "comma" and grid.separator != ";" and not has_commas
        proven = set() if self._is_plain else {m for c in grid.columns for m in _proven_marks(c)}
        self._file_mark = proven.pop() if len(proven) == 1 else None

    def read(self, name: str, cells: list[str], least_share: float = _MOSTLY) -> Array | None:
        """The column's numbers. With under `least_share` of numbers it is text, and gives None."""
        if self._is_plain and "_" not in "".join(cells):
            try:
                return np.array(cells, dtype=float)
            except ValueError:
                pass
        bare = {cell: _bare(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
        words = {c for c, text in bare.items() if not any(_marks_of(text))}
        if words and least_share:
            n_words, n_numbers = sum(c in words for c in cells), sum(c in bare for c in cells)
            is_tags = any(";" in word or "|" in word for word in words)
            is_truth = all(cell.casefold() in TRUTH for cell in bare)
            if is_tags or is_truth or n_words > (1 - least_share) * n_numbers + 1e-9:
                return None
        mark = self._mark_for(name, cells, bare)
        value = {}
        for cell, text in bare.items():
            if not _NUMBER[mark].fullmatch(text):
                raise InputError(
                    f"{self._grid.place(cells.index(cell))}: {quoted(name)} should be a number "
                    f"(with a decimal {mark}), but is {quoted(cell)}. Correct it, or leave the "
                    "cell empty if the value is missing."
                )
            plain = text.replace(",", "") if mark == "point" else text.replace(".", "")
            value[cell] = float(plain.replace(",", ".")) / (100 if "%" in cell else 1)
        return np.array([value.get(cell, np.nan) for cell in cells])

    def _mark_for(self, name: str, cells: list[str], bare: dict[str, str]) -> str:
        if mark := self._decimal or next(iter(_proven_marks(bare)), self._file_mark):
            return mark
        doubtful = ",." if self._grid.separator == ";" else ","
        for cell, text in bare.items():
            if any(sign in text for sign in doubtful) and all(_marks_of(text)):
                raise ChoiceNeededError(
                    f"{self._grid.place(cells.index(cell))}: {quoted(cell)} in {quoted(name)} may "
                    "have a decimal mark or a thousands separator. Say which mark is the decimal "
                    "one with --decimal point or --decimal comma (decimal= in Python).",
                    "decimal",
                    DECIMALS,
                )
        return "point"


def _bare(cell: str) -> str:
    """A number without its currency, percent sign, spaces or accountant's brackets."""
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", cell).replace("−", "-")).strip()
    return f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text


def _marks_of(text: str) -> tuple[bool, bool]:
    return bool(_NUMBER["point"].fullmatch(text)), bool(_NUMBER["comma"].fullmatch(text))


def _proven_marks(cells: Iterable[str]) -> list[str]:
    """The mark of the first number that can be read in one way only, if there is one."""
    for cell in cells:
        if "." in cell or "," in cell:
            point, comma = _marks_of(_bare(cell))
            if point != comma:
                return ["point" if point else "comma"]
    return []


def _truths(cells: list[str]) -> Array | None:
    words = {cell.casefold() for cell in cells} - MISSING
    return (
        np.array([TRUTH.get(c.casefold(), np.nan) for c in cells]) if words <= set(TRUTH) else None
    )


def _dates(grid: Grid, name: str, cells: list[str]) -> Array | None:
    present = [cell for cell in cells if not is_missing(cell)]
    if sum(bool(_DATE.fullmatch(cell)) for cell in present) < _MOSTLY * len(present):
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
    if len(faults) > (1 - _MOSTLY) * len(present) + 1e-9:
        return None
    if faults:
        raise InputError(
            f"{grid.place(faults[0])}: {quoted(name)} holds dates, but here is "
            f"{quoted(cells[faults[0]])}. Correct it, or leave the cell empty."
        )
    return seconds
