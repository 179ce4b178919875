"""A visitor's data sets as a list, which dropped files add to or correct."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple

from mlfs.errors import InputError, listed, quoted
from mlfs.io.files import File
from mlfs.io.grouping import Group, member_of
from mlfs.io.locating import groups_of
from mlfs.ui.data.upload import Upload, path_of
from mlfs.ui.sources import Options
from mlfs.ui.visitor_folder import VisitorFolder


@dataclass
class News:
    """What became of the files that were dropped last. `sets` are those that they were for."""

    sets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class Loss(NamedTuple):
    """What went last, and the list of the visitor's that it was in."""

    how: str
    upload: Upload
    kind: str


class UploadList:
    """New files wait, under their set's name, until they read. So a bad one loses nothing."""

    def __init__(self, folder: VisitorFolder) -> None:
        self._folder = folder
        self.loaded = folder.entries("uploads", Upload.from_record)
        self.waiting = folder.entries("waiting", Upload.from_record)
        self.news, self.n_drops = News(), 0
        self.last_loss: Loss | None = None

    def add(self, files: Sequence[File], taken: Collection[str], into: str = "") -> News:
        """`taken` are the server's sets. Files that are said to go `into` a set may replace its."""
        news = self.news = News()
        self.n_drops += 1
        arrivals = list(self._groups(files))
        if into and len(arrivals) > 1:
            news.problems.append(f"These files hold {len(arrivals)} data sets. Give those of one.")
            return news
        for group, path in arrivals:
            try:
                self._take_in(group, path, taken, into)
            except InputError as error:
                news.problems.append(str(error))
        return news

    def add_sheets(self, name: str, sheets: list[str], taken: Collection[str]) -> None:
        """Each becomes a set of its own. A book that only waited for this choice goes."""
        book = self._latest(name)
        self._make_room(book.group, len(sheets))
        for sheet in sheets:
            other = self._free_name(f"{book.group.name} {sheet}", taken)
            self._put("waiting", Upload(other, book.group, book.path, {"sheet": sheet}))
        if "sheet" not in book.options:
            self._drop("waiting", name)

    def would_replace(self, name: str) -> bool:
        """Whether a waiting set needs the visitor's word before it takes a loaded one's place."""
        new, old = self.waiting[name], self.loaded.get(name)
        return bool(old and new.displaces(old) and not new.may_replace)

    def accept(self, name: str) -> None:
        """A waiting set has been read, and takes its place in the list."""
        upload, before = self.waiting[name], self.loaded.get(name)
        if before and upload.displaces(before):
            self.last_loss = Loss("Replaced", before, "uploads")
        self._put("uploads", replace(upload, may_replace=False))
        self._drop("waiting", name)
        self.news.sets.append(name)

    def keep_both(self, name: str, taken: Collection[str]) -> str:
        """Make a set of its own of the files that wait under a loaded set's name."""
        new, old = self.waiting[name], self.loaded[name]
        if not new.displaces(old):
            members = [member for member in new.group.members if member not in old.group.members]
            xml = None if new.group.xml == old.group.xml else new.group.xml
            group = Group(members[0].file.stem if members else name, members, xml)
            new = Upload(name, group, path_of(group))
        other = self._free_name(new.group.name, taken)
        path = self._free_path(new.path.removeprefix(f"{name}/"), other, new.group)
        self._put("waiting", Upload(other, new.group, path, new.options))
        self._drop("waiting", name)
        return other

    def revise(self, upload: Upload, options: Options) -> None:
        upload.options = options
        self._put("waiting" if self.waiting.get(upload.name) is upload else "uploads", upload)

    def discard(self, name: str) -> None:
        if upload := self._drop("waiting", name):
            self.last_loss, self.news = Loss("Discarded", upload, "waiting"), News()

    def remove(self, name: str) -> None:
        if upload := self._drop("uploads", name):
            self.last_loss, self.news = Loss("Removed", upload, "uploads"), News()

    def undo(self, taken: Collection[str]) -> str:
        """Bring back what went last, beside whatever has its name now. Gives its name."""
        if not (loss := self.last_loss):
            return ""
        old, self.last_loss, self.news = loss.upload, None, News()
        is_free = old.name not in self._lists[loss.kind]
        name = old.name if is_free else self._free_name(f"{old.name} (earlier)", taken)
        path = self._free_path(old.path, name, old.group)
        self._put(loss.kind, Upload(name, old.group, path, old.options))
        return name

    def _groups(self, files: Sequence[File]) -> Iterator[tuple[Group, str]]:
        """Each set's files and path. An XML file with no data beside it is a group alone."""
        zips = [[file] for file in files if file.suffix == ".zip"]
        xml = [file for file in files if file.suffix == ".xml"]
        # Each is tried alone, so that a file of an unknown kind holds up no other.
        data = [f for f in files if f.suffix not in (".zip", ".xml") and self._groups_of([f])]
        used = []
        for groups in map(self._groups_of, [*zips, data + xml] if data else zips):
            for group in groups:
                used += group.files
                yield group, path_of(group, len(groups) > 1)
        if unused := [file.name for file in data if file not in used]:
            self.news.notes.append(f"Left out {listed(unused)}. Drop it alone to read it as a set.")
        yield from ((Group(member_of(f).base, [], f), "") for f in xml if f not in used)

    def _groups_of(self, files: list[File]) -> list[Group]:
        try:
            return groups_of(files)
        except InputError as error:
            self.news.problems.append(str(error))
            return []

    def _take_in(self, group: Group, path: str, taken: Collection[str], into: str) -> None:
        homes = [self._latest(into)] if into else self._homes_of(group)
        if not homes:
            self._make_room(group)
            # Beside blood, blood_test says more than "blood (2)".
            is_own = self._free_name(group.name, taken) == group.name or len(group.members) != 1
            name = self._free_name(group.name if is_own else group.members[0].file.stem, taken)
            self._put("waiting", Upload(name, group, self._free_path(path, name, group)))
            self.news.sets.append(name)
        for home in homes:
            new = home.with_files(group)
            if new.group.files == home.group.files:
                self.news.notes.append(f"{quoted(home.name)} already has these very files.")
            else:
                self._make_room(new.group)
                if home.name in self.waiting and new.displaces(home):
                    self.last_loss = Loss("Replaced", home, "waiting")
                paths = {tuple(home.group.members): home.path, tuple(group.members): path}
                own_path = paths.get(tuple(new.group.members), new.path)
                own_path = self._free_path(own_path, home.name, new.group, *(h.name for h in homes))
                self._put("waiting", replace(new, path=own_path, may_replace=bool(into)))
            self.news.sets.append(home.name)

    def _homes_of(self, group: Group) -> list[Upload]:
        """The newest set that the files may go with, and any other sheets of the same book."""
        names = dict.fromkeys([*reversed(self.waiting), *reversed(self.loaded)])
        uploads = list(map(self._latest, names))
        homes = [upload for upload in uploads if self._is_home(upload, group)]
        # Mulan's XML files are not always named for their data.
        homes += [u for u in reversed(self.waiting.values()) if _completes(u.group, group)]
        sheets = [u for u in homes[1:] if u.group == homes[0].group and "sheet" in u.options]
        return homes[:1] + [upload for upload in sheets if upload is not homes[0]]

    def _is_home(self, upload: Upload, group: Group) -> bool:
        if not upload.may_go_with(group):
            return False
        if upload.name not in self.waiting or not (new := upload.with_files(group)).displaces(
            upload
        ):
            return True
        # Nobody is asked about a set that waits, so only a later file of the same name corrects it.
        names = [{file.name for file in one.group.files} for one in (upload, new)]
        return names[0] <= names[1] and upload.name not in self.news.sets

    def _latest(self, name: str) -> Upload:
        return self.waiting.get(name) or self.loaded[name]

    def _make_room(self, group: Group, copies: int = 1) -> None:
        size = sum(len(file.content) for file in group.files if isinstance(file.content, bytes))
        self._folder.make_sure_of_room(copies * size, listed(file.name for file in group.files))

    def _free_name(self, name: str, taken: Collection[str]) -> str:
        used = {*taken, *self.loaded, *self.waiting}
        return next(n for i in count(1) if (n := f"{name} ({i})" if i > 1 else name) not in used)

    def _free_path(self, path: str, name: str, group: Group, *ignored: str) -> str:
        """Two sets with one file name came from two folders, so the later gets one of its own."""
        uploads = [*self.loaded.values(), *self.waiting.values()]
        others = [u.path for u in uploads if u.name not in (name, *ignored) and u.group != group]
        return str(PurePosixPath(name, path)) if path in others else path

    @property
    def _lists(self) -> dict[str, dict[str, Upload]]:
        return {"uploads": self.loaded, "waiting": self.waiting}

    def _put(self, kind: str, upload: Upload) -> None:
        self._lists[kind][upload.name] = upload
        self._folder.put(kind, upload.name, upload.record, upload.contents)

    def _drop(self, kind: str, name: str) -> Upload | None:
        self._folder.remove(kind, name)
        return self._lists[kind].pop(name, None)


def _completes(one: Group, other: Group) -> bool:
    """Whether one is a lone XML file, and the other ARFF files that have none."""
    lone, data = sorted([one, other], key=lambda group: len(group.members))
    return not (lone.members or data.xml) and data.files[0].suffix == ".arff"
