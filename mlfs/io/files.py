"""Files from disk or from an upload, unpacked in memory and within the limits."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

from mlfs.errors import InputError
from mlfs.io import limits
from mlfs.progress import advance

TEXT_TABLES = (".csv", ".tsv", ".tab", ".txt")
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
PARQUET = (".parquet", ".pq")
LIBSVM = (".svm", ".libsvm", ".svmlight")
MATRIX_FILES = (".mat", ".npz", ".npy")
DATA_SUFFIXES = (".arff", ".dat", *LIBSVM, *MATRIX_FILES, *TEXT_TABLES, *WORKBOOKS, *PARQUET)
COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_MARKS = {
    **dict.fromkeys([codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE], "utf-32"),
    **dict.fromkeys([codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE], "utf-16"),
}
_CHUNK_BYTES = 2**22


@dataclass(frozen=True)
class File:
    """`name` is only ever shown or matched, never opened: `content` is the bytes or their path.

    `archive` names the zip that the file came from, if any, and `folder` its place in there.
    """

    name: str
    content: bytes | Path
    archive: str | None = field(default=None, compare=False)
    folder: str = field(default="", compare=False)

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
        return name.with_suffix("") if self._unpacker else name

    @property
    def _unpacker(self) -> Callable[..., Any] | None:
        return COMPRESSIONS.get(PurePosixPath(self.name).suffix.lower())

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes as a stream, whose length is within the limit."""
        if self._unpacker:
            for _ in self.chunks():
                pass
        with self._stream() as stream:
            yield stream

    def chunks(self) -> Iterator[bytes]:
        with self._stream() as stream:
            for chunk in chunks_of(stream):
                limits.BYTES.check(stream.tell(), self.name)
                yield chunk

    def head(self, size: int = 2**16) -> bytes:
        with self._stream() as stream:
            return stream.read(size)

    def first_text(self) -> str:
        """Enough to tell the format by."""
        head = self.head()
        return (
            head.decode(_encoding_of(head), errors="replace")
            .replace("\r\n", "\n")
            .replace("\r", "\n")
        )

    def read(self) -> bytes:
        content = io.BytesIO()
        content.writelines(self.chunks())
        if not (data := content.getvalue()) or data.isspace():
            raise _empty(self.name)
        return data

    def stretches(self, characters: int) -> Iterator[str]:
        """The text in runs of whole lines, with \\n between them. Progress is reported."""
        encoding, size = self._survey()
        with self._stream() as stream:
            if stream.read(3) != codecs.BOM_UTF8:
                stream.seek(0)
            text = io.TextIOWrapper(stream, encoding, errors="replace")
            while stretch := text.read(characters) + text.readline():
                if "\0" in stretch:
                    raise InputError(
                        f"{self.name} has NUL bytes, so it is not text. Save it as UTF-8."
                    )
                yield stretch
                advance(stream.tell() / size)

    def _survey(self) -> tuple[str, int]:
        """Unicode as its byte-order mark says, or UTF-8, or else Windows-1252; and the size."""
        encoding, size, is_blank = _encoding_of(self.head(4)), 0, True
        decoder = codecs.getincrementaldecoder(encoding)()
        for chunk in chain(self.chunks(), [b""]):
            size, is_blank = size + len(chunk), is_blank and not chunk.strip()
            try:
                # Plain ASCII, with no character begun before it, needs no look.
                if not chunk.isascii() or decoder.getstate()[0] or encoding != "utf-8-sig":
                    decoder.decode(chunk, final=not chunk)
            except UnicodeDecodeError:
                encoding = "cp1252"
        if is_blank:
            raise _empty(self.name)
        return encoding, size

    @contextmanager
    def _stream(self) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            stream = stack.enter_context(self._stored())
            limits.BYTES.check(stream.seek(0, io.SEEK_END), self.name)
            stream.seek(0)
            try:
                yield stack.enter_context(self._unpacker(stream)) if self._unpacker else stream
            except _DAMAGE as error:
                raise damaged(self.name, error) from error

    def _stored(self) -> IO[bytes]:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            return self.content.open("rb")
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror}.") from error


def _encoding_of(data: bytes) -> str:
    return next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8-sig")


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, _CHUNK_BYTES), b"")


def _empty(name: str) -> InputError:
    return InputError(f"{name} is empty. Save or download it again.")


def damaged(name: str, error: Exception) -> InputError:
    return InputError(
        f"{name} is damaged, or is not what its name says ({error}). Save or download it again."
    )


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    """For a library's reader, which reports damage with many kinds of error."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise damaged(name, error) from error


def open_archive(name: str, data: bytes | IO[bytes]) -> zipfile.ZipFile:
    """A zip whose declared sizes are within the limits; zipfile reads no further than those."""
    with reporting_damage(name):
        archive = zipfile.ZipFile(io.BytesIO(data) if isinstance(data, bytes) else data)
    limits.ARCHIVE_FILES.check(len(archive.filelist), name)
    limits.BYTES.check(sum(member.file_size for member in archive.filelist), name)
    return archive
