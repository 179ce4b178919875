"""Files from disk or from an upload, unpacked in memory and within the limits."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from bs4 import UnicodeDammit

from mlfs.errors import InputError
from mlfs.io import limits

TEXT_TABLES = (".csv", ".tsv", ".tab", ".txt")
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
DATA_SUFFIXES = (".arff", ".mat", *TEXT_TABLES, *WORKBOOKS)
COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}
_DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class File:
    """`name` is only ever shown or matched, never opened: `content` is the bytes or their path.

    `archive` names the zip that the file came from, if any.
    """

    name: str
    content: bytes | Path
    archive: str | None = field(default=None, compare=False)

    @classmethod
    def at(cls, path: str | Path) -> "File":
        if not Path(path).is_file():
            raise InputError(f"There is no file {path}. Check the path.")
        return cls(Path(path).name, Path(path))

    @property
    def suffix(self) -> str:
        """The format's suffix in lower case, under any compression."""
        return self._inner_name.suffix.lower()

    @property
    def stem(self) -> str:
        return self._inner_name.stem

    @property
    def _inner_name(self) -> PurePosixPath:
        name = PurePosixPath(self.name)
        return name.with_suffix("") if name.suffix.lower() in COMPRESSIONS else name

    def read(self) -> bytes:
        data = self._stored()
        if opener := COMPRESSIONS.get(PurePosixPath(self.name).suffix.lower()):
            data = self._unpack(opener, data)
        if not data or data.isspace():
            raise InputError(f"{self.name} is empty. Save or download it again.")
        return data

    def text(self) -> str:
        text = UnicodeDammit(self.read(), user_encodings=["utf-8", "windows-1252"]).unicode_markup
        if text is None or "\0" in text:
            raise InputError(f"{self.name} has NUL bytes, so it is not text. Save it as UTF-8.")
        return text

    def _stored(self) -> bytes:
        if isinstance(self.content, bytes):
            limits.check_bytes(len(self.content), self.name)
            return self.content
        try:
            limits.check_bytes(self.content.stat().st_size, self.name)
            return self.content.read_bytes()
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror}.") from error

    def _unpack(self, opener: Callable[..., Any], packed: bytes) -> bytes:
        try:
            # Measure first and keep nothing, so that a refusal costs no memory.
            with opener(io.BytesIO(packed)) as stream:
                while stream.read(2**22):
                    limits.check_bytes(stream.tell(), self.name, "unpacks to")
            with opener(io.BytesIO(packed)) as stream:
                return stream.read()
        except _DAMAGE as error:
            raise damaged(self.name, error) from error


def damaged(name: str, error: Exception) -> InputError:
    return InputError(
        f"{name} is damaged, or is not what its name says ({error}). Save or download it again."
    )


def open_archive(name: str, data: bytes) -> zipfile.ZipFile:
    """A zip whose declared sizes are within the limits; zipfile reads no further than those."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise damaged(name, error) from error
    limits.check_cells(len(archive.filelist), name, "files", limits.MOST_ARCHIVE_FILES)
    limits.check_bytes(sum(member.file_size for member in archive.filelist), name, "unpacks to")
    return archive


def with_archives_opened(files: Iterable[File]) -> list[File]:
    """The files, with each zip replaced by its members."""
    opened = []
    for file in files:
        opened += _members(file) if file.suffix == ".zip" else [file]
    return opened


def _members(file: File) -> list[File]:
    archive, members = open_archive(file.name, file.read()), []
    for member in archive.filelist:
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if is_data_file(path.name):
            is_role = path.parent.name.lower() in ("train", "test")
            name = f"{path.parent.name}-{path.name}" if is_role else path.name
            try:
                with archive.open(member) as stream:
                    members.append(File(name, stream.read(member.file_size), file.name))
            except _DAMAGE as error:
                raise damaged(file.name, error) from error
    return members


def is_data_file(name: str) -> bool:
    """Whether a file found in a folder or zip may be part of a data set."""
    is_litter = not name or name.startswith((".", "~$")) or name.lower().startswith("readme")
    return not is_litter and File(name, b"").suffix in (*DATA_SUFFIXES, ".xml")
