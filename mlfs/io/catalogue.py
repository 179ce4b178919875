"""Public benchmark sets, downloaded on request into the user's cache folder."""

import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import pooch

from mlfs.errors import InputError, near_match, quoted
from mlfs.locations import cache_folder

_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    sha256: str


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
        return all((self.folder / file.name).is_file() for file in self.files)


@cache
def entries() -> dict[str, Entry]:
    listing = tomllib.loads((files("mlfs.io") / "catalogue.toml").read_text(encoding="utf-8"))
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


def entry_named(name: str) -> Entry:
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
    entry, mirror = entry_named(name), os.environ.get("MLFS_MIRROR", "").rstrip("/")
    pooch.get_logger().setLevel("WARNING")
    done = 0
    for file in entry.files:
        meter = _Meter(done, file.size, entry.size, progress)
        # pooch moves a download into place only once its checksum is right.
        try:
            pooch.retrieve(
                f"{mirror}/{entry.name}/{file.name}" if mirror else file.url,
                f"sha256:{file.sha256}",
                file.name,
                entry.folder,
                downloader=pooch.HTTPDownloader(meter, chunk_size=2**16, timeout=_TIMEOUT_SECONDS),
            )
        except (OSError, ValueError) as error:
            raise _download_failed(entry, file, error) from error
        done += file.size
    return entry.folder


def _download_failed(entry: Entry, failed: RemoteFile, error: Exception) -> InputError:
    is_corrupt = not isinstance(error, OSError)
    cause = "its checksum is wrong" if is_corrupt else type(error).__name__
    wanted = "\n".join(f"  {file.name} from {file.url}" for file in entry.files)
    return InputError(
        f"{failed.name} could not be downloaded ({cause}). Try again, set MLFS_MIRROR, or put "
        f"these files in {entry.folder}:\n{wanted}"
    )


@dataclass
class _Meter:
    """The progress bar that pooch expects, reporting to a function."""

    before: int
    size: int
    whole: int
    report: Callable[[int, int], None] | None
    total: int = 0
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        if self.report:
            self.report(self.before + min(self.received, self.size), self.whole)

    def reset(self) -> None:
        """pooch resets a bar only to fill it in one last update."""

    def close(self) -> None:
        """There is nothing to release."""
