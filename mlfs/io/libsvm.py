"""LIBSVM's multi-label text, and that of the Extreme Classification Repository.

A row is its label numbers, then index:value pairs. The latter format starts with a line that
gives the numbers of rows, features and labels.
"""

import io
import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.feature import Feature
from mlfs.data.raw_column import Places
from mlfs.errors import InputError, quoted
from mlfs.io import limits
from mlfs.io.files import File
from mlfs.io.lines import Line, batched, lines_of
from mlfs.io.table import Table, no_rows
from mlfs.progress import stage

Parsed = tuple[Matrix, list[tuple[float, ...]]]
_COUNTS = re.compile(r"\s*(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})\s*")
_SPACE_BETWEEN_LABELS = re.compile(r"(?<=,)\s+(?=\d+(?:[,\s]|$))")


@dataclass(frozen=True)
class _Part:
    """`counts` are the rows, features and labels that the file declares, if it does."""

    file: str
    blocks: list[Matrix]
    labels: list[tuple[float, ...]]
    lines: Array
    counts: tuple[int, ...]
    notes: list[str]


def read_libsvm(files: list[File]) -> list[Table]:
    """The files are read as one, since a feature or a label may occur in only one of them."""
    parts = []
    for done, file in enumerate(files):
        with stage(done / len(files), (done + 1) / len(files)):
            parts.append(_read(file))
    declared = [max(part.counts[i] if part.counts else 0 for part in parts) for i in (1, 2)]
    blocks = [block for part in parts for block in part.blocks if block.nnz]
    name, ends = files[0].name, {int(end(b.indices)) for b in blocks for end in (np.min, np.max)}
    features = _numbered(ends, declared[0], f"{name} declares {declared[0]:,} features")
    used = {int(number) for part in parts for row in part.labels for number in row}
    labels: Sequence[int] = sorted(used)
    if declared[1]:
        labels = _numbered(used, declared[1], f"{name} declares {declared[1]:,} labels")
    if not labels:
        raise InputError(f"{name} has no labels. Start each row with its label numbers: 0,2 1:0.5")
    limits.COLUMNS.check(len(features) + len(labels), name)
    limits.LABEL_CELLS.check(sum(len(part.lines) for part in parts) * len(labels), name)
    return [_table(part, features, labels) for part in parts]


def _numbered(used: set[int], count: int, declaration: str) -> range:
    """LIBSVM counts from 1, but scikit-learn and the repository count from 0."""
    low, high = min(used, default=1), max(used, default=1)
    first = 0 if low == 0 or high < count else 1
    if count and (low < 0 or high >= first + count):
        raise InputError(
            f"{declaration} in its first line, but their numbers run from {low:,} to {high:,}. "
            "Correct that line."
        )
    return range(first, first + count if count else high + 1)


def _read(file: File) -> _Part:
    blocks: list[Matrix] = []
    labels: list[tuple[float, ...]] = []
    lines: list[int] = []
    blanks: list[Line] = []
    counts: tuple[int, ...] = ()
    for batch in batched(lines_of(file)):
        rows = [(n, row) for n, text in batch if (row := text.partition("#")[0]).strip()]
        if rows and not lines and not counts and (found := _COUNTS.fullmatch(rows[0][1])):
            counts, first_line, rows = tuple(map(int, found.groups())), rows[0][0], rows[1:]
            blanks, batch = [], [line for line in batch if line[0] > first_line]
        blanks += [line for line in batch if not line[1].strip()]
        if rows:
            block, own = _parse(rows, file.name)
            blocks.append(block)
            labels += own
            lines += [number for number, _ in rows]
    if not lines:
        raise no_rows(file.name)
    notes = []
    if empty := _empty_rows(blanks, labels, counts, lines[-1]):
        blocks.append(sparse.csr_array((len(empty), 1)))
        labels, lines = labels + [()] * len(empty), lines + empty
        notes.append(
            f"Read each empty line of {file.name} ({len(empty):,}, from line {empty[0]}) as a row "
            "with no labels and only zeros. Remove any that is not a row."
        )
    if counts and counts[0] != len(lines):
        raise InputError(
            f"{file.name} declares {counts[0]:,} rows in its first line, but has {len(lines):,}. "
            "Check that the whole file was saved, or correct that line."
        )
    return _Part(file.name, blocks, labels, np.array(lines), counts, [] if counts else notes)


def _empty_rows(
    blanks: list[Line], labels: list[tuple[float, ...]], counts: tuple[int, ...], last_line: int
) -> list[int]:
    """A row with no labels and only zeros is a blank line; scikit-learn leaves one space in it."""
    if counts:
        return [number for number, _ in blanks[: max(counts[0] - len(labels), 0)]]
    if spaced := [number for number, text in blanks if text == " "]:
        return spaced
    # Double spacing and a run at the end are a matter of layout.
    among = [number for number, _ in blanks if number < last_line]
    if () not in labels or len(among) >= len(labels) - 1:
        return []
    return among if len(blanks) > len(among) + 1 else [number for number, _ in blanks]


def _by_scikit_learn(rows: list[str]) -> Parsed | None:
    # Imported here because it is slow to import and most runs never need it.
    from sklearn.datasets import load_svmlight_file

    text = io.BytesIO("\n".join(rows).encode())
    with suppress(ValueError, OverflowError):
        X, labels = load_svmlight_file(text, multilabel=True, zero_based=True)
        if all(number.is_integer() and abs(number) < 2**53 for row in labels for number in row):
            return X, labels
    return None


def _parse(rows: list[Line], file: str) -> Parsed:
    texts = [text for _, text in rows]
    if parsed := _by_scikit_learn(texts) or _by_scikit_learn(texts := list(map(_tidied, texts))):
        return parsed
    # It does not say which row is at fault.
    at = bisect_left(range(len(rows)), True, key=lambda i: not _by_scikit_learn(texts[: i + 1]))
    number, row = rows[at]
    raise InputError(
        f"{file}, line {number}: cannot read {quoted(row)}. Write whole label numbers apart by "
        "commas, then each index once with its value: 0,2 1:0.5 7:1"
    )


def _tidied(row: str) -> str:
    """As scikit-learn wants it: no space between labels, and the indices in order."""

    def index(token: str) -> int:
        return int(found[1]) if (found := re.match(r"(\d{1,18}):", token)) else -1

    return " ".join(sorted(_SPACE_BETWEEN_LABELS.sub("", row).split(), key=index))


def _stacked(blocks: list[Matrix], width: int) -> Matrix:
    widened = [sparse.csr_array((b.data, b.indices, b.indptr), (b.shape[0], width)) for b in blocks]
    return sparse.vstack(widened, format="csr")


def _table(part: _Part, features: range, numbers: Sequence[int]) -> Table:
    """Columns are named by their numbers in the file."""
    Y = np.zeros((len(part.lines), len(numbers)), bool)
    rows = np.repeat(np.arange(len(Y)), [len(own) for own in part.labels])
    Y[rows, np.searchsorted(numbers, list(chain.from_iterable(part.labels)))] = True
    X = _stacked(part.blocks, features.stop)[:, features.start :]
    names = [f"x{j}" for j in features] + [f"y{number}" for number in numbers]
    order = np.argsort(part.lines)
    return Table(
        [Feature(name) for name in names],
        sparse.hstack([X, sparse.csr_array(Y)], format="csr")[order],
        Places(part.file, "line", part.lines[order]),
        label_count=-len(numbers),
        notes=part.notes,
    )
