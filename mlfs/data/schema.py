"""Raw rows to features, by types that were learnt on training rows. Nothing here guesses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import narwhals
import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data import dates, tags
from mlfs.data.column_typing import categories_of
from mlfs.data.feature import DATE_PARTS, KINDS, Feature
from mlfs.data.names import check_unique, find_columns
from mlfs.data.numerals import DECIMALS, Marks, read_numbers, without_gaps
from mlfs.data.raw_column import Places, RawColumn
from mlfs.data.words import TICKS, TRUTH, finder, words_in
from mlfs.errors import InputError, listed, quoted


@dataclass(frozen=True)
class Schema:
    """The features, and the names of the columns that say which row is which."""

    features: tuple[Feature, ...]
    identifiers: tuple[str, ...] = ()
    groups: str | None = None
    time: str | None = None

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def columns(self) -> list[str]:
        """The raw columns that the features come from."""
        return list(dict.fromkeys(feature.column for feature in self.features))

    def keep(self, names: Iterable[str]) -> "Schema":
        kept = find_columns(names, self.names, "The data")
        return replace(self, features=tuple(self.features[index] for index in kept))

    def apply(self, frame: Any, decimal: str | None = None) -> tuple[Array, list[str]]:
        """The rows' values in the features' order and codes, and notes on cells that do not fit."""
        frame, wanted = as_pandas(frame), set(self.columns)
        file = frame.attrs.get("file", "The DataFrame")
        check_unique((name for name in map(str, frame.columns) if name in wanted), file)
        found = columns_of(frame, find_columns(self.columns, frame.columns, file))
        columns = dict(zip(self.columns, found, strict=True))
        marks = Marks(found, decimal, frame.attrs.get("separator"))
        values, notes = np.empty((len(frame), len(self.features))), []
        for places, block, note in read_columns(self.features, columns.__getitem__, marks):
            values[:, places] = block.toarray() if sparse.issparse(block) else block
            notes += note
        return values, notes

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, without the entries that are at their defaults."""
        features = [
            {
                key: list(value) if isinstance(value, tuple) else value
                for key, value in asdict(feature).items()
                if key == "name" or value != getattr(Feature(feature.name), key)
            }
            for feature in self.features
        ]
        return vars(self) | {"features": features, "identifiers": list(self.identifiers)}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Schema":
        try:
            features = tuple(map(_feature_from, stored["features"]))
            identifiers = tuple(map(str, stored.get("identifiers", ())))
            return cls(features, identifiers, stored.get("groups"), stored.get("time"))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"The stored description of the columns is damaged ({error}). Write it again."
            ) from None


def _feature_from(stored: Mapping[str, Any]) -> Feature:
    f = Feature(**stored)
    texts = [f.name, f.unit, f.column, f.value, f.separator, *f.gaps, *(f.categories or ())]
    is_known = f.kind in KINDS and f.decimal in (None, *DECIMALS)
    if not is_known or not all(isinstance(text, str) for text in texts):
        raise ValueError(f"at {quoted(f.name)}")
    categories = None if f.categories is None else tuple(f.categories)
    return replace(f, categories=categories, gaps=tuple(f.gaps))


def as_pandas(table: Any) -> Any:
    """A Polars or Arrow table or column as one of pandas. Anything else stays as it is."""
    if isinstance(table, pd.DataFrame | pd.Series):
        return table
    wrapped = narwhals.from_native(table, pass_through=True, allow_series=True)
    wrapped = wrapped.collect() if isinstance(wrapped, narwhals.LazyFrame) else wrapped
    return table if wrapped is table else wrapped.to_pandas()


def columns_of(
    frame: pd.DataFrame, positions: Iterable[int] | None = None, name: str = "The DataFrame"
) -> list[RawColumn]:
    """A frame from `read_cells` knows its file, and has the lines as its index."""
    place, is_typed = Places(name, "row", range(1, len(frame) + 1)), "file" not in frame.attrs
    if not is_typed:
        place = Places(frame.attrs["file"], str(frame.index.name or "row"), frame.index)
    positions = range(frame.shape[1]) if positions is None else positions
    return [RawColumn.of(frame.columns[j], frame.iloc[:, j], place, is_typed) for j in positions]


