"""The rows, labels and columns of a data set that a choice is made from."""

from dataclasses import dataclass, replace

import numpy as np

from mlfs.arrays import Array
from mlfs.choosing.constraints import FEWEST_ROWS, USUAL_COST, Constraints
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.suspects.finding import column_warnings
from mlfs.data.suspects.set_aside import KEY_KINDS, without_keys
from mlfs.data.suspects.warning import ColumnWarning, Kind
from mlfs.errors import InputError, listed
from mlfs.evaluation.repeated_rows import copies_note
from mlfs.evaluation.splits import sample_of

FEWEST_OF_EACH_VALUE = 5
_FEWEST_GROUPS = 3
_FEW_ROWS = 200


@dataclass(frozen=True, eq=False)
class Prepared:
    """`rows` and `test` are those of `data`, sampled, with the labels that can be learnt.

    `untried` gives the kind of each column that was set aside unasked.
    """

    data: Dataset
    rows: Rows
    test: Rows | None
    label_names: list[str]
    identifiers: list[str]
    untried: dict[str, Kind]
    warnings: list[ColumnWarning]
    notes: list[str]
    has_copies: bool


def prepare(given: Dataset, constraints: Constraints) -> Prepared:
    data = without_keys(given, constraints.keep)
    warnings = [w for w in column_warnings(given) if w.column not in constraints.forbid]
    keys = {w.column: w.kind for w in column_warnings(given) if w.kind in KEY_KINDS}
    untried: dict[str, Kind] = {
        name: "identifier" for name in data.identifiers if name != data.group_column
    }
    untried |= {name: kind for name, kind in keys.items() if name not in constraints.keep}
    named = dict.fromkeys([*data.identifiers, data.group_column, *keys, data.time_column])

    rows, test = _sampled(data.train, constraints), data.test and _sampled(data.test, constraints)
    _check_size(rows, data.name)
    labels = _learnable(rows, test, data.name)
    label_names = [data.label_names[label] for label in labels]
    notes = _limits(data, constraints, label_names)
    if data.group_column != given.group_column:
        # Its other note, on the keys that it left out, would repeat `untried` and the warnings.
        notes.insert(0, data.notes[len(given.notes)])
    copies = "" if constraints.split_copies else copies_note(rows)
    notes += [copies] * bool(copies)
    rows, test = replace(rows, Y=rows.Y[:, labels]), test and replace(test, Y=test.Y[:, labels])
    identifiers = [name for name in named if name is not None]
    return Prepared(
        data, rows, test, label_names, identifiers, untried, warnings, notes, bool(copies)
    )


def _sampled(rows: Rows, constraints: Constraints) -> Rows:
    used = sample_of(len(rows), constraints.sample, constraints.seed)
    return rows if len(used) == len(rows) else rows.take(used)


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
    labels = np.flatnonzero(_rarer_count(rows.Y) >= FEWEST_OF_EACH_VALUE)
    if not len(labels):
        raise InputError(
            f"No label of {name} has {FEWEST_OF_EACH_VALUE} rows with it and as many without, so "
            "none can be learnt. Add rows, or merge rare labels."
        )
    if test and not _rarer_count(test.Y[:, labels]).any():
        raise InputError(
            f"No label varies among the test rows of {name}, so they cannot score a choice. "
            "Give the training file alone."
        )
    return labels


def _rarer_count(Y: Array) -> Array:
    return np.minimum((Y == 1).sum(axis=0), (Y == 0).sum(axis=0))


def _limits(data: Dataset, constraints: Constraints, label_names: list[str]) -> list[str]:
    notes, costs, columns = [], constraints.costs, data.schema.columns
    if rare := [name for name in data.label_names if name not in label_names]:
        notes.append(
            f"The scores leave out labels with under {FEWEST_OF_EACH_VALUE} training rows of "
            f"either value: {listed(rare, 3)}."
        )
    if np.isnan(data.train.Y).any():
        notes.append("Each label was fitted and scored on the rows where it is known.")
    if len(data.train) < _FEW_ROWS:
        notes.append(
            f"With {len(data.train)} rows to choose on, only a strong column can be told from "
            "chance, and the scores are rough."
        )
    if max(len(data.train), len(data.test or ())) > (sample := constraints.sample):
        notes.append(f"A sample of {sample:,} rows was used. Raise `sample=` to use more.")
    priced = {*costs, *constraints.forbid}
    if costs and (unpriced := [name for name in columns if name not in priced]):
        notes.append(f"With no cost given, these count as {USUAL_COST:g}: {listed(unpriced, 3)}.")
    if unused := [name for name in costs if name not in columns]:
        notes.append(f"These are no features, so their costs play no part: {listed(unused, 3)}.")
    return notes
