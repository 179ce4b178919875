"""A column's type and features, proposed from its training cells. Where in doubt, this asks."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mlfs.data import dates, numerals, tags
from mlfs.data.feature import DATE_PARTS, Feature
from mlfs.data.names import OPTION_OF
from mlfs.data.numerals import Marks
from mlfs.data.raw_column import RawColumn, text_of
from mlfs.data.words import TICKS, TRUTH, in_order, is_id_name, is_missing, spellings, words_in
from mlfs.errors import InputError, listed, quoted

# Of a column's tags or words, the commonest so many become features.
MOST_ITEMS = 500
ALL_NUMBERS = "all cells are numbers"
# A column with this share of numbers or dates is of that type, whatever its other cells hold.
_MOSTLY = 0.8
_FEW_VALUES = 12
_FEW_WORDS = 3
_NEARLY_EVERY_ROW = 0.9
_FEWEST_IDENTIFIERS = 4
_MOST_CATEGORIES = 1_000
_LEVELS = {"weekday": dates.WEEKDAYS, "month": dates.MONTHS}


@dataclass(frozen=True)
class Proposal:
    """An identifier has no `features`.

    `is_news` says that the user may not expect this, and is told.
    """

    type: str
    why: str
    features: tuple[Feature, ...] = ()
    is_news: bool = False


def propose_type(column: RawColumn, marks: Marks, stated: str | None = None) -> Proposal:
    """`stated` is one of the `TYPES`, if the user gave it."""
    if stated:
        return replace(_as_stated(column, marks, stated), why="as stated", is_news=False)
    proposal = _from_evidence(column, marks)
    if proposal.type in ("number", "category") and _tells_rows_apart(column, proposal):
        return Proposal(proposal.type, "so many different values that it only tells rows apart")
    return proposal


def one_feature_type(column: RawColumn, proposed: str) -> str:
    """The type under which a column of the `proposed` one gives a single feature, or none."""
    if proposed == "date":
        return "number"
    return "identifier" if _has_too_many_values(column) else "category"


def may_number_rows(name: str) -> bool:
    return name == "column 1" or is_id_name(name)


def _from_evidence(column: RawColumn, marks: Marks) -> Proposal:
    if isinstance(column.values, pd.Categorical):
        names = [
            name if isinstance(name, str) else text_of(name) for name in column.values.categories
        ]
        kept = [name for name in names if not replace(column, is_trusted=True).is_gap(name)]
        return Proposal("category", "declared", (_feature(column, categories=tuple(kept)),))
    if column.is_date:
        return _as_dates(column, marks)
    if found := _tick_box(column):
        return found
    if column.is_trusted:
        found = _unparsed(column, marks)
    else:
        found = _lists_of_numbers(column, marks) or _numbers(column, marks) or _dates(column, marks)
        if not found and all(word.casefold() in TRUTH for word in column.present):
            found = Proposal("number", "yes is 1, and no is 0", (_feature(column, kind="truth"),))
    return found or _several_values(column) or _as_categories(column, column.is_trusted)


def _as_stated(column: RawColumn, marks: Marks, stated: str) -> Proposal:
    if stated == "identifier":
        return Proposal("identifier", "")
    if stated == "category":
        is_declared = isinstance(column.values, pd.Categorical)
        return _from_evidence(column, marks) if is_declared else _as_categories(column, True)
    if stated in ("tags", "text"):
        found = _as_tags(column) if stated == "tags" else _as_text(column)
        if not found.features:
            raise InputError(f"{quoted(column.name)} has no {stated} to count. Give another type.")
        return found
    column = column.as_cells()
    if stated == "date":
        return _as_dates(column, marks)
    if column.is_date or dates.share_of_dates(column) >= _MOSTLY:
        return Proposal("number", "", _as_dates(column, marks).features[:1])
    if column.parsed("point") is None and all(word.casefold() in TRUTH for word in column.present):
        return Proposal("number", "", (_feature(column, kind="truth"),))
    return _plain_numbers(column, marks) or _as_numbers(column, marks, numerals.unit_of(column))


def _feature(column: RawColumn, name: str | None = None, **how: object) -> Feature:
    return Feature(name or column.name, column=column.name, gaps=column.gaps, **how)  # type: ignore[arg-type]


def _unparsed(column: RawColumn, marks: Marks) -> Proposal | None:
    """Text in a typed table stays text, but for measurements that pandas could not have parsed."""
    cells = column.as_cells()
    has_gap_marks = any(map(is_missing, filter(None, column.words)))
    if not has_gap_marks and (
        len(cells.present) <= _FEW_VALUES or cells.parsed("point") is not None
    ):
        return None
    found = _lists_of_numbers(cells, marks) or _numbers(cells, marks) or _dates(cells, marks)
    return found and replace(found, is_news=True)


def _plain_numbers(column: RawColumn, marks: Marks) -> Proposal | None:
    mark = marks.usual if column.is_text else None
    if (values := column.parsed(mark)) is None:
        return None
    if np.isnan(values).all():
        return Proposal("number", "no cell has a value", (_feature(column, kind="empty"),))
    shows_mark = mark and column.contains("." if mark == "point" else ",")
    feature = _feature(column, decimal=mark if shows_mark else None)
    why = "with a decimal comma" if feature.decimal == "comma" else ALL_NUMBERS
    return Proposal("number", why, (feature,))


def _numbers(column: RawColumn, marks: Marks) -> Proposal | None:
    """None if the words among the numbers are too many to be gaps or slips."""
    if found := _plain_numbers(column, marks):
        return found
    unit = "" if is_id_name(column.name) else numerals.unit_of(column)
    words = {word: n for word, n in column.present.items() if not numerals.is_number(word, unit)}
    if not words:
        return _as_numbers(column, marks, unit)
    n_numbers = len(column.present) - len(words)
    is_mostly = sum(words.values()) <= (1 - _MOSTLY) * sum(column.present.values()) + 1e-9
    recur, have_digits = min(words.values()) > 1, any(map(str.isdigit, "".join(words)))
    if (
        is_id_name(column.name)
        or any(map(numerals.LISTED.fullmatch, words))
        or all(word.casefold() in TRUTH for word in column.present)
        or not (is_mostly or len(words) < min(n_numbers, _FEW_VALUES))
        # A short scale, as in 1, 2, 3, 4+.
        or (n_numbers < _FEW_VALUES and have_digits and (recur or not is_mostly))
    ):
        return None
    if n_numbers > _FEW_VALUES and len(words) <= _FEW_WORDS and recur and not have_digits:
        found = _as_numbers(column.with_gaps([*column.gaps, *words]), marks, unit)
        why = f"{listed(words)} is missing, in {sum(words.values()):,} rows"
        return replace(found, why=why, is_news=True)
    return _as_numbers(column, marks, unit)


def _as_numbers(column: RawColumn, marks: Marks, unit: str) -> Proposal:
    mark = marks.of(column, unit)
    if faults := column.unread(numerals.read_numbers(column, mark or "point", unit)):
        raise _not_of_type(column, faults, f"a number (with a decimal {mark or 'point'})")
    why = f"in {unit}" if unit else f"with a decimal {mark}" if mark else ALL_NUMBERS
    return Proposal("number", why, (_feature(column, decimal=mark, unit=unit),), bool(unit))


def _not_of_type(column: RawColumn, faults: list[str], wanted: str) -> InputError:
    return column.question(
        faults,
        f"{quoted(column.name)} should be {wanted}, but is {listed(faults, 3)}. Correct it, name "
        f'it in `missing=` if it means no value, or give `types="{column.name}=category"`.',
        {
            f"{listed(faults, 3)} means no value": {"missing": faults},
            "The values are categories": {"types": {column.name: "category"}},
        },
    )


def _lists_of_numbers(column: RawColumn, marks: Marks) -> Proposal | None:
    """1,3 is a number with a decimal comma, or two tags."""
    if marks.decimal == "comma" or not (pairs := numerals.pairs_in(column)):
        return None
    if "point" in marks.shown:
        return _as_tags(column)
    raise _either(column, pairs, "a decimal number or two tags", "number", "tags")


def _either(column: RawColumn, words: list[str], what: str, *types: str) -> InputError:
    ways = " or ".join(f'`types="{column.name}={type}"`' for type in types)
    return column.question(
        words,
        f"{quoted(words[0])} in {quoted(column.name)} may be {what}. Say which with {ways}.",
        {type.capitalize(): {"types": {column.name: type}} for type in types},
    )


def _dates(column: RawColumn, marks: Marks) -> Proposal | None:
    if dates.share_of_dates(column) < _MOSTLY:
        return None
    faults = column.unread(dates.read_dates(column, dates.order_shown(column)))
    if sum(map(column.present.__getitem__, faults)) > (1 - _MOSTLY) * len(column):
        return None
    if versions := [word for word in column.present if dates.MAY_BE_A_VERSION.fullmatch(word)]:
        if faults or len(column.present) <= _FEW_VALUES:
            return None
        raise _either(column, versions, "a date or a version number", "date", "category")
    return _as_dates(column, marks)


def _as_dates(column: RawColumn, marks: Marks) -> Proposal:
    day_first = None if column.is_date else dates.is_day_first(column, marks.day_first)
    clock = dates.read_dates(column, day_first, is_local=True)
    if faults := column.unread(clock):
        raise _not_of_type(column, faults, "a date")
    features = [_feature(column, kind="date", day_first=day_first)]
    for part in DATE_PARTS:
        if pd.Series(dates.part_of(clock, part)).nunique() > 1:
            name, levels = f"{column.name} ({part})", _LEVELS.get(part)
            features.append(
                _feature(column, name, categories=levels, kind=part, day_first=day_first)
            )
    why = ", ".join(["seconds since 1970", *(feature.kind for feature in features[1:])])
    return Proposal("date", why, tuple(features), True)


def _tick_box(column: RawColumn) -> Proposal | None:
    """Empty cells beside one mark, or beside the name of a survey's option, mean no."""
    # The top rules out most columns, and spares listing all their different cells.
    if not column.is_text or len(column.head(10).present) > 1 or len(column.present) != 1:
        return None
    (word,) = column.present
    is_mark = not column.is_trusted and "" in column.words and TICKS.get(word.casefold())
    if not (is_mark or column.name.endswith(OPTION_OF + word)):
        return None
    feature = _feature(column, kind="tick", value=word)
    return Proposal("number", f"{quoted(word)} is 1, and an empty cell 0", (feature,))


