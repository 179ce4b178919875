"""From a table and what the user says of it to a `Reading`, or to a question."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.column_typing import ALL_NUMBERS, Proposal, may_number_rows, propose_type
from mlfs.data.feature import Feature
from mlfs.data.labels import LabelColumn, LabelProposer, is_yes_or_no
from mlfs.data.names import check_unique, find_column, find_columns, names_in, with_options
from mlfs.data.numerals import without_gaps
from mlfs.data.raw_column import UNSAVED_FORMULA, RawColumn
from mlfs.data.reading import Column, Reading
from mlfs.data.tags import is_unknown
from mlfs.data.words import TRUTH, finder, plain_name
from mlfs.errors import ChoiceNeededError, InputError, listed, quoted
from mlfs.io import limits
from mlfs.io.arff.label_xml import Declarations
from mlfs.io.reading_options import ReadingOptions, words_of
from mlfs.io.table import Table, check_has, whole_column
from mlfs.progress import tracked

_GUESSED_FROM_ROWS = 5_000
_PLURALS = {"number": "numbers", "category": "categories", "date": "dates"}


def propose(tables: list[Table], options: ReadingOptions, declared: Declarations) -> Reading:
    """Features are typed by the first table alone, which holds the training rows."""
    return _Proposer(tables, options, declared).reading()


def label_columns(table: Table, choice: Any, declared: Declarations) -> list[str]:
    given_by = "`labels=`"
    if choice is None and declared.labels:
        choice, given_by = declared.labels, declared.file
    elif choice is None and table.label_count is not None:
        choice, given_by = table.label_count, f"The label count of {table.file}"
    if isinstance(choice, str) and _count(choice) is None:
        is_question = with_options([choice], table.names) != [choice]
        choice = [choice] if is_question else names_in(choice, table.names)
    if (count := _count(choice)) is not None:
        width = len(table.names)
        if not 0 < abs(count) < width:
            raise InputError(
                f"{given_by} asks for {abs(count)} labels, but {table.file} has {width} columns. "
                "Leave at least one label and one feature."
            )
        return table.names[:count] if count > 0 else table.names[count:]
    if choice is not None and np.ndim(choice) != 1:
        raise InputError("labels must be column names or a whole number, or a matrix beside one.")
    return _columns_named([] if choice is None else choice, table, given_by)


def _count(choice: Any) -> int | None:
    is_digits = isinstance(choice, str) and re.fullmatch(r"\s*[-+]?\d+\s*", choice)
    return int(choice) if is_digits or isinstance(choice, Integral) else None


def _columns_named(names: Any, table: Table, given_by: str) -> list[str]:
    wanted = with_options(map(str, names), table.names)
    return [
        table.names[j] for j in sorted(set(find_columns(wanted, table.names, table.file, given_by)))
    ]


class _Proposer:
    """A question does not stop it, so that the first one can be shown with the whole table."""

    def __init__(
        self, tables: list[Table], options: ReadingOptions, declared: Declarations
    ) -> None:
        self.tables, self.table, self.options, self.declared = tables, tables[0], options, declared
        self.gaps = tuple(options.missing or ())
        self.types = {name: type for type, name in declared.roles if type not in ("groups", "time")}
        for name, type in (options.types or {}).items():
            self.types |= dict.fromkeys(_columns_named([name], self.table, "`types=`"), type)
        self.questions: list[ChoiceNeededError] = []
        self.notes: list[str] = []

    def reading(self) -> Reading:
        table = self.table
        names = label_columns(table, self.options.labels, self.declared)
        for other in self.tables[1:]:
            check_has(other, names, table)
        self.marks = table.marks(self.options, without=names)
        dropped, dropped_labels = self._dropped(names)
        roles = dict.fromkeys(names, "label") | dict.fromkeys(dropped, "dropped")
        keys = {role: self._key(role, roles) for role in ("time", "groups")}
        roles |= {name: role for role, name in keys.items() if name}
        labels = self._labels([n for n in names if roles[n] == "label"], len(names) == 1)
        labels = self._without(dropped_labels, labels)
        described, features = [], list[Feature]()
        for name in tracked(table.names, len(table.names)):
            role = roles.get(name, "feature")
            if role == "label":
                described.append(self._described_label(name, labels.get(name)))
                continue
            found = self._type(name, role)
            if role == "feature":
                own = [f for f in found.features if f.name == name or f.name not in table.positions]
                role = "feature" if own or found.type == "?" else "identifier"
                features += own
            described.append(
                Column(name, found.type, role, self._n_missing(name, found), found.why)
            )
        reading = Reading(
            replace(table.layout, file=table.file),
            tuple(described),
            tuple(features),
            tuple(label for label in labels.values() if label.labels),
            table.top(),
            tuple(self.notes),
            keys["groups"],
            keys["time"],
        )
        if not names:
            self.questions.insert(0, _unknown_labels(table, reading))
        if self.questions:
            self.questions[0].reading = reading
            raise self.questions[0]
        for what, found_any in ("labels", reading.labels), ("features", features):
            if not found_any:
                raise InputError(
                    f"{table.file} has no {what} left. Choose fewer columns as labels, identifiers "
                    "or dropped ones."
                )
        check_unique((name for label in reading.labels for name in label.labels), table.file)
        return reading

    def _dropped(self, labels: list[str]) -> tuple[list[str], list[str]]:
        """Columns, and the names that can only be those of tags."""
        columns, choice = self.table.names, self.options.drop
        wanted = with_options([] if choice is None else names_in(choice, columns), columns)
        others = [name for name in wanted if labels and find_column(name, columns) is None]
        return _columns_named([n for n in wanted if n not in others], self.table, "`drop=`"), others

    def _without(self, names: list[str], labels: dict[str, LabelColumn]) -> dict[str, LabelColumn]:
        if not names or self.questions:
            return labels
        known = list(
            dict.fromkeys([*self.table.names, *(n for c in labels.values() for n in c.labels)])
        )
        dropped = {known[at] for at in find_columns(names, known, self.table.file, "`drop=`")}
        return {name: column.without(dropped) for name, column in labels.items()}

    def _key(self, role: str, roles: dict[str, str]) -> str | None:
        """The column of groups or of time."""
        choice, columns = getattr(self.options, role), self.table.names
        if choice is False or (choice == "none" and choice not in columns):
            return None
        if choice is None:
            saved = [n for own, n in self.declared.roles if own == role and n not in roles]
            self.notes += [f"{self.declared.file} names {quoted(n)} as the {role}." for n in saved]
            choice = saved
        found = _columns_named(names_in(choice, columns), self.table, f"`{role}=`")
        if len(found) > 1:
            raise InputError(f"`{role}=` takes one column, not {listed(found)}.")
        if found and roles.get(found[0]) == "label":
            raise InputError(
                f"{listed(found)} is among the labels, so it cannot be in `{role}=` too. "
                "Name the labels without it."
            )
        return next(iter(found), None)

    def _labels(self, names: list[str], is_lone: bool) -> dict[str, LabelColumn]:
        limits.LABEL_CELLS.check(sum(map(len, self.tables)) * len(names), self.table.file)
        is_plain = (
            self.options.positive is None and not self.gaps and self.types.keys().isdisjoint(names)
        )
        if not names or (is_plain and all(t.bits(names) is not None for t in self.tables)):
            return {name: LabelColumn(name, (name,)) for name in names}
        columns = [whole_column(self.tables, name).with_gaps(self.gaps) for name in names]
        words = (word for column in columns for word in column.present)
        positive = [] if self.options.positive is None else words_of(self.options.positive, words)
        choice = (
            self.declared.labels if self.options.labels is None else _count(self.options.labels)
        )
        proposer, found = LabelProposer(columns, positive, are_named=not choice), {}
        for column in columns:
            stated = self.types.get(column.name)
            if label := self._answered(proposer.propose, column, stated, is_lone):
                found[column.name] = label
                if label.type != "yes/no":
                    self.notes.append(
                        f"Read {quoted(label.name)} as the labels {listed(label.labels)}."
                    )
        for why in dict.fromkeys(label.why for label in found.values() if _is_news(label)):
            self.notes.append(f"In {listed(n for n in found if found[n].why == why)}, {why}.")
        return found

    def _described_label(self, name: str, label: LabelColumn | None) -> Column:
        if label is None:
            return Column(name, "?", "label", 0, "")
        if not label.meaning:
            return Column(name, label.type, "label", self.table.n_missing[name], label.why)
        column = self.table.named(name).as_cells()
        unknown = column.spread((label.meaning[word] is None for word in column.words), bool)
        return Column(name, label.type, "label", int(unknown.sum()), label.why)

    def _answered(self, step: Callable[..., Any], column: RawColumn, *arguments: Any) -> Any:
        """The result of a step for this column, or None if it raises a question."""
        try:
            if self.table.layout.sheet and UNSAVED_FORMULA in column.present:
                raise column.question(
                    [UNSAVED_FORMULA],
                    f"{quoted(column.name)} has formulas with no saved value. Open the file in a "
                    "spreadsheet program and save it, or leave the column out with `drop=`.",
                    {
                        "Leave the column out": {"drop": [column.name]},
                        "They are missing values": {"missing": [UNSAVED_FORMULA]},
                    },
                )
            return step(column, *arguments)
        except ChoiceNeededError as question:
            self.questions.append(question)
            return None

    def _type(self, name: str, role: str) -> Proposal:
        stored, stated = self.table.stored(name), self.types.get(name)
        needs_a_look = stated or self.gaps or name in self.table.text or may_number_rows(name)
        if stored and not (needs_a_look or stored.is_nominal or stored.is_date):
            if stored.categories:
                return Proposal("category", "declared", (stored,))
            return Proposal("number", ALL_NUMBERS, (stored,))
        column = self.table.named(name).with_gaps(self.gaps)
        if role != "feature":
            # Only for display, so the top will do, and nothing is asked.
            try:
                type = propose_type(column.head(_GUESSED_FROM_ROWS), self.marks, stated).type
            except InputError:
                type = "category"
            return Proposal(type, "as stated")
        if not stated and (saved := self.declared.features.get(name)):
            find = finder(saved.categories or ())
            # A file that has been edited past its declaration is typed afresh.
            if all(find(column.meant(word)) is not None for word in column.present):
                return Proposal("category", f"declared in {self.declared.file}", (saved,))
        is_string = name in self.table.text and not stated
        found = self._answered(
            _string_type if is_string else propose_type, column, self.marks, stated
        )
        if found and found.is_news:
            what = _PLURALS.get(found.type, found.type)
            self.notes.append(f"Read {quoted(name)} as {what}: {found.why}.")
        return found or Proposal("?", "")

    def _n_missing(self, name: str, found: Proposal) -> int:
        feature = found.features[0] if found.features else Feature(name, gaps=self.gaps)
        if name in self.table.n_missing and not feature.gaps:
            return self.table.n_missing[name]
        column = self.table.named(name).with_gaps(feature.gaps)
        if found.type in ("number", "date") and feature.kind != "tick":
            column = column.as_cells()
            if column.is_date:
                return int(pd.isna(column.values).sum())
            if (values := column.parsed(feature.decimal)) is not None:
                return int(np.isnan(without_gaps(values, feature.gaps)).sum())
        gaps = {word for word in column.words if word not in column.present}
        if feature.kind in ("tag", "word", "tick"):
            gaps = {word for word in gaps if is_unknown(column, word)}
        return int(column.spread((word in gaps for word in column.words), bool).sum())


def _string_type(column: RawColumn, *arguments: Any) -> Proposal:
    """ARFF has a type of its own for categories, so a string is free text, tags or a name."""
    found = propose_type(RawColumn.of(column.name, column.texts(), column.place, True), *arguments)
    return found if found.type in ("tags", "text") else Proposal("category", "declared a string")


def _is_news(label: LabelColumn) -> bool:
    is_own_word = bool(label.yes) and label.yes.casefold() not in TRUTH
    return label.type == "yes/no" and (is_own_word or label.meaning.get("") == [])


def _unknown_labels(table: Table, reading: Reading) -> ChoiceNeededError:
    def is_binary(name: str) -> bool:
        return is_yes_or_no(table.named(name).head(_GUESSED_FROM_ROWS).as_cells())

    suggested: Sequence[str] = list(filter(is_binary, table.names))
    hint = f" The binary columns are {listed(suggested)}." if suggested else ""
    named = [name for name in table.names if plain_name(name) in ("tags", "labels")]
    tagged = named or [column.name for column in reading.described if column.type == "tags"]
    if tagged and (named or len(suggested) < 2):
        suggested = tagged[-1:]
    hint += f" {quoted(tagged[-1])} looks like a column of tags." if tagged else ""
    return ChoiceNeededError(
        f"The labels of {table.file} are unknown. Name them in a Mulan XML file beside it, with "
        "`labels=` (names, 3 for the first three columns, -3 for the last three), or with the "
        f"picker in the app.{hint}",
        "labels",
        table.names,
        suggested,
    )
