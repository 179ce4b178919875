"""A sheet's rows to named columns, as its heading says."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlfs.arrays import Array
from mlfs.data.feature import Feature
from mlfs.data.names import check_unique
from mlfs.data.numerals import Marks, pairs_in
from mlfs.data.raw_column import Places, RawColumn
from mlfs.data.reading import Layout, Skipped
from mlfs.data.words import is_id_name, is_numeral, plain_name
from mlfs.errors import InputError, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.options import ReadingOptions
from mlfs.io.table import Table, no_rows
from mlfs.io.tables.heading import Heading, counts_up, footers_of, heading_of, skipped
from mlfs.io.tables.sheet_rows import SAMPLE_ROWS, Block, Row, Sheet, extent_of
from mlfs.io.tables.sheet_rows import count_filled as count_filled

# A number would not give such a cell back: 007, or more digits than a float holds.
_CODE = r"^\s*(0\d|\d{16})"


@dataclass(frozen=True)
class Grid:
    """Named columns of text. `table` has them too, and any that went straight to numbers."""

    cells: list[RawColumn]
    place: Places
    separator: str | None = None
    has_header: bool = True
    notes: list[str] = field(default_factory=list)
    table: Any = None

    @property
    def file(self) -> str:
        return self.place.file

    @cached_property
    def names(self) -> list[str]:
        return [cells.name for cells in self.cells]

    def texts(self, column: int) -> list[str]:
        return self.cells[column].texts().tolist()

    def find(self, *names: str) -> int | None:
        """The first column with one of these names, whatever its case and spacing."""
        plain = [plain_name(name) for name in self.names]
        return next((plain.index(name) for name in names if name in plain), None)


def grid_of(
    sheet: Sheet,
    options: ReadingOptions | None = None,
    stand_in: str = "column",
    n_rows: int | None = None,
    may_be_numbers: Callable[[str], bool] | None = None,
) -> Grid:
    """The table in a sheet. Without a header, its columns are called `stand_in` 1, 2, ...

    `n_rows` is how many rows to expect, which tells the header 0,1 from a row of data. In a long
    file, a clean column that `may_be_numbers` is never held as text.
    """
    options = options or ReadingOptions()
    heading = heading_of(sheet, options)
    if not heading.names:
        raise no_rows(sheet.file)
    found = _Gatherer(sheet, heading, options, may_be_numbers)
    if found.unclean:
        # Their text is gone by the time that a word turns up in them.
        unclean, found = found.unclean, None  # type: ignore[assignment]
        found = _Gatherer(sheet, heading, options, may_be_numbers, unclean)
    if not heading.lines and n_rows == len(found.lines) - 1 and counts_up(heading.body[0][1], 1):
        return grid_of(sheet, replace(options, header=heading.body[0][0]), stand_in)
    if not len(found.lines):
        raise no_rows(sheet.file)
    place, header = Places(sheet.file, sheet.unit, found.lines), heading.names
    text = {j: RawColumn("", values, place) for j, values in found.text.items()}
    kept = [
        j for j, name in enumerate(header) if name or j not in text or not text[j].equals("").all()
    ]
    if counts_up(header, 1):
        header = [name and f"{stand_in} {name}" for name in header]
    # An unnamed first column under a header holds row names, which pair up separate files.
    unnamed = "unnamed" if heading.lines else stand_in
    names = {j: from_spreadsheet(header[j]) or f"{unnamed} {n}" for n, j in enumerate(kept, 1)}
    check_unique(names.values(), f"{sheet.file}, {sheet.unit} {min(heading.lines, default=1)}")
    left_out = tuple(sorted({row.line: row for row in found.skipped}.values()))
    notes = _notes(sheet, heading, left_out)
    table = Table(
        [Feature(names[j], decimal=found.mark) for j in found.plain],
        found.numbers,
        sheet.file,
        found.lines,
        sheet.unit,
        notes=notes,
        untyped=[replace(text[j], name=names[j]) for j in kept if j in text],
        order=list(names.values()),
        layout=Layout(
            sheet.file,
            sheet.encoding,
            sheet.separator,
            sheet.name,
            sheet.others,
            heading.lines,
            left_out,
        ),
        evidence=[replace(found.top[j], name=names[j]) for j in found.plain],
    )
    return Grid(table.untyped, place, sheet.separator, bool(heading.lines), notes, table)


def _notes(sheet: Sheet, heading: Heading, left_out: tuple[Skipped, ...]) -> list[str]:
    notes = [] if heading.lines else [f"{sheet.file} has no header, so its columns are numbered."]
    for why in dict.fromkeys(row.why for row in left_out if row.why != "as stated"):
        first, *more = (row for row in left_out if row.why == why)
        others = f" and {len(more):,} more" if more else ""
        where = f"{sheet.unit} {first.line}{others} of {sheet.file}"
        notes.append(f"Skipped {where}, {quoted(first.text)}: {why}.")
    return notes


class _Gatherer:
    """The rows of data, block by block: the `plain` columns as `numbers`, the others as `text`."""

    def __init__(
        self,
        sheet: Sheet,
        heading: Heading,
        options: ReadingOptions,
        may_be_numbers: Callable[[str], bool] | None,
        as_text: frozenset[int] = frozenset(),
    ) -> None:
        self.sheet, self.heading, self.options = sheet, heading, options
        self.skipped, self.unclean = list(heading.skipped), frozenset[int]()
        self.plain: list[int] = []
        self.mark: str | None = None
        self.top: list[RawColumn] = []
        store, lines, n = np.empty((0, 0)), [], 0
        text: dict[int, list[Any]] = {j: [] for j in range(len(heading.names))}
        for columns, is_last in self._blocks():
            if not lines and not is_last and may_be_numbers:
                self._choose_plain(columns, may_be_numbers, as_text)
                store = np.empty((len(self.plain), sheet.n_lines))
                text = {j: [] for j in sorted(set(text) - set(self.plain))}
            lines.append(columns[0].place.lines)
            if self.plain and len(columns[0]):
                self._store([columns[j] for j in self.plain], store[:, n : n + len(lines[-1])])
            n += len(lines[-1])
            for j, parts in text.items():
                parts.append(columns[j].values)
        self.lines, self.numbers = np.concatenate(lines), _compacted(store, n).T
        self.text = {j: p[0] if len(p) == 1 else _chunked(p) for j, p in text.items()}
        stated = [*(options.skip or ()), *(options.unskip or ())]
        last = max([*self.lines[-1:].tolist(), *(row.line for row in self.skipped)], default=0)
        if beyond := [line for line in stated if line > last]:
            raise InputError(
                f"The table in {sheet.file} ends at {sheet.unit} {last:,}, before {beyond[0]:,}. "
                "Correct `skip=` or `unskip=`."
            )

    def _choose_plain(
        self,
        columns: list[RawColumn],
        may_be_numbers: Callable[[str], bool],
        as_text: frozenset[int],
    ) -> None:
        self.top = [column.head(5 * SAMPLE_ROWS) for column in columns]
        self.mark = Marks(self.top, self.options.decimal, self.sheet.separator).usual
        for j, (name, column) in enumerate(zip(self.heading.names, columns, strict=True)):
            if j in as_text or is_id_name(name) or not may_be_numbers(from_spreadsheet(name)):
                continue
            numbers = column.parsed(self.mark)
            # Beside a single value, an empty cell may mean no, and must be told from NA.
            is_varied = numbers is not None and np.fmax.reduce(
                numbers, initial=-np.inf
            ) > np.fmin.reduce(numbers, initial=np.inf)
            if (
                is_varied
                and not pairs_in(column)
                and not pc.any(pc.match_substring_regex(self.top[j].values, _CODE)).as_py()
            ):
                self.plain.append(j)

    def _store(self, columns: list[RawColumn], out: Array) -> None:
        together = replace(columns[0], values=_chunked([column.values for column in columns]))
        if (numbers := together.parsed(self.mark)) is not None:
            out[:] = numbers.reshape(out.shape)
        else:
            self.unclean |= {
                j for j, c in zip(self.plain, columns, strict=True) if c.parsed(self.mark) is None
            }

    def _blocks(self) -> Iterator[tuple[list[RawColumn], bool]]:
        sheet, heading, skip = self.sheet, self.heading, set(self.options.skip or ())
        usual = sorted(len(cells) for _, cells in heading.body)[len(heading.body) // 2 :][:1]
        width = max([len(heading.names), *usual])
        blocks = sheet.blocks(width) if sheet.blocks else iter([Block(heading.body)])
        for block, following in pairwise(chain(blocks, [None])):
            assert block is not None
            if skip:
                stated = block.rows(np.isin(block.lines, list(skip)))
                self.skipped += [skipped(row, "as stated") for row in stated if row[0] in skip]
            if following is None:
                filled = (
                    np.flatnonzero(~_rows_of([""] * width, self._columns(block)))
                    if block.table
                    else []
                )
                last = [row for row in block.rows(filled[-10:]) if row[0] not in skip][-10:]
                self.skipped += footers_of(last, heading, self.options)
            yield self._data_in(block, width), following is None

    def _columns(self, block: Block) -> list[RawColumn]:
        place = Places(self.sheet.file, self.sheet.unit, block.lines)
        return [RawColumn("", values, place) for values in block.table.columns]

    def _data_in(self, block: Block, width: int) -> list[RawColumn]:
        header, unskip = self.heading.names, self.options.unskip or ()
        gone = {row.line for row in self.skipped} | set(
            self.heading.lines if block.table is not None else ()
        )
        # R's header lacks a cell, also where it is repeated.
        odd = [(n, ["", *c] if ["", *c] == header else c) for n, c in block.odd if n not in gone]
        cells = [self._fitted(row, width) for row in odd]
        place = Places(self.sheet.file, self.sheet.unit, np.array([n for n, _ in odd], int))
        columns = (
            [RawColumn.of("", [row[j] for row in cells], place) for j in range(width)]
            if odd or block.table is None
            else []
        )
        if block.table is not None:
            regular = self._columns(block)
            if odd:
                place = replace(place, lines=np.r_[block.lines, place.lines])
                order = np.argsort(place.lines)
                regular = [
                    RawColumn("", _chunked([a.values, b.values]), place).take(order)
                    for a, b in zip(regular, columns, strict=True)
                ]
            columns = regular
        lines = columns[0].place.lines
        is_gone = np.isin(lines, list(gone)) | _rows_of([""] * width, columns)
        for row in np.flatnonzero(
            ~is_gone & ~_rows_of([""] * width, columns[len(header) :], len(lines))
        )[:1]:
            self._fitted((lines[row], [column.texts()[row] for column in columns]), width)
        is_repeat = _repeated_headers(header, columns, is_gone) & ~np.isin(lines, unskip)
        self.skipped += [
            skipped((n, header), "the header again") for n in lines[is_repeat].tolist()
        ]
        rows = np.flatnonzero(~(is_gone | is_repeat))
        if len(rows) == len(lines):
            return columns[: len(header)]
        place = replace(place, lines=lines[rows])
        return [RawColumn("", column.values.take(rows), place) for column in columns[: len(header)]]

    def _fitted(self, row: Row, width: int) -> list[str]:
        (number, cells), n_named = row, len(self.heading.names)
        if extent_of(cells) > n_named or (len(cells) < n_named and self.sheet.separator):
            found = extent_of(cells) if len(cells) > n_named else len(cells)
            raise InputError(
                f"{self.sheet.file}, {self.sheet.unit} {number}: found {found} values for "
                f"{n_named} columns. Give each column a name and a value, and put quotes around "
                "a value that contains the separator. To leave the row out, name it in `skip=`."
            )
        return cells[:width] + [""] * (width - len(cells))


def _chunked(parts: list[Any]) -> Any:
    return pa.chunked_array(
        [c for part in parts for c in getattr(part, "chunks", [part])], pa.string()
    )


def _compacted(store: Array, length: int) -> Array:
    """The start of each row of `store`, as one contiguous array in the same memory."""
    flat = store.reshape(-1)
    for at in range(1, len(store)):
        flat[at * length : (at + 1) * length] = store[at, :length]
    return flat[: len(store) * length].reshape(len(store), length)


def _rows_of(words: list[str], columns: list[RawColumn], n_rows: int | None = None) -> Array:
    """Which rows are just these words."""
    found = np.ones(len(columns[0]) if n_rows is None else n_rows, bool)
    for word, cells in zip(words, columns, strict=False):
        if not found.any():
            break
        found &= cells.equals(word)
    return found


def _repeated_headers(header: list[str], columns: list[RawColumn], is_gone: Array) -> Array:
    """As in files joined end to end. A row is data if its every cell is usual in its column."""
    same = _rows_of(header, columns) & ~is_gone
    is_header = same.any() and not all(
        is_numeral(h) or c.equals(h)[~same & ~is_gone].any()
        for h, c in zip(header, columns, strict=False)
    )
    return same & is_header
