"""Columns with so many values that they name rows, or groups of rows, and describe nothing."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.dataset import Rows, dense
from mlfs.data.suspects.warning import KINDS, ColumnWarning, warning_about
from mlfs.data.words import is_id_name
from mlfs.errors import listed

FEWEST_CATEGORIES = 10
FEWEST_KEYS = 20
ROWS_PER_CATEGORY = 30
_NEARLY_ALL = 0.9
_PROBES = 200
_PROBED_AT_EACH_END = 20


def key_warnings(rows: Rows, kinds: Collection[str] = KINDS) -> dict[int, ColumnWarning]:
    """Identifiers, groups and columns with too many categories, by feature number."""
    probes = _probes(rows)
    # The parts of a date are features, but no columns of the table.
    suspects = [i for i in _many_valued(rows, probes) if (f := rows.features[i]).name == f.column]
    # Holding each against all columns is quadratic, and a table keeps its keys at either end.
    outer = {*suspects[:_PROBED_AT_EACH_END], *suspects[-_PROBED_AT_EACH_END:]}
    found = {}
    for index in suspects:
        name, is_nominal = rows.features[index].name, rows.nominal[index]
        if index in outer or is_nominal or is_id_name(name):
            probed = probes if index in outer else probes[:0]
            fitting = _judge(rows, name, rows.column(index), is_nominal, probed)
            found[index] = next((warning for warning in fitting if warning.kind in kinds), None)
    return {index: warning for index, warning in found.items() if warning}


def is_group(rows: Rows, name: str, cells: pd.Series) -> bool:
    """Whether a column that is no feature, with NaN for its gaps, names groups of these rows."""
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float)
    is_nominal = np.isnan(numbers).sum() > cells.isna().sum()
    fitting = _judge(
        rows, name, cells.to_numpy() if is_nominal else numbers, is_nominal, _probes(rows)
    )
    return any(warning.kind == "group" for warning in fitting)


def _probes(rows: Rows) -> Array:
    return np.random.default_rng(0).permutation(len(rows))[:_PROBES]


def _many_valued(rows: Rows, probes: Array) -> list[int]:
    """Columns of many categories, and whole numbers that may be serial numbers."""
    probed = rows.values[probes]
    is_filled = np.asarray((probed != 0).sum(axis=0)).ravel() >= _NEARLY_ALL * len(probes)
    filled = np.flatnonzero(is_filled & ~rows.nominal)
    ordered = np.sort(dense(probed[:, filled]), axis=0)
    is_whole = ~(ordered % 1 > 0).any(axis=0)
    is_varied = (ordered[1:] > ordered[:-1]).sum(axis=0) >= FEWEST_CATEGORIES
    nominal = [
        index
        for index in np.flatnonzero(rows.nominal).tolist()
        if len(rows.features[index].categories or ()) >= FEWEST_CATEGORIES
    ]
    return sorted([*nominal, *filled[is_whole & is_varied].tolist()])


def _judge(
    rows: Rows, name: str, column: Array, is_nominal: bool, probes: Array
) -> Iterator[ColumnWarning]:
    """The warnings that fit a column, the gravest first."""
    codes, values = pd.factorize(column)
    n_values, n_rows, is_named = len(values), int((codes >= 0).sum()), is_id_name(name)
    if n_values < FEWEST_CATEGORIES:
        return
    is_serial = (
        not is_nominal
        and not (values % 1).any()
        and (is_named or values.max() + 1 <= values.min() + n_values / _NEARLY_ALL)
    )
    if not (is_nominal or is_serial):
        return
    if n_values >= max(_NEARLY_ALL * n_rows, FEWEST_KEYS):
        finding = f"looks like an identifier: it has {n_values:,} values in {n_rows:,} rows."
        yield warning_about(name, "identifier", finding)
    elif n_values >= FEWEST_KEYS:
        fixed = _fixed_within(rows, codes, None if is_nominal else column, probes)
        fixed = [other for other in fixed if other != name]
        if is_named or len(fixed) >= 2:
            why = f"and within one value there is no change in {listed(fixed, 3)}"
            finding = (
                f"looks like a group, such as a customer or a patient: its {n_values:,} values "
                f"have about {n_rows / n_values:,.0f} rows each, "
                f"{why if fixed else 'and it is named like a key'}."
            )
            yield warning_about(name, "group", finding)
    n_units, units = _independent_units(rows, codes, n_rows)
    if is_nominal and n_units < ROWS_PER_CATEGORY * n_values:
        finding = (
            f"has too many categories, {n_values:,} in {n_units:,} {units}: with about "
            f"{n_units / n_values:.0f} each, it can seem to predict a label by chance alone."
        )
        yield warning_about(name, "categories", finding)


def _fixed_within(rows: Rows, codes: Array, numbers: Array | None, probes: Array) -> list[str]:
    """The columns that vary in the table, but not between rows with the same code."""
    one_row_of = np.empty(codes.max() + 2, int)
    one_row_of[codes] = np.arange(len(codes))
    probes = probes[(codes[probes] >= 0) & (one_row_of[codes[probes]] != probes)]
    if len(probes) < FEWEST_KEYS:
        return []
    ours, theirs = rows.values[probes], rows.values[one_row_of[codes[probes]]]
    varied = np.flatnonzero(_share_apart(ours, ours[np.roll(np.arange(len(probes)), 1)]) >= 0.25)
    fixed = varied[_share_apart(ours[:, varied], theirs[:, varied]) <= 0.01]
    if numbers is not None and len(fixed):
        # An age fixes the year of birth and the age band, and is no group for that.
        probed = pd.DataFrame(dense(ours[:, fixed]))
        key = pd.Series(numbers[probes])
        follows = probed.rank().corrwith(key.rank()).abs().to_numpy() > 0.5
        fixed = fixed[~follows & ~rows.nominal[fixed]]
    return [rows.features[other].name for other in fixed]


def _share_apart(ours: Array, theirs: Array) -> Array:
    """For each column, the share of rows in which both have a value and the values differ."""
    return np.asarray(((ours < theirs) + (ours > theirs)).sum(axis=0)).ravel() / ours.shape[0]


def _independent_units(rows: Rows, codes: Array, n_rows: int) -> tuple[int, str]:
    """A column that is fixed within groups is seen once a group, however many rows that has."""
    if rows.groups is not None:
        present = codes >= 0
        by_group = pd.Series(codes[present]).groupby(rows.groups[present]).nunique()
        if (by_group == 1).all():
            return len(by_group), "groups"
    return n_rows, "rows"
