"""Cells that list several values: as words, as records, or as a row of 0 and 1."""

import ast
import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from mlfs.arrays import Matrix
from mlfs.data.raw_column import RawColumn, text_of
from mlfs.data.words import QUOTED, folded, is_missing, is_numeral, plain_name, unquote
from mlfs.errors import InputError, quoted

_SEPARATORS = ";|,"
_IN_BRACKETS = r"\([^()]*\)|\[[^\[\]]*\]"
_RECORD = re.compile(r"""[\[(]\s*\{|\{\s*(['"]).*?\1\s*:""")
_NAME_FIELDS = ("name", "label", "tag", "title", "text", "value")
_BITS = {"1": 1, "true": 1, "0": 0, "false": 0}
_NONE = ("", "-", "–", "—")
_MOST_WORDS_IN_A_TAG = 4
_EVIDENCE_ROWS = 5_000


def indicator_matrix(rows: Sequence[Sequence[int] | None], width: int) -> Matrix:
    """1 at each row's positions, and NaN all along a row that is None."""
    filled = [range(width) if row is None else sorted(set(row)) for row in rows]
    lengths = [len(row) for row in filled]
    values = np.repeat([np.nan if row is None else 1.0 for row in rows], lengths)
    indices = np.fromiter(chain.from_iterable(filled), np.int32)
    return sparse.csr_array(
        (values, indices, np.cumsum([0, *lengths], dtype=np.int32)), (len(rows), width)
    )


def is_unknown(column: RawColumn, gap: str) -> bool:
    """NA is. An empty cell means no tags, unless the column writes that as []."""
    return gap not in _NONE or "[]" in column.present


def are_listed(column: RawColumn) -> bool:
    return any(
        _is_bracketed(word) or set(_outside(word)) & set(_SEPARATORS) for word in column.present
    )


def looks_like_tags(column: RawColumn) -> bool:
    """Notes have commas too, but their parts are long or do not come back.

    "Paris, France" always has two parts, and there are more parts than different cells.
    """
    column = column.head(_EVIDENCE_ROWS)
    if not are_listed(column):
        return False
    separator = separator_of(column)
    try:
        lists = [tags_in(column, word, separator) for word in column.present]
    except InputError:
        return False
    uses = Counter(folded(tag) for tags in lists for tag in tags)
    in_words = sum(len(_outside(tag).split()) * count for tag, count in uses.items())
    recurring = sum(count for count in uses.values() if count > 1)
    lengths = set(map(len, lists))
    if all(word[:1] in "[{" and _is_bracketed(word) for word in column.present):
        return True
    return (
        in_words <= _MOST_WORDS_IN_A_TAG * uses.total()
        and 3 * recurring > 2 * uses.total()
        and max(lengths) > 1
        and (len(lengths) > 1 or len(uses) < len(lists))
        and not any(word.endswith((".", "!", "?")) and " " in word for word in column.present)
    )


def separator_of(column: RawColumn) -> str:
    words = [_outside(word[1:-1] if _is_bracketed(word) else word) for word in column.present]
    if found := next((s for s in _SEPARATORS if any(s in word for word in words)), None):
        return found
    parts = set(" ".join(words).split())
    # Fewer words than different cells means that the cells are combinations of those words.
    return " " if len(parts) < len(words) or all(map(is_numeral, parts)) else ";"


def tags_in(column: RawColumn, cell: str, separator: str) -> list[str]:
    """A separator inside brackets, as in Scripts (Python, Bash), is part of its tag."""
    text = column.meant(cell).strip()
    if _RECORD.match(text):
        try:
            return _of_records(text)
        except ValueError:
            raise InputError(
                f"{column.place_of(cell)}: {quoted(column.name)} has records in which no field "
                f"names the tag, or which are cut short: {quoted(text)}. Give each record a name."
            ) from None
    is_list = _is_bracketed(text)
    body = text[1:-1] if is_list else text
    if is_list and (body.startswith("'") or not re.sub(QUOTED, "", body).strip(", \n")):
        return [tag for tag in map(unquote, re.findall(QUOTED, body)) if tag]
    parts = re.findall(f"(?:{_IN_BRACKETS}|[^{re.escape(separator)}])+", body)
    return [tag for tag in map(unquote if is_list else str.strip, parts) if not is_missing(tag)]


def _is_bracketed(word: str) -> bool:
    """As a whole, which (a) x, (b) is not."""
    ends = word[:1] + word[-1:]
    return ends in ("[]", "{}") or (
        ends == "()" and "(" not in _outside(re.sub(QUOTED, "", word[1:-1]))
    )


def _outside(word: str) -> str:
    return re.sub(_IN_BRACKETS, "", word)


def _of_records(word: str) -> list[str]:
    """Tags from [{"name": "rock"}, ...] or {"rock": 1, "live": 0}, in JSON or Python."""
    records: Any = None
    for parse in json.loads, ast.literal_eval:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            records = parse(word)
            break
    if isinstance(records, dict) and all(value in (0, 1, None) for value in records.values()):
        return [text_of(tag) for tag, value in records.items() if value]
    return [_name_in(record) for record in (records if type(records) is list else [records])]


def _name_in(record: Any) -> str:
    if not isinstance(record, dict):
        raise ValueError(record)
    fields = {plain_name(str(field)): value for field, value in record.items()}
    texts = [value for value in fields.values() if isinstance(value, str)]
    named = [fields[field] for field in _NAME_FIELDS if field in fields][:1]
    (name,) = named or texts or fields.values()
    return text_of(name)


def as_bits(found: dict[str, list[str]], column: RawColumn) -> dict[str, list[Any]] | None:
    """[1, 0, 1] is a row of the label matrix. [0], [1] and [0, 1] are the tags 0 and 1."""
    rows = {
        word: [_BITS.get(re.sub(r"\.0*$", "", tag.casefold())) for tag in tags]
        for word, tags in found.items()
    }
    lengths = Counter(map(len, rows.values()))
    if any(None in row for row in rows.values()):
        return None
    if not any(len(set(row)) < len(row) for row in rows.values()) and set(lengths) != {2}:
        return None
    width = max(filter(None, lengths), key=lengths.__getitem__)
    for word, row in rows.items():
        if len(row) != width:
            raise InputError(
                f"{column.place_of(word)}: {quoted(column.name)} has {len(row)} values, where "
                f"other rows have {width}. Give a 0 or 1 for every label."
            )
    return rows
