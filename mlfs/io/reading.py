"""The files of one data set to a `Dataset`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mlfs.data.dataset import Dataset
from mlfs.io.arff.label_xml import read_xml
from mlfs.io.arff.reading import read_arff
from mlfs.io.assembly import assemble
from mlfs.io.budget import admit
from mlfs.io.files import File
from mlfs.io.formats import read_declared
from mlfs.io.grouping import Group, parts_of
from mlfs.io.labels import LabelChoice
from mlfs.io.table import Table, append_labels
from mlfs.io.tables.cells import Categories, table_of
from mlfs.io.tables.grid import grid_of
from mlfs.io.tables.sheets import read_sheet


@dataclass(frozen=True)
class Reading:
    """The options that settle what a file leaves open."""

    labels: LabelChoice | None = None
    decimal: str | None = None
    sheet: str | None = None


def read_group(group: Group, reading: Reading) -> Dataset:
    labels, given_by = reading.labels, "The choice of labels"
    declared: Mapping[str, Categories] = {}
    if labels is None and group.xml:
        (labels, declared), given_by = read_xml(group.xml), group.xml.name
    parts, notes = parts_of(group)
    admit(file for part in parts for file in part)
    train, *test = read_declared(parts) or _tables(parts, reading, declared)
    data = assemble(group.name, train, test[0] if test else None, labels, given_by)
    options = {k: v for k, v in vars(reading).items() if v is not None}
    return replace(data, options=options, notes=(*notes, *data.notes))


def _tables(
    parts: list[list[File]], reading: Reading, declared: Mapping[str, Categories]
) -> list[Table]:
    if len(parts[0]) == 1:
        return _read_alike([part[0] for part in parts], reading, "column", declared)
    features = _read_alike([part[0] for part in parts], reading, "feature", declared)
    return list(
        map(append_labels, features, _read_alike([part[1] for part in parts], reading, "label", {}))
    )


def _read_alike(
    files: list[File], reading: Reading, stand_in: str, declared: Mapping[str, Categories]
) -> list[Table]:
    """Training and test files are typed as one, so that a word means the same in both."""
    grids = {
        file: grid_of(read_sheet(file, reading.sheet), stand_in)
        for file in files
        if file.suffix != ".arff"
    }
    if len(grids) == 2:
        train, test = grids.values()
        if set(train.names) == set(test.names):
            both, split = table_of(train.above(test), reading.decimal, declared), len(train.lines)
            return [both.rows(slice(split)), both.rows(slice(split, None))]
    return [
        table_of(grids[f], reading.decimal, declared) if f in grids else read_arff(f) for f in files
    ]
