"""A visitor's data sets as a list, which dropped files add to or correct."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import PurePosixPath

from mlfs.errors import InputError, listed, quoted
from mlfs.io.files import File
from mlfs.io.grouping import Group, member_of
from mlfs.io.locating import groups_of
from mlfs.ui.data.upload import Upload, files_in, path_of
from mlfs.ui.sources import Options
from mlfs.ui.visitor_folder import VisitorFolder


@dataclass
class News:
    """What became of the files that were dropped last. `sets` are those that they were for."""

    sets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class UploadList:
    """New files wait, under their set's name, until they read. So a bad one loses nothing.

    `replaced` holds the version that a correction displaced, in case it was another set after all.
    """

    def __init__(self, folder: VisitorFolder) -> None:
        self._folder = folder
        self.loaded = folder.entries("uploads", Upload.from_record)
        self.waiting = folder.entries("waiting", Upload.from_record)
        self.replaced: dict[str, Upload] = {}
        self.lone_xml: list[File] = []
        self.news = News()
        self.removed: Upload | None = None
        self.n_drops = 0

    def add(
        self, files: Sequence[File], taken: Collection[str], current: str = "", force: bool = False
    ) -> News:
        """`taken` are the server's sets. The files are for `current` in doubt, or if `force`d."""
        news = self.news = News()
        self.replaced, self.removed, self.n_drops = {}, None, self.n_drops + 1
        arrivals = list(self._groups(files, news))
        if force and len(arrivals) > 1:
            news.problems.append(f"These files hold {len(arrivals)} data sets. Give those of one.")
            return news
        for group, path in arrivals:
            home = self._latest(current) if force else self._home_of(group, current)
            # Within one drop, nothing is a correction.
            if home and home.name in news.sets and _displaces(home.with_files(group), home):
                home = None
            if home:
                self._correct(home, group, path, news)
            elif group.members:
                name = self._free_name(group.name, taken)
                self.waiting[name] = Upload(name, group, self._free_path(path, name))
                news.sets.append(name)
            else:
                self.lone_xml += files_in(group)
        for upload in filter(None, map(self.waiting.get, news.sets)):
            self._folder.put("waiting", upload.name, upload.record, upload.contents)
        return news

    def accept(self, name: str) -> None:
        """A waiting set has been read, and takes its place in the list."""
        upload = self.waiting[name]
        if (before := self.loaded.get(name)) and _displaces(upload, before):
            self.replaced[name] = before
        self.discard(name)
        self._keep(upload)

    def revise(self, name: str, options: Options) -> None:
        self.loaded[name].options = options
        self._keep(self.loaded[name])

    def keep_both(self, name: str, taken: Collection[str]) -> str:
        """Bring back what was replaced. Gives the name of the newer set."""
        newer, other = self.loaded[name], self._free_name(name, taken)
        self._keep(self.replaced.pop(name))
        path = self._free_path(newer.path.removeprefix(f"{name}/"), other)
        self._keep(Upload(other, newer.group, path, newer.options))
        return other

    def discard(self, name: str) -> None:
        self.waiting.pop(name, None)
        self._folder.remove("waiting", name)

    def remove(self, name: str) -> None:
        self.discard(name)
        self.removed = self.loaded.pop(name, None)
        self.replaced.pop(name, None)
        self._folder.remove("uploads", name)

    def undo_remove(self) -> None:
        if self.removed:
            self._keep(self.removed)
        self.removed = None

    def _keep(self, upload: Upload) -> None:
        self.loaded[upload.name] = upload
        self._folder.put("uploads", upload.name, upload.record, upload.contents)

    def _groups(self, files: Sequence[File], news: News) -> Iterator[tuple[Group, str]]:
        """Each set's files and path. An XML file with no data beside it is a group alone."""
        loose = [file for file in files if file.suffix != ".zip"]
        loose += [file for file in self.lone_xml if file.name not in {f.name for f in loose}]
        self.lone_xml = []
        zips = [[file] for file in files if file.suffix == ".zip"]
        data = [file for file in loose if file.suffix != ".xml" and _opens(file, news)]
        xml = [file for file in loose if file.suffix == ".xml"]
        used = []
        for batch in [*zips, data + xml] if data else zips:
            try:
                groups = groups_of(batch)
            except InputError as error:
                news.problems.append(str(error))
                continue
            for group in groups:
                used += files_in(group)
                yield group, path_of(group, len(groups) > 1)
        if unused := [file.name for file in data if file not in used]:
            news.notes.append(f"Left out {listed(unused)}. Drop it alone to read it as a set.")
        yield from ((Group(member_of(f).base, [], f), "") for f in xml if f not in used)

    def _latest(self, name: str) -> Upload | None:
        return self.waiting.get(name) or self.loaded.get(name)

    def _home_of(self, group: Group, current: str) -> Upload | None:
        names = [*reversed(self.waiting), current, *reversed(self.loaded)]
        uploads = list(filter(None, map(self._latest, names)))
        homes = [upload for upload in uploads if upload.is_meant_by(group)]
        if not group.members:
            homes += [u for u in reversed(self.waiting.values()) if u.files[0].suffix == ".arff"]
        return next(iter(homes), None)

    def _correct(self, home: Upload, group: Group, path: str, news: News) -> None:
        corrected = home.with_files(group)
        news.sets.append(home.name)
        if corrected.group == home.group:
            news.notes.append(f"{quoted(home.name)} already has these very files.")
            return
        if corrected.group.members == home.group.members:
            path = home.path
        elif len(corrected.group.members) > len(group.members):
            path = corrected.path
        self.waiting[home.name] = replace(corrected, path=self._free_path(path, home.name))

    def _free_name(self, name: str, taken: Collection[str]) -> str:
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        return next(name for name in names if name not in taken and not self._latest(name))

    def _free_path(self, path: str, name: str) -> str:
        """Two sets with one file name came from two folders, so the later gets one of its own."""
        others = [u.path for u in (self.loaded | self.waiting).values() if u.name != name]
        return str(PurePosixPath(name, path)) if path in others else path


def _displaces(new: Upload, old: Upload) -> bool:
    return any(file not in new.files for file in old.files)


def _opens(file: File, news: News) -> bool:
    """Tried alone, so that a file of an unknown kind holds up no other."""
    try:
        groups_of([file])
    except InputError as error:
        news.problems.append(str(error))
        return False
    return True
