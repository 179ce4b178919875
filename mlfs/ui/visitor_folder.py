"""What one visitor keeps on the server's disk. docs/dashboard.md describes the format."""

import contextlib
import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from mlfs.atomic import write_atomically
from mlfs.errors import InputError
from mlfs.locations import cache_folder

T = TypeVar("T")
Record = Mapping[str, Any]
FORMAT = 1
KEPT_DAYS = 30
KEPT_SECONDS = KEPT_DAYS * 86_400
MOST_BYTES = int(os.environ.get("MLFS_VISITOR_MB", 2_000)) * 10**6
_ENTRY, _STAMP = "entry.json", "last-visit"


class VisitorFolder:
    """Entries by kind and name, each a JSON record with any files beside it.

    A disk that fails stops nothing: `problem` says why the last write did not go through.
    """

    def __init__(self, token: str) -> None:
        # Hashed, so that a look at the disk gives away nobody's cookie.
        self.folder = _root() / digest(token.encode())
        self.problem = ""
        self.unreadable: list[Path] = []

    def put(self, kind: str, name: str, record: Record, files: Sequence[bytes] = ()) -> list[Path]:
        """Gives where the files are, or nothing if the disk would not take them."""
        folder, sums = self._place(kind, name), list(map(digest, files))
        entry = {"format": FORMAT, "name": name, "record": record, "files": sums}
        with self._writing():
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            (self.folder / _STAMP).touch()
            for checksum, content in zip(sums, files, strict=True):
                if not _holds(folder / checksum, content):
                    write_atomically(folder / checksum, content)
            # Last, so that a stop halfway leaves the earlier entry whole.
            write_atomically(folder / _ENTRY, json.dumps(entry).encode())
            for stale in [
                path for path in folder.glob("[!.]*") if path.name not in [*sums, _ENTRY]
            ]:
                stale.unlink(missing_ok=True)
            self.problem = ""
            return [folder / checksum for checksum in sums]
        return []

    def make_sure_of_room(self, n_bytes: int, what: str) -> None:
        """Nothing is dropped to make room: only the visitor knows what they still need."""
        used = 0
        for path in self.folder.glob("*/*/*"):
            with contextlib.suppress(OSError):
                used += path.stat().st_size
        if used + n_bytes > MOST_BYTES:
            raise InputError(
                f"There is no room for {what}: your uploads and studies take {used / 1e6:,.0f} of "
                f"your {MOST_BYTES / 1e6:,.0f} MB on this server. Remove some, and try again."
            )

    def remove(self, kind: str, name: str) -> None:
        if (folder := self._place(kind, name)).exists():
            with self._writing():
                shutil.rmtree(folder)

    def entries(self, kind: str, read: Callable[[str, Record, list[Path]], T]) -> dict[str, T]:
        """By name, oldest first. What is damaged, or from a later release, is left where it is."""
        found = {}
        for path in sorted(self.folder.glob(f"{kind}/*/{_ENTRY}"), key=lambda p: p.stat().st_mtime):
            try:
                entry = json.loads(path.read_bytes())
                if entry["format"] != FORMAT:
                    raise ValueError("another format")
                files = [path.with_name(checksum) for checksum in entry["files"]]
                found[entry["name"]] = read(entry["name"], entry["record"], files)
            except (OSError, ValueError, LookupError, TypeError):
                self.unreadable.append(path.parent)
        return found

    def note_visit(self) -> None:
        with contextlib.suppress(OSError):
            (self.folder / _STAMP).touch()

    def _place(self, kind: str, name: str) -> Path:
        return self.folder / kind / digest(json.dumps(name).encode())

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.problem = error.strerror or str(error)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def content_of(path: Path) -> bytes:
    """A file of an entry, which is named by its checksum."""
    if digest(content := path.read_bytes()) != path.name:
        raise ValueError(f"{path} is damaged")
    return content


def sweep() -> None:
    """Delete the folders of visitors who have not been back in time."""
    with contextlib.suppress(OSError):
        for stamp in list(_root().glob(f"*/{_STAMP}")):
            if time.time() - stamp.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(stamp.parent, ignore_errors=True)


def _root() -> Path:
    return cache_folder() / "visitors"
