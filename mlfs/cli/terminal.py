"""What commands write to standard error: notices and progress."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mlfs.errors import with_flags
from mlfs.progress import seconds_left, watching, with_time_left


def printable(text: str) -> str:
    """Text without the control characters by which a name in a file could steer a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def notice(text: str) -> None:
    print(printable(with_flags(text)), file=sys.stderr)


@contextmanager
def progress_bar(text: str) -> Iterator[Callable[[float, str], None]]:
    """Gives a function that shows a share and a text. Only a terminal gets a bar."""
    from tqdm import tqdm

    layout = "{bar:24} {percentage:3.0f}% {desc}"
    with tqdm(desc=text, total=1, bar_format=layout, miniters=0, leave=False, disable=None) as bar:

        def show(share: float, text: str) -> None:
            bar.set_description_str(text, refresh=False)
            bar.update(min(share, 1) - bar.n)

        yield show


@contextmanager
def showing_progress(doing: str) -> Iterator[None]:
    """A bar for the work in this block, which moves as that work reports to `mlfs.progress`."""
    text, started = printable(doing), time.monotonic()

    def watch(share: float) -> None:
        show(share, with_time_left(text, seconds_left(time.monotonic() - started, share)))

    with progress_bar(text) as show, watching(watch):
        yield
