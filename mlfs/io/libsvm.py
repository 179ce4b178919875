"""LIBSVM's multi-label text, and that of the Extreme Classification Repository.

A row is its label numbers, then index:value pairs. The latter format starts with a line that
gives the numbers of rows, features and labels.
"""

import io
import re
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Feature
from mlfs.errors import InputError, quoted
from mlfs.io import limits
from mlfs.io.files import File
from mlfs.io.lines import Line, batched, lines_of
from mlfs.io.table import Table, no_rows
from mlfs.progress import stage

_COUNTS = re.compile(r"\s*(\d+)\s+(\d+)\s+(\d+)\s*")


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
    # LIBSVM counts features from 1, but scikit-learn and the repository count from 0.
    first = 0 if declared[0] or any(block.indices.min() == 0 for block in blocks) else 1
    width = max([declared[0], first + 1, *(int(block.indices.max()) + 1 for block in blocks)])
    numbers = sorted({n for part in parts for row in part.labels for n in row})
    limits.COLUMNS.check(width + max(len(numbers), declared[1]), files[0].name)
    numbers = sorted({*numbers, *range(declared[1])})
    if not numbers:
        raise InputError(
            f"{files[0].name} has no labels. Start each row with its label numbers: 0,2 1:0.5"
        )
    limits.LABEL_CELLS.check(sum(len(part.lines) for part in parts) * len(numbers), files[0].name)
    return [_table(part, first, width, np.array(numbers)) for part in parts]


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
    if empty := _empty_rows(blanks, labels, counts):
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
    blanks: list[Line], labels: list[tuple[float, ...]], counts: tuple[int, ...]
) -> list[int]:
    """A row with no labels and only zeros is a blank line; scikit-learn leaves one space in it."""
    if counts:
        return [number for number, _ in blanks[: max(counts[0] - len(labels), 0)]]
    if spaced := [number for number, text in blanks if text == " "]:
        return spaced
    is_double_spaced = len(blanks) >= len(labels) - 1
    return [number for number, _ in blanks] if () in labels and not is_double_spaced else []


def _parse(rows: list[Line], file: str) -> tuple[Matrix, list[tuple[float, ...]]]:
    # Imported here because it is slow to import and most runs never need it.
    from sklearn.datasets import load_svmlight_file

    text = io.BytesIO("\n".join(text for _, text in rows).encode())
    try:
        X, labels = load_svmlight_file(text, multilabel=True, zero_based=True)
        if all(number.is_integer() for row in labels for number in row):
            return X, labels
    except (ValueError, OverflowError):
        pass
    # scikit-learn does not say which row is at fault, and wants the indices of each in order.
    if len(rows) > 1:
        halves = [_parse(half, file) for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :])]
        width = max(X.shape[1] for X, _ in halves)
        return _stacked([X for X, _ in halves], width), halves[0][1] + halves[1][1]
    number, row = rows[0]
    if (ordered := _in_order(row)) != row:
        return _parse([(number, ordered)], file)
    raise InputError(
        f"{file}, line {number}: cannot read {quoted(row)}. Write whole label numbers apart by "
        "commas, then each index once with its value: 0,2 1:0.5 7:1"
    )


def _in_order(row: str) -> str:
    def index(token: str) -> int:
        return int(found[1]) if (found := re.match(r"(\d{1,18}):", token)) else -1

    return " ".join(sorted(row.split(), key=index))


def _stacked(blocks: list[Matrix], width: int) -> Matrix:
    widened = [sparse.csr_array((b.data, b.indices, b.indptr), (b.shape[0], width)) for b in blocks]
    return sparse.vstack(widened, format="csr")


def _table(part: _Part, first: int, width: int, numbers: Array) -> Table:
    """Columns are named by their numbers in the file."""
    Y = np.zeros((len(part.lines), len(numbers)), bool)
    rows = np.repeat(np.arange(len(Y)), [len(own) for own in part.labels])
    Y[rows, np.searchsorted(numbers, list(chain.from_iterable(part.labels)))] = True
    X = _stacked(part.blocks, width)[:, first:]
    names = [f"x{j}" for j in range(first, width)] + [f"y{number:.0f}" for number in numbers]
    order = np.argsort(part.lines)
    return Table(
        [Feature(name) for name in names],
        sparse.hstack([X, sparse.csr_array(Y)], format="csr")[order],
        [part.file] * len(Y),
        part.lines[order],
        label_count=-len(numbers),
        notes=part.notes,
    )
