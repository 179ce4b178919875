"""CSV and TSV text to rows. Arrow does all the cutting."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from mlfs.data.reading import Layout
from mlfs.data.words import TRUTH, plain_name
from mlfs.errors import InputError
from mlfs.io.files import File
from mlfs.io.tables.sheet_rows import SAMPLE_ROWS, Block, Numeric, Sheet, are_numbers, has_number

# In order of preference: where two fit equally, the comma is more likely part of a number.
SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?(?=\n)', re.I)
# Around a table that was copied from Markdown.
_FENCE = re.compile(r"```\w*")
_END = "\x03"
_STRETCH_CHARACTERS = 2**22
# Arrow has a cost for each column of each block, so wide tables get longer blocks.
_CHARACTERS_PER_COLUMN = 2_000


def read_text(file: File, separator: str | None, top: int | None) -> Sheet:
    """The sheet's rows reach some way past line `top`. If that is None, they are all there."""
    text = next(file.stretches(_STRETCH_CHARACTERS, is_quiet=True), "")
    sample = "".join(islice(re.findall(r"\s*.+\n?", text[: 2**20]), SAMPLE_ROWS + (top or 0)))
    declared = _DECLARED.match(text)
    separator = separator or (declared[1] if declared else _separator(sample))
    blocks = partial(_blocks, file, separator)
    layout = Layout(file.name, file.text_encoding, separator)
    if top is None:
        return Sheet(layout, [row for block in blocks(1, Numeric()) for row in block.rows()])
    # Whole lines, however long they are.
    end = text.find("\n", len(sample) - 1) + 1 or len(text)
    rows = _cut(text[declared.end() if declared else 0 : end], separator, 1, 1)[0].rows()
    return Sheet(layout, rows, blocks, file.extent[1])


def _blocks(file: File, separator: str, width: int, numeric: Numeric) -> Iterator[Block]:
    size, line, unfinished = max(_STRETCH_CHARACTERS, width * _CHARACTERS_PER_COLUMN), 1, ""
    stretches = file.stretches(size)
    text = next(stretches)
    text = text[declared.end() :] if (declared := _DECLARED.match(text)) else text
    for following in chain(stretches, [""]):
        # A total is looked for in the last block, so that is never a short one.
        if 0 < len(following) < size:
            text += following
            continue
        text = unfinished + text
        block, next_line, is_open = _cut(text, separator, width, line, following and numeric)
        unfinished = text.split("\n", next_line - line)[-1] if is_open else ""
        if is_open and (not following or len(unfinished) > size):
            raise InputError(
                f"{file.name}, line {next_line}: a quote is never closed. Close or remove it."
            )
        yield replace(block, is_last=not following)
        text, line = following, next_line


def _cut(
    text: str, separator: str, width: int, line: int, numeric: Any = None
) -> tuple[Block, int, bool]:
    """The whole rows, the line after them, and whether the text goes on inside a quote."""
    # A quote that is left open swallows this last row, which is never of the usual width.
    end = _END + separator * width
    content = _prepared(text, separator, end)
    found = numeric and numeric.columns and _as_numbers(content, separator, width, numeric)
    table, odd = found or _by_arrow(content, separator, width)
    is_odd = np.zeros(len(table) + len(odd), bool)
    is_odd[[row.number - 1 for row in odd]] = True
    lengths = np.ones(len(is_odd), int)
    if b'"' in content and content.count(b"\n") >= len(lengths):
        texts = [column for column in table.columns if column.type == pa.string()]
        lengths[is_odd] += [row.text.count("\n") for row in odd] or 0
        lengths[~is_odd] += sum(np.asarray(pc.count_substring(column, "\n")) for column in texts)
    starts, is_open = line + np.cumsum(lengths) - lengths, not is_odd[-1] or odd[-1].text != end
    odd, table = (odd[:-1], table) if is_odd[-1] else (odd, table[:-1])
    rows, by_width = [], attrgetter("actual_columns")
    for own_width, alike in groupby(sorted(odd, key=by_width), by_width):
        group = list(alike)
        cut, _ = _by_arrow("".join(f"{row.text}\n" for row in group).encode(), separator, own_width)
        rows += Block([], cut.columns, starts[[row.number - 1 for row in group]]).rows()
    return Block(sorted(rows), table.columns, starts[:-1][~is_odd[:-1]]), int(starts[-1]), is_open


