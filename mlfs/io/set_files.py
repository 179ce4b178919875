"""The files of one data set to a `Dataset`."""

from dataclasses import replace

from mlfs.data.dataset import Dataset
from mlfs.data.names import find_column, names_in
from mlfs.errors import quoted
from mlfs.io.arff.arff_file import read_arff
from mlfs.io.arff.label_xml import Declarations, read_xml
from mlfs.io.assembly import assemble
from mlfs.io.budget import admit
from mlfs.io.files import PARQUET, File
from mlfs.io.formats import kind_of, read_declared
from mlfs.io.grouping import Group, parts_of
from mlfs.io.roles import Reading
from mlfs.io.table import Table, append_labels
from mlfs.io.tables.grid import grid_of
from mlfs.io.tables.parquet import read_parquet
from mlfs.io.tables.sheets import read_sheet
from mlfs.progress import stage

# Of the time that a set takes, the part before its columns are typed.
_PARSING = 0.6


def read_group(group: Group, reading: Reading) -> Dataset:
    options = {name: value for name, value in vars(reading).items() if value is not None}
    labels_by, declared = "`labels=`", Declarations()
    if reading.labels is None and group.xml:
        labels_by, declared = group.xml.name, read_xml(group.xml)
    parts, notes = parts_of(group)
    admit(file for part in parts for file in part)
    with stage(0, _PARSING):
        tables = read_declared(parts) or _tables(parts, reading.sheet)
    if declared.labels:
        keys = _declared_keys(declared, reading, tables[0])
        notes += [f"{labels_by} names {quoted(name)} as the {role}." for role, name in keys.items()]
        reading = replace(reading, labels=declared.labels, **keys)
        tables[0] = replace(tables[0], text=tables[0].text | set(declared.named("identifier")))
    with stage(_PARSING, 1):
        data = assemble(group.name, tables, reading, labels_by, declared.features)
    return replace(data, options=options, notes=(*notes, *data.notes))


def read_table(
    file: File, sheet: str | None, stand_in: str = "column", n_rows: int | None = None
) -> Table:
    if file.suffix in PARQUET:
        return read_parquet(file, stand_in)
    if kind_of(file) == "arff":
        return read_arff(file)
    return grid_of(read_sheet(file, sheet), stand_in, n_rows).table()


def _declared_keys(declared: Declarations, reading: Reading, table: Table) -> dict[str, str]:
    """The groups and time that a set was saved with, unless the user says otherwise of them."""
    dropped = names_in(reading.drop or [], table.names)
    return {
        role: name
        for role in ("groups", "time")
        for name in declared.named(role)
        if getattr(reading, role) is None and find_column(name, dropped) is None
    }


def _tables(parts: list[list[File]], sheet: str | None) -> list[Table]:
    tables = []
    for done, (features, *labels) in enumerate(parts):
        with stage(done / len(parts), (done + 1) / len(parts)):
            table = read_table(features, sheet, "feature" if labels else "column")
        if labels:
            with stage((done + 1) / len(parts), (done + 1) / len(parts)):
                table = append_labels(table, read_table(labels[0], sheet, "label", len(table)))
        tables.append(table)
    return tables
