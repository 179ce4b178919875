"""Which files make up one data set, and what each is for, going by their names."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mlfs.io.files import File, is_data_file

_ROLE_AT_END = re.compile(r"(?:^|[-_. ])(train|test)(?:ing)?$", re.I)
_ROLE_AT_START = re.compile(r"^(train|test)(?:ing)?[-_. ]", re.I)
_PART_AT_END = re.compile(r"(?:^|[-_. ])(?:(y|labels?|targets?|tags)|x|features?|data)$", re.I)


@dataclass(frozen=True)
class Member:
    """`role` is train, test or all. `base` is the file's stem without the words for its use."""

    file: File
    base: str
    role: str
    is_labels: bool


@dataclass(frozen=True)
class Group:
    name: str
    members: list[Member]
    xml: File | None


def member_of(file: File) -> Member:
    base, role, is_labels = file.stem, "all", False
    # The words come in either order: X_train, train_labels.
    for _ in range(2):
        if role == "all" and (found := _ROLE_AT_END.search(base) or _ROLE_AT_START.search(base)):
            base, role = base[: found.start()] + base[found.end() :], found[1].lower()
        elif found := _PART_AT_END.search(base):
            base, is_labels = base[: found.start()], is_labels or bool(found[1])
    return Member(file, base, role, is_labels)


def group_files(files: Iterable[File], fallback_name: str = "data") -> list[Group]:
    files = sorted(files, key=lambda file: file.name)
    xml_files = [file for file in files if file.suffix == ".xml"]
    data = [file for file in files if file.suffix != ".xml"]
    by_base: dict[str, list[Member]] = {}
    # Beside other data, a .txt file is documentation.
    for member in map(member_of, [file for file in data if file.suffix != ".txt"] or data):
        by_base.setdefault(member.base.casefold(), []).append(member)
    if len(by_base) == 2 and all(member.is_labels for member in by_base.get("", [])):
        unnamed = by_base.pop("", [])
        next(iter(by_base.values())).extend(unnamed)
    groups = []
    for base, members in by_base.items():
        own = [file for file in xml_files if member_of(file).base.casefold() == base]
        is_only_pair = len(by_base) == len(xml_files) == 1 and members[0].file.suffix == ".arff"
        xml = next(iter(xml_files if is_only_pair else own), None)
        groups.append(Group(_name_of(members) or fallback_name, members, xml))
    return groups


def _name_of(members: list[Member]) -> str:
    stems = {_ROLE_AT_END.sub("", member.file.stem) for member in members}
    return stems.pop() if len(stems) == 1 else max(member.base for member in members)


def groups_in(folder: Path) -> list[Group]:
    files = [
        File.at(path) for path in folder.iterdir() if is_data_file(path.name) and path.is_file()
    ]
    return group_files(files, folder.resolve().name)


def discover(root: Path) -> dict[str, Path]:
    """The data sets at any depth under `root`: each one's name, and the path that loads it."""
    found: dict[str, Path] = {}
    for parent, children, names in os.walk(root):
        children[:] = sorted(child for child in children if not child.startswith("."))
        folder = Path(parent)
        groups = groups_in(folder)
        paths = {g.name: folder if len(groups) == 1 else folder / g.name for g in groups}
        archives = {Path(name).stem: folder / name for name in names if name.endswith(".zip")}
        for name, path in (archives | paths).items():
            found[path.relative_to(root).as_posix() if name in found else name] = path
    return found
