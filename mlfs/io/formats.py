"""Which format a file is in, and the readers of those that declare their own types."""

import re
from collections import Counter

from mlfs.errors import InputError, listed
from mlfs.io.arff.arff_file import read_arff_parts
from mlfs.io.files import DATA_SUFFIXES, LIBSVM, MATRIX_FILES, File
from mlfs.io.libsvm import read_libsvm
from mlfs.io.matrices.matrix_file import read_matrices
from mlfs.io.naming import use_of
from mlfs.io.table import Table
from mlfs.io.tables.text import SEPARATORS

KNOWN = "ARFF, KEEL, CSV, TSV, Excel, Parquet, MATLAB, NumPy or LIBSVM"
_ARFF_LINE = re.compile(r"^\s*@attribute\s", re.I | re.M)
# Any comments, counts and rows of labels alone; then a row with index:value.
# The groups are atomic because Python before 3.11.5 mismatches possessive ones.
_LIBSVM_START = re.compile(
    r"""(?>(?:[ \t]*(?:\#.*)?\n | \d+[ ]\d+[ ]\d+[ ]?\n | [-+\d,]+[ ]?\n)*)
    (?>(?:[-+\d.,]+[ \t]+)*)[ \t]*\d+:[-+.\deE]+(?:[ \t]+\d+:[-+.\deE]*|[ \t]*(?:\#|\n))""",
    re.X,
)
_LITTER = (".", "~$", "readme", "sample_submission", "samplesubmission")


def kind_of(file: File) -> str:
    """One of arff, libsvm, matrices and table. Where the suffix leaves it open, the start tells."""
    if file.suffix in MATRIX_FILES:
        return "matrices"
    if file.suffix == ".arff" or file.suffix in LIBSVM:
        return "arff" if file.suffix == ".arff" else "libsvm"
    if file.suffix in DATA_SUFFIXES and file.suffix not in (".txt", ".dat", ".data"):
        return "table"
    head = file.first_text()
    # A tar file shows the text of its members between NUL bytes.
    if "\0" in head:
        return "table"
    return "arff" if _ARFF_LINE.search(head) else "libsvm" if _LIBSVM_START.match(head) else "table"


def is_litter(name: str) -> bool:
    return not name or name.lower().startswith(_LITTER)


def is_data_file(file: File) -> bool:
    """Whether a file that turned up in a folder or zip is in a known format."""
    if file.suffix in (*DATA_SUFFIXES, ".xml") and file.suffix != ".dat":
        return True
    try:
        text = file.first_text()
        return "\0" not in text and (kind_of(file) != "table" or _has_columns(text))
    except InputError:
        return False


def _has_columns(text: str) -> bool:
    """Whether nearly all of the first lines have one separator equally often."""
    lines = list(filter(None, re.sub(r'"[^"]*"', "", text).split("\n")[:-1]))[:30]
    counts = Counter((sign, line.count(sign)) for line in lines for sign in SEPARATORS + " ")
    return any(n and n_lines >= max(3, 0.8 * len(lines)) for (_, n), n_lines in counts.items())


def may_be_documentation(file: File) -> bool:
    """Text that may be a table, but is not taken for one beside other data."""
    is_unsaid = file.suffix not in DATA_SUFFIXES and use_of(file.stem + file.suffix).role == "all"
    try:
        return (is_unsaid or file.suffix in (".txt", ".dat")) and kind_of(file) == "table"
    except InputError:
        return True


def read_declared(parts: list[list[File]]) -> list[Table] | None:
    """The training table and any test table; None if the files are to be read one by one."""
    files = [file for part in parts for file in part]
    kinds, is_one_each = set(map(kind_of, files)), len(files) == len(parts)
    if kinds == {"matrices"}:
        return read_matrices(parts)
    if kinds == {"libsvm"} and is_one_each:
        return read_libsvm(files)
    if kinds == {"arff"} and is_one_each:
        return read_arff_parts(files)
    if kinds & {"matrices", "libsvm"} or len(set(map(len, parts))) > 1:
        raise InputError(
            f"{listed(file.name for file in files)} do not go together. Give the same kinds of "
            "file for training and testing. LIBSVM files hold their own labels, and MATLAB or "
            "NumPy files go only with each other."
        )
    return None
