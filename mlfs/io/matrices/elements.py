"""The tags of a MATLAB file before v7.3, which SciPy trusts: a damaged one crashes the process."""

import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

HEADER_BYTES = 128
_COMPRESSED, _OPAQUE = 15, 17
# The integers and floats, and UTF-8 for a name.
_PLAIN_TYPES = {*range(1, 8), 9, 12, 13, 16}


@dataclass(frozen=True)
class Element:
    """One variable. It takes `n_packed` bytes after its tag, and `size` when unpacked.

    `head` is its start, unpacked, which has its name and shape.
    """

    tag: struct.Struct
    start: int
    n_packed: int
    size: int
    is_compressed: bool
    head: bytes

    @property
    def is_object(self) -> bool:
        """A string, a table or the like, which SciPy cannot list."""
        return self.tag.unpack_from(self.head, 2 * self.tag.size)[0] & 0xFF == _OPAQUE

    def checked(self, stream: IO[bytes]) -> IO[bytes]:
        """A file of this matrix alone. Raises ValueError if its parts are not numbers."""
        header = stream.read(HEADER_BYTES)
        stream.seek(self.start + self.tag.size * self.is_compressed)
        content = stream.read(self.n_packed + self.tag.size * (not self.is_compressed))
        if self.is_compressed:
            content = zlib.decompressobj().decompress(content, self.tag.size + self.size)
        at = self.tag.size
        while at < len(content):
            kind, size = self.tag.unpack_from(content, at)
            if kind & 0xFFFF not in _PLAIN_TYPES:
                raise ValueError("a matrix has a part of an unknown type")
            # Up to four bytes are held in the tag itself; more are padded to a multiple of eight.
            at += self.tag.size + (0 if kind >> 16 else size + -size % 8)
        return io.BytesIO(header + content)


def elements_of(stream: IO[bytes]) -> Iterator[Element]:
    end = stream.seek(0, io.SEEK_END)
    stream.seek(HEADER_BYTES - 2)
    tag, start = struct.Struct("<II" if stream.read(2) == b"IM" else ">II"), HEADER_BYTES
    while raw := stream.read(tag.size):
        kind, n_packed = tag.unpack(raw)
        if start + n_packed > end:
            raise EOFError("it is cut short")
        head = stream.read(min(n_packed, 4096))
        head = zlib.decompressobj().decompress(head, 1024) if kind == _COMPRESSED else raw + head
        yield Element(tag, start, n_packed, tag.unpack_from(head)[1], kind == _COMPRESSED, head)
        start = stream.seek(start + tag.size + n_packed)
