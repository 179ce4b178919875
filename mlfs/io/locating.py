"""From paths or a name to the files of one data set."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlfs.errors import InputError, listed, near_match, quoted
from mlfs.io import catalogue
from mlfs.io.archives import with_archives_opened
from mlfs.io.files import DATA_SUFFIXES, File
from mlfs.io.formats import KNOWN, is_data_file
from mlfs.io.grouping import Group, Member, group_files, groups_in, member_of
from mlfs.io.samples import samples
from mlfs.locations import SAMPLE_FOLDER


def groups_of(files: list[File]) -> list[Group]:
    """The data sets among files that were chosen or uploaded together."""
    for file in files:
        if file.suffix not in (*DATA_SUFFIXES, ".zip") and not is_data_file(file):
            raise InputError(
                f"{file.name} is not in a known format. Use {KNOWN}, plain or in a .gz, .bz2, "
                ".xz or .zip file. Unpack any other archive first."
            )
    archive = next((file.stem for file in files if file.suffix == ".zip"), "data")
    groups = group_files(with_archives_opened(files), archive)
    if not groups:
        raise InputError(
            f"There is no data in {listed(file.name for file in files)}. "
            f"Add a file in one of the formats {KNOWN}."
        )
    return groups


def _from_home(path: str) -> Path:
    return Path.home() / path[2:] if path.startswith("~/") else Path(path)


def locate(given: Sequence[str | os.PathLike[str]]) -> tuple[Group, str]:
    """The files behind a path or a name, and the set's description."""
    paths = [_from_home(os.fspath(path)) for path in given]
    path, name = paths[0], str(paths[0])
    if len(paths) > 1:
        return _only(groups_of([File.at(path) for path in paths]), None), ""
    if _is_zip(path):
        return _only(groups_of([File.at(path)]), name), ""
    if path.is_file():
        return _with_its_xml(path), ""
    if path.is_dir() and (groups := groups_in(path) or _zipped_in(path)):
        return _only(_without_by_products(groups), name), ""
    if group := _with_stem(path):
        return group, ""
    if name.lower() in samples():
        return groups_in(SAMPLE_FOLDER / name.lower())[0], samples()[name.lower()]
    if name.lower() in catalogue.entries():
        return groups_in(catalogue.fetch(name))[0], catalogue.entries()[name.lower()].credit
    if path.is_dir():
        raise InputError(f"{name} holds no data files. Give the folder of one data set.")
    catalogue.refuse_if_withdrawn(name)
    known = [*samples(), *catalogue.entries()]
    raise InputError(
        f"There is no file, folder, sample or catalogue set {quoted(name)}."
        f"{near_match(name, known)} The samples are {', '.join(samples())}."
    )


def _is_zip(path: Path) -> bool:
    return File(path.name, path).suffix == ".zip" and path.is_file()


def _with_stem(path: Path) -> Group | None:
    """The set of this name, or else the one file of this name, as Corel5k-sparse is."""
    groups = _groups_under(path.parent)
    for group in groups:
        is_whole_name = any(member.file.stem == path.name for member in group.members)
        if group.name == path.name and group.is_test_only and not is_whole_name:
            raise InputError(
                f"{path} has only the test file {group.members[0].file.name}. Put its training "
                "file beside it, or give the test file's full name to read it alone."
            )
        if group.name == path.name:
            return group
    for group in groups:
        if own := [member for member in group.members if member.file.stem == path.name]:
            return replace(group, name=path.name, members=own)
    return None


def _groups_under(place: Path) -> list[Group]:
    if _is_zip(place):
        return groups_of([File.at(place)])
    return groups_in(place) if place.is_dir() else []


def _zipped_in(folder: Path) -> list[Group]:
    archives = [File.at(path) for path in folder.glob("*.zip")]
    return groups_of(archives) if archives else []


def _without_by_products(groups: list[Group]) -> list[Group]:
    """A folder of songs.csv and weights.npy holds one set."""
    originals = [group for group in groups if not group.may_be_derived]
    if len(originals) != 1 or len(groups) == 1:
        return groups
    others = listed(m.file.name for group in groups if group.may_be_derived for m in group.members)
    note = f"Left out {others}, which lies beside the set. Give its path to read it instead."
    return [replace(originals[0], notes=(note,))]


def _only(groups: list[Group], place: str | None) -> Group:
    if len(groups) > 1:
        choose = f"Choose one as {place}/{groups[0].name}" if place else "Give the files of one"
        raise InputError(
            f"There are several data sets in {place or 'these files'}: "
            f"{listed(group.name for group in groups)}. {choose}, and any separate file of "
            "labels with `labels=`."
        )
    return groups[0]


def _with_its_xml(path: Path) -> Group:
    """A file alone, but with the XML file that names its labels. An XML file brings its data."""
    file, has_xml = File.at(path), any(".xml" in p.name.lower() for p in path.parent.iterdir())
    beside = groups_in(path.parent) if has_xml else []
    if described := [group for group in beside if group.xml == file]:
        return described[0]
    xml = next((g.xml for g in beside if any(member.file == file for member in g.members)), None)
    return replace(groups_of([file])[0], xml=xml)


def with_label_file(group: Group, file: File) -> Group:
    if file.suffix == ".xml":
        return replace(group, xml=file)
    others = [member for member in group.members if member.file.name != file.name]
    role = others[0].role if len(others) == 1 else member_of(file).role
    features = [replace(member, is_labels=False) for member in others]
    return Group(group.name, [*features, Member(file, "", role, is_labels=True)], None)
