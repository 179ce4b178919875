"""Which rows are a sheet's header, and which are no data. A row that fits the table is data."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from mlfs.data.names import OPTION_OF
from mlfs.data.reading import Skipped
from mlfs.data.words import is_missing, is_numeral, plain_name
from mlfs.errors import InputError
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.tables.sheet_rows import (
    SAMPLE_ROWS,
    Row,
    Sheet,
    are_numbers,
    count_filled,
    extent_of,
    has_number,
)

_MOST_ROWS_UNDER_A_HEADER = 3
_TOTALS = ("total", "totals", "grandtotal", "sum")


@dataclass(frozen=True)
class Heading:
    """`lines` are the header's, and `body` is the top of the data. An unnamed column has ""."""

    lines: tuple[int, ...]
    names: list[str]
    body: list[Row]
    skipped: list[Skipped]


def skipped(row: Row, why: str) -> Skipped:
    return Skipped(row[0], why, ", ".join(filter(None, row[1][:20]))[:200])


def heading_of(sheet: Sheet, options: ReadingOptions) -> Heading:
    rows = [row for row in sheet.rows if row[0] not in (options.skip or ())]
    if (lines := options.header) is None:
        lines, start = _header_lines(rows) if rows else ([], 0)
    else:
        start = sum(line <= max(lines, default=0) for line, _ in rows)
    by_line = dict(rows[:start])
    if absent := [line for line in lines if line not in by_line]:
        raise InputError(
            f"`header=` names {sheet.unit} {absent[0]}, but that is empty, skipped or past the end "
            f"of {sheet.file}. Lines count from 1, as in an editor."
        )
    body = rows[start:]
    left_out = [skipped(row, "above the table") for row in rows[:start] if row[0] not in lines]
    left_out += [skipped(row, "as stated") for row in sheet.rows if row[0] in (options.skip or ())]
    if not lines:
        return Heading(
            (), [""] * max((extent_of(c) for _, c in body[:1]), default=0), body, left_out
        )
    names = _joined([by_line[line] for line in lines])
    if body and _lacks_row_names_heading(names, body[0][1]):
        names = ["", *names]
    below = _columns_below(body)
    for row in body[:_MOST_ROWS_UNDER_A_HEADER]:
        if _fits(row[1], below):
            break
        if row[0] not in (options.unskip or ()):
            left_out.append(skipped(row, "words under the header, unlike the rows below"))
            body.remove(row)
    return Heading(tuple(lines), names[: extent_of(names)], body, left_out)


def footers_of(last: list[Row], heading: Heading, options: ReadingOptions) -> list[Skipped]:
    """A remark, or a total that is unlike the rows above it."""
    found: list[Skipped] = []
    for line, cells in reversed(last):
        above = [own for number, own in heading.body[:SAMPLE_ROWS] if number < line]
        is_remark = extent_of(cells) == 1 and " " in cells[0] and not cells[0][0].isdigit()
        is_remark &= len(heading.names) > 3 and all(extent_of(own) > 1 for own in above[:-5])
        if not above or not (is_remark or _is_total(cells, above)):
            break
        if line not in (options.unskip or ()):
            found.append(
                skipped((line, cells), f"a {'remark' if is_remark else 'total'} under the table")
            )
    return found


def _is_total(cells: list[str], above: list[list[str]]) -> bool:
    first, *others = ([c for c in column if c] for column in zip_longest(*above, fillvalue=""))
    if plain_name(cells[0]) not in _TOTALS or cells[0] in first:
        return False

    def size(cell: str) -> float:
        digits = cell.replace(",", ".").lower().partition("e")[0]
        return abs(float(digits.replace(".", "", digits.count(".") - 1)))

    unlike = [
        len(column) == len(above) if not cell else size(cell) > max(map(size, numbers))
        for cell, column in zip(cells[1:] + [""] * len(others), others, strict=False)
        if (numbers := list(filter(is_numeral, column))) and (not cell or is_numeral(cell))
    ]
    return are_numbers(first) or 2 * sum(unlike) > len(unlike)


def _header_lines(rows: list[Row]) -> tuple[list[int], int]:
    """The header's lines, and how many rows come before the data."""
    at = _first_full_row([cells for _, cells in rows[:SAMPLE_ROWS]])
    for top in range(max(at - 2, 0), min(at + 1, len(rows) - 2)):
        (first, upper), (second, lower) = rows[top : top + 2]
        if _is_header_in_two_rows(upper, lower, rows[top + 2 :], top == at):
            return [first, second], top + 2
    line, cells = rows[at]
    return ([], at) if _is_data(cells, rows[at + 1 : SAMPLE_ROWS]) else ([line], at + 1)


