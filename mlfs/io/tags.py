"""One column that lists each row's labels: as words, as records, or as a row of 0 and 1."""

import ast
import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.raw_column import RawColumn, text_of
from mlfs.data.words import folded, is_missing, is_numeral, plain_name
from mlfs.errors import InputError, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io import limits
from mlfs.io.arff.quoting import QUOTED, unquote

_SEPARATORS = ";|,"
_RECORD = re.compile(r"""[\[(]\s*\{|\{\s*(['"]).*?\1\s*:""")
_NAME_FIELDS = ("name", "label", "tag", "title", "text", "value")
_BITS = {"1": 1, "true": 1, "0": 0, "false": 0}
_MOST_WORDS_IN_A_TAG = 4


def read_tags(cells: RawColumn, file: str) -> tuple[list[str], Array]:
    """The labels' names and their 0/1 matrix."""
    tags_of = _tags_by_word(cells)
    if (bits := _as_bits(tags_of, cells)) is not None:
        limits.LABEL_CELLS.check(len(cells) * bits.shape[1], file)
        return [f"{cells.name} {n + 1}" for n in range(bits.shape[1])], bits[cells.codes]
    key = {tag: folded(tag) for tags in tags_of for tag in tags}
    spelling = {key[tag]: tag for tag in reversed(key)}
    if not spelling:
        raise InputError(f"{file}: {quoted(cells.name)} has no tags. Choose another.")
    position = {tag: place for place, tag in enumerate(sorted(spelling))}
    limits.LABEL_CELLS.check(len(cells) * len(position), file)
    Y = np.zeros((len(tags_of), len(position)), np.int32)
    for row, tags in zip(Y, tags_of, strict=True):
        row[[position[key[tag]] for tag in tags]] = 1
    return [spelling[tag] for tag in position], Y[cells.codes]


def are_listed(cells: RawColumn) -> bool:
    return any(_is_bracketed(word) or set(word) & set(_SEPARATORS) for word in cells.present)


def looks_like_tags(cells: RawColumn) -> bool:
    """Notes have commas and semicolons too, but their parts are long or do not come back."""
    if not are_listed(cells) or (
        all(map(is_numeral, cells.present)) and plain_name(cells.name) not in ("tags", "labels")
    ):
        return False
    try:
        tags_of = _tags_by_word(cells)
    except InputError:
        return False
    uses = Counter(folded(tag) for tags in tags_of for tag in tags)
    in_words = sum(len(tag.split()) * count for tag, count in uses.items())
    recurring = sum(count for count in uses.values() if count > 1)
    is_short = in_words <= _MOST_WORDS_IN_A_TAG * uses.total()
    return is_short and 3 * recurring > 2 * uses.total() and max(map(len, tags_of)) > 1


def _is_bracketed(word: str) -> bool:
    return word[:1] + word[-1:] in ("[]", "()", "{}")


def _tags_by_word(cells: RawColumn) -> list[list[str]]:
    words = [from_spreadsheet(word) for word in cells.words]
    separator = _separator([word for word in words if not is_missing(word)])
    found = []
    for word in words:
        try:
            found.append(_of_records(word) if _RECORD.match(word) else _split(word, separator))
        except ValueError:
            raise InputError(
                f"{cells.place_of(word)}: {quoted(cells.name)} has records in which no field names "
                f"the tag, or which are cut short: {quoted(word)}. Give each record a name."
            ) from None
    return found


def _separator(words: Sequence[str]) -> str:
    if found := next((s for s in _SEPARATORS if any(s in word for word in words)), None):
        return found
    parts = set(" ".join(word.strip("[](){}") for word in words).split())
    # Fewer words than different cells means that the cells are combinations of those words.
    return " " if len(parts) < len(words) or all(map(is_numeral, parts)) else ";"


def _split(word: str, separator: str) -> list[str]:
    is_list = _is_bracketed(word)
    body = word[1:-1] if is_list else word
    if is_list and (body.startswith("'") or not re.sub(QUOTED, "", body).strip(", \n")):
        tags = [unquote(tag) for tag in re.findall(QUOTED, body)]
    else:
        tags = [unquote(part) if is_list else part.strip() for part in body.split(separator)]
    return [tag for tag in tags if not is_missing(tag)]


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


def _as_bits(tags_of: list[list[str]], cells: RawColumn) -> Array | None:
    """[1, 0, 1] is a row of the label matrix. [0], [1] and [0, 1] are the tags 0 and 1."""
    rows = [[_BITS.get(re.sub(r"\.0*$", "", tag.casefold())) for tag in tags] for tags in tags_of]
    if any(None in row for row in rows):
        return None
    lengths = Counter(map(len, rows))
    if not any(len(set(row)) < len(row) for row in rows) and set(lengths) != {2}:
        return None
    width = max(filter(None, lengths), key=lengths.__getitem__)
    for word, row in zip(cells.words, rows, strict=True):
        if len(row) != width:
            raise InputError(
                f"{cells.place_of(word)}: {quoted(cells.name)} has {len(row)} values, where other "
                f"rows have {width}. Give a 0 or 1 for every label."
            )
    return np.array(rows, np.int32)
