"""A text file's lines, a few at a time, so that they are never all strings at once."""

import re
from collections.abc import Iterable, Iterator

from mlfs.io.files import File
from mlfs.progress import advance

Line = tuple[int, str]
_BATCH_CHARACTERS = 1_000_000
_BREAK = re.compile(r"\r\n?|\n")


def lines_of(file: File) -> Iterator[Line]:
    """The lines with their numbers. How far they have got is reported as progress."""
    text, start, number = file.text(), 0, 1
    while start < len(text):
        advance(start / len(text))
        cut = _BREAK.search(text, start + _BATCH_CHARACTERS)
        end = cut.end() if cut else len(text)
        stretch = text[start:end].replace("\r\n", "\n").replace("\r", "\n")
        lines = stretch.removesuffix("\n").split("\n")
        yield from enumerate(lines, number)
        start, number = end, number + len(lines)


def batched(lines: Iterable[Line]) -> Iterator[list[Line]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line[1]) + 1
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