def _several_values(column: RawColumn) -> Proposal | None:
    """Tags, or free text."""
    if tags.looks_like_tags(column):
        return _as_tags(column)
    n_words = sum(len(words_in(cell)) for cell in list(column.present)[:_MOST_CATEGORIES])
    n_cells, n_rows = min(len(column.present), _MOST_CATEGORIES), sum(column.present.values())
    # Long answers from a short list are categories.
    is_free = n_cells > max(_FEW_VALUES, min(n_rows / 10, 100))
    found = _as_text(column) if is_free and n_words >= _FEW_WORDS * n_cells else None
    return found if found and found.features else None


def _as_tags(column: RawColumn) -> Proposal:
    separator = tags.separator_of(column)
    counts = _rows_with(column, lambda cell: tags.tags_in(column, cell, separator))
    spelling, merged = spellings(counts), Counter[str]()
    for tag, count in counts.items():
        merged[spelling[tag]] += count
    return _one_for_each(column, "tags", merged, kind="tag", separator=separator)


def _as_text(column: RawColumn) -> Proposal:
    counts = {word: n for word, n in _rows_with(column, words_in).items() if n > 1}
    return _one_for_each(column, "text", counts, kind="word")


def _rows_with(column: RawColumn, items_in: Callable[[str], Iterable[str]]) -> Counter[str]:
    counts = Counter[str]()
    for cell, n_rows in column.present.items():
        counts.update(dict.fromkeys(items_in(cell), n_rows))
    return counts


