"""Numbers as people write them in spreadsheets."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal

import numpy as np

from mlfs.arrays import Array
from mlfs.data.words import TRUTH, is_missing
from mlfs.errors import ChoiceNeededError, InputError, quoted
from mlfs.io.tables.grid import Grid, Stored

DECIMALS = ("point", "comma")
# A column with at least this share of numbers is numeric, and its other cells are mistakes.
MOSTLY = 0.8
_FEW_VALUES = 12
_LISTED = re.compile(r".*[;|].*|\d+(,\d+){2,}")
_DECORATION = re.compile(r"^'|[$€£¥%]|(?<=\d)[\s'’](?=\d{3}(?!\d))|^\s+|\s+(?=[%$€£¥]|$)")
_NUMBER = {
    name: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)({mark}\d*)?|{mark}\d+)(e[-+]?\d+)?"
        r"|[-+]?(inf|infinity)",
        re.I | re.A,
    )
    for name, mark, group in [("point", r"\.", ","), ("comma", ",", r"\.")]
}


class NumberReader:
    """Reads columns of numbers. The whole file is the evidence for its decimal mark."""

    def __init__(self, grid: Grid, decimal: str | None = None) -> None:
        if decimal not in (None, *DECIMALS):
            raise InputError(f"decimal must be point or comma, not {quoted(decimal)}.")
        self._grid, self._decimal = grid, decimal
        has_commas = any("," in "".join(cells) for cells in grid.columns)
        self._is_plain = decimal != "comma" and grid.separator != ";" and not has_commas
        # A column is evidence only if all its cells with a mark are numbers.
        by_column = [] if self._is_plain else [set(_readings(set(c))) for c in grid.columns]
        proven = {m for found in by_column if all(map(any, found)) for m in _proven_marks(found)}
        self._file_mark = proven.pop() if len(proven) == 1 else None

    def read(self, name: str, cells: list[str], least_share: float = MOSTLY) -> Array | None:
        """The column's numbers. With under `least_share` of numbers it is text, and gives None."""
        if self._is_plain and "_" not in "".join(cells):
            try:
                return np.array(cells, dtype=float)
            except ValueError:
                pass
        bare = {cell: _bare(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
        words = {c for c, text in bare.items() if not any(_marks_of(text))}
        if words and least_share and _is_text(cells, set(bare), words, least_share):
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
        if mark := self._decimal or next(_proven_marks(_readings(bare)), None):
            return mark
        # Without semicolons, "2,4" elsewhere may be a list, so it cannot make 1.234 a thousand.
        is_continental = self._grid.separator == ";"
        has_points = any("." in text for text in bare.values())
        if self._file_mark and (is_continental or self._file_mark == "point" or not has_points):
            return self._file_mark
        doubtful = ",." if is_continental or self._file_mark else ","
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


def _is_text(cells: list[str], present: set[str], words: set[str], least_share: float) -> bool:
    """Whether the words among a column's numbers are meant, and not mistakes."""
    n_words, n_present = (sum(cell in kind for cell in cells) for kind in (words, present))
    # As in 1, 2, 3, 4, 5+: few values, and a word that comes back.
    is_scale = len(present) <= _FEW_VALUES and n_words > len(words)
    return (
        n_words > (1 - least_share) * n_present + 1e-9
        or is_scale
        or any(map(_LISTED.fullmatch, words))
        or all(cell.casefold() in TRUTH for cell in present)
    )


def _bare(cell: str) -> str:
    """A number without its currency, percent sign, spaces or accountant's brackets."""
    if isinstance(cell, Stored):
        # With no decimal mark, it reads the same whichever mark the text cells use.
        exponent = int(Decimal(cell).as_tuple().exponent)
        return f"{Decimal(cell).scaleb(-exponent):f}e{exponent}"
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", cell).replace("−", "-")).strip()
    return f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text


def _marks_of(text: str) -> tuple[bool, bool]:
    return bool(_NUMBER["point"].fullmatch(text)), bool(_NUMBER["comma"].fullmatch(text))


def _readings(cells: Iterable[str]) -> Iterator[tuple[bool, bool]]:
    return (_marks_of(_bare(cell)) for cell in cells if "." in cell or "," in cell)


def _proven_marks(readings: Iterable[tuple[bool, bool]]) -> Iterator[str]:
    """The marks of the numbers that can be read in one way only."""
    return ("point" if point else "comma" for point, comma in readings if point != comma)
