"""Numbers as people write them in spreadsheets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from mlfs.arrays import Array
from mlfs.data.raw_column import RawColumn, Stored
from mlfs.errors import InputError, quoted

DECIMALS = ("point", "comma")
LISTED = re.compile(r".*[;|].*|\d+(, ?\d+){2,}|\d+, \d+")
_PAIR = re.compile(r"([1-9]?\d)(?:,([1-9]?\d))?")
_EVIDENCE_ROWS = 1_000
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
    """What settles a column's decimal mark: the user, its own cells, or the table's others.

    `day_first` is the user's word on dates like 01/02/2024.
    """

    def __init__(
        self,
        columns: Iterable[RawColumn],
        decimal: str | None = None,
        separator: str | None = None,
        day_first: bool | None = None,
    ) -> None:
        if decimal not in (None, *DECIMALS):
            raise InputError(f"`decimal=` must be point or comma, not {quoted(decimal)}.")
        self._tops = [
            c.head(_EVIDENCE_ROWS) for c in columns if c.is_text or c.values.dtype == object
        ]
        # Between semicolons, a comma is as likely as a point.
        self.decimal, self.day_first, self._is_continental = decimal, day_first, separator == ";"

    @cached_property
    def usual(self) -> str | None:
        """The mark under which a column of plain numbers needs no closer look."""
        if self.decimal or self._is_continental:
            return self.decimal or self._elsewhere
        has_commas = any(top.contains(",") for top in self._tops)
        return None if has_commas and self._elsewhere == "comma" else "point"

    def of(self, column: RawColumn, unit: str = "") -> str | None:
        """None if the column reads the same with either mark."""
        bare = {word: _bare(word, unit) for word in _marked(column)}
        if mark := self.decimal or _proven(bare.values()):
            return mark
        if not bare:
            return None
        # Without semicolons, "2,4" elsewhere may be a list, so it cannot make 1.234 a thousand.
        elsewhere, has_points = self._elsewhere, any("." in text for text in bare.values())
        if elsewhere and (self._is_continental or elsewhere == "point" or not has_points):
            return elsewhere
        signs = {",", "."} if self._is_continental or elsewhere else {","}
        if doubtful := [
            w for w, text in bare.items() if signs & set(text) and all(_marks_of(text))
        ]:
            raise column.question(
                doubtful,
                f"{quoted(doubtful[0])} in {quoted(column.name)} may have a decimal mark or a "
                'thousands separator. Say which mark is the decimal one with `decimal="point"` or '
                '`decimal="comma"`.',
                {mark: {"decimal": mark} for mark in DECIMALS},
            )
        return "point"

    @cached_property
    def shown(self) -> set[str]:
        """The marks that some column proves. All its cells with a mark must be numbers."""
        proven = set()
        for top in self._tops:
            readings = {_marks_of(_bare(word)) for word in _marked(top)}
            if all(map(any, readings)) and not pairs_in(top):
                proven |= {DECIMALS[comma] for point, comma in readings if point != comma}
        return proven

    @property
    def _elsewhere(self) -> str | None:
        return min(self.shown) if len(self.shown) == 1 else None


def pairs_in(column: RawColumn) -> list[str]:
    """The cells like 1,3, if the column may list options. No list has 1,1, but decimals do."""
    top = column.head(_EVIDENCE_ROWS)
    if not (top.is_text and top.contains(",")) or not all(map(_PAIR.fullmatch, top.present)):
        return []
    pairs = {word: word.split(",") for word in top.present if "," in word}
    firsts, seconds = {word.split(",")[0] for word in top.present}, {b for _, b in pairs.values()}
    is_list = len(pairs) > 2 and len(seconds) > 1 and all(a != b for a, b in pairs.values())
    recur = sum(top.present.values()) >= 2 * len(top.present)
    return list(pairs) if is_list and recur and 2 * len(seconds & firsts) > len(seconds) else []


def is_number(word: str, unit: str = "") -> bool:
    return any(_marks_of(_bare(word, unit)))


def numbers_of(column: RawColumn, marks: Marks) -> Array:
    """A column that can only be numbers, so that any word in it is a mistake."""
    if (values := column.parsed(marks.usual)) is not None:
        return values
    mark = marks.of(column) or "point"
    if faults := column.unread(values := read_numbers(column, mark)):
        raise InputError(
            f"{column.place_of(faults[0])}: {quoted(column.name)} should be a number (with a "
            f"decimal {mark}), but is {quoted(faults[0])}. Correct it, or leave the cell empty if "
            "the value is missing."
        )
    return values


def read_numbers(column: RawColumn, mark: str, unit: str = "") -> Array:
    """Each row's number, and NaN where it has none."""
    if (values := column.parsed(mark)) is not None:
        return values
    return column.spread(_number(word, mark, unit) for word in column.words)


def without_gaps(values: Array, gaps: Iterable[str]) -> Array:
    """NaN in place of numbers such as -99, however those are written."""
    codes = [_number(gap, _proven([_bare(gap)]) or "point", "") for gap in gaps]
    return np.where(np.isin(values, codes), np.nan, values) if codes else values


def _number(word: str, mark: str, unit: str) -> float:
    if isinstance(word, Stored):
        return float(word)
    if not _NUMBER[mark].fullmatch(text := _bare(word, unit)):
        return np.nan
    plain = text.replace(",", "") if mark == "point" else text.replace(".", "")
    return float(plain.replace(",", ".")) / (100 if "%" in word else 1)


def unit_of(column: RawColumn) -> str:
    """The unit after most numbers, if no cell has another."""
    units: Counter[str] = Counter()
    for word, count in column.present.items():
        if found := _UNIT.fullmatch(word):
            units[found[1]] += count
    is_usual = len(units) == 1 and 2 * units.total() > sum(column.present.values())
    return next(iter(units)) if is_usual else ""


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


def _marked(column: RawColumn) -> Iterator[str]:
    return (w for w in column.present if ("." in w or "," in w) and not isinstance(w, Stored))


def _proven(texts: Iterable[str]) -> str | None:
    """The mark of the first number that can be read in one way only."""
    readings = map(_marks_of, texts)
    return next((DECIMALS[comma] for point, comma in readings if point != comma), None)
