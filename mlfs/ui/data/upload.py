"""One uploaded data set: its files, and how they are read."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mlfs.data.dataset import Dataset, renamed
from mlfs.io.files import File
from mlfs.io.grouping import Group, Member
from mlfs.io.roles import Reading
from mlfs.io.set_files import read_group
from mlfs.ui.sources import Options, Source
from mlfs.ui.visitor_folder import Record, content_of, digest


@dataclass(eq=False)
class Upload:
    """`path` is what loads the set from the folder that the visitor uploaded it from."""

    name: str
    group: Group
    path: str
    options: Options = field(default_factory=dict)

    @cached_property
    def source(self) -> Source:
        def read(**options: Any) -> Dataset:
            data = replace(read_group(group, Reading(**options)), source=path)
            return renamed(data, name)

        name, group, path = self.name, self.group, self.path
        about = name, self.checksum, {**self.record, "options": None}
        return Source(digest(repr(about).encode()), read)

    @cached_property
    def checksum(self) -> str:
        return digest(" ".join(map(digest, self.contents)).encode())

    @property
    def files(self) -> list[File]:
        return files_in(self.group)

    @property
    def contents(self) -> list[bytes]:
        return [file.content for file in self.files if isinstance(file.content, bytes)]

    @property
    def record(self) -> Record:
        uses = [
            {"base": member.base, "role": member.role, "is_labels": member.is_labels}
            for member in self.group.members
        ]
        return {
            "stem": self.group.name,
            "path": self.path,
            "options": self.options,
            "files": [{"name": file.name, "archive": file.archive} for file in self.files],
            "uses": uses,
        }

    @classmethod
    def from_record(cls, name: str, record: Record, paths: list[Path]) -> "Upload":
        files = [
            File(about["name"], content_of(path), about["archive"])
            for about, path in zip(record["files"], paths, strict=True)
        ]
        members = [Member(file, **use) for file, use in zip(files, record["uses"], strict=False)]
        xml = files[-1] if len(files) > len(members) else None
        return cls(name, Group(record["stem"], members, xml), record["path"], record["options"])

    def is_meant_by(self, new: Group) -> bool:
        """Whether newly dropped files are for this set, going by their names."""
        if new.name.casefold() == self.group.name.casefold():
            return True
        own, others = ({m.base.casefold() for m in g.members} for g in (self.group, new))
        is_loose = not any(file.archive for file in [*self.files, *files_in(new)])
        return (is_loose and own == others) or (
            not _feature_files(new) and _names(files_in(new)) <= _names(self.files)
        )

    def with_files(self, new: Group) -> "Upload":
        """Each new file takes the place of the one that had its use, and the rest stay."""
        before, whole = _feature_files(self.group), _feature_files(new).get("all")
        is_remade = whole is not None and bool(before) and whole.name not in _names(self.files)
        taken = {(member.role, member.is_labels) for member in new.members}
        kept = [
            member
            for member in self.group.members
            if (member.role, member.is_labels) not in taken
            # A split would be read in preference to a new file of all rows.
            and not (is_remade or (whole and member.role != "all" and not _is_split(new)))
        ]
        is_same_format = not whole or whole.suffix in {file.suffix for file in self.files}
        xml = new.xml or (self.group.xml if is_same_format else None)
        names_labels = new.xml or len(new.members) > len(_feature_files(new))
        outdated = ["labels"] * bool(names_labels) + ["sheet", "decimal"] * (not is_same_format)
        members = sorted([*kept, *new.members], key=lambda member: member.file.name)
        group = Group(new.name if is_remade else self.group.name, members, xml)
        options = {key: value for key, value in self.options.items() if key not in outdated}
        return Upload(self.name, group, path_of(group), options)


def files_in(group: Group) -> list[File]:
    return [member.file for member in group.members] + ([group.xml] if group.xml else [])


def path_of(group: Group, has_neighbours: bool = False) -> str:
    """`has_neighbours` says that the set's zip holds other sets too."""
    archives = {member.file.archive for member in group.members}
    if len(archives) == 1 and (archive := archives.pop()):
        return f"{archive}/{group.name}" if has_neighbours else archive
    if len(group.members) == 1:
        return group.members[0].file.name
    return f"./{group.name}" if any(member.base for member in group.members) else "."


def _feature_files(group: Group) -> dict[str, File]:
    return {member.role: member.file for member in group.members if not member.is_labels}


def _is_split(group: Group) -> bool:
    return any(member.role != "all" for member in group.members)


def _names(files: list[File]) -> set[str]:
    return {file.name for file in files}