def _one_for_each(column: RawColumn, type: str, counts: dict[str, int], **how: str) -> Proposal:
    # CountVectorizer's `max_features` would leave ties to the processor's way of sorting.
    kept = sorted(sorted(counts, key=lambda item: (-counts[item], item))[:MOST_ITEMS])
    features = tuple(_feature(column, f"{column.name}={item}", value=item, **how) for item in kept)
    which = f"the commonest {len(kept)} of " if len(kept) < len(counts) else ""
    items = "tags" if type == "tags" else "words that recur"
    return Proposal(
        type, f"a feature for each of {which}its {len(counts):,} {items}", features, True
    )


def _as_categories(column: RawColumn, as_written: bool) -> Proposal:
    words = list(map(column.meant, column.present))
    categories = categories_of(words, as_written)
    why, is_news = f"{len(categories):,} value" + "s" * (len(categories) > 1), True
    if len(categories) < len(set(words)):
        why += ", of which some are typed in several ways"
    elif len(set(map(str.casefold, categories))) < len(categories):
        why += ", of which some differ only in letter case"
    elif 2 * sum(map(numerals.is_number, categories[:100])) > len(categories[:100]):
        why += ", though they look like numbers"
    else:
        is_news = False
    return Proposal("category", why, (_feature(column, categories=categories),), is_news)


def categories_of(words: Iterable[str], as_written: bool) -> tuple[str, ...]:
    return tuple(sorted(set(words if as_written else spellings(words).values()), key=in_order))


def _has_too_many_values(column: RawColumn) -> bool:
    enough = max(_NEARLY_EVERY_ROW * sum(column.present.values()), _FEWEST_IDENTIFIERS)
    return len(column.present) >= min(enough, _MOST_CATEGORIES + 1)


def _tells_rows_apart(column: RawColumn, proposal: Proposal) -> bool:
    """Counting would pick such a column first."""
    (feature,) = proposal.features
    if feature.categories is not None:
        is_merged = len(feature.categories) < _NEARLY_EVERY_ROW * len(column.present)
        return feature.is_nominal and not is_merged and _has_too_many_values(column)
    if not may_number_rows(column.name) or len(column) < _FEWEST_IDENTIFIERS:
        return False
    values = numerals.read_numbers(column, feature.decimal or "point")
    if column.name == "column 1":
        # With no header to name it, only a running number gives a row number away.
        return bool((np.diff(values) == 1).all())
    enough = max(_NEARLY_EVERY_ROW * len(values), _FEWEST_IDENTIFIERS)
    return len(np.unique(values)) >= enough and bool((values == np.rint(values)).all())
