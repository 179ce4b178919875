"""Public benchmark sets, downloaded on request into the user's cache folder."""

import hashlib
import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mlfs.atomic import write_atomically
from mlfs.errors import InputError, near_match, quoted
from mlfs.locations import cache_folder, own_text

_WITHDRAWN = {
    "hierarchical": "its test rows are its training rows, so every score on it is too good. "
    "For another set with many labels, use bibtex."
}


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    sha256: str

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def is_at(self, folder: Path) -> bool:
        try:
            return self.matches((folder / self.name).read_bytes())
        except OSError:
            return False


@dataclass(frozen=True)
class Entry:
    name: str
    credit: str
    files: tuple[RemoteFile, ...]

    @property
    def folder(self) -> Path:
        return cache_folder() / "data" / self.name

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def is_cached(self) -> bool:
        """A quick look; `fetch` checks the content."""
        return all(os.access(self.folder / file.name, os.R_OK) for file in self.files)


@cache
def entries() -> dict[str, Entry]:
    listing = tomllib.loads(own_text("io/catalogue.toml"))
    return {
        name: Entry(
            name,
            entry["credit"],
            tuple(
                RemoteFile(
                    file,
                    f"{entry['folder']}/{about.get('as', file)}",
                    about["bytes"],
                    about["sha256"],
                )
                for file, about in entry["files"].items()
            ),
        )
        for name, entry in listing.items()
    }


def refuse_if_withdrawn(name: str) -> None:
    if reason := _WITHDRAWN.get(name.lower()):
        raise InputError(f"{quoted(name)} is not in the catalogue any more: {reason}")


def entry_named(name: str) -> Entry:
    refuse_if_withdrawn(name)
    if name.lower() not in entries():
        raise InputError(
            f"The catalogue has no set {quoted(name)}.{near_match(name, entries())} "
            f"It has {', '.join(entries())}."
        )
    return entries()[name.lower()]


def fetch(name: str, *, progress: Callable[[int, int], None] | None = None) -> Path:
    """The folder of a catalogue set, downloading the files that are absent or damaged.

    `progress` receives the bytes done and the total. MLFS_MIRROR names a server that holds
    each file at <mirror>/<set>/<file>.
    """

    def report(received: int) -> None:
        if progress:
            progress(done + received, entry.size)

    entry, done = entry_named(name), 0
    for file in entry.files:
        if not file.is_at(entry.folder):
            try:
                # First, so that nobody waits for a download that cannot be kept.
                entry.folder.mkdir(parents=True, exist_ok=True)
                write_atomically(entry.folder / file.name, _content(entry, file, report))
            except OSError as error:
                raise InputError(
                    f"{file.name} cannot be saved in {entry.folder}: {error.strerror or error}. "
                    "Set MLFS_CACHE to a folder that you can write to."
                ) from error
        done += file.size
    return entry.folder


def _content(entry: Entry, file: RemoteFile, report: Callable[[int], None]) -> bytes:
    # Imported here because it is slow to import and most runs never need it.
    from mlfs.io.downloading import DownloadError, download

    mirror = os.environ.get("MLFS_MIRROR", "").rstrip("/")
    url = f"{mirror}/{entry.name}/{file.name}" if mirror else file.url
    try:
        if not file.matches(content := download(url, file.size, report)):
            raise DownloadError("its checksum is wrong")
    except DownloadError as error:
        advice = f"check MLFS_MIRROR ({mirror})" if mirror else "set MLFS_MIRROR"
        wanted = "\n".join(f"  {file.name} from {file.url}" for file in entry.files)
        raise InputError(
            f"{file.name} could not be downloaded: {error}. Try again, {advice}, or put "
            f"these files in {entry.folder}:\n{wanted}"
        ) from error
    return content
