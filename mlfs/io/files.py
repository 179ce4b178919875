"""Files from disk or from an upload, unpacked in memory and within the limits."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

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
# In Western text a byte past ASCII stands alone, or is one of two inside a word.
_ACCENTS = re.compile(
    rb"(?<![\x80-\xff])[\x80\x85\x91-\x97\xa0-\xff](?![\x80-\xff])"
    rb"|(?<=[a-z])[\xc0-\xff]{2}(?=[a-z])"
)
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

    def head(self, size: int = _SAMPLE_BYTES) -> bytes:
        with self._stream() as stream:
            return stream.read(size)

    def first_text(self) -> str:
        """Enough to tell the format by."""
        head = self.head()
        encoding = self.text_encoding if self.encoding or b"\0" in head else "utf-8"
        text = head.decode(encoding, errors="replace").removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def read(self) -> bytes:
        content = io.BytesIO()
        content.writelines(self.chunks())
        return content.getvalue()

    def stretches(self, characters: int, is_quiet: bool = False) -> Iterator[str]:
        """The text in runs of whole lines, with \\n between them. Progress is reported."""
        with self._stream() as stream:
            if stream.read(3) != codecs.BOM_UTF8:
                stream.seek(0)
            text = io.TextIOWrapper(stream, self.text_encoding, errors="replace")
            while stretch := text.read(characters) + text.readline():
                if "\0" in stretch:
                    raise InputError(
                        f"{self.name} has NUL bytes, so it is not text. If it is a workbook or an "
                        "archive, give it that suffix. Otherwise save it as UTF-8."
                    )
                yield stretch
                if not is_quiet:
                    advance(stream.tell() / self.extent[0])

    @cached_property
    def text_encoding(self) -> str:
        return _codec(self.encoding or _detected(self._sample))

    @cached_property
    def extent(self) -> tuple[int, int]:
        """The bytes when unpacked, and at most how many lines those make."""
        size, n_lines = 0, 1
        for chunk in self.chunks():
            size, n_lines = size + len(chunk), n_lines + count_of(b"\n", chunk)
            n_lines += count_of(b"\r", chunk) and count_of(b"\r", chunk) - chunk.count(b"\r\n")
        return size, n_lines

    @property
    def notes(self) -> list[str]:
        """On its text, once that has been read."""
        if "text_encoding" not in vars(self):
            return []
        said = f"Read {self.name} as {self.text_encoding}"
        if "\ufffd" in self._sample.decode(self.text_encoding, "replace")[:-1]:
            return [f"{said}, with \ufffd for bytes that are not. Name any other in `encoding=`."]
        is_usual = self.encoding or self.text_encoding.startswith(("utf", "cp1252"))
        return [] if is_usual else [f"{said}. If letters look wrong, give `encoding=`."]

    @cached_property
    def _sample(self) -> bytes:
        """Only lines that are not ASCII tell anything, unless NUL bytes show wide characters."""
        if b"\0" in (head := self.head()):
            return head
        lines = (line for c in self.chunks() if not c.isascii() for line in c.splitlines(True))
        return b"".join(islice((line for line in lines if not line.isascii()), 1_000))

    @contextmanager
    def _stream(self) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            stream = stack.enter_context(self._stored())
            limits.BYTES.check(stream.seek(0, io.SEEK_END), self.name)
            stream.seek(0)
            try:
                yield stack.enter_context(self._unpacker(stream)) if self._unpacker else stream
            except _DAMAGE as error:
                raise _damaged(self.name, error) from error

    def _stored(self) -> IO[bytes]:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            return self.content.open("rb")
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror}.") from error


def _detected(sample: bytes) -> str:
    """Left to itself, the detector rules out UTF-8 for one stray byte, and reads café as cafй."""
    text, top = sample.decode(errors="ignore"), sample[:_SAMPLE_BYTES]
    n_strays = len(sample) - len(text.encode())
    if b"\0" in sample:
        offered = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
    elif n_strays <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    elif 2 * len(b"".join(_ACCENTS.findall(top))) >= sum(byte > 127 for byte in top):
        return "cp1252"
    else:
        # It tells nothing from a few words, but does from the same words over and over.
        offered, sample = list(ENCODINGS[3:]), sample * (1 + 2_000 // len(sample))
    best = from_bytes(sample, cp_isolation=offered).best()
    return best.encoding if best else "cp1252"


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


def _damaged(name: str, error: Exception) -> InputError:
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
        raise _damaged(name, error) from error


def open_archive(name: str, data: bytes | IO[bytes]) -> zipfile.ZipFile:
    """A zip whose declared sizes are within the limits; zipfile reads no further than those."""
    with reporting_damage(name):
        archive = zipfile.ZipFile(io.BytesIO(data) if isinstance(data, bytes) else data)
    limits.ARCHIVE_FILES.check(len(archive.filelist), name)
    limits.BYTES.check(sum(member.file_size for member in archive.filelist), name)
    return archive
