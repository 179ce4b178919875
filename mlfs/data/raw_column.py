"""One column as it was found, before it has a type."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mlfs.arrays import Array
from mlfs.data.words import MISSING, is_missing, loosely
from mlfs.errors import ChoiceNeededError
from mlfs.escaping import from_spreadsheet

_GAPS = pa.array([spelt for word in MISSING for spelt in (word, word.upper(), word.title())])
_CELLS_IN_A_QUESTION = 5
UNSAVED_FORMULA = "(a formula with no saved value)"


class Stored(str):
    """A fraction that was held as a number, so that its decimal mark is not in doubt."""

    def strip(self, chars: str | None = None) -> "Stored":
        return self


def text_of(cell: Any) -> str:
    """A value from a workbook or a DataFrame, as a CSV file would hold it."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float | np.floating) and isfinite(cell):
        return str(int(cell)) if cell.is_integer() and -1e16 < cell < 1e16 else Stored(cell)
    if isinstance(cell, bytes):
        return cell.decode(errors="replace").strip()
    if isinstance(cell, set | frozenset):
        return repr(sorted(cell, key=str))
    if isinstance(cell, list | tuple | np.ndarray):
        return repr([item.item() if isinstance(item, np.generic) else item for item in cell])
    if isinstance(cell, datetime) and cell is not pd.NaT:
        return str(cell).removesuffix(" 00:00:00")
    return "" if pd.isna(cell) else str(cell)


@dataclass(frozen=True, eq=False)
class Places:
    """Says where a row came from, as in "songs.csv, line 15". `then` has any further rows."""

    file: str
    unit: str = "row"
    lines: Any = range(1, 2**31)
    then: "Places | None" = None

    def __call__(self, row: int) -> str:
        if self.then and row >= len(self.lines):
            return self.then(row - len(self.lines))
        return f"{self.file}, {self.unit} {self.lines[row]}"


