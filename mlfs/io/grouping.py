"""Which files make up one data set, and what each is for. Names suggest it, and columns agree."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from mlfs.errors import InputError, listed
from mlfs.io.files import DATA_SUFFIXES, LIBSVM, PARQUET, File
from mlfs.io.formats import is_data_file, is_litter, may_be_documentation
from mlfs.io.naming import is_role, is_sparse_copy, use_of, with_folder_role, without_role
from mlfs.io.one_file import column_names

# Beside data in another format, these are taken to be copies or results made from it.
_DERIVED = (*PARQUET, ".npz", ".npy", ".dat", ".txt", *LIBSVM)
_FOLD_NUMBERS = re.compile(r"[-_. ](?:fold|[-_.x\d])*\d")


@dataclass(frozen=True)
class Member:
    """`role` is train, test, validation or all. `base` is the stem without the words for that."""

    file: File
    base: str
    role: str
    is_labels: bool


@dataclass(frozen=True)
class Group:
    name: str
    members: list[Member]
    xml: File | None
    notes: tuple[str, ...] = ()

    @property
    def files(self) -> list[File]:
        return [member.file for member in self.members] + ([self.xml] if self.xml else [])

    @property
    def features(self) -> list[Member]:
        return [member for member in self.members if not member.is_labels]

    @property
    def may_be_derived(self) -> bool:
        return all(member.file.suffix in _DERIVED for member in self.members)

    @property
    def is_test_only(self) -> bool:
        return all(member.role == "test" for member in self.members)


def member_of(file: File) -> Member:
    return Member(file, *use_of(_stem_of(file)))


def columns_agree(one: File, other: File) -> bool:
    """Whether most columns of the narrower file are in the other, as far as they have names."""
    names = [set(column_names(file) or ()) for file in (one, other)]
    return not all(names) or 2 * len(names[0] & names[1]) > min(map(len, names))


def _stem_of(file: File) -> str:
    """In songs.train, the suffix is part of the name."""
    return file.stem if file.suffix in (*DATA_SUFFIXES, ".xml") else file.stem + file.suffix


def group_files(files: Iterable[File], fallback_name: str = "data") -> list[Group]:
    """A zip's folders count only where they tell apart files that have the same use."""
    files = sorted(files, key=lambda file: (file.name, file.folder))
    groups = _by_name(files, fallback_name, [])
    if all(_is_in_one_place(group.members) for group in groups):
        return groups
    xml_files, found = [file for file in files if file.suffix == ".xml"], []
    for folder in map(PurePosixPath, sorted({file.folder for file in files})):
        own = [file for file in files if PurePosixPath(file.folder) == folder]
        found += [(folder, g) for g in _by_name(own, folder.name or fallback_name, xml_files)]
    uses = Counter(group.name for _, group in found)
    return [
        replace(g, name="-".join(dict.fromkeys([*folder.parts, g.name]))) if uses[g.name] > 1 else g
        for folder, g in found
    ]


def _is_in_one_place(members: list[Member]) -> bool:
    places = {(member.role, member.is_labels, member.file.folder) for member in members}
    return len(places) == len({place[:2] for place in places})


def _by_name(files: list[File], fallback_name: str, other_xml: list[File]) -> list[Group]:
    xml_files = [file for file in files if file.suffix == ".xml"]
    data = [file for file in files if file.suffix != ".xml"]
    by_base: dict[str, list[Member]] = {}
    for member in map(member_of, [file for file in data if not may_be_documentation(file)] or data):
        by_base.setdefault(member.base.casefold(), []).append(member)
    if len(by_base) == 2 and all(member.is_labels for member in by_base.get("", [])):
        unnamed = by_base.pop("", [])
        next(iter(by_base.values())).extend(unnamed)
    groups = []
    for base, members in by_base.items():
        is_arff = members[0].file.suffix == ".arff"
        is_only_pair = is_arff and len(by_base) == len(xml_files) == 1
        xml = xml_files[0] if is_only_pair else _xml_for(base, [*xml_files, *other_xml], is_arff)
        sets = _agreeing(members)
        firsts = [min(own, key=lambda member: member.is_labels).file for own in sets]
        for own, first in zip(sets, firsts, strict=True):
            name = first.stem if [f.stem for f in firsts].count(first.stem) == 1 else first.name
            groups.append(Group(name if sets[1:] else _name_of(own) or fallback_name, own, xml))
    return groups


def _agreeing(members: list[Member]) -> list[list[Member]]:
    """Beside a whole set, a file with other columns is another set, as blood_test is to blood."""
    features = [member for member in members if not member.is_labels]
    whole = next((member.file for member in features if member.role == "all"), None)
    others = [m for m in features if whole and m.file != whole and not columns_agree(whole, m.file)]
    roles = {member.role for member in others} - {"all"}
    others += [member for member in members if member.is_labels and member.role in roles]
    return [[m for m in members if m not in others], *(_agreeing(others) if others else [])]


def _xml_for(base: str, xml_files: list[File], is_arff: bool) -> File | None:
    """The XML file of the same name. Mulan's numbered folds share that of the whole set."""
    by_base = {member_of(file).base.casefold(): file for file in reversed(xml_files)}
    wholes = [
        name
        for name in by_base
        if base == name
        or (is_arff and base.startswith(name) and _FOLD_NUMBERS.fullmatch(base[len(name) :]))
    ]
    return by_base[max(wholes, key=len)] if wholes else None


