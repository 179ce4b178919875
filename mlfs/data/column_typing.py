"""A column's type, learnt from its training cells and applied to any others."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.dates import count_dates, is_day_first, read_dates, seconds_of
from mlfs.data.feature import Feature
from mlfs.data.numerals import DECIMALS, MOSTLY, Marks, fit_numbers, read_numbers, unread
from mlfs.data.raw_column import RawColumn, text_of
from mlfs.data.words import TRUTH, folded, is_id_name, is_missing
from mlfs.errors import InputError, listed, quoted
from mlfs.escaping import from_spreadsheet

_NO_NOTE = ""


def fit_column(
    cells: RawColumn, marks: Marks, declared: Feature | None = None
) -> tuple[Feature, Array, str]:
    """A column's type, its values, and a note if the reading may surprise."""
    name = cells.name
    if declared and declared.categories:
        values = cells.spread(_codes(declared.categories, cells.words))
        # A file that has been edited past its declaration is typed afresh.
        if not unread(cells, values):
            return declared, values, _NO_NOTE
    if isinstance(cells.values, pd.Categorical):
        feature = Feature(name, tuple(map(text_of, cells.values.categories)))
        return feature, np.where(cells.values.codes < 0, np.nan, cells.values.codes), _NO_NOTE
    typed = _already_typed(cells) or fit_numbers(cells, marks, 1 if is_id_name(name) else MOSTLY)
    if typed:
        feature, values = typed
        note = feature.unit and f"Read {quoted(name)} as numbers, in {feature.unit}."
        return replace(feature, kind="empty") if np.isnan(values).all() else feature, values, note
    if typed := _fit_dates(cells):
        return *typed, f"Read {quoted(name)} as dates, in seconds since 1970."
    if _is_yes_or_no(cells):
        return Feature(name, kind="truth"), _truths(cells), _NO_NOTE
    categories, codes = categories_of(map(from_spreadsheet, cells.words))
    has_numbers = 2 * sum(category.isdecimal() for category in categories) > len(categories)
    note = f"Read {quoted(name)} as categories, since it has words among its numbers."
    return Feature(name, categories), cells.spread(codes), note if has_numbers else _NO_NOTE


def read_column(feature: Feature, cells: RawColumn, marks: Marks) -> tuple[Array, str]:
    """Other rows' cells in a feature's terms. What does not fit is missing, with a note."""
    if feature.categories is not None:
        values = cells.spread(_codes(feature.categories, cells.words))
    elif typed := _already_typed(cells):
        if typed[0].is_date == feature.is_date or feature.kind == "empty":
            return typed[1], _NO_NOTE
        values = np.full(len(cells), np.nan)
    elif feature.is_date:
        values = read_dates(cells, is_day_first(cells, feature.day_first))
    elif feature.kind == "truth":
        values = _truths(cells)
    else:
        values = _numbers(feature, cells, marks)
    if not (faults := unread(cells, values)):
        return values, _NO_NOTE
    place, name = cells.place_of(faults[0]), quoted(feature.name)
    if feature.categories is None and feature.kind != "empty" and np.isnan(values).all():
        kind = {"truth": "yes or no"}.get(feature.kind, f"{feature.kind}s")
        raise InputError(
            f"{place}: {name} holds {listed(faults, 3)}, but {kind} in the training rows. "
            "Give it the same kind of value in both."
        )
    count = sum(cells.present[word] for word in faults)
    return values, (
        f"{place}: {name} has {listed(faults, 3)}, unlike any training row. "
        f"Read as missing, in {count:,} row(s)."
    )


def with_unseen(feature: Feature, cells: RawColumn) -> Feature:
    """A test file's new categories go last, unless they would make the feature nominal."""
    if feature.categories is None:
        return feature
    codes = _codes(feature.categories, cells.words)
    unseen = [word for word, code in zip(cells.words, codes, strict=True) if np.isnan(code)]
    added = categories_of(map(from_spreadsheet, unseen))[0]
    longer = replace(feature, categories=feature.categories + added)
    return longer if longer.is_nominal == feature.is_nominal else feature


def categories_of(cells: Iterable[str]) -> tuple[tuple[str, ...], Array]:
    """The sorted categories, alike whatever their letter case, and each cell's position."""
    cells = list(cells)
    key = {cell: folded(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    spelling = {key[cell]: cell for cell in reversed(key)}
    position = {word: code for code, word in enumerate(sorted(spelling))}
    codes = np.array([position[key[cell]] if cell in key else np.nan for cell in cells], float)
    return tuple(spelling[word] for word in position), codes


def loosely(category: str) -> str:
    """A category in any letter case, and 2.0 as 2."""
    return re.sub(r"(?<=\d)\.0+$", "", folded(category))


def _codes(categories: Sequence[str], words: Sequence[str]) -> list[float]:
    exact = {name.strip(): code for code, name in enumerate(categories)}
    loose = {loosely(name): code for name, code in reversed(exact.items())}
    return [
        exact[word] if word in exact else loose.get(loosely(word), np.nan)
        for word in map(from_spreadsheet, words)
    ]


def _already_typed(cells: RawColumn) -> tuple[Feature, Array] | None:
    values, types = cells.values, pd.api.types
    if cells.is_text:
        return None
    if isinstance(values, pd.arrays.SparseArray):
        # pandas fills a sparse matrix of floats with NaN where the matrix means 0.
        filled = np.full(len(values), np.nan_to_num(float(values.fill_value)))
        filled[values.sp_index.indices] = values.sp_values
        return Feature(cells.name), filled
    if types.is_datetime64_any_dtype(values):
        return Feature(cells.name, kind="date"), seconds_of(values)
    if types.is_timedelta64_dtype(values):
        return Feature(cells.name), pd.TimedeltaIndex(values).total_seconds().to_numpy()
    if types.is_numeric_dtype(values):
        return Feature(cells.name), pd.Series(values).to_numpy(float, na_value=np.nan)
    return None


def _fit_dates(cells: RawColumn) -> tuple[Feature, Array] | None:
    n_present = sum(cells.present.values())
    if count_dates(cells) < MOSTLY * n_present:
        return None
    day_first = is_day_first(cells)
    values = read_dates(cells, day_first)
    faults = unread(cells, values)
    if sum(cells.present[word] for word in faults) > (1 - MOSTLY) * n_present + 1e-9:
        return None
    if faults:
        raise InputError(
            f"{cells.place_of(faults[0])}: {quoted(cells.name)} holds dates, but here is "
            f"{quoted(faults[0])}. Correct it, or leave the cell empty."
        )
    return Feature(cells.name, kind="date", day_first=day_first), values


def _numbers(feature: Feature, cells: RawColumn, marks: Marks) -> Array:
    mark = feature.decimal or (marks.of(cells, feature.unit) if cells.parsed() is None else None)
    values = read_numbers(cells, mark or marks.decimal or "point", feature.unit)
    if not unread(cells, values):
        return values
    if _is_yes_or_no(cells):
        return _truths(cells)
    # The file may have been saved with the other decimal mark.
    other = read_numbers(cells, DECIMALS[mark != "comma"], feature.unit)
    return values if unread(cells, other) else other


def _is_yes_or_no(cells: RawColumn) -> bool:
    return all(word.casefold() in TRUTH for word in cells.present)


def _truths(cells: RawColumn) -> Array:
    return cells.spread(TRUTH.get(word.casefold(), np.nan) for word in cells.words)
