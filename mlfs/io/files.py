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
from functools import cached_property, partial
from itertools import filterfalse, islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import numpy as np
from charset_normalizer import from_bytes

from mlfs.errors import InputError, quoted
from mlfs.io import limits
from mlfs.progress import advance

TEXT_TABLES = (".csv", ".tsv", ".tab", ".txt", ".data")
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
PARQUET = (".parquet", ".pq")
LIBSVM = (".svm", ".libsvm", ".svmlight")
MATRIX_FILES = (".mat", ".npz", ".npy")
DATA_SUFFIXES = (".arff", ".dat", *LIBSVM, *MATRIX_FILES, *TEXT_TABLES, *WORKBOOKS, *PARQUET)
COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
)
# Offered more, the detector takes short Italian for Czech.
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1251", "cp1253", "gb18030", "cp932")
_SAMPLE_BYTES = 2**16
_CHUNK_BYTES = 2**22


@dataclass(frozen=True)
class File:
    """`name` is only ever shown or matched, never opened: `content` is the bytes or their path.

    `archive` names the zip that the file came from, if any, and `folder` its place in there.
    `encoding` is the user's word on its text.
    """

    name: str
    content: bytes | Path
    archive: str | None = field(default=None, compare=False)
    folder: str = field(default="", compare=False)
    encoding: str | None = field(default=None, compare=False)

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
        encoding = (
            _codec(self.encoding) if self.encoding else _detected(head) if b"\0" in head else None
        )
        text = head.decode(encoding or "utf-8", errors="replace").removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def read(self) -> bytes:
        content = io.BytesIO()
        content.writelines(self.chunks())
        if not (data := content.getvalue()) or data.isspace():
            raise _empty(self.name)
        return data

    def stretches(self, characters: int, is_quiet: bool = False) -> Iterator[str]:
        """The text in runs of whole lines, with \\n between them. Progress is reported."""
        with self._stream() as stream:
            if stream.read(3) != codecs.BOM_UTF8:
                stream.seek(0)
            text = io.TextIOWrapper(stream, self.text_encoding, errors="replace")
            while stretch := text.read(characters) + text.readline():
                if "\0" in stretch:
                    raise InputError(
                        f"{self.name} has NUL bytes, so it is not text. Save it as UTF-8."
                    )
                yield stretch
                if not is_quiet:
                    advance(stream.tell() / self._survey.size)

    @cached_property
    def text_encoding(self) -> str:
        sample = self._survey.sample
        if self.encoding:
            return _codec(self.encoding)
        # The detector takes no stray byte in UTF-8, and would garble all the rest for it.
        text = sample.decode(errors="ignore")
        n_strays, n_letters = len(sample) - len(text.encode()), sum(c > "\x7f" for c in text)
        return "utf-8" if n_strays <= n_letters and "\0" not in text else _detected(sample)

    @property
    def n_lines(self) -> int:
        """At most so many."""
        return self._survey.n_lines

    @property
    def notes(self) -> list[str]:
        """On its text, once that has been read."""
        if "text_encoding" not in vars(self):
            return []
        said = f"Read {self.name} as {self.text_encoding}"
        if "\ufffd" in self._survey.sample.decode(self.text_encoding, "replace")[:-1]:
            return [f"{said}, with \ufffd for bytes that are not. Name any other in `encoding=`."]
        is_usual = self.encoding or self.text_encoding.startswith(("utf", "cp1252"))
        return [] if is_usual else [f"{said}. If letters look wrong, give `encoding=`."]

    @cached_property
    def _survey(self) -> "_Survey":
        size, n_lines, is_blank, sample, rest = 0, 1, True, b"", b""
        for chunk in self.chunks():
            if not size and b"\0" in chunk[:_SAMPLE_BYTES]:
                sample = chunk[:_SAMPLE_BYTES]
            size, is_blank = (
                size + len(chunk),
                is_blank and not chunk.removeprefix(codecs.BOM_UTF8).strip(),
            )
            n_lines += count_of(b"\n", chunk)
            n_lines += count_of(b"\r", chunk) and count_of(b"\r", chunk) - chunk.count(b"\r\n")
            # Only the lines with other letters than ASCII tell anything.
            if len(sample) < min(size, _SAMPLE_BYTES) and (rest or not chunk.isascii()):
                *lines, rest = (rest + chunk).splitlines(keepends=True)
                sample += b"".join(islice(filterfalse(bytes.isascii, lines), 1_000))
                rest = b"" if rest.isascii() or len(rest) > _CHUNK_BYTES else rest
        if is_blank:
            raise _empty(self.name)
        return _Survey(size, n_lines, sample + rest if b"\0" not in sample else sample)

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


class _Survey(NamedTuple):
    size: int
    n_lines: int
    sample: bytes


def _detected(sample: bytes) -> str:
    wide = ["utf_16_le", "utf_16_be", "utf_32"] if b"\0" in sample else []
    best = from_bytes(sample, cp_isolation=[*ENCODINGS, *wide]).best()
    return _codec(best.encoding) if best else "cp1252"


def _codec(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise InputError(
            f"`encoding=` {quoted(name)} is unknown. Usual ones are {', '.join(ENCODINGS)}."
        ) from None
    return codecs.lookup(name).name


def count_of(mark: bytes, chunk: bytes) -> int:
    """NumPy counts far faster than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == mark[0])) if mark in chunk else 0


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
