"""One file with named columns to a `Table`."""

from collections.abc import Callable

import pandas as pd

from mlfs.errors import InputError
from mlfs.io.arff.arff_file import read_arff
from mlfs.io.arff.header import read_header
from mlfs.io.budget import admit
from mlfs.io.files import PARQUET, File, reporting_damage
from mlfs.io.formats import kind_of
from mlfs.io.in_memory import table_from
from mlfs.io.lines import lines_of
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.table import Table
from mlfs.io.tables.gathering import table_of
from mlfs.io.tables.heading import heading_of
from mlfs.io.tables.sheets import read_sheet


def read_table(
    file: File,
    options: ReadingOptions,
    stand_in: str = "column",
    n_rows: int | None = None,
    may_be_numbers: Callable[[str], bool] = lambda _: False,
) -> Table:
    if file.suffix in PARQUET:
        return _read_parquet(file, stand_in)
    if kind_of(file) == "arff":
        return read_arff(file)
    return table_of(read_sheet(file, options), options, stand_in, n_rows, may_be_numbers)


def column_names(file: File) -> list[str] | None:
    """None if the file names no columns, or cannot be read."""
    try:
        if kind_of(file) == "arff":
            return [a.name for a in read_header(lines_of(file), file.name).attributes]
        if kind_of(file) != "table":
            return None
        admit([file])
        if file.suffix in PARQUET:
            return _read_parquet(file, "column").names
        heading = heading_of(read_sheet(file, ReadingOptions()), ReadingOptions())
    except InputError:
        return None
    return list(filter(None, heading.names)) if heading.lines else None


def _read_parquet(file: File, stand_in: str) -> Table:
    with file.open() as stream, reporting_damage(file.name):
        frame = pd.read_parquet(stream, engine="pyarrow")
    # Numbered features and numbered labels would seem to be the same columns.
    if stand_in != "column" and list(map(str, frame)) == list(map(str, range(frame.shape[1]))):
        frame = frame.add_prefix(f"{stand_in} ")
    frame.attrs = {}
    if any(frame.index.names):
        frame = frame.reset_index(drop=bool(set(frame.index.names) & set(frame.columns)))
    return table_from(frame, file.name, stand_in)
