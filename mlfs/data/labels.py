"""What each cell of a label column means. Where in doubt, this asks."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

import numpy as np

from mlfs.arrays import Array
from mlfs.data import tags
from mlfs.data.names import OPTION_OF
from mlfs.data.raw_column import RawColumn
from mlfs.data.words import TRUTH, in_order, is_numeral, loosely, spellings
from mlfs.errors import InputError, listed, quoted

_BIT = re.compile(r"[-+]?[01]([.,]0*)?([eE][-+]?0+)?")
_MOST_VALUES = 50
_RARE = 0.02


@dataclass(frozen=True)
class LabelColumn:
    """A column and the `labels` that it gives.

    `meaning` has, for each cell, the positions of the labels that are yes, or None if they are
    unknown. It is empty for a column that its file declares as 0 and 1.
    """

    name: str
    labels: tuple[str, ...]
    type: str = "yes/no"
    why: str = "1 is yes"
    yes: str = ""
    meaning: Mapping[str, list[int] | None] = field(default_factory=dict, repr=False)

    def read(self, column: RawColumn) -> Array:
        rows = [self.meaning[word] for word in column.words]
        return (
            tags.indicator_matrix(rows, len(self.labels)).astype(np.float32).toarray()[column.codes]
        )

    def without(self, dropped: set[str]) -> "LabelColumn":
        kept = [at for at, name in enumerate(self.labels) if name not in dropped]
        now = {at: place for place, at in enumerate(kept)}
        meaning = {
            word: yes and [now[at] for at in yes if at in now] for word, yes in self.meaning.items()
        }
        return replace(self, labels=tuple(self.labels[at] for at in kept), meaning=meaning)


def as_labels(Y: Array) -> Array:
    """Whole numbers where all labels are known, and otherwise floats with NaN."""
    is_partly_known = Y.dtype.kind == "f" and np.isnan(Y).any()
    return Y.astype(float if is_partly_known else np.int32, copy=False)


def is_yes_or_no(column: RawColumn) -> bool:
    truths = {_truth(word) for word in column.present}
    return bool(truths) and (truths <= {0, 1} or truths <= {-1, 1})


class LabelProposer:
    """`positive` are the user's words for yes. A value beside one of them is no in any column.

    Columns that were not named, but counted off or listed in a file, are expected to be binary.
    """

    def __init__(
        self, columns: Sequence[RawColumn], positive: Sequence[str] = (), are_named: bool = True
    ) -> None:
        self._are_named = are_named
        self._positive, self._yes = list(positive), set(map(loosely, positive))
        values = [set(map(loosely, column.present)) for column in columns] if positive else []
        self._no = {word for own in values if own & self._yes for word in own} - self._yes
        if absent := [word for word in positive if not any(loosely(word) in v for v in values)]:
            found = dict.fromkeys(word for column in columns for word in column.present)
            raise InputError(
                f"No label has the value {listed(absent)}; they have {listed(found)}. "
                "Give the one that means yes as `positive=`."
            )

    def propose(self, column: RawColumn, stated: str | None, is_lone: bool) -> LabelColumn:
        """A lone column of words holds tags, so that its empty cells mean none."""
        if stated == "category":
            return _one_for_each_value(column)
        if stated == "tags":
            return _one_for_each_tag(column, is_lone)
        if stated:
            raise InputError(
                f"{quoted(column.name)} is a label, so its type can be category or tags, not "
                f"{stated}. Take it out of `types=` or of `labels=`."
            )
        values = set(map(loosely, column.present))
        if not values:
            raise InputError(
                f"{column.place.file}: the label {quoted(column.name)} has no value in any row. "
                "Leave it out with `drop=`."
            )
        if values & self._yes or values <= self._no:
            if len(values - self._yes) > 1:
                raise _may_be_a_slip(column, _by_count(column)[-1:], is_lone)
            return _yes_or_no(column, [w for w in column.present if loosely(w) in self._yes])
        if is_yes_or_no(column):
            return _yes_or_no(column, [word for word in column.present if _truth(word) == 1])
        are_words = all(_truth(word) is None for word in values) and not all(
            map(is_numeral, values)
        )
        if (is_lone and tags.are_listed(column)) or tags.looks_like_tags(column):
            return _one_for_each_tag(column, is_lone)
        if is_lone and are_words and not _misspelt(column):
            return _one_for_each_tag(column, is_lone)
        if len(values) == 1 and "" in column.words:
            return _yes_or_no(column, list(column.present))
        if len(values) <= 2 and not _misspelt(column):
            raise self._which_is_yes(column)
        if slips := _misspelt(column) or _odd_values(column):
            raise _may_be_a_slip(column, slips, is_lone and are_words)
        if not self._are_named:
            raise _may_be_a_slip(column, _by_count(column)[::-1][:1], False)
        return _one_for_each_value(column)

    def _which_is_yes(self, column: RawColumn) -> InputError:
        values = list({loosely(word): word for word in reversed(column.present)}.values())[::-1]
        return column.question(
            values,
            f"the label {quoted(column.name)} has the values {listed(values)}. Say which means "
            "yes with `positive=`, or choose other labels.",
            {value: {"positive": [*self._positive, value]} for value in values},
        )


def _truth(word: str) -> float | None:
    """1, 0 or -1."""
    return float(word.replace(",", ".")) if _BIT.fullmatch(word) else TRUTH.get(word.casefold())


def _by_count(column: RawColumn) -> list[str]:
    return [word for word, _ in Counter(column.present).most_common()]


def _yes_or_no(column: RawColumn, yes: list[str]) -> LabelColumn:
    meaning: dict[str, list[int] | None] = dict.fromkeys(column.words)
    meaning |= {word: [0] if word in yes else [] for word in column.present}
    shown = "" if not yes or (_BIT.fullmatch(yes[0]) and _truth(yes[0]) == 1) else yes[0]
    why = f"{quoted(shown) if shown else 1} is yes" if yes else "no row is yes"
    if len(yes) == len(column.present) and "" in meaning:
        is_option = column.name.endswith(OPTION_OF + shown)
        meaning[""] = []
        why = f"{'the name of the option is yes' if is_option else why}, and an empty cell is no"
    return LabelColumn(column.name, (column.name,), why=why, yes=shown, meaning=meaning)


def _misspelt(column: RawColumn) -> list[str]:
    """Rare words that are spelt much like a far commoner one."""
    counts = Counter[str]()
    for word, count in column.present.items():
        counts[loosely(word)] += count
    usual = [word for word, _ in counts.most_common(_MOST_VALUES) if len(word) > 2]

    def is_slip(word: str) -> bool:
        commoner = [other for other in usual if counts[other] >= 10 * counts[word]]
        is_rare = counts[word] <= max(1, _RARE * counts.total())
        is_word = is_rare and not any(map(str.isdigit, word))
        return is_word and bool(get_close_matches(word, commoner, 1, 0.75))

    return [word for word in column.present if is_slip(loosely(word))]


def _odd_values(column: RawColumn) -> list[str]:
    """Values that may not be meant as classes: beside yes and no, seen once, or measured."""
    words, counts = _by_count(column), column.present
    truths = {word: _truth(word) for word in words}
    if {0, 1} <= set(truths.values()):
        others = [word for word in words if truths[word] not in (0, 1)]
        # Only 0, 1, 2, ... are plainly classes.
        if not all(word.isdecimal() and counts[word] > _RARE * len(column) for word in words):
            return others
    is_measured = any(is_numeral(word) and not loosely(word).isdecimal() for word in words)
    return (
        words
        if is_measured or len(words) > _MOST_VALUES
        else [w for w in words if counts[w] == 1][::-1]
    )


def _may_be_a_slip(column: RawColumn, slips: list[str], are_tags: bool) -> InputError:
    name, type = column.name, "tags" if are_tags else "category"
    return column.question(
        slips,
        f"the label {quoted(name)} is {quoted(slips[0])}; its values are "
        f"{listed(_by_count(column))}. Correct the value, name it in `missing=` if it means "
        f'unknown, give `types="{name}={type}"` for a label for each value, or choose other labels '
        "(a count of 3 means the first three columns, -3 the last three).",
        {
            "A label for each value": {"types": {name: type}},
            f"{listed(slips, 3)} means unknown": {"missing": slips},
        },
    )


def _one_for_each_value(column: RawColumn) -> LabelColumn:
    return _one_for_each(column, "category", {w: [column.meant(w)] for w in column.present}, True)


def _one_for_each_tag(column: RawColumn, is_lone: bool) -> LabelColumn:
    separator = tags.separator_of(column)
    found = {word: tags.tags_in(column, word, separator) for word in column.present}
    if bits := tags.as_bits(found, column):
        names = tuple(f"{column.name} {n + 1}" for n in range(len(next(iter(bits.values())))))
        meaning = {word: np.flatnonzero(row).tolist() for word, row in bits.items()}
        unknown = dict.fromkeys(column.words)
        return LabelColumn(column.name, names, "tags", "a list of 0 and 1", "", unknown | meaning)
    found |= {w: [] for w in column.words if w not in found and not tags.is_unknown(column, w)}
    return _one_for_each(column, "tags", found, not is_lone)


def _one_for_each(
    column: RawColumn, type: str, found: dict[str, list[str]], names_column: bool
) -> LabelColumn:
    spelling = spellings(item for items in found.values() for item in items)
    if not spelling:
        raise InputError(f"{column.place.file}: {quoted(column.name)} has no tags. Choose another.")
    position = {item: at for at, item in enumerate(sorted(set(spelling.values()), key=in_order))}
    meaning = dict.fromkeys(column.words) | {
        word: [position[spelling[item]] for item in items] for word, items in found.items()
    }
    names = tuple(f"{column.name}={item}" if names_column else item for item in position)
    return LabelColumn(
        column.name, names, type, f"a label for each of {listed(position)}", "", meaning
    )
