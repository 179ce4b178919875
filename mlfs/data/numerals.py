"""Numbers as people write them in spreadsheets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from mlfs.arrays import Array
from mlfs.data.feature import Feature
from mlfs.data.raw_column import RawColumn, Stored
from mlfs.data.words import TRUTH
from mlfs.errors import ChoiceNeededError, InputError, quoted

DECIMALS = ("point", "comma")
# A column with at least this share of numbers is numeric, and its other cells are mistakes.
MOSTLY = 0.8
_FEW_VALUES = 12
_EVIDENCE_ROWS = 1_000
_LISTED = re.compile(r".*[;|].*|\d+(,\d+){2,}")
_DECORATION = re.compile(r"^'|[$€£¥%]|(?<=\d)[\s'’](?=\d{3}(?!\d))|^\s+|\s+(?=[%$€£¥]|$)")
_UNIT = re.compile(r"[-+−]?[\d.,'’\s]*\d\s*((?:°|[^\W\d_])(?:[^\W\d_]|[/°]){0,11}\.?)")
_NUMBER = {
    name: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)({mark}\d*)?|{mark}\d+)(e[-+]?\d+)?"
        r"|[-+]?(inf|infinity)",
        re.I | re.A,
    )
    for name, mark, group in [("point", r"\.", ","), ("comma", ",", r"\.")]
}


class Marks:
    """What settles a column's decimal mark: the user, its own cells, or the table's others."""

    def __init__(
        self, columns: Iterable[RawColumn], decimal: str | None = None, separator: str | None = None
    ) -> None:
        if decimal not in (None, *DECIMALS):
            raise InputError(f"`decimal=` must be point or comma, not {quoted(decimal)}.")
        self._columns = [
            cells for cells in columns if cells.is_text or cells.values.dtype == object
        ]
        # Between semicolons, a comma is as likely as a point.
        self.decimal, self._is_continental = decimal, separator == ";"

    def at_a_glance(self, cells: RawColumn) -> str | None:
        """The mark, if the top of the table shows it."""
        if self.decimal or not self._has_only_points:
            return self.decimal or _proven(map(_bare, _marked(cells.head(20))))
        return "point" if cells.head(_EVIDENCE_ROWS).contains(".") else None

    def of(self, cells: RawColumn, unit: str = "") -> str | None:
        """None if the column reads the same with either mark."""
        bare = {word: _bare(word, unit) for word in _marked(cells)}
        if mark := self.decimal or _proven(bare.values()):
            return mark
        if not bare:
            return None
        # Without semicolons, "2,4" elsewhere may be a list, so it cannot make 1.234 a thousand.
        elsewhere, has_points = self._elsewhere, any("." in text for text in bare.values())
        if elsewhere and (self._is_continental or elsewhere == "point" or not has_points):
            return elsewhere
        doubtful = ",." if self._is_continental or elsewhere else ","
        for word, text in bare.items():
            if any(sign in text for sign in doubtful) and all(_marks_of(text)):
                raise ChoiceNeededError(
                    f"{cells.place_of(word)}: {quoted(word)} in {quoted(cells.name)} may have a "
                    "decimal mark or a thousands separator. Say which mark is the decimal one "
                    'with `decimal="point"` or `decimal="comma"`.',
                    "decimal",
                    DECIMALS,
                )
        return "point"

    @cached_property
    def _has_only_points(self) -> bool:
        tops = (cells.head(_EVIDENCE_ROWS) for cells in self._columns)
        with_commas = any(top.contains(",") for top in tops)
        return not self._is_continental and not (with_commas and self._elsewhere == "comma")

    @cached_property
    def _elsewhere(self) -> str | None:
        proven = set()
        for cells in self._columns:
            readings = {_marks_of(_bare(word)) for word in _marked(cells.head(_EVIDENCE_ROWS))}
            # A column is evidence only if all its cells with a mark are numbers.
            if all(map(any, readings)):
                proven |= {reading for reading in readings if not all(reading)}
        return DECIMALS[proven.pop().index(True)] if len(proven) == 1 else None


def fit_numbers(
    cells: RawColumn, marks: Marks, least_share: float = MOSTLY
) -> tuple[Feature, Array] | None:
    """The column as numbers. With under `least_share` of numbers it is text, and gives None."""
    mark = marks.at_a_glance(cells)
    values = cells.parsed(mark or "point")
    if values is not None and (mark or not cells.contains(".")):
        return Feature(cells.name, decimal=mark), values
    unit = _unit_of(cells) if least_share == MOSTLY else ""
    words = {word for word in cells.present if not any(_marks_of(_bare(word, unit)))}
    if words and least_share and _is_text(cells.present, words, least_share):
        return None
    mark = marks.of(cells, unit)
    values = read_numbers(cells, mark or "point", unit)
    if faults := unread(cells, values):
        raise InputError(
            f"{cells.place_of(faults[0])}: {quoted(cells.name)} should be a number (with a decimal "
            f"{mark or 'point'}), but is {quoted(faults[0])}. Correct it, or leave the cell empty "
            "if the value is missing."
        )
    return Feature(cells.name, decimal=mark, unit=unit), values


def numbers_of(cells: RawColumn, marks: Marks) -> Array:
    """A column that can only be numbers, so that any word in it is a mistake."""
    typed = fit_numbers(cells, marks, least_share=0)
    assert typed is not None
    return typed[1]


def numbers_or_none(cells: RawColumn, marks: Marks) -> Array | None:
    """None for a column of words."""
    typed = fit_numbers(cells, marks)
    return typed and typed[1]


def read_numbers(cells: RawColumn, mark: str, unit: str = "") -> Array:
    """Each row's number, and NaN where it has none."""
    if (values := cells.parsed(mark)) is not None:
        return values
    return cells.spread(_number(word, mark, unit) for word in cells.words)


