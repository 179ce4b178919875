"""The rows of an ARFF file, dense or sparse, to a `Table`."""

import operator
import re
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Feature, stack_rows
from mlfs.errors import InputError, listed, quoted
from mlfs.io import limits
from mlfs.io.arff.header import (
    QUOTED,
    Attribute,
    read_header,
    split_cells,
    unquote,
    without_comment,
)
from mlfs.io.files import File
from mlfs.io.table import Table, no_rows
from mlfs.io.tables.dates import seconds_by_java_format

# Cells are Python strings only a batch at a time, which bounds the memory.
_BATCH_CHARACTERS = 2_000_000
_WEIGHT = re.compile(r"(.*[^\s,])\s*,?\s*\{\s*([\d.eE+-]+)\s*\}")
_SPARSE_CELL = re.compile(rf"\s*([^\s,]+)\s*({QUOTED}|[^,]*?)\s*(?:,|$)")

Line = tuple[int, str]


def read_arff(file: File) -> Table:
    lines = file.text().replace("\r\n", "\n").replace("\r", "\n").split("\n")
    header = read_header(lines, file.name)
    reader = _RowReader(file.name, header.attributes)
    rows = list(reader.data_lines(lines, header.n_lines))
    if not rows:
        raise no_rows(file.name)
    is_sparse = any(text.startswith("{") for _, text in rows)
    if not is_sparse:
        limits.check_cells(len(rows) * len(header.attributes), file.name)
    read = reader.sparse_block if is_sparse else reader.dense_block
    values = stack_rows([read(batch) for batch in _batches(rows)])
    weights = f"{file.name} gives rows weights other than 1. They are not used."
    return Table(
        columns=reader.columns(),
        values=values,
        files=[file.name] * len(rows),
        lines=np.array([number for number, _ in rows]),
        text=frozenset(a.name for a in header.attributes if a.kind == "string"),
        label_count=header.label_count,
        notes=[weights] if reader.has_weights else [],
    )


def _batches(rows: list[Line]) -> Iterator[list[Line]]:
    first, size = 0, 0
    for last, (_, text) in enumerate(rows, 1):
        size += len(text)
        if size > _BATCH_CHARACTERS or last == len(rows):
            yield rows[first:last]
            first, size = last, 0


class _RowReader:
    def __init__(self, file: str, attributes: list[Attribute]) -> None:
        self.file, self.attributes, self.has_weights = file, attributes, False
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
            Feature(a.name, tuple(self._strings.get(j, a.categories)) or None)
            for j, a in enumerate(self.attributes)
        ]

    def data_lines(self, lines: list[str], skipped: int) -> Iterator[Line]:
        for number, raw in enumerate(lines[skipped:], skipped + 1):
            text = without_comment(raw.strip())
            if text.endswith("}") and text.rfind("{") > 0 and (found := _WEIGHT.fullmatch(text)):
                text = found[1]
                self.has_weights |= not re.fullmatch(r"1(\.0*)?", found[2])
            if text.strip(", \t"):
                yield number, text

    def dense_block(self, rows: list[Line]) -> Array:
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
        try:
            block = np.loadtxt([text for _, text in rows], delimiter=",", comments=None, ndmin=2)
        except ValueError:
            return None
        fits = block.shape[1] == len(self.attributes)
        return block if fits and np.isin(block[:, self._is_bit], (0, 1)).all() else None

    def sparse_block(self, rows: list[Line]) -> Matrix:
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
        if len(cells) == 1:
            cells = re.findall(rf"{QUOTED}|\S+", text)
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
        if cell.strip() in ("?", ""):
            return np.nan
        text = unquote(cell)
        try:
            if attribute.kind == "numeric":
                return float(text)
            known[cell] = self._code(column, text)
        except ValueError:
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
        loose = [_loosely(category) for category in attribute.categories]
        if loose.count(_loosely(text)) != 1:
            raise ValueError(text)
        return loose.index(_loosely(text))


def _loosely(category: str) -> str:
    return re.sub(r"(?<=\d)\.0+$", "", category.casefold())
