"""One uploaded data set: its files, and how they are read."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mlfs.data.dataset import Dataset, renamed
from mlfs.io.files import File
from mlfs.io.grouping import Group, Member, columns_agree
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.set_files import read_group
from mlfs.ui.sources import Options, Source
from mlfs.ui.visitor_folder import Record, content_of, digest

# Options that are about one file's lines, and those that are about its format.
_OF_LINES, _OF_FORMAT = ["skip", "unskip"], ["sheet", "decimal", "encoding", "separator", "header"]


@dataclass(eq=False)
class Upload:
    """`path` is what loads the set from the folder that the visitor uploaded it from.

    One that waits under the name of a loaded set takes that set's files away only if it
    `may_replace` them.
    """

    name: str
    group: Group
    path: str
    options: Options = field(default_factory=dict)
    may_replace: bool = False

    @cached_property
    def source(self) -> Source:
        def read(**options: Any) -> Dataset:
            data = replace(read_group(group, ReadingOptions(**options)), source=path)
            return renamed(data, name)

        name, group, path = self.name, self.group, self.path
        about = name, self.checksum, {**self.record, "options": None}
        return Source(digest(repr(about).encode()), read)

    @cached_property
    def checksum(self) -> str:
        return digest(" ".join(map(digest, self.contents)).encode())

    @property
    def contents(self) -> list[bytes]:
        return [file.content for file in self.group.files if isinstance(file.content, bytes)]

    @property
    def record(self) -> Record:
        return {
            "stem": self.group.name,
            "path": self.path,
            "options": self.options,
            "files": [{"name": file.name, "archive": file.archive} for file in self.group.files],
            "uses": [
                {"base": member.base, "role": member.role, "is_labels": member.is_labels}
                for member in self.group.members
            ],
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

    def may_go_with(self, new: Group) -> bool:
        """Names only suggest it: columns must agree, unless a file's very name is here."""
        old = self.group
        bases = [{member.base.casefold() for member in group.members} for group in (old, new)]
        is_loose = not any(file.archive for file in [*old.files, *new.files])
        has_namesake = bool(_names(old) & _names(new))
        if not new.features and has_namesake:
            return True
        if new.name.casefold() != old.name.casefold() and not (is_loose and bases[0] == bases[1]):
            return False
        # A whole set and half of a split, as blood.csv and blood_test.csv, are two sets.
        kinds = sorted(sorted({member.role for member in g.features}) for g in (old, new))
        is_mixed = kinds[0] == ["all"] and len(kinds[1]) == 1 and kinds[1] != ["all"]
        return has_namesake or (_agree(old, new) and not is_mixed)

    def with_files(self, new: Group) -> "Upload":
        """Each new file takes the place of the one that had its use, and the rest stay."""
        old, uses = self.group, {(member.role, member.is_labels) for member in new.members}
        if not _agree(old, new) and len(new.features) >= len(old.features):
            return Upload(self.name, new, path_of(new))
        is_whole = {member.role == "all" for member in new.features}
        kept = [
            member
            for member in old.members
            if (member.role, member.is_labels) not in uses
            # A file of all rows and a split exclude each other.
            and (not is_whole or (member.role == "all") in is_whole)
        ]
        formats = [{member.file.suffix for member in group.features} for group in (old, new)]
        is_same_format = not formats[0] or formats[1] <= formats[0]
        members = sorted([*kept, *new.members], key=lambda member: member.file.name)
        xml = new.xml or (old.xml if is_same_format else None)
        group = Group(old.name if kept else new.name, members, xml)
        names_labels = bool(new.xml) or new.members != new.features
        outdated = _OF_LINES + _OF_FORMAT * (not is_same_format) + ["labels"] * names_labels
        options = {key: value for key, value in self.options.items() if key not in outdated}
        return Upload(self.name, group, path_of(group), options)

    def displaces(self, old: "Upload") -> bool:
        return any(file not in self.group.files for file in old.group.files)


def path_of(group: Group, has_neighbours: bool = False) -> str:
    """`has_neighbours` says that the set's zip holds other sets too."""
    archives = {member.file.archive for member in group.members}
    if len(archives) == 1 and (archive := archives.pop()):
        return f"{archive}/{group.name}" if has_neighbours else archive
    if len(group.members) == 1:
        return group.members[0].file.name
    return f"./{group.name}" if any(member.base for member in group.members) else "."


def _agree(one: Group, other: Group) -> bool:
    return all(columns_agree(a.file, b.file) for a in one.features[:1] for b in other.features[:1])


def _names(group: Group) -> set[str]:
    return {file.name for file in group.files}