@dataclass(frozen=True, eq=False)
class RawColumn:
    """`values` is an Arrow array of text, or a NumPy or pandas array of anything.

    Work is done once for each different cell, in `words`. `gaps` are the user's own words for a
    missing value, and `null` is the word for an absent one. Text that `is_trusted` comes from a
    typed table, and means just what it says.
    """

    name: str
    values: Any
    place: Places
    gaps: tuple[str, ...] = ()
    null: str = ""
    is_trusted: bool = False

    @classmethod
    def of(cls, name: object, values: Any, place: Places, trust: bool = False) -> "RawColumn":
        """From a Series or a list."""
        if pd.api.types.infer_dtype(values) == "string":
            text = pa.array(values, pa.large_string(), from_pandas=True).cast(pa.string())
            if not isinstance(values, list) or Stored not in set(map(type, values)):
                return cls(str(name), text.fill_null(""), place, is_trusted=trust)
        if isinstance(values, pd.Series):
            # Arrow's lists and records have no type in NumPy but that of objects.
            is_plain = isinstance(values.dtype, np.dtype) or (
                isinstance(values.dtype, pd.ArrowDtype) and values.dtype.kind == "O"
            )
            values = values.to_numpy() if is_plain else values.array
        if isinstance(values, list) or values.dtype.kind == "S" or values.dtype == object:
            values = list(map(text_of, values))
            is_stored = Stored in set(map(type, values))
            values = np.array(values, object) if is_stored else pa.array(values, pa.string())
        return cls(
            str(name), values, place, is_trusted=trust and isinstance(values, pd.Categorical)
        )

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_text(self) -> bool:
        return isinstance(self.values, pa.Array | pa.ChunkedArray)

    @property
    def is_date(self) -> bool:
        return not self.is_text and pd.api.types.is_datetime64_any_dtype(self.values)

    @property
    def words(self) -> list[str]:
        """The different cells, trimmed, in the order in which they first occur."""
        return self._factorised[0]

    @property
    def codes(self) -> Array:
        """Each row's position in `words`."""
        return self._factorised[1]

    @cached_property
    def present(self) -> dict[str, int]:
        """The words that do not mean a gap, and how many rows have each."""
        counts = zip(self.words, np.bincount(self.codes).tolist(), strict=True)
        return {word: count for word, count in counts if not self.is_gap(word)}

    def is_gap(self, word: str) -> bool:
        is_usual = word in ("", self.null) if self.is_trusted else is_missing(word)
        return is_usual or (bool(self.gaps) and loosely(word) in map(loosely, self.gaps))

    def meant(self, word: str) -> str:
        """A word without the quote that kept a spreadsheet from running it."""
        return word if self.is_trusted else from_spreadsheet(word)

    def with_gaps(self, gaps: Sequence[str]) -> "RawColumn":
        return self if tuple(gaps) == self.gaps else replace(self, gaps=tuple(gaps))

    def as_cells(self) -> "RawColumn":
        """The text as if it had been typed into a file."""
        return replace(self, is_trusted=False) if self.is_trusted else self

    def spread(self, by_word: Iterable[Any], dtype: Any = float) -> Array:
        """One value for each word, as one for each row."""
        return np.fromiter(by_word, dtype, len(self.words))[self.codes]

    def texts(self) -> Array:
        return self.spread(self.words, object)

    def place_of(self, word: str) -> str:
        return self.place(int(np.argmax(self.codes == self.words.index(word))))

    def unread(self, values: Array) -> list[str]:
        """The words that are no gaps, and yet gave no value."""
        gaps = np.isnan(values)
        codes = np.unique(self.codes[gaps]).tolist() if gaps.any() else []
        return [self.words[code] for code in codes if self.words[code] in self.present]

    def question(
        self, words: Sequence[str], text: str, answers: Mapping[str, Mapping[str, Any]]
    ) -> ChoiceNeededError:
        """A question about the cells that hold `words`. Each answer is some reading options."""
        asked, first = set(words), next(iter(answers.values()))
        rows = np.flatnonzero(self.spread((word in asked for word in self.words), bool))
        rows = rows[rows < len(self.place.lines)][:_CELLS_IN_A_QUESTION]
        return ChoiceNeededError(
            f"{self.place_of(words[0])}: {text}",
            next(iter(first)),
            list(answers),
            answers=answers,
            column=self.name,
            cells={int(self.place.lines[row]): self.words[self.codes[row]] for row in rows},
        )

    def head(self, rows: int) -> "RawColumn":
        return self if len(self) <= rows else replace(self, values=self.values[:rows])

    def take(self, rows: Array) -> "RawColumn":
        place = replace(self.place, lines=np.asarray(self.place.lines)[rows])
        return replace(self, values=self.values.take(rows), place=place)

    def written(self) -> Any:
        """Each row's text, for a DataFrame."""
        if self.is_text:
            return pc.utf8_trim_whitespace(self.values).to_pandas().array
        return pd.Series(self.texts(), dtype=object).array

    def equals(self, word: str) -> Array:
        if self.is_text:
            return np.asarray(pc.equal(pc.utf8_trim_whitespace(self.values), word))
        return self.spread((own == word for own in self.words), bool)

    def contains(self, text: str) -> bool:
        if self.is_text:
            return bool(pc.any(pc.match_substring(self.values, text)).as_py())
        return any(text in word for word in self.words)

    def parsed(self, mark: str | None) -> Array | None:
        """The column's plain numbers and gaps; None if any cell needs a closer look."""
        values, types = self.values, pd.api.types
        if self.is_text:
            if mark != "point" and self.contains("."):
                return None
            text = pc.replace_substring(values, ",", ".") if mark == "comma" else values
            if (numbers := _cast(text)) is None:
                text = pc.utf8_trim_whitespace(text)
                numbers = _cast(pc.if_else(pc.is_in(text, _GAPS), None, text))
            return numbers
        if isinstance(values, pd.arrays.SparseArray):
            # pandas fills a sparse matrix of floats with NaN where the matrix means 0.
            filled = np.full(len(values), np.nan_to_num(float(values.fill_value)))
            filled[values.sp_index.indices] = values.sp_values
            return filled
        if types.is_timedelta64_dtype(values):
            return pd.TimedeltaIndex(values).total_seconds().to_numpy()
        if types.is_numeric_dtype(values) or types.is_bool_dtype(values.dtype):
            return pd.Series(values, copy=False).to_numpy(float, na_value=np.nan)
        return None

    @cached_property
    def _factorised(self) -> tuple[list[str], Array]:
        if self.is_text:
            distinct = pc.unique(self.values)
            cells, codes = distinct.to_pylist(), np.asarray(pc.index_in(self.values, distinct))
        else:
            codes, cells = pd.factorize(self.values, use_na_sentinel=False)
            cells = pd.Index(cells, dtype=cells.dtype) if cells.dtype.kind in "mM" else cells
        words = (c if self.is_trusted and isinstance(c, str) else text_of(c) for c in cells)
        position: dict[str, int] = {}
        merged = [position.setdefault(word or self.null, len(position)) for word in words]
        return list(position), np.array(merged, np.intp)[codes]


def _cast(text: Any) -> Array | None:
    try:
        # Arrow builds a message for every bad cell, so a column of words is better failed early.
        pc.cast(text[:100], pa.float64())
        return np.asarray(pc.cast(text, pa.float64()))
    except pa.ArrowInvalid:
        return None


def stacked(parts: Sequence[RawColumn]) -> RawColumn:
    """The training rows' cells and then any test rows'."""
    if len(parts) == 1:
        return parts[0]
    first, second = parts
    merged, distinct = pd.factorize(pd.Index(first.words + second.words, dtype=object))
    codes = merged[np.r_[first.codes, second.codes + len(first.words)]]
    values = pd.Categorical.from_codes(codes, distinct)
    return replace(first, values=values, place=replace(first.place, then=second.place))