def _name_of(members: list[Member]) -> str:
    stems = {_stem_of(member.file) for member in members}
    # With no other part to confirm it, a word like that in net_dev may well mean something else.
    if len(stems) > 1 or re.search("train|test", min(stems), re.I):
        stems = set(map(without_role, stems))
    return stems.pop() if len(stems) == 1 else max(member.base for member in members)


def parts_of(group: Group) -> tuple[list[list[File]], list[str]]:
    """The training part and then any test part, and notes on the files that are not read.

    A part is one file, or features and then labels.
    """
    members, notes = _without_copies(group.members)
    notes = [*group.notes, *notes]
    by_role: dict[str, list[File]] = {}
    for member in sorted(members, key=lambda member: member.is_labels):
        by_role.setdefault(member.role, []).append(member.file)
    if len(by_role) == 1:
        if group.is_test_only and members[0].base:
            notes.append(
                f"{members[0].file.name} is named as test rows, but is read as a whole set."
            )
        return list(by_role.values()), notes
    held_out = [by_role[role] for role in ("test", "validation") if role in by_role]
    if "test" not in by_role and any(m.role == "all" and not m.is_labels for m in members):
        others = listed(member.file.name for member in members if member.role != "all")
        note = f"Left out {others}, as {by_role['all'][0].name} is named as the whole set."
        return [by_role["all"]], [*notes, note]
    if "train" not in by_role or not held_out:
        raise InputError(
            f"{listed(member.file.name for member in members)} are not a whole split. "
            "Give one file, or a -train file and a -test file."
        )
    parts, features = [by_role["train"]], {m.file.name for m in members if not m.is_labels}
    for part in held_out:
        names = listed(file.name for file in part)
        if len(part) < len(parts[0]) and part[0].name in features:
            notes.append(f"The test file {names} has no labels, so it is left out.")
        elif len(parts) == 2:
            notes.append(f"Left out the validation rows in {names}.")
        else:
            parts.append(part)
            notes += [] if part is by_role.get("test") else [f"{names} serves as the test rows."]
    return parts, notes


def _without_copies(members: list[Member]) -> tuple[list[Member], list[str]]:
    """One file for each use. Mulan keeps some sets both dense and sparse."""

    def remoteness(member: Member) -> tuple[bool, bool]:
        return member.file.suffix in _DERIVED, is_sparse_copy(member.file.stem)

    by_use: dict[tuple[str, bool], list[Member]] = {}
    for member in sorted(members, key=remoteness):
        by_use.setdefault((member.role, member.is_labels), []).append(member)
    notes = []
    # Beside a split, the file of all rows is never read.
    if {("train", False), ("test", False)} <= set(by_use):
        whole, labels = (by_use.pop(("all", is_labels), []) for is_labels in (False, True))
        if labels and not whole:
            notes.append(f"Left out {labels[0].file.name}, as it is named neither train nor test.")
    for own in by_use.values():
        if len(own) > 1 and remoteness(own[0]) == remoteness(own[1]):
            raise InputError(
                f"{listed(member.file.name for member in own)} each look like the same data. "
                "Give just one of them."
            )
    kept = [own[0] for own in by_use.values()]
    copies = [member.file.name for own in by_use.values() for member in own[1:]]
    note = f"Left out {listed(copies)} as another copy of {listed(m.file.name for m in kept)}."
    return kept, [*notes, note] if copies else notes


def groups_in(folder: Path) -> list[Group]:
    """The sets among a folder's own files or, if it has none, in its train and test folders."""
    paths = sorted(folder.iterdir())
    files = _data_files(paths, folder)
    role_folders = [path for path in paths if is_role(path.name) and path.is_dir()]
    if len(role_folders) > 1 and all(f.suffix == ".xml" or may_be_documentation(f) for f in files):
        files += _data_files([path for own in role_folders for path in own.iterdir()], folder)
    return group_files(files, folder.resolve().name)


def _data_files(paths: list[Path], folder: Path) -> list[File]:
    files = [
        File(with_folder_role(PurePosixPath(*path.relative_to(folder).parts)).name, path)
        for path in paths
        if not is_litter(path.name) and path.is_file()
    ]
    return list(filter(is_data_file, files))


def discover(root: Path) -> dict[str, Path]:
    """The data sets at any depth under `root`: each one's name, and the path that loads it."""
    found: dict[str, Path] = {}
    for parent, children, names in os.walk(root):
        folder = Path(parent)
        groups = groups_in(folder)
        used = {path.parent for group in groups for path in _paths_of(group)}
        children[:] = sorted(c for c in children if c[0] != "." and folder / c not in used)
        paths = {
            g.name: folder
            if len(groups) == 1
            else _paths_of(g)[0]
            if g.is_test_only
            else folder / g.name
            for g in groups
        }
        archives = {Path(name).stem: folder / name for name in names if name.endswith(".zip")}
        for name, path in (archives | paths).items():
            found[path.relative_to(root).as_posix() if name in found else name] = path
    return found


def _paths_of(group: Group) -> list[Path]:
    return [m.file.content for m in group.members if isinstance(m.file.content, Path)]
