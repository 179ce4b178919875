"""Label columns to a matrix of 0 and 1."""

import re
from collections import Counter
from functools import partial
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.column_typing import loosely
from mlfs.data.raw_column import RawColumn, text_of
from mlfs.data.words import TRUTH, is_missing, is_numeral
from mlfs.errors import ChoiceNeededError, InputError, listed, quoted
from mlfs.io import limits
from mlfs.io.table import Table, whole_column
from mlfs.io.tags import are_listed, looks_like_tags, read_tags

_BIT = re.compile(r"[-+]?[01]([.,]0*)?([eE][-+]?0+)?")
_GUESSED_FROM_ROWS = 5_000


def read_labels(
    tables: list[Table], names: list[str], positive: Any = None
) -> tuple[list[str], Array]:
    """The labels' names and their 0/1 matrix. A lone column of words is read as tags."""
    cells_of, n_rows = partial(whole_column, tables), sum(map(len, tables))
    limits.LABEL_CELLS.check(n_rows * len(names), tables[0].file)
    blocks = [table.bits(names) for table in tables]
    if positive is None and all(block is not None for block in blocks):
        return names, np.vstack(blocks)  # type: ignore[arg-type]
    if len(names) == 1 and positive is None and _are_tags(lone := cells_of(names[0])):
        return read_tags(lone, tables[0].file)
    own = {} if positive is None else _two_values(list(map(cells_of, names)), text_of(positive))
    Y = np.empty((n_rows, len(names)), np.int32)
    for position, cells in enumerate(map(cells_of, names)):
        values = _binary(cells, own)
        if (faults := np.flatnonzero(np.isnan(values))).size:
            raise _not_a_label(cells, int(faults[0]), may_ask=not own)
        Y[:, position] = values
    return names, Y


def unknown_labels(table: Table) -> ChoiceNeededError:
    suggested, tagged = [], []
    for cells in (table.cells(j).head(_GUESSED_FROM_ROWS) for j in range(len(table.names))):
        if all(not np.isnan(_truth(word)) for word in cells.words):
            suggested += [] if np.isnan(_binary(cells, {})).any() else [cells.name]
        elif looks_like_tags(cells):
            tagged.append(cells.name)
    hint = f" The binary columns are {listed(suggested)}." if suggested else ""
    if tagged:
        suggested, hint = tagged[-1:], f"{hint} {quoted(tagged[-1])} looks like a column of tags."
    return ChoiceNeededError(
        f"The labels of {table.file} are unknown. Name them in a Mulan XML file beside it, with "
        "`labels=` (names, 3 for the first three columns, -3 for the last three), or with the "
        f"picker in the app.{hint}",
        "labels",
        table.names,
        suggested,
        table.preview(),
    )


def _truth(word: str) -> float:
    """1, 0, -1 or NaN."""
    if _BIT.fullmatch(word):
        return float(word.replace(",", "."))
    return TRUTH.get(word.casefold(), np.nan)


def _binary(cells: RawColumn, own: dict[str, float]) -> Array:
    """A column as 0 and 1, with NaN where that fails. `own` are the user's words for the two."""
    words = list(map(_key, cells.words)) if own else []
    if own and (own.keys() >= set(words) or any(own.get(word) for word in words)):
        return cells.spread(own.get(word, np.nan) for word in words)
    truths = [_truth(word) for word in cells.words]
    # -1 means "no" beside +1. Beside 0 as well it may mean "unknown", so it is refused.
    return cells.spread((np.nan if 0 in truths else 0) if t < 0 else t for t in truths)


def _key(word: str) -> str:
    return loosely(word) if word else ""


def _two_values(columns: list[RawColumn], positive: str) -> dict[str, float]:
    """Yes is the user's word, and no is the commonest other one beside it: a blank, if need be."""
    yes, others = _key(positive), Counter[str]()
    if not (beside := [cells for cells in columns if yes in map(_key, cells.words)]):
        found = dict.fromkeys(word for cells in columns for word in cells.present)
        raise InputError(
            f"No label has the value {quoted(positive)}; they have {listed(found)}. "
            "Give the one that means yes as `positive=`."
        )
    for cells in beside:
        for word, count in cells.present.items():
            others[_key(word)] += count
    del others[yes]
    blanks = [_key(word) for cells in beside for word in cells.words if is_missing(word)]
    return dict.fromkeys([max(others, key=others.__getitem__)] if others else blanks, 0.0) | {
        yes: 1.0
    }


def _are_tags(cells: RawColumn) -> bool:
    """Yes and no beside other words are a label with a mistake in it, not tags."""
    is_unread = [np.isnan(_truth(word)) for word in cells.present]
    if not any(is_unread):
        return not cells.present
    return are_listed(cells) or (all(is_unread) and not all(map(is_numeral, cells.present)))


def _not_a_label(cells: RawColumn, row: int, may_ask: bool) -> InputError:
    word, place, name = cells.words[cells.codes[row]], cells.place(row), quoted(cells.name)
    values = sorted({loosely(word): word for word in cells.present}.values())
    has_gaps = len(cells.present) < len(cells.words)
    is_own = any(np.isnan(_truth(value)) for value in values)
    if may_ask and is_own and len(values) + has_gaps <= 2:
        return ChoiceNeededError(
            f"{place}: the label {name} has the values {listed(values)}. Say which means yes with "
            "`positive=`, or choose other labels.",
            "positive",
            values,
        )
    if is_missing(word):
        return InputError(
            f"{place}: the label {name} has no value. Write 0 or 1, or remove the row."
        )
    return InputError(
        f"{place}: the label {name} is {quoted(word)}; its values are {listed(values)}. A label "
        "holds two values, such as 0/1 or yes/no. Correct the value, or choose other labels (a "
        "count of 3 means the first three columns, -3 the last three)."
    )