def _as_numbers(content: bytes, separator: str, width: int, numeric: Numeric) -> Any:
    """None if any row needs a closer look: one with a word, of another width, or maybe empty."""
    types = dict.fromkeys(map(str, numeric.columns), pa.float64() if numeric.mark else pa.int64())
    try:
        table, odd = _by_arrow(
            content, separator, width, types, "," if numeric.mark == "comma" else "."
        )
    except pa.ArrowInvalid:
        return None
    columns = [table.column(j) for j in numeric.columns]
    has_void = all(c.null_count for c in columns) and pc.coalesce(*columns).null_count
    return None if has_void or len(odd) != 1 or odd[0].number <= len(table) else (table, odd)


def _prepared(text: str, separator: str, end: str = "") -> bytes:
    """Arrow takes no quote after a space, and no run of spaces as one separator."""
    start = rf"(?:^|(?<={re.escape(separator)}))"
    if separator == " ":
        text = re.sub(r'("[^"]*")|^ +| +$|(?<= ) +', r"\1", text, flags=re.M)
    elif '"' in text and re.search(rf'{start} +"', text, re.M):
        text = re.sub(rf'{start} *("[^"]*(?:""[^"]*)*"?)', r"\1", text, flags=re.M)
    if "`" in text:
        text = re.sub(rf"^{_FENCE.pattern}$", "", text, flags=re.M)
    return (text + ("" if text.endswith("\n") else "\n") + end).encode()


def _by_arrow(
    content: bytes, separator: str, width: int, types: Any = (), mark: str = "."
) -> tuple[Any, list[Any]]:
    """A table of the rows of this width, and the other rows uncut."""
    columns, odd = dict.fromkeys(map(str, range(width)), pa.string()), list[Any]()
    # Each word for a gap slows Arrow down. A block with any other is cut again, as text.
    gaps = ["", *(gap for gap in ("NA", "?") if types and gap[0].encode() in content)]
    table = csv.read_csv(
        pa.py_buffer(content),
        csv.ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=list(columns)),
        csv.ParseOptions(
            delimiter=separator,
            ignore_empty_lines=False,
            newlines_in_values=b'"' in content,
            invalid_row_handler=lambda row: odd.append(row) or "skip",  # type: ignore[func-returns-value]
        ),
        csv.ConvertOptions(
            check_utf8=False,
            column_types=columns | dict(types),
            null_values=gaps,
            decimal_point=mark,
        ),
    )
    return table, odd


def _agreement(sample: str, separator: str) -> int:
    """The most rows that it cuts into one same number of cells."""
    whole, odd = _by_arrow(_prepared(sample, separator), separator, 1)
    n_whole = sum(map(bool, map(str.strip, whole.column(0).to_pylist())))
    # Half of the rows must be cut, or a comma in a title would split a one-column file.
    widths = Counter(row.actual_columns for row in odd)
    return max(widths.values()) if odd and len(odd) >= n_whole else 0


def _separator(sample: str) -> str:
    agreement = {separator: _agreement(sample, separator) for separator in SEPARATORS}
    best, lines = max(agreement, key=agreement.__getitem__), sample.strip().split("\n")
    if agreement[best]:
        return "\t" if _is_column_of_tags(lines, best) else best
    last_words = lines[-1].split()
    is_from_r = lines[0].startswith('"') and '" "' in lines[0]
    return " " if is_from_r or (len(last_words) > 1 and are_numbers(last_words)) else ","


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
