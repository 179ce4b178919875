"""How far a long computation is, told to whoever watches it, who may also stop it.

Work reports through `tracked` and `advance`, and need not know whether anyone listens. A watcher
belongs to one thread, so report where a pool's results are collected, not inside the pool.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Watcher = Callable[[float], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
# Before so much of the work, start-up costs such as compiling would swamp an estimate.
_SHARE_FOR_AN_ESTIMATE = 0.08


class Cancelled(BaseException):
    """Raised by a watcher to stop the work. Like Ctrl-C, it passes `except Exception`."""


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    """Call `watcher` with the share, from 0 to 1, that is done of the work in this block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """The work in this block is the part from `start` to `end` of the work around it."""
    outer = _watcher.get()
    with watching(outer and (lambda share: outer(start + share * (end - start)))):
        yield
    advance(end)


def advance(share: float) -> None:
    """Say that this share of the current stage is done. Call it at least once a second."""
    if watcher := _watcher.get():
        watcher(share)


def tracked(items: Iterable[T], total: int) -> Iterator[T]:
    """`items`, as `total` equal parts of the current stage."""
    for done, item in enumerate(items):
        advance(done / total)
        yield item
    advance(1)


def seconds_left(seconds: float, share: float) -> float | None:
    """After so many seconds for this share of the work; None until there is a basis for it."""
    return seconds * (1 - share) / share if _SHARE_FOR_AN_ESTIMATE <= share < 1 else None


def with_time_left(text: str, seconds: float | None) -> str:
    if seconds is None:
        return text
    minutes, rest = divmod(max(round(seconds), 1), 60)
    return f"{text}, about {minutes}:{rest:02d} left"
