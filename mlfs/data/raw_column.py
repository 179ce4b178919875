"""One column as it was found, before it has a type."""

from collections.abc import Callable, Iterable, Sequence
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
from mlfs.data.words import MISSING, is_missing

_GAPS = pa.array([spelt for word in MISSING for spelt in (word, word.upper(), word.title())])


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
    """Says where a row came from, as in "songs.csv, line 15"."""

    file: str
    unit: str
    lines: Any

    def __call__(self, row: int) -> str:
        return f"{self.file}, {self.unit} {self.lines[row]}"


@dataclass(frozen=True, eq=False)
class RawColumn:
    """`values` is an Arrow array of text, or a NumPy or pandas array of anything.

    `place` says where a row came from. Work is done once for each different cell, in `words`.
    """

    name: str
    values: Any
    place: Callable[[int], str]

    @classmethod
    def of(cls, name: object, values: Any, place: Callable[[int], str]) -> "RawColumn":
        """From a Series or a list."""
        if isinstance(values, pd.Series):
            values = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
        if isinstance(values, list) or values.dtype.kind in "SU" or values.dtype == object:
            values = list(map(text_of, values))
            is_stored = Stored in set(map(type, values))
            values = np.array(values, object) if is_stored else pa.array(values, pa.string())
        elif isinstance(values.dtype, pd.StringDtype):
            values = pa.array(values).fill_null("")
        return cls(str(name), values, place)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_text(self) -> bool:
        return isinstance(self.values, pa.Array | pa.ChunkedArray)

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
        return {word: count for word, count in counts if not is_missing(word)}

    def spread(self, by_word: Iterable[Any], dtype: Any = float) -> Array:
        """One value for each word, as one for each row."""
        return np.fromiter(by_word, dtype, len(self.words))[self.codes]

    def texts(self) -> Array:
        return self.spread(self.words, object)

    def place_of(self, word: str) -> str:
        return self.place(int(np.argmax(self.codes == self.words.index(word))))

    def head(self, rows: int) -> "RawColumn":
        return self if len(self) <= rows else replace(self, values=self.values[:rows])

    def take(self, rows: Array) -> "RawColumn":
        return RawColumn(self.name, self.values.take(rows), lambda row: self.place(int(rows[row])))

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

    def parsed(self, mark: str = "point") -> Array | None:
        """Numbers and gaps by Arrow's parser; None if any cell needs a closer look."""
        if not self.is_text or (mark == "comma" and self.contains(".")):
            return None
        text = pc.replace_substring(self.values, ",", ".") if mark == "comma" else self.values
        if (numbers := _cast(text)) is None:
            text = pc.utf8_trim_whitespace(text)
            numbers = _cast(pc.if_else(pc.is_in(text, _GAPS), None, text))
        return numbers

    @cached_property
    def _factorised(self) -> tuple[list[str], Array]:
        if self.is_text:
            distinct = pc.unique(self.values)
            cells, codes = distinct.to_pylist(), np.asarray(pc.index_in(self.values, distinct))
        else:
            codes, cells = pd.factorize(self.values, use_na_sentinel=False)
            cells = pd.Index(cells, dtype=cells.dtype) if cells.dtype.kind in "mM" else cells
        position: dict[str, int] = {}
        merged = [position.setdefault(text_of(cell), len(position)) for cell in cells]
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

    def place(row: int) -> str:
        return first.place(row) if row < len(first) else second.place(row - len(first))

    words = pd.Index(first.words + second.words, dtype=object)
    merged, distinct = pd.factorize(words)
    codes = merged[np.r_[first.codes, second.codes + len(first.words)]]
    return RawColumn(first.name, pd.Categorical.from_codes(codes, distinct), place)


Cells = RawColumn
