"""Columns that name rows or groups, taken out of the features before any selection."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from mlfs.data.dataset import Dataset, Rows
from mlfs.data.names import names_in
from mlfs.data.reading import Reading
from mlfs.data.suspects.finding import may_have_groups, suspected_keys
from mlfs.data.suspects.identifiers import is_group, key_warnings
from mlfs.data.words import MISSING, is_id_name
from mlfs.errors import InputError, listed, quoted

KEY_KINDS = ("identifier", "group")


def without_keys(data: Dataset, keep: Collection[str] = ()) -> Dataset:
    """The set without the features that name rows or groups, and with its rows in those groups.

    A group that was dropped, or is in `keep` and so stays a feature, still holds its rows together.
    The result has notes on what was done, and `options` that read it again. If there is nothing to
    do, it is `data` itself.
    """
    found = suspected_keys(data).values()
    identifiers, groups = ([w.column for w in found if w.kind == kind] for kind in KEY_KINDS)
    keys = [name for name in [*identifiers, *groups] if name not in keep]
    return _without(_grouped(data, groups), keys)


def with_roles_in_effect(reading: Reading, data: Dataset, used: Dataset) -> Reading:
    """The reading of `data`, with the roles that its columns have in `without_keys(data)`."""
    found = dict.fromkeys(set(used.dropped) - set(data.dropped), "identifier")
    found |= {used.group_column: "groups"} if used.group_column and not data.group_column else {}
    columns = [c._replace(role=found.get(c.name, c.role)) for c in reading.described]
    return replace(reading, described=tuple(columns))


def key_notices(rows: Rows) -> list[str]:
    """The evidence against each such feature, for a caller that cannot take it out."""
    return [warning.evidence for warning in key_warnings(rows, KEY_KINDS).values()]


def _grouped(data: Dataset, names: list[str]) -> Dataset:
    """Split at random, anything that is fixed within a group would seem useful."""
    if data.train.groups is not None or data.train.time is not None or not may_have_groups(data):
        return data
    columns = _group_columns(data, names)
    if not columns:
        return data
    name = max(columns, key=is_id_name)
    codes = pd.factorize(columns[name])[0]
    # A row with no value is a group of its own.
    groups = pd.factorize(np.where(codes < 0, len(codes) + np.arange(len(codes)), codes))[0]
    train, test = np.split(groups, [len(data.train)])
    note = (
        f"{quoted(name)} names groups of rows, so each stays on one side of any split that is "
        'made. If it is no group, say `groups="none"`.'
    )
    return replace(
        data,
        train=replace(data.train, groups=train),
        test=data.test and replace(data.test, groups=test),
        group_column=name,
        options={**data.options, "groups": name},
        notes=(*data.notes, note),
    )


def _group_columns(data: Dataset, names: list[str]) -> dict[str, pd.Series]:
    if not names and data.aside is None:
        return {}
    rows = data.all_rows()
    columns = {name: pd.Series(rows.column(data.feature_names.index(name))) for name in names}
    for name, cells in () if data.aside is None else data.aside.items():
        if not pd.api.types.is_numeric_dtype(cells):
            cells = cells.astype(object).fillna("").astype(str).str.strip().str.casefold()
            cells = cells.mask(cells.isin(MISSING))
        if is_group(rows, name, cells):
            columns[name] = cells
    return columns


def _without(data: Dataset, keys: list[str]) -> Dataset:
    if not keys:
        return data
    if len(keys) == len(data.schema.columns):
        raise InputError(
            f"{data.name} has no features but {listed(keys, 3)}, which seem to name rows or "
            "groups. To use such a column all the same, give its type with `types=`."
        )
    note = (
        f"Left out {listed(keys, 3)}, for naming rows or groups and not describing them. "
        "To use such a column all the same, give its type with `types=`."
    )
    dropped = [name for name in keys if name != data.group_column]
    earlier = names_in(data.options.get("drop") or [], data.column_names)
    return replace(
        data.keep([index for index, name in enumerate(data.feature_names) if name not in keys]),
        source=data.source,
        options={**data.options, "drop": [*earlier, *dropped]} if dropped else data.options,
        dropped=(*data.dropped, *dropped),
        notes=(*data.notes, note),
    )
