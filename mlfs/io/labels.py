"""Which columns of a table are the labels, and their values as 0 and 1."""

import csv
import re
from collections.abc import Sequence, Sized
from numbers import Integral

import numpy as np

from mlfs.arrays import Array
from mlfs.data.words import TRUTH, folded, is_missing
from mlfs.errors import ChoiceNeededError, InputError, listed, near_match, quoted
from mlfs.io import limits
from mlfs.io.arff.quoting import QUOTED, unquote
from mlfs.io.table import Table

LabelChoice = int | str | Sequence[str]
_TAG_SEPARATORS = ";|,"


def label_columns(table: Table, choice: LabelChoice | None, given_by: str) -> list[int]:
    """The chosen columns' indices, in the file's order. `given_by` is where the choice is from."""
    if choice is None:
        raise _unknown_labels(table)
    if isinstance(choice, str):
        choice = _parse(choice, table.names)
    if isinstance(choice, int | Integral):
        count, width = int(choice), len(table.columns)
        if not 0 < abs(count) < width:
            raise InputError(
                f"{given_by} asks for {abs(count)} labels, but {table.file} has {width} columns. "
                "Leave at least one label and one feature."
            )
        return list(range(count) if count > 0 else range(width + count, width))
    if not isinstance(choice, Sized) or np.ndim(choice) != 1:
        raise InputError("labels must be column names or a whole number, or a matrix beside one.")
    if len(choice) == 0:
        raise _unknown_labels(table)
    position = {name: index for index, name in enumerate(table.names)}
    return sorted(
        {position[n] if n in position else _loose_match(str(n), table, given_by) for n in choice}
    )


def read_labels(table: Table, columns: list[int]) -> tuple[list[str], Array]:
    """The labels' names and their 0/1 matrix. A lone column of words is read as tags."""
    if len(columns) == 1 and _are_tags(table.columns[columns[0]].categories or ()):
        return _from_tags(table, columns[0])
    limits.LABEL_CELLS.check(len(table) * len(columns), table.file)
    Y = np.empty((len(table), len(columns)), np.int32)
    for position, index in enumerate(columns):
        values, faults = _binary(table, index)
        if faults.size:
            raise _not_a_label(table, index, int(faults[0]))
        Y[:, position] = values
    return [table.names[index] for index in columns], Y


def _are_tags(cells: tuple[str, ...]) -> bool:
    """Yes and no beside other words are a label with a mistake in it, not tags."""
    is_listed = any(separator in cell for cell in cells for separator in _TAG_SEPARATORS)
    return is_listed or bool(cells and not any(cell.casefold() in TRUTH for cell in cells))


def _parse(text: str, names: list[str]) -> int | list[str]:
    if re.fullmatch(r"[-+]?\d+", text.strip()):
        return int(text)
    return [text] if text in names else next(csv.reader([text], skipinitialspace=True), [])


def _loose_match(name: str, table: Table, given_by: str) -> int:
    def plain(text: str) -> str:
        return folded(re.sub("[_-]", " ", text))

    matches = [index for index, known in enumerate(table.names) if plain(known) == plain(name)]
    if len(matches) != 1:
        raise InputError(
            f"{given_by} names the label {quoted(name)}, but {table.file} has no such column."
            f"{near_match(name, table.names) or f' Its columns are {listed(table.names)}.'}"
        )
    return matches[0]


def _binary(table: Table, index: int) -> tuple[Array, Array]:
    """A column as 0 and 1, and the rows where that fails."""
    values, categories = table.column(index), table.columns[index].categories
    if categories is not None:
        truth = np.array([TRUTH.get(name.casefold(), np.nan) for name in categories] + [np.nan])
        values = truth[np.nan_to_num(values, nan=-1).astype(int)]
    # -1 means "no" beside +1. Beside 0 as well it may mean "unknown", so it is refused.
    no = 0 if (values == 0).any() else -1
    return values == 1, np.flatnonzero((values != 1) & (values != no))


def _not_a_label(table: Table, index: int, row: int) -> InputError:
    values, name = table.column(index), quoted(table.names[index])
    if np.isnan(values[row]):
        return InputError(
            f"{table.place(row)}: the label {name} has no value. Write 0 or 1, or remove the row."
        )
    found = [table.shown(index, value) for value in np.unique(values[~np.isnan(values)])]
    return InputError(
        f"{table.place(row)}: the label {name} is {quoted(table.shown(index, values[row]))}; its "
        f"values are {listed(found)}. A label holds 0/1, true/false or yes/no. Correct the value, "
        "or choose other labels (a count of 3 means the first three columns, -3 the last three)."
    )


def _from_tags(table: Table, index: int) -> tuple[list[str], Array]:
    cells = table.columns[index].categories or ()
    separator = next((s for s in _TAG_SEPARATORS if any(s in cell for cell in cells)), None)
    # Fewer words than different cells means that the cells are combinations of those words.
    separator = separator or (" " if len(set(" ".join(cells).split())) < len(cells) else ";")
    tags_of = [_tags(cell, separator) for cell in cells]
    codes = np.nan_to_num(table.column(index), nan=-1).astype(int)
    in_file_order = [code for code in dict.fromkeys(codes.tolist()) if code >= 0]
    spelling = {folded(tag): tag for code in reversed(in_file_order) for tag in tags_of[code]}
    if not spelling:
        raise InputError(f"{table.file}: {quoted(table.names[index])} has no tags. Choose another.")
    position = {tag: place for place, tag in enumerate(sorted(spelling))}
    limits.LABEL_CELLS.check(len(table) * len(position), table.file)
    # The last row serves the cells that are empty.
    Y = np.zeros((len(cells) + 1, len(position)), np.int32)
    for code in in_file_order:
        Y[code, [position[folded(tag)] for tag in tags_of[code]]] = 1
    return [spelling[tag] for tag in position], Y[codes]


def _tags(cell: str, separator: str) -> list[str]:
    is_list = cell[:1] + cell[-1:] in ("[]", "()", "{}")
    body = cell[1:-1] if is_list else cell
    if is_list and (body.startswith("'") or not re.sub(QUOTED, "", body).strip(", ")):
        tags = [unquote(tag) for tag in re.findall(QUOTED, body)]
    else:
        tags = [unquote(part) if is_list else part.strip() for part in body.split(separator)]
    return [tag for tag in tags if not is_missing(tag)]


def _look_like_tags(cells: tuple[str, ...]) -> bool:
    """Commas also occur in names and sentences, whose parts do not keep coming back."""
    parts = [tag for cell in cells for tag in _tags(cell, ",")]
    has_lists = len(parts) > len(cells) and len(set(parts)) <= len(cells)
    return has_lists or any(";" in cell or "|" in cell for cell in cells)


def _unknown_labels(table: Table) -> ChoiceNeededError:
    suggested = [n for j, n in enumerate(table.names) if not _binary(table, j)[1].size]
    hint = f" The binary columns are {listed(suggested)}." if suggested else ""
    tagged = [column.name for column in table.columns if _look_like_tags(column.categories or ())]
    if tagged:
        suggested, hint = tagged[-1:], f"{hint} {quoted(tagged[-1])} looks like a column of tags."
    return ChoiceNeededError(
        f"The labels of {table.file} are unknown. Name them in a Mulan XML file beside it, with "
        "--labels (labels= in Python: names, 3 for the first three columns, -3 for the last "
        f"three), or with the picker in the app.{hint}",
        "labels",
        table.names,
        suggested,
        table.preview(),
    )
