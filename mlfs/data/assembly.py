"""A table and a choice of labels to a `Dataset`."""

import numpy as np
from scipy import sparse

from mlfs.arrays import Array
from mlfs.data.cells import is_id_name
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.labels import LabelChoice, label_columns, read_labels
from mlfs.data.table import Table, append_rows
from mlfs.errors import InputError, listed

_NEARLY_EVERY_ROW = 0.9
_FEWEST_IDENTIFIERS = 4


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
    if identifiers:
        left_out = listed(table.names[index] for index in sorted(identifiers))
        notes.append(f"Left out {left_out}: an identifier or free text would be picked first.")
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


def differs_in_nearly_every_row(values: Array) -> bool:
    present = values[~np.isnan(values)]
    return len(np.unique(present)) >= max(_NEARLY_EVERY_ROW * len(present), _FEWEST_IDENTIFIERS)


def _is_identifier(table: Table, index: int, n_train: int) -> bool:
    """Judged on the training rows alone, as everything that shapes the selection is."""
    column = table.columns[index]
    if column.name in table.text:
        return True
    if column.is_nominal:
        return differs_in_nearly_every_row(table.column(index)[:n_train])
    if column.categories is None and is_id_name(column.name):
        values = table.column(index)[:n_train]
        if column.name == "column 1":
            return bool((np.diff(values) == 1).all())
        return bool((values % 1 == 0).all()) and differs_in_nearly_every_row(values)
    return False