def _is_data(cells: list[str], body: list[Row]) -> bool:
    """Whether the first row is like the others, so that the table has no header."""
    if counts_up(cells) or _is_beside_index(cells, body):
        return False
    below = zip(*(own for _, own in body if own != cells), strict=False)
    pairs = [(cell, list(rest)) for cell, rest in zip(cells, below, strict=False)]
    if are_numbers(cells) or not has_number(cells):
        return are_numbers(cells)
    if any(are_numbers(rest) and not (is_numeral(c) or is_missing(c)) for c, rest in pairs):
        return False
    # Numbers that head columns, such as years or folds, rise.
    whole = [int(cell) for cell in cells if cell.isdecimal()]
    may_head = len(whole) == sum(map(is_numeral, cells)) and whole == sorted(set(whole))
    return any(c and c in rest and not (may_head and is_numeral(c)) for c, rest in pairs)


def _first_full_row(sample: list[list[str]]) -> int:
    """The first row about as wide and as full as the table's rows."""
    extent, filled = (
        sorted(map(size, sample))[len(sample) // 2] for size in (extent_of, count_filled)
    )
    for position, cells in enumerate(sample):
        following = sample[min(position + 1, len(sample) - 1)]
        is_wide = extent_of(cells) >= extent or _lacks_row_names_heading(cells, following)
        # pandas leaves the heading of its index empty. Under a title, a header would follow.
        is_above_data = bool(following[0]) and has_number(following) >= has_number(sample[-1])
        headings = count_filled(cells) + (not cells[0] and is_above_data)
        if is_wide and headings > filled / 2 and not cells[0].startswith("# "):
            return position
        # A header may be too short for its rows; that is an error to report, not a title.
        if count_filled(cells) > max(filled / 2, 2) and has_number(following):
            return position
    return 0


def _is_header_in_two_rows(
    upper: list[str], lower: list[str], body: list[Row], is_full: bool
) -> bool:
    """A question stands over several columns, and the row below names its options."""
    upper = upper + [""] * (len(lower) - len(upper))
    spanned = [
        j
        for j in range(1, len(lower))
        if lower[j] and any(upper[:j]) and upper[j] in ("", upper[j - 1])
    ]
    if not spanned or count_filled(upper) < 2 or has_number(upper) or has_number(lower):
        return False
    below = _columns_below(body)
    if any(j < len(below) and set(below[j]) - {""} == {lower[j]} for j in spanned):
        return True
    return (is_full or len(set(lower) - {""}) < extent_of(lower)) and not _fits(lower, below)


def _joined(rows: list[list[str]]) -> list[str]:
    """Each column is named by as many rows, from the top, as tell it from the others."""
    if len(rows) == 1:
        return rows[0]
    paths: list[list[str]] = []
    for cells in zip_longest(*rows, fillvalue=""):
        first = next((at for at, cell in enumerate(cells) if cell), 0)
        paths.append([*(paths[-1][:first] if paths else [""] * first), *cells[first:]])
    starts = [
        [OPTION_OF.join(filter(None, path[: n + 1])) for n in range(len(path))] for path in paths
    ]
    uses = Counter(name for own in starts for name in set(own))
    return [next((name for name in own if name and uses[name] == 1), own[-1]) for own in starts]


def _columns_below(body: list[Row]) -> list[list[str]]:
    """The sample's columns, clear of any rows that may yet belong to the header."""
    first = _MOST_ROWS_UNDER_A_HEADER if len(body) > 2 * _MOST_ROWS_UNDER_A_HEADER else 1
    rows = [cells for _, cells in body[first:SAMPLE_ROWS]]
    return list(map(list, zip_longest(*rows, fillvalue=""))) if len(rows) > 1 else []


def _fits(cells: list[str], below: list[list[str]]) -> bool:
    """Unless it is dashes, or has no number or usual value, and words where none can be."""
    if not "".join(cells).strip("-–—:"):
        return False
    pairs = [(cell, rest) for cell, rest in zip(cells, below, strict=False) if not is_missing(cell)]
    if has_number(cells) or any(cell in rest for cell, rest in pairs):
        return True
    unlike = sum(are_numbers(rest) or 10 * len(set(rest)) <= len(rest) for _, rest in pairs)
    return unlike < 2 and not (unlike == len(pairs) == 1 and len(cells) > 2)


def _lacks_row_names_heading(header: list[str], row: list[str]) -> bool:
    """R writes its row names, which start at 1, with no heading."""
    return (
        extent_of(header) + 1 == extent_of(row)
        and row[0] == "1"
        and (counts_up(header) or not are_numbers(header))
    )


def counts_up(cells: list[str], fewest: int = 3) -> bool:
    """pandas numbers unnamed columns 0, 1, 2, ..."""
    named = cells[1:] if cells[:1] == [""] else cells
    return len(named) >= fewest and named == [str(number) for number in range(len(named))]


def _is_beside_index(header: list[str], body: list[Row]) -> bool:
    """So few column numbers could be a row of data, unless they stand beside an index."""
    index = {cells[0] for _, cells in body}
    is_index = len(index) == len(body) and all(map(str.isdecimal, index))
    return is_index and header in (["", "0"], ["", "0", "1"])
