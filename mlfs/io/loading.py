"""`load`: from whatever names a data set to a `Dataset`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlfs.data.dataset import Dataset, renamed
from mlfs.errors import InputError, listed, near_match, quoted
from mlfs.io import catalogue
from mlfs.io.files import DATA_SUFFIXES, File, with_archives_opened
from mlfs.io.frames import dataset_from
from mlfs.io.grouping import Group, Member, group_files, groups_in, member_of
from mlfs.io.reading import Reading, read_group
from mlfs.io.samples import samples
from mlfs.locations import SAMPLE_FOLDER


def load(
    source: Any,
    labels: Any = None,
    *,
    name: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read a data set. docs/data.md lists the forms.

    Parameters
    ----------
    source : a folder, a file, a list of files, a sample's or catalogue set's name; or a
        DataFrame, array or sparse matrix
    labels : column names; a count from the start or, if negative, from the end; a label file;
        or, for data in memory, the label matrix
    name : replaces the name taken from the files
    decimal : "point" or "comma", for a table whose numbers can be read both ways
    sheet : the sheet to read, for a workbook with several

    >>> load("teaching")
    <Dataset teaching: 32 rows, 5 features, 2 labels>
    >>> load([[0.1, 5], [0.7, 3]], labels=[[0, 1], [1, 1]], name="mine")
    <Dataset mine: 2 rows, 2 features, 2 labels>
    """
    paths = source if isinstance(source, list | tuple) and source else [source]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        return dataset_from(source, labels, name or "data")
    labels = os.fspath(labels) if isinstance(labels, os.PathLike) else labels
    reading = Reading(labels, decimal, sheet)
    try:
        group, description = _locate([_from_home(os.fspath(path)) for path in paths])
        if isinstance(labels, str) and File(labels, b"").suffix in (*DATA_SUFFIXES, ".xml"):
            group, reading = _with_label_file(group, File.at(labels)), Reading(None, decimal, sheet)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    data = renamed(read_group(group, reading), name)
    return replace(
        data,
        description=description,
        source=str(source) if len(paths) == 1 and paths is not source else None,
        options={**data.options, **({} if labels is None else {"labels": labels})},
    )


def groups_of(files: list[File]) -> list[Group]:
    """The data sets among files that were chosen or uploaded together."""
    for file in files:
        if file.suffix not in (*DATA_SUFFIXES, ".xml", ".zip"):
            raise InputError(
                f"{file.name} is not in a known format. Use ARFF, CSV, TSV, Excel or MATLAB, "
                "plain or in a .gz, .bz2 or .zip file."
            )
    archive = next((file.stem for file in files if file.suffix == ".zip"), "data")
    groups = group_files(with_archives_opened(files), archive)
    if not groups:
        raise InputError(
            f"There is no data in {listed(file.name for file in files)}. "
            "Add the ARFF, CSV, Excel or MATLAB file."
        )
    return groups


def _from_home(path: str) -> Path:
    return Path.home() / path[2:] if path.startswith("~/") else Path(path)


def _locate(paths: list[Path]) -> tuple[Group, str]:
    """The files behind a path or a name, and the set's description."""
    path, name = paths[0], str(paths[0])
    if len(paths) > 1:
        return _only(groups_of([File.at(path) for path in paths]), name), ""
    if _is_zip(path):
        return _only(groups_of([File.at(path)]), name, is_zip=True), ""
    if path.is_file():
        return _with_its_xml(path), ""
    if path.is_dir() and (groups := groups_in(path) or _zipped_in(path)):
        return _only(groups, name), ""
    if own := [group for group in _groups_under(path.parent) if group.name == path.name]:
        return own[0], ""
    if name.lower() in samples():
        return groups_in(SAMPLE_FOLDER / name.lower())[0], samples()[name.lower()]
    if name.lower() in catalogue.entries():
        return groups_in(catalogue.fetch(name))[0], catalogue.entries()[name.lower()].credit
    if path.is_dir():
        raise InputError(f"{name} holds no data files. Give the folder of one data set.")
    known = [*samples(), *catalogue.entries()]
    raise InputError(
        f"There is no file, folder, sample or catalogue set {quoted(name)}."
        f"{near_match(name, known)} The samples are {', '.join(samples())}."
    )


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _groups_under(place: Path) -> list[Group]:
    if _is_zip(place):
        return groups_of([File.at(place)])
    return groups_in(place) if place.is_dir() else []


def _zipped_in(folder: Path) -> list[Group]:
    archives = [File.at(path) for path in folder.glob("*.zip")]
    return groups_of(archives) if archives else []


def _only(groups: list[Group], place: str, is_zip: bool = False) -> Group:
    if len(groups) > 1:
        way_out = (
            f"Choose one as {place}/{groups[0].name}."
            if is_zip
            else "Give the files of one, and a separate file of labels with --labels."
        )
        raise InputError(
            f"{place} holds several data sets: {listed(group.name for group in groups)}. {way_out}"
        )
    return groups[0]


def _with_its_xml(path: Path) -> Group:
    """A file alone, but with the XML file that names its labels. An XML file brings its data."""
    file, beside = File.at(path), groups_in(path.parent)
    if described := [group for group in beside if group.xml == file]:
        return described[0]
    xml = next((g.xml for g in beside if any(member.file == file for member in g.members)), None)
    return replace(groups_of([file])[0], xml=xml)


def _with_label_file(group: Group, file: File) -> Group:
    if file.suffix == ".xml":
        return replace(group, xml=file)
    others = [member for member in group.members if member.file.name != file.name]
    role = others[0].role if len(others) == 1 else member_of(file).role
    features = [replace(member, is_labels=False) for member in others]
    return Group(group.name, [*features, Member(file, "", role, is_labels=True)], None)
