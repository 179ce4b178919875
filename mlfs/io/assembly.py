"""A table and a choice of labels to a `Dataset`."""

import numpy as np
from scipy import sparse

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.words import is_id_name
from mlfs.errors import InputError, listed, quoted
from mlfs.io.labels import LabelChoice, label_columns, read_labels
from mlfs.io.table import Table, append_rows

_NEARLY_EVERY_ROW = 0.9
_FEWEST_IDENTIFIERS = 4
_MOST_CATEGORIES = 1_000


def assemble(
    name: str, train: Table, test: Table | None, labels: LabelChoice | None, given_by: str
) -> Dataset:
    table = train if test is None else append_rows(train, test)
    if len(train) < 2:
        raise InputError(f"{train.file} has only one row. Selection needs two or more.")
    if labels is None and table.label_count is not None:
        labels, given_by = table.label_count, f"The label count of {table.file}"
    chosen = label_columns(table, labels, given_by)
    label_names, Y = read_labels(table, chosen)
    others = sorted(set(range(len(table.columns))) - set(chosen))
    identifiers = {index for index in others if _is_identifier(table, index, len(train))}
    kept = [index for index in others if index not in identifiers]
    if not kept:
        raise InputError(
            f"{table.file} has no features left beside its labels and identifiers. "
            "Choose fewer labels."
        )
    notes = list(table.notes)
    if label_names != [table.names[index] for index in chosen]:
        notes.append(f"Read {quoted(table.names[chosen[0]])} as the tags {listed(label_names)}.")
    if identifiers:
        left_out = listed(table.names[index] for index in sorted(identifiers))
        notes.append(
            f"Left out {left_out} as an identifier: with so many different values, "
            "it would be picked first for no good reason."
        )
    values = table.values[:, kept]
    if sparse.issparse(values):
        values.sort_indices()
    features, split = tuple(table.columns[index] for index in kept), len(train)
    return Dataset(
        name=name,
        train=Rows(values[:split], Y[:split], features),
        test=None if test is None else Rows(values[split:], Y[split:], features),
        label_names=label_names,
        notes=tuple(dict.fromkeys(notes)),
    )


def names_rows(codes: Array) -> bool:
    """Whether nominal values differ in nearly every row, or are too many to count by."""
    present = codes[~np.isnan(codes)]
    enough = max(_NEARLY_EVERY_ROW * len(present), _FEWEST_IDENTIFIERS)
    return len(np.unique(present)) >= min(enough, _MOST_CATEGORIES + 1)


def _is_identifier(table: Table, index: int, n_train: int) -> bool:
    """Judged on the training rows alone, as everything that shapes the selection is."""
    column = table.columns[index]
    if column.name in table.text:
        return True
    if column.is_nominal:
        return names_rows(table.column(index)[:n_train])
    if column.categories is None and column.name == "column 1":
        # With no header to name it, only a running number gives a row number away.
        return n_train >= _FEWEST_IDENTIFIERS and bool(
            (np.diff(table.column(index)[:n_train]) == 1).all()
        )
    if column.categories is None and is_id_name(column.name):
        values = table.column(index)[:n_train]
        is_distinct = len(np.unique(values)) >= max(
            _NEARLY_EVERY_ROW * n_train, _FEWEST_IDENTIFIERS
        )
        return is_distinct and bool((values % 1 == 0).all())
    return False
