"""The files of one data set to a `Dataset`."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from mlfs.data.dataset import Dataset
from mlfs.data.names import find_column
from mlfs.errors import InputError
from mlfs.io.arff.arff_file import read_arff
from mlfs.io.arff.header import read_header
from mlfs.io.arff.label_xml import Declarations, read_xml
from mlfs.io.assembly import assemble
from mlfs.io.budget import admit
from mlfs.io.files import PARQUET, File, reporting_damage
from mlfs.io.formats import kind_of, read_declared
from mlfs.io.grouping import Group, parts_of
from mlfs.io.in_memory import table_from
from mlfs.io.lines import lines_of
from mlfs.io.options import ReadingOptions
from mlfs.io.table import Table, append_labels
from mlfs.io.tables.grid import grid_of
from mlfs.io.tables.heading import heading_of
from mlfs.io.tables.sheets import read_sheet
from mlfs.progress import stage

# Of the time that a set takes, the part before its columns are typed.
_PARSING = 0.8


def read_group(group: Group, options: ReadingOptions) -> Dataset:
    declared = read_xml(group.xml, options.labels is None) if group.xml else Declarations()
    parts, notes = parts_of(group)
    parts = [[replace(file, encoding=options.encoding) for file in part] for part in parts]
    admit(file for part in parts for file in part)
    with stage(0, _PARSING):
        tables = read_declared(parts) or _tables(parts, options, declared)
    notes += [note for part in parts for file in part for note in file.notes]
    with stage(_PARSING, 1):
        data = assemble(group.name, tables, options, declared)
    return replace(data, options=options.given, notes=(*notes, *data.notes))


def read_table(
    file: File,
    options: ReadingOptions,
    stand_in: str = "column",
    n_rows: int | None = None,
    may_be_numbers: Callable[[str], bool] | None = None,
) -> Table:
    if file.suffix in PARQUET:
        return _read_parquet(file, stand_in)
    if kind_of(file) == "arff":
        return read_arff(file)
    return grid_of(read_sheet(file, options), options, stand_in, n_rows, may_be_numbers).table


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


def _tables(parts: list[list[File]], options: ReadingOptions, declared: Declarations) -> list[Table]:
    """Line numbers differ from file to file, so `skip` and `unskip` are the first file's."""
    as_written = [*(options.types or ()), options.groups, options.time, *declared.features]
    as_written += [name for _, name in declared.roles]
    tables: list[Table] = []

    def may_be_numbers(name: str) -> bool:
        is_text_in_training = bool(tables) and not tables[0].stored(name)
        return not is_text_in_training and find_column(name, as_written) is None

    for done, (features, *labels) in enumerate(parts):
        with stage(done / len(parts), (done + 1) / len(parts)):
            table = read_table(features, options, "feature" if labels else "column", None, may_be_numbers)
        options = replace(options, skip=None, unskip=None)
        if labels:
            with stage((done + 1) / len(parts), (done + 1) / len(parts)):
                own = replace(options, header=None)
                table = append_labels(table, read_table(labels[0], own, "label", len(table)))
        tables.append(table)
    return tables
