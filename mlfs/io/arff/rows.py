"""The rows of an ARFF file, dense or sparse, to numbers."""

import operator
import re
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.feature import Feature
from mlfs.data.words import QUOTED, loosely, unquote
from mlfs.errors import InputError, listed, quoted
from mlfs.io.arff.header import Header
from mlfs.io.arff.java_dates import seconds_by_java_format
from mlfs.io.arff.quoting import split_cells, split_words, without_comment
from mlfs.io.lines import Line

# The last is KEEL's.
_MISSING = ("?", "", "<null>")
# DOS ends a file with the last.
_NO_VALUE = ", \t\x1a"
_WEIGHT = re.compile(r"(.*[^\s,])\s*,?\s*\{\s*([\d.eE+-]+)\s*\}")
_SPARSE_CELL = re.compile(rf"\s*([^\s,]+)\s*({QUOTED}|[^,]*?)\s*(?:,|$)")


class RowReader:
    def __init__(self, file: str, header: Header) -> None:
        attributes = header.attributes
        self.file, self.attributes, self.has_weights = file, attributes, False
        self._has_bare_percent_signs = header.has_bare_percent_signs
        # Each non-numeric attribute's number for every spelling met so far.
        self._codes: list[dict[str, float]] = [
            {name: float(code) for code, name in enumerate(a.categories) if name != "?"}
            for a in attributes
        ]
        self._strings = {j: {"": 0} for j, a in enumerate(attributes) if a.kind == "string"}
        self._is_numeric = np.array([a.kind == "numeric" for a in attributes])
        self._is_bit = np.array([a.categories == ("0", "1") for a in attributes])

    def columns(self) -> list[Feature]:
        return [
            Feature(
                a.name,
                tuple(self._strings.get(j, a.categories)) or None,
                "date" if a.kind == "date" else "number",
            )
            for j, a in enumerate(self.attributes)
        ]

    def data_lines(self, lines: Iterable[Line]) -> Iterator[Line]:
        for number, raw in lines:
            text = self._without_comment(raw.strip()) if "%" in raw else raw.strip()
            if text.endswith("}") and text.rfind("{") > 0 and (found := _WEIGHT.fullmatch(text)):
                text = found[1]
                self.has_weights |= not re.fullmatch(r"1(\.0*)?", found[2])
            if text.strip(_NO_VALUE):
                yield number, text

    def block(self, rows: list[Line]) -> Matrix:
        is_sparse = any(text.startswith("{") for _, text in rows)
        return self._sparse_block(rows) if is_sparse else self._dense_block(rows)

    def _without_comment(self, line: str) -> str:
        """As Weka has it, unless that cuts a category like 10% or leaves the row short."""
        strict, lenient = without_comment(line), without_comment(line, keeps_percent_signs=True)
        if strict == lenient or self._has_bare_percent_signs:
            return lenient
        is_short = len(split_words(strict)) < len(self.attributes)
        return lenient if not strict.endswith("}") and is_short else strict

    def _dense_block(self, rows: list[Line]) -> Array:
        if (block := self._plain_numbers(rows)) is not None:
            return block
        block = np.empty((len(rows), len(self.attributes)))
        kinds = zip(self._is_numeric, self._codes, strict=True)
        readers = [float if is_numeric else known.__getitem__ for is_numeric, known in kinds]
        for out, (number, text) in zip(block, rows, strict=True):
            cells = self._dense_cells(number, text)
            try:
                out[:] = list(map(operator.call, readers, cells))
            except (ValueError, KeyError):
                out[:] = [self._value(column, cell, number) for column, cell in enumerate(cells)]
        return block

    def _plain_numbers(self, rows: list[Line]) -> Array | None:
        """The usual block, of numbers and 0/1 alone, by NumPy's parser; None for any other."""
        if not (self._is_numeric | self._is_bit).all():
            return None
        texts = [text for _, text in rows]
        try:
            block = np.loadtxt(
                texts, delimiter="," if "," in texts[0] else None, comments=None, ndmin=2
            )
        except ValueError:
            return None
        fits = block.shape[1] == len(self.attributes)
        return block if fits and np.isin(block[:, self._is_bit], (0, 1)).all() else None

    def _sparse_block(self, rows: list[Line]) -> Matrix:
        tokens: list[str] = []
        start = [0]
        for number, text in rows:
            tokens += self._sparse_tokens(number, text)
            start.append(len(tokens) // 2)
        lines = np.repeat([number for number, _ in rows], np.diff(start))
        columns, cells = self._indices(tokens[::2], lines), tokens[1::2]
        try:
            values = np.array(cells, dtype=float)
            is_bit = self._is_bit[columns] & ((values == 0) | (values == 1))
            pending = np.flatnonzero(~(self._is_numeric[columns] | is_bit))
        except ValueError:
            values, pending = np.zeros(len(cells)), np.arange(len(cells))
        for entry, column in zip(pending.tolist(), columns[pending].tolist(), strict=True):
            values[entry] = self._value(column, cells[entry], lines[entry])
        block = sparse.csr_array(
            (values, columns, np.array(start, np.int32)), (len(rows), len(self.attributes))
        )
        block.sum_duplicates()
        if block.nnz < len(cells):
            number = rows[np.flatnonzero(block.indptr != start)[0] - 1][0]
            raise InputError(f"{self.file}, line {number}: an index is repeated. Give each once.")
        block.eliminate_zeros()
        return block

    def _dense_cells(self, number: int, text: str) -> list[str]:
        width, cells = len(self.attributes), split_cells(text)
        if len(cells) < width or not cells[-1]:
            words = split_words(text)
            cells = words if len(words) == width or len(cells) == 1 else cells
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if len(cells) != width:
            raise InputError(
                f"{self.file}, line {number}: found {len(cells)} values for {width} attributes. "
                "Give each attribute a value, with ? for a missing one."
            )
        return cells

    def _sparse_tokens(self, number: int, text: str) -> list[str]:
        """A row as index, value, index, value, ..."""
        if not text.startswith("{"):
            cells = self._dense_cells(number, text)
            return [token for index, cell in enumerate(cells) for token in (str(index), cell)]
        body = text.rstrip(", \t")
        if not body.endswith("}"):
            raise InputError(f"{self.file}, line {number}: the row has no closing }}. Complete it.")
        body = body[1:-1]
        tokens = body.replace(",", " ").split()
        if len(tokens) == 2 * body.count(",") + 2 and "'" not in body and '"' not in body:
            return tokens
        tokens = split_words(body)
        if len(tokens) % 2 == 0 and all(map(str.isdecimal, tokens[::2])):
            return tokens
        tokens = [token for pair in _SPARSE_CELL.findall(body) for token in pair]
        if "" in tokens:
            raise InputError(
                f"{self.file}, line {number}: an entry has no value. Write each as: index value."
            )
        return tokens

    def _indices(self, tokens: list[str], lines: Array) -> Array:
        width = len(self.attributes)
        try:
            indices = np.array(tokens, dtype=np.int32)
            faults = np.flatnonzero((indices < 0) | (indices >= width)).tolist()
        except (ValueError, OverflowError):
            faults = [i for i, token in enumerate(tokens) if not re.fullmatch(r"\d{1,9}", token)]
        if faults:
            raise InputError(
                f"{self.file}, line {lines[faults[0]]}: found the index "
                f"{quoted(tokens[faults[0]])}. Indices run from 0 to {width - 1}."
            )
        return indices

    def _value(self, column: int, cell: str, line: int) -> float:
        known, attribute = self._codes[column], self.attributes[column]
        if cell in known:
            return known[cell]
        if cell.strip() in _MISSING:
            return np.nan
        text = unquote(cell)
        try:
            if attribute.kind == "numeric":
                return float(text)
            known[cell] = self._code(column, text)
        except InputError as error:
            raise InputError(
                f"{self.file}, line {line}: {quoted(attribute.name)} cannot be read, as {error}. "
                "Write the dates as 2024-12-31T23:59:00+01:00, and declare no format."
            ) from None
        except (ValueError, OverflowError):
            wanted = {
                "numeric": "a number",
                "date": f"a date like {attribute.date_format or 'yyyy-MM-dd'}",
                "nominal": f"one of {listed(attribute.categories)}",
            }[attribute.kind]
            raise InputError(
                f"{self.file}, line {line}: {quoted(attribute.name)} should be {wanted}, but is "
                f"{quoted(text)}. Correct it, or write ? for a missing value."
            ) from None
        return known[cell]

    def _code(self, column: int, text: str) -> float:
        attribute = self.attributes[column]
        if attribute.kind == "string":
            return self._strings[column].setdefault(text, len(self._strings[column]))
        if attribute.kind == "date":
            return seconds_by_java_format(text, attribute.date_format)
        if text in attribute.categories:
            return attribute.categories.index(text)
        loose = [loosely(category) for category in attribute.categories]
        if loose.count(loosely(text)) != 1:
            raise ValueError(text)
        return loose.index(loosely(text))