def unread(cells: RawColumn, values: Array) -> list[str]:
    """The words that are no gaps, and yet gave no value."""
    gaps = np.isnan(values)
    codes = np.unique(cells.codes[gaps]).tolist() if gaps.any() else []
    return [cells.words[code] for code in codes if cells.words[code] in cells.present]


def _number(word: str, mark: str, unit: str) -> float:
    if isinstance(word, Stored):
        return float(word)
    if not _NUMBER[mark].fullmatch(text := _bare(word, unit)):
        return np.nan
    plain = text.replace(",", "") if mark == "point" else text.replace(".", "")
    return float(plain.replace(",", ".")) / (100 if "%" in word else 1)


def _unit_of(cells: RawColumn) -> str:
    """The unit after most numbers, if no cell has another."""
    units: Counter[str] = Counter()
    for word, count in cells.present.items():
        if found := _UNIT.fullmatch(word):
            units[found[1]] += count
    is_usual = len(units) == 1 and 2 * units.total() > sum(cells.present.values())
    return next(iter(units)) if is_usual else ""


def _is_text(present: dict[str, int], words: set[str], least_share: float) -> bool:
    """Whether the words among a column's numbers are meant, and not mistakes."""
    n_words = sum(present[word] for word in words)
    # As in 1, 2, 3, 4, 5+: few values, and a word that comes back.
    is_scale = len(present) <= _FEW_VALUES and n_words > len(words)
    return (
        n_words > (1 - least_share) * sum(present.values()) + 1e-9
        or is_scale
        or any(map(_LISTED.fullmatch, words))
        or all(word.casefold() in TRUTH for word in present)
    )


def _bare(word: str, unit: str = "") -> str:
    """A number without its unit, currency, percent sign, spaces or accountant's minus."""
    if isinstance(word, Stored):
        return word
    text = unicodedata.normalize("NFKC", word.removesuffix(unit)).replace("−", "-")
    text = _DECORATION.sub("", text).strip()
    if text.endswith("-"):
        return f"-{text[:-1]}"
    return f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text


def _marks_of(text: str) -> tuple[bool, bool]:
    return bool(_NUMBER["point"].fullmatch(text)), bool(_NUMBER["comma"].fullmatch(text))


def _marked(cells: RawColumn) -> Iterator[str]:
    return (w for w in cells.present if ("." in w or "," in w) and not isinstance(w, Stored))


def _proven(texts: Iterable[str]) -> str | None:
    """The mark of the first number that can be read in one way only."""
    readings = map(_marks_of, texts)
    return next((DECIMALS[comma] for point, comma in readings if point != comma), None)
