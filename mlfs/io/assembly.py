"""A training table, any test table, and what the user says of them, to a `Dataset`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from mlfs.data.dataset import Dataset, Rows
from mlfs.data.feature import Feature
from mlfs.data.numerals import Marks
from mlfs.errors import InputError, listed, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.features import fit_features, read_features
from mlfs.io.keys import group_numbers, moments
from mlfs.io.labels import read_labels
from mlfs.io.roles import Reading, Roles, roles_in
from mlfs.io.table import Table, whole_column
from mlfs.progress import stage


def assemble(
    name: str,
    tables: list[Table],
    reading: Reading,
    labels_by: str = "`labels=`",
    declared: Mapping[str, Feature] | None = None,
) -> Dataset:
    """`labels_by` is where the choice of labels is from. `declared` gives some columns' types."""
    train = tables[0]
    if len(train) < 2:
        raise InputError(f"{train.file} has only one row. Selection needs two or more.")
    roles = roles_in(train, reading, labels_by)
    tables, notes = _usable(tables, roles)
    whole = partial(whole_column, tables)
    label_names, Y = read_labels(tables, roles.labels, reading.positive)
    if label_names != roles.labels:
        notes.append(f"Read {quoted(roles.labels[0])} as the tags {listed(label_names)}.")
    groups = time = None
    if roles.groups is not None:
        groups, on_gaps = group_numbers(whole(roles.groups))
        notes += on_gaps
    if roles.time is not None:
        time = moments(whole(roles.time), Marks([], reading.decimal, train.separator))

    share = len(train) / len(Y)
    with stage(0, share):
        parts = [fit_features(train, roles.others, reading.decimal, declared or {})]
    if not parts[0].features:
        raise InputError(
            f"{train.file} has no features left beside its labels, identifiers and dropped "
            "columns. Choose fewer of those."
        )
    with stage(share, 1):
        parts += [read_features(test, parts[0].features, reading.decimal) for test in tables[1:]]
    notes += [note for part in parts for note in part.notes]
    if identifiers := parts[0].identifiers:
        notes.append(
            f"Left out {listed(identifiers)} as an identifier: with so many different values, "
            "it would be picked first for no good reason."
        )

    rows = []
    for part, at in zip(parts, (slice(len(train)), slice(len(train), None)), strict=False):
        keys = (None if key is None else key[at] for key in (groups, time))
        rows.append(Rows(part.values, Y[at], parts[-1].features, *keys).read_only(copy=False))
    keys_as_text = map(whole, [*identifiers, *roles.keys])
    aside = {
        cells.name: cells.spread(map(from_spreadsheet, cells.words), object)
        for cells in keys_as_text
    }
    return Dataset(
        name=name,
        train=rows[0],
        test=rows[1] if rows[1:] else None,
        label_names=label_names,
        notes=tuple(dict.fromkeys(notes)),
        identifiers=tuple(identifiers),
        group_column=roles.groups,
        time_column=roles.time,
        dropped=tuple(roles.dropped),
        aside=pd.DataFrame(aside) if aside else None,
    )


def _is_unlabelled(test: Table, roles: Roles) -> bool:
    """A competition's test file has the features, and its labels absent or all blank."""
    names = set(test.names)
    has_labels = any(test.named(name).present for name in roles.labels if name in names)
    return not has_labels and not names.isdisjoint(roles.others)


def _usable(tables: list[Table], roles: Roles) -> tuple[list[Table], list[str]]:
    """The tables that have labels, and their notes. They must have the same columns."""
    train, test = tables[0], tables[-1]
    if test is not train and _is_unlabelled(test, roles):
        return [train], [*train.notes, f"{test.file} has no labels, so it is left out."]
    for one, other in (train, test), (test, train):
        present = {*other.names, *roles.dropped}
        if absent := [name for name in one.names if name not in present]:
            raise InputError(
                f"{listed(absent)} is in {one.file} but absent from {other.file}. "
                "Give the training and test files the same columns."
            )
    train = replace(train, text=train.text | test.text) if test.text - train.text else train
    return [train, *tables[1:]], [note for table in tables for note in table.notes]
