"""A sheet's rows of data, gathered into named columns as its heading says."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlfs.arrays import Array
from mlfs.data.feature import Feature
from mlfs.data.names import check_unique
from mlfs.data.numerals import Marks, pairs_in
from mlfs.data.raw_column import Places, RawColumn
from mlfs.data.reading import Skipped
from mlfs.data.words import is_id_name, is_numeral
from mlfs.errors import InputError, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.table import Table, no_rows
from mlfs.io.tables.heading import Heading, counts_up, footers_of, heading_of, skipped
from mlfs.io.tables.sheet_rows import Block, Numeric, Sheet, extent_of

# A number would not give such a cell back: 007, or more digits than a float holds.
_CODE = r"^\s*(0\d|\d{16})"


def table_of(
    sheet: Sheet,
    options: ReadingOptions,
    stand_in: str = "column",
    n_rows: int | None = None,
    may_be_numbers: Callable[[str], bool] = lambda _: False,
) -> Table:
    """Without a header, the columns are called `stand_in` 1, 2, ...

    `n_rows` is how many rows to expect, which tells the header 0,1 from a row of data. In a long
    file, a clean column that `may_be_numbers` is never held as text.
    """
    heading = heading_of(sheet, options)
    header, left_out = heading.names, list(heading.skipped)
    found = _Gathered(len(header))
    for block, columns in _data_blocks(sheet, heading, options, found.numeric, left_out):
        if not found.lines and not block.is_last:
            mark = Marks(columns, options.decimal, sheet.separator).usual
            wanted = [j for j, name in enumerate(header) if may_be_numbers(from_spreadsheet(name))]
            clean = {j: columns[j] for j in wanted if _is_clean(columns[j], header[j], mark)}
            found.hold_as_numbers(clean, mark, sheet.n_lines)
        found.add(columns)
    if unclean := {from_spreadsheet(header[j]) for j in found.unclean}:
        # Their text was gone by the time that a word turned up in them.
        del found
        return table_of(
            sheet, options, stand_in, n_rows, lambda c: c not in unclean and may_be_numbers(c)
        )
    if not heading.lines and n_rows == found.n_rows - 1 and counts_up(heading.body[0][1], 1):
        return table_of(sheet, replace(options, header=heading.body[0][0]), stand_in)
    if not found.n_rows:
        raise no_rows(sheet.file)
    place = Places(sheet.file, sheet.unit, np.concatenate(found.lines))
    _check_lines(options, max([place.lines[-1], *(row.line for row in left_out)]), place)
    text = {j: RawColumn("", _joined(parts), place) for j, parts in found.text.items()}
    kept = [j for j, n in enumerate(header) if n or j not in text or not text[j].equals("").all()]
    names = dict(zip(kept, _names([header[j] for j in kept], heading, stand_in), strict=True))
    check_unique(names.values(), f"{sheet.file}, {sheet.unit} {min(heading.lines, default=1)}")
    left_out = sorted({row.line: row for row in left_out}.values())
    return Table(
        [Feature(names[j], decimal=found.numeric.mark) for j in found.tops],
        found.numbers(),
        place,
        notes=_notes(sheet, heading, left_out),
        untyped=[replace(text[j], name=names[j]) for j in kept if j in text],
        order=list(names.values()),
        layout=replace(sheet.layout, header=heading.lines, skipped=tuple(left_out)),
        evidence=[replace(top, name=names[j]) for j, top in found.tops.items()],
    )


class _Gathered:
    """Columns that grow block by block: as `text`, or as numbers of which only `tops` are text."""

    def __init__(self, width: int) -> None:
        self.numeric, self.n_rows, self.unclean = Numeric(), 0, set[int]()
        self.lines: list[Array] = []
        self.tops: dict[int, RawColumn] = {}
        self.text: dict[int, list[Any]] = {j: [] for j in range(width)}
        self._store = np.empty((0, 0))

    def hold_as_numbers(self, first: dict[int, RawColumn], mark: str | None, n_lines: int) -> None:
        self.numeric.columns, self.numeric.mark = list(first), mark
        self.tops = {j: column.head(1_000) for j, column in first.items()}
        self.text = {j: [] for j in self.text if j not in first}
        self._store = np.empty((len(first), n_lines))

    def add(self, columns: list[RawColumn]) -> None:
        self.lines.append(columns[0].place.lines)
        rows = slice(self.n_rows, self.n_rows + len(self.lines[-1]))
        for out, j in zip(self._store, self.tops, strict=True):
            is_text = columns[j].values.type == pa.string()
            numbers = columns[j].parsed(self.numeric.mark) if is_text else columns[j].values
            if numbers is None:
                self.unclean.add(j)
            else:
                out[rows] = np.asarray(numbers)
        for j, parts in self.text.items():
            parts.append(columns[j].values)
        self.n_rows = rows.stop

    def numbers(self) -> Array:
        """Rows x columns, moved together within the same memory."""
        flat, n = self._store.reshape(-1), self.n_rows
        for at in range(1, len(self.tops)):
            flat[at * n : (at + 1) * n] = self._store[at, :n]
        return flat[: len(self.tops) * n].reshape(len(self.tops), n).T


def _names(header: list[str], heading: Heading, stand_in: str) -> list[str]:
    if counts_up(header, 1):
        header = [name and f"{stand_in} {name}" for name in header]
    # An unnamed first column under a header holds row names, which pair up separate files.
    unnamed = "unnamed" if heading.lines else stand_in
    return [from_spreadsheet(name) or f"{unnamed} {n}" for n, name in enumerate(header, 1)]


def _check_lines(options: ReadingOptions, last: int, place: Places) -> None:
    if (beyond := max([0, *(options.skip or ()), *(options.unskip or ())])) > last:
        raise InputError(
            f"The table in {place.file} ends at {place.unit} {last:,}, before {beyond:,}. "
            "Correct `skip=` or `unskip=`."
        )


def _notes(sheet: Sheet, heading: Heading, left_out: list[Skipped]) -> list[str]:
    notes = [] if heading.lines else [f"{sheet.file} has no header, so its columns are numbered."]
    for why in dict.fromkeys(row.why for row in left_out if row.why != "as stated"):
        first, *more = (row for row in left_out if row.why == why)
        where = f"{sheet.unit} {first.line}" + (f" and {len(more):,} more" if more else "")
        notes.append(f"Skipped {where} of {sheet.file}, {quoted(first.text)}: {why}.")
    return notes


def _is_clean(column: RawColumn, name: str, mark: str | None) -> bool:
    """Beside a single value an empty cell may mean no, so there it must be told from NA."""
    if is_id_name(name) or (numbers := column.parsed(mark)) is None or pairs_in(column):
        return False
    has_codes = pc.any(pc.match_substring_regex(column.values[:1_000], _CODE)).as_py()
    return len(np.unique(numbers[~np.isnan(numbers)])) > 1 and not has_codes


def _data_blocks(
    sheet: Sheet,
    heading: Heading,
    options: ReadingOptions,
    numeric: Numeric,
    left_out: list[Skipped],
) -> Iterator[tuple[Block, list[RawColumn]]]:
    """Each block's columns, without the rows that are no data. Those are added to `left_out`."""
    header, skip = heading.names, options.skip or []
    if not header:
        raise no_rows(sheet.file)
    usual = sorted(len(cells) for _, cells in heading.body)[len(heading.body) // 2 :][:1]
    blank = [""] * max([len(header), *usual])
    for block in sheet.blocks(len(blank), numeric) if sheet.blocks else [Block(heading.body)]:
        place = Places(sheet.file, sheet.unit, block.lines)
        columns = [RawColumn("", values, place) for values in block.columns]
        left_out += [
            skipped(r, "as stated") for r in block.rows(np.isin(block.lines, skip)) if r[0] in skip
        ]
        if block.is_last:
            last = block.rows(np.flatnonzero(~_rows_of(blank, columns, place))[-10:])
            left_out += footers_of([r for r in last if r[0] not in skip][-10:], heading, options)
        gone = {*(row.line for row in left_out), *(heading.lines if columns else ())}
        if not columns or block.odd:
            # R's header lacks a cell, also where it is repeated.
            odd = {n: ["", *c] if ["", *c] == header else c for n, c in block.odd if n not in gone}
            rows = [_fitted(n, cells, header, sheet) + blank for n, cells in odd.items()]
            place = replace(place, lines=np.r_[block.lines, list(odd)].astype(int))
            more = [RawColumn.of("", [row[j] for row in rows], place) for j in range(len(blank))]
            both = zip(columns, more, strict=False)
            columns = [replace(b, values=_joined([a.values, b.values])) for a, b in both] or more
        is_data = ~np.isin(place.lines, list(gone)) & ~_rows_of(blank, columns, place)
        for row in np.flatnonzero(is_data & ~_rows_of(blank, columns[len(header) :], place))[:1]:
            _fitted(place.lines[row], [column.texts()[row] for column in columns], header, sheet)
        is_repeat = _repeated_headers(header, columns, is_data) & ~np.isin(
            place.lines, options.unskip or []
        )
        left_out += [
            skipped((n, header), "the header again") for n in place.lines[is_repeat].tolist()
        ]
        kept = np.flatnonzero(is_data & ~is_repeat)
        if block.odd or len(kept) < len(is_data):
            kept = kept[np.argsort(place.lines[kept])]
            place = replace(place, lines=place.lines[kept])
            columns = [RawColumn("", column.values.take(kept), place) for column in columns]
        yield block, columns[: len(header)]


def _fitted(line: int, cells: list[str], header: list[str], sheet: Sheet) -> list[str]:
    if extent_of(cells) > len(header) or (len(cells) < len(header) and sheet.separator):
        found = extent_of(cells) if len(cells) > len(header) else len(cells)
        raise InputError(
            f"{sheet.file}, {sheet.unit} {line}: found {found} values for {len(header)} columns. "
            "Give each column a name and a value, and put quotes around a value that contains the "
            "separator. Or delete the row; in a data set, `skip=` leaves it out."
        )
    return cells


def _joined(parts: list[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    return pa.chunked_array(
        [c for part in parts for c in getattr(part, "chunks", [part])], pa.string()
    )


def _rows_of(words: list[str], columns: list[RawColumn], place: Places) -> Array:
    """Which rows are just these words. A block that came as numbers has no such row."""
    found = np.ones(len(place.lines), bool)
    for word, column in zip(words, columns, strict=False):
        if not found.any():
            break
        is_numbers = column.is_text and column.values.type != pa.string()
        found &= False if is_numbers else column.equals(word)
    return found


def _repeated_headers(header: list[str], columns: list[RawColumn], is_data: Array) -> Array:
    """As in files joined end to end. A row is data if its every cell is usual in its column."""
    same = _rows_of(header, columns, columns[0].place) & is_data
    pairs = zip(header, columns, strict=False)
    is_usual = not same.any() or all(
        is_numeral(h) or c.equals(h)[is_data & ~same].any() for h, c in pairs
    )
    return same & (not is_usual)
