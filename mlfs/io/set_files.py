"""The files of one data set to a `Dataset`."""

from dataclasses import replace

import pyarrow as pa

from mlfs.data.dataset import Dataset
from mlfs.data.names import find_column
from mlfs.io.arff.label_xml import Declarations, read_xml
from mlfs.io.assembly import assemble
from mlfs.io.budget import admit
from mlfs.io.files import File
from mlfs.io.formats import read_declared
from mlfs.io.grouping import Group, parts_of
from mlfs.io.one_file import read_table
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.table import Table, append_labels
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
    # Arrow would keep the memory of the text for its next use.
    del tables
    pa.default_memory_pool().release_unused()
    return replace(data, options=options.given, notes=(*notes, *data.notes))


def _tables(
    parts: list[list[File]], options: ReadingOptions, declared: Declarations
) -> list[Table]:
    """Line numbers differ from file to file, so `skip` and `unskip` are the first file's."""
    as_written = [*(options.types or ()), options.groups, options.time, *declared.features]
    as_written += [name for _, name in declared.roles]
    tables: list[Table] = []

    def may_be_numbers(name: str) -> bool:
        is_text_in_training = bool(tables) and not tables[0].stored(name)
        return not is_text_in_training and find_column(name, as_written) is None

    for done, (features, *labels) in enumerate(parts):
        with stage(done / len(parts), (done + 1) / len(parts)):
            table = read_table(
                features, options, "feature" if labels else "column", None, may_be_numbers
            )
        options = replace(options, skip=None, unskip=None)
        if labels:
            with stage((done + 1) / len(parts), (done + 1) / len(parts)):
                own = replace(options, header=None)
                table = append_labels(table, read_table(labels[0], own, "label", len(table)))
        tables.append(table)
    return tables
