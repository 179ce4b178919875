"""A text file's lines, a few at a time, so that they are never all strings at once."""

from collections.abc import Iterable, Iterator

from mlfs.io.files import File

Line = tuple[int, str]
_BATCH_CHARACTERS = 1_000_000


def lines_of(file: File) -> Iterator[Line]:
    """The lines with their numbers. How far they have got is reported as progress."""
    number = 1
    for stretch in file.stretches(_BATCH_CHARACTERS):
        lines = stretch.removesuffix("\n").split("\n")
        yield from enumerate(lines, number)
        number += len(lines)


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
