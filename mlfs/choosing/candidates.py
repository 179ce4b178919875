"""The rows, labels and columns of a data set that a choice is made from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.choosing.constraints import FEWEST_ROWS, USUAL_COST, Constraints
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.suspects.finding import column_warnings
from mlfs.errors import InputError, listed, quoted
from mlfs.evaluation.splits import sample_of

FEWEST_OF_EACH_VALUE = 5
_FEWEST_GROUPS = 3
_FEW_ROWS = 200


@dataclass(frozen=True, eq=False)
class Material:
    """`test` holds given test rows. `keys` are the features that seem to name rows or groups."""

    rows: Rows
    test: Rows | None
    label_names: list[str]
    keys: list[str]
    group_column: str | None
    notes: list[str]


def material_of(data: Dataset, wishes: Constraints) -> Material:
    kinds = {w.column: w.kind for w in column_warnings(data) if w.column not in wishes.keep}
    keys = [name for name, kind in kinds.items() if kind in ("identifier", "group")]
    rows, group_column, notes = data.train, data.group_column, []
    if unasked := [name for name in keys if name not in wishes.forbid]:
        notes.append(
            f"Left out {listed(unasked, 3)}, for naming rows or groups and not describing them. "
            "To use such a column all the same, insist on it with `keep=`."
        )
    groups = [name for name in keys if kinds[name] == "group"]
    # Split at random, anything that is fixed within a group would seem useful.
    if groups and rows.groups is None and rows.time is None:
        group_column = groups[0]
        rows = replace(rows, groups=_codes(rows.column(data.feature_names.index(group_column))))
        notes.append(f"Rows were split by {quoted(group_column)}, as if `groups=` had named it.")

    rows, test = _sampled(rows, wishes), data.test and _sampled(data.test, wishes)
    _check_size(rows, data.name)
    labels = _learnable(rows, test, data.name)
    label_names = [data.label_names[label] for label in labels]
    notes += _limits(data, wishes, label_names, keys)
    rows, test = replace(rows, Y=rows.Y[:, labels]), test and replace(test, Y=test.Y[:, labels])
    return Material(rows, test, label_names, keys, group_column, notes)


def _codes(column: Array) -> Array:
    """A row with no value is a group of its own."""
    codes = pd.factorize(column)[0]
    return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)


def _sampled(rows: Rows, wishes: Constraints) -> Rows:
    return rows.take(sample_of(len(rows), wishes.sample, wishes.seed))


def _check_size(rows: Rows, name: str) -> None:
    if len(rows) < FEWEST_ROWS:
        raise InputError(
            f"{name} has {len(rows)} rows to choose on, too few to check a choice: that takes "
            f"{FEWEST_ROWS}, and hundreds to be of much use."
        )
    for key, option, units in (rows.groups, "groups", "groups"), (rows.time, "time", "moments"):
        if key is not None and (count := len(np.unique(key))) < _FEWEST_GROUPS:
            raise InputError(
                f"Checking a choice takes {_FEWEST_GROUPS} {units}, and {name} has {count}. "
                f"Name a finer column in `{option}=`, or none."
            )


def _learnable(rows: Rows, test: Rows | None, name: str) -> Array:
    positives = rows.Y.sum(axis=0)
    labels = np.flatnonzero(np.minimum(positives, len(rows) - positives) >= FEWEST_OF_EACH_VALUE)
    if not len(labels):
        raise InputError(
            f"No label of {name} has {FEWEST_OF_EACH_VALUE} rows with it and as many without, so "
            "none can be learnt. Add rows, or merge rare labels."
        )
    if test and (test.Y[:, labels] == test.Y[0, labels]).all():
        raise InputError(
            f"No label varies among the test rows of {name}, so they cannot score a choice. "
            "Give the training file alone."
        )
    return labels


def _limits(
    data: Dataset, wishes: Constraints, label_names: list[str], keys: list[str]
) -> list[str]:
    notes, priced = [], {*wishes.costs, *wishes.forbid, *keys}
    if rare := [name for name in data.label_names if name not in label_names]:
        notes.append(
            f"The scores leave out labels with under {FEWEST_OF_EACH_VALUE} training rows of "
            f"either value: {listed(rare, 3)}."
        )
    if len(data.train) < _FEW_ROWS:
        notes.append(
            f"With {len(data.train)} rows to choose on, only a strong column can be told from "
            "chance, and the scores are rough."
        )
    if max(len(data.train), len(data.test or ())) > wishes.sample:
        notes.append(f"A sample of {wishes.sample:,} rows was used. Raise `sample=` to use more.")
    if wishes.costs and (unpriced := [name for name in data.feature_names if name not in priced]):
        notes.append(f"With no cost given, these count as {USUAL_COST:g}: {listed(unpriced, 3)}.")
    if unused := [name for name in wishes.costs if name not in data.feature_names]:
        notes.append(f"These are no features, so their costs play no part: {listed(unused, 3)}.")
    return notes
