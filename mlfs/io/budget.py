"""One budget for all the files of a data set, checked before any of them is parsed.

Files are measured from their headers, or by counting marks as they stream by, so a refusal costs
little time and no memory.
"""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator

from mlfs.errors import InputError
from mlfs.io import limits
from mlfs.io.files import (
    MATRIX_FILES,
    PARQUET,
    WORKBOOKS,
    File,
    chunks_of,
    count_of,
    open_archive,
    reporting_damage,
)
from mlfs.io.formats import kind_of
from mlfs.io.limits import Limit
from mlfs.io.matrices.matrix_file import candidates_in

Costs = Iterator[tuple[Limit, int]]
_WEB_PAGE = re.compile(
    rb"(?is)\W*?(<\?xml.*?>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body|error)[\s>]"
)
_SEPARATORS = {"table": b",;\t|", "arff": b",\t", "libsvm": b":"}


def admit(files: Iterable[File]) -> None:
    """Refuse files that hold no data, or that pass a limit together."""
    spent: Counter[Limit] = Counter()
    payers: dict[Limit, dict[str, None]] = {}
    for file in files:
        if not (head := file.head()).removeprefix(BOM_UTF8).strip():
            raise InputError(f"{file.name} is empty. Save or download it again.")
        if _WEB_PAGE.match(head[:1_000]):
            raise InputError(
                f"{file.name} is a web page, not data: its download may have failed or asked for "
                "a login. Download the file itself."
            )
        for limit, amount in _costs(file):
            spent[limit] += amount
            payers.setdefault(limit, {})[file.name] = None
            limit.check(spent[limit], " and ".join(payers[limit]))


def _costs(file: File) -> Costs:
    if file.suffix in MATRIX_FILES:
        return _of_matrices(file)
    if file.suffix in WORKBOOKS:
        return _of_workbook(file)
    return _of_parquet(file) if file.suffix in PARQUET else _of_text(file)


def _of_text(file: File) -> Costs:
    """Each value ends in a separator or a line break. The commonest mark stands for the former."""
    kind, width, n_declared = kind_of(file), 0, 0
    cells = limits.TABLE_CELLS if kind == "table" else limits.CELLS
    for chunk in file.chunks():
        lines, marks = _most(b"\n\r", chunk), _most(_SEPARATORS[kind], chunk) or _most(b" ", chunk)
        width = 0 if lines else width + marks
        n_declared += chunk.count(b"\n@") if kind == "arff" else 0
        limits.COLUMNS.check(max(width, n_declared), file.name)
        yield limits.ROWS, lines
        yield cells, marks + lines


def _most(marks: bytes, chunk: bytes) -> int:
    return max(count_of(bytes([mark]), chunk) for mark in marks)


def _of_matrices(file: File) -> Costs:
    for variable in candidates_in(file):
        yield limits.CELLS, variable.n_stored
        limits.ROWS.check(max(variable.shape), file.name)


def _of_workbook(file: File) -> Costs:
    # An .xls file is not compressed, so its size in bytes bounds its cells.
    if file.suffix == ".xls":
        return
    with file.open() as stream, open_archive(file.name, stream) as book:
        for part in book.filelist:
            if "worksheets/" in part.filename:
                with book.open(part) as xml:
                    for chunk in chunks_of(xml):
                        yield limits.WORKBOOK_CELLS, chunk.count(b"</c>") + chunk.count(b":c>")


def _of_parquet(file: File) -> Costs:
    # Imported here because it is slow to import and most runs never need it.
    from pyarrow.parquet import read_metadata

    with file.open() as stream, reporting_damage(file.name):
        about = read_metadata(stream)
    yield limits.ROWS, about.num_rows
    for block in map(about.row_group, range(about.num_row_groups)):
        yield limits.TABLE_CELLS, sum(block.column(j).num_values for j in range(block.num_columns))
        yield limits.BYTES, block.total_byte_size