def read_columns(
    features: Sequence[Feature], named: Callable[[str], RawColumn], marks: Marks
) -> Iterator[tuple[list[int], Matrix, list[str]]]:
    """For each column: its features' positions, their values, and any note on its cells."""
    by_column: dict[str, list[int]] = {}
    for position, feature in enumerate(features):
        by_column.setdefault(feature.column, []).append(position)
    for name, positions in by_column.items():
        own = [features[position] for position in positions]
        column = named(name).with_gaps(own[0].gaps)
        if own[0].kind in ("tag", "word"):
            yield positions, _indicators(own, column), []
            continue
        is_category = own[0].categories is not None and own[0].kind not in DATE_PARTS
        column = column if is_category else column.as_cells()
        if own[0].kind in ("date", *DATE_PARTS):
            values = _date_values(own, column)
        else:
            values = (_codes(own[0], column) if is_category else _numbers(own[0], column, marks))[
                :, None
            ]
        check_finite(column, values[:, 0])
        notes = _unlike_training(own[0], column, values[:, 0], is_category)
        yield positions, without_gaps(values, column.gaps) if _is_number(own[0]) else values, notes


def _is_number(feature: Feature) -> bool:
    return feature.kind == "number" and feature.categories is None


def check_finite(column: RawColumn, values: Array) -> None:
    if (is_infinite := np.isinf(values)).any():
        raise InputError(
            f"{column.place(int(is_infinite.argmax()))}: {quoted(column.name)} is infinite. "
            "Give a finite number, or mark the value as missing."
        )


def with_unseen(feature: Feature, column: RawColumn) -> Feature:
    """A test file's new categories go last, unless they would make the feature nominal."""
    assert feature.categories is not None
    column, known = column.with_gaps(feature.gaps), set(feature.categories)
    unseen = column.present if column.is_trusted else column.unread(_codes(feature, column))
    added = categories_of(
        (w for w in map(column.meant, unseen) if w not in known), column.is_trusted
    )
    longer = replace(feature, categories=feature.categories + added)
    return longer if longer.is_nominal == feature.is_nominal else feature


def _unlike_training(
    feature: Feature, column: RawColumn, values: Array, is_category: bool
) -> list[str]:
    """What does not fit is missing, with a note, unless nothing fits."""
    has_gaps = np.isnan(values).any()
    if not has_gaps or (_is_number(feature) and column.parsed(feature.decimal) is not None):
        return []
    if not (faults := column.unread(values)):
        return []
    place, name = column.place_of(faults[0]), quoted(column.name)
    if not is_category and feature.kind != "empty" and np.isnan(values).all():
        kind = {"truth": "yes or no", "tick": "ticks", "number": "numbers"}.get(
            feature.kind, "dates"
        )
        raise InputError(
            f"{place}: {name} holds {listed(faults, 3)}, but {kind} in the training rows. "
            "Give it the same kind of value in both."
        )
    count = sum(column.present[word] for word in faults)
    return [
        f"{place}: {name} has {listed(faults, 3)}, unlike any training row, in {count:,} row(s). "
        "Selectors and models take that as missing."
    ]


def _codes(feature: Feature, column: RawColumn) -> Array:
    find = finder(feature.categories or ())
    codes = (find(column.meant(word)) for word in column.words)
    return column.spread(np.nan if code is None else code for code in codes)


def _date_values(features: list[Feature], column: RawColumn) -> Array:
    if column.parsed(None) is not None and not column.is_text:
        return np.full((len(column), len(features)), np.nan)
    day_first = None if column.is_date else dates.is_day_first(column, features[0].day_first)
    is_local = {not feature.is_date for feature in features}
    seconds = {local: dates.read_dates(column, day_first, local) for local in is_local}
    return np.column_stack(
        [seconds[False] if f.is_date else dates.part_of(seconds[True], f.kind) for f in features]
    )


def _numbers(feature: Feature, column: RawColumn, marks: Marks) -> Array:
    if feature.kind == "tick":
        ticks = TICKS | {feature.value.casefold(): 1.0}
        return column.spread(ticks.get(word.casefold(), np.nan) for word in column.words)
    if (values := column.parsed(feature.decimal)) is not None:
        return values
    mark = feature.decimal or marks.of(column, feature.unit) or "point"
    values = read_numbers(column, mark, feature.unit)
    if not column.unread(values):
        return values
    if feature.kind == "truth" or all(word.casefold() in TRUTH for word in column.present):
        return column.spread(TRUTH.get(word.casefold(), np.nan) for word in column.words)
    # The file may have been saved with the other decimal mark.
    other = read_numbers(column, DECIMALS[mark != "comma"], feature.unit)
    return values if column.unread(other) else other


def _indicators(features: list[Feature], column: RawColumn) -> Matrix:
    """An empty cell has no tags or words; one that is marked as missing may have any."""
    find, separator = finder([feature.value for feature in features]), features[0].separator

    def positions(cell: str) -> list[int] | None:
        if cell not in column.present:
            return None if tags.is_unknown(column, cell) else []
        items = tags.tags_in(column, cell, separator) if separator else words_in(cell)
        return [at for at in map(find, items) if at is not None]

    return tags.indicator_matrix(list(map(positions, column.words)), len(features))[column.codes]
