"""The files of one data set to a `Dataset`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, listed
from mlfs.io.arff.label_xml import read_xml
from mlfs.io.arff.rows import read_arff
from mlfs.io.assembly import assemble
from mlfs.io.files import File
from mlfs.io.grouping import Group, Member
from mlfs.io.labels import LabelChoice
from mlfs.io.matlab import read_matlab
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
    train, *test = _tables(_parts(group.members), reading, declared)
    data = assemble(group.name, train, test[0] if test else None, labels, given_by)
    return replace(data, options={k: v for k, v in vars(reading).items() if v is not None})


def _parts(members: list[Member]) -> list[list[File]]:
    """The training part and then any test part; each is one file, or features and then labels."""
    roles = {member.role for member in members}
    if len(roles) > 1 and not {"train", "test"} <= roles:
        raise InputError(
            f"{listed(member.file.name for member in members)} are not a whole split. "
            "Give one file, or a -train file and a -test file."
        )
    parts = []
    for role in ["train", "test"] if len(roles) > 1 else list(roles):
        own = sorted((m for m in members if m.role == role), key=lambda member: member.is_labels)
        if len(own) > 1 and [member.is_labels for member in own] != [False, True]:
            raise InputError(
                f"{listed(member.file.name for member in own)} each look like the same data. "
                "Give just one of them."
            )
        parts.append([member.file for member in own])
    return parts


def _tables(
    parts: list[list[File]], reading: Reading, declared: Mapping[str, Categories]
) -> list[Table]:
    suffixes = {file.suffix for part in parts for file in part}
    if suffixes == {".mat"}:
        return [table for part in parts for table in read_matlab(part)]
    if ".mat" in suffixes or len(set(map(len, parts))) > 1:
        raise InputError(
            f"{listed(file.name for part in parts for file in part)} do not go together. Give the "
            "same kinds of file for training and testing, and MATLAB files only with each other."
        )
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
