"""CSV and TSV text to rows. Arrow splits the long regular stretches, and `csv` all the rest."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from mlfs.data.words import TRUTH, plain_name
from mlfs.errors import InputError
from mlfs.io.files import File
from mlfs.io.tables.grid import SAMPLE_ROWS, Block, Row, Sheet, has_number, is_data

# In order of preference: where two fit equally, the comma is more likely part of a number.
_SEPARATORS = "\t;,|"
_END = "\x03"
# Around a table that was copied from Markdown.
_FENCE = re.compile(r"```\w*")
_STRETCH_CHARACTERS = 2**22
# Arrow has a cost for each column of each block, so wide tables get longer blocks.
_CHARACTERS_PER_COLUMN = 2_000
_CLOSING_LINES, _CLOSING_CHARACTERS = 2, 2**18


def read_text(file: File, in_blocks: bool = True) -> Sheet:
    stretches = file.stretches(_STRETCH_CHARACTERS)
    text = next(stretches, "")
    if declared := re.match(r'"?sep=(.)"?(?=\n)', text, re.I):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _separator(text, file.name)
    splitter = _Splitter("", separator, file.name, chain([text], stretches))
    width = 0
    rows: list[Row] = []
    blocks: list[Block] = []
    while splitter.read_on(width * _CHARACTERS_PER_COLUMN):
        # The header is looked for in the first rows, and a total or a remark in the last.
        end = _start_of_last_lines(splitter.text)
        while len(rows) < SAMPLE_ROWS and splitter.position < end:
            rows += splitter.rows(splitter.position + 1)
        width = len(rows[-1][1]) if rows else 0
        if in_blocks and splitter.position < end and (block := splitter.block(end, width)):
            blocks.append(block)
        rows += splitter.rows(end)
    rows += splitter.rows(len(splitter.text))
    return Sheet(file.name, rows, separator, blocks)


class _Splitter:
    """Moves through `text` and then through the stretches that follow it, and counts the lines."""

    def __init__(self, text: str, separator: str, file: str, following: Iterable[str] = ()) -> None:
        self.text, self.separator, self.file = text, separator, file
        self.position, self.line, self._following = 0, 1, iter(following)

    def read_on(self, characters: int) -> bool:
        """Drop what is done, and take in at least so much more. False at the end of the file."""
        more = list(islice(self._following, 1 + characters // _STRETCH_CHARACTERS))
        self.text, self.position = "".join([self.text[self.position :], *more]), 0
        return bool(more)

    def rows(self, end: int) -> Iterator[Row]:
        """The rows that start before `end` and are not empty."""
        # A quote that is never closed swallows the rest of the file, and with it the last line.
        lines = chain(self._lines(), [_END])
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        while self.position < end:
            line = self.line
            try:
                cells = [cell.strip() for cell in next(reader)]
            except csv.Error as error:
                raise InputError(
                    f"{self.file}, line {line}: {error}. Check for an unclosed quote."
                ) from None
            if cells and cells[-1].endswith(_END):
                raise InputError(
                    f"{self.file}, line {line}: a quote is never closed. Close or remove it."
                )
            if any(cells) and not (len(cells) == 1 and _FENCE.fullmatch(cells[0])):
                yield line, cells

    def block(self, end: int, width: int) -> Block | None:
        """The lines up to `end`, if each is empty or is one row of this width."""
        stretch, separator = self.text[self.position : end], self.separator
        # Arrow would keep a quote that follows a space, and drop a byte-order mark.
        is_spaced = '"' in stretch and re.search(f'[{re.escape(separator)}\n] +"', stretch)
        if is_spaced or re.match(' +"|\ufeff', stretch) or not separator.isascii():
            return None
        if separator == " " and ("  " in stretch or "\n " in f"\n{stretch}"):
            return None
        content = stretch.encode()
        table = _by_arrow(content, separator, width)
        n_lines = np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n"))
        if table is None or len(table) != n_lines or "\n" in str(table.columns[-1][-1]):
            return None
        self.position, self.line = end, self.line + len(table)
        return Block(self.line - len(table), table)

    def _lines(self) -> Iterator[str]:
        while True:
            if (start := self.position) == len(self.text):
                self.text += next(self._following, "")
            if start == len(self.text):
                return
            self.position = self.text.find("\n", start) + 1 or len(self.text)
            self.line += 1
            yield self.text[start : self.position]


def _by_arrow(content: bytes, separator: str, width: int) -> Any:
    columns = dict.fromkeys(map(str, range(width)), pa.string())
    try:
        return arrow_csv.read_csv(
            pa.py_buffer(content),
            arrow_csv.ReadOptions(
                use_threads=False, block_size=len(content) + 1, column_names=list(columns)
            ),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(check_utf8=False, column_types=columns),
        )
    except pa.ArrowInvalid:
        return None


def _start_of_last_lines(text: str) -> int:
    start, found = len(text), 0
    while start > max(len(text) - _CLOSING_CHARACTERS, 0) and found < _CLOSING_LINES:
        end, start = start, text.rfind("\n", 0, start - 1) + 1
        found += any(map(str.isalnum, text[start:end]))
    return start


def _separator(text: str, file: str) -> str:
    """The separator that cuts the most rows into the same number of cells."""

    def agreement(separator: str) -> int:
        widths: Counter[int] = Counter()
        # The sample may end inside a quote.
        with suppress(InputError):
            for _, cells in islice(_Splitter(text, separator, file).rows(len(text)), SAMPLE_ROWS):
                widths[len(cells)] += 1
        # Half of the rows must be cut, or a comma in a title would split a one-column file.
        cut = [count for width, count in widths.items() if width > 1]
        return max(cut) if 2 * sum(cut) >= widths.total() > 0 else 0

    best = max(_SEPARATORS, key=agreement)
    lines = text.strip().split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
    if agreement(best):
        return "\t" if _is_column_of_tags(lines, best) else best
    last_words = lines[-1].split()
    is_from_r = lines[0].startswith('"') and '" "' in lines[0]
    return " " if is_from_r or (len(last_words) > 1 and is_data(last_words)) else ","


def _is_column_of_tags(lines: list[str], separator: str) -> bool:
    """One heading over lists of words, as against a title over a table."""
    body = [line for line in lines[1:] if line.strip() and not line.startswith("# ")]
    is_ragged = len({line.count(separator) for line in body}) > 1
    if plain_name(lines[0]) not in ("tags", "labels") and not (
        is_ragged and separator not in lines[0]
    ):
        return False
    words = {word.strip().casefold() for line in lines[1:] for word in line.split(separator)}
    return not has_number(list(words)) and not words & set(TRUTH)
