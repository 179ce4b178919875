"""`Job`: background work, known by the content of its input and shared by all who ask for it."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakValueDictionary

from mlfs.errors import InputError
from mlfs.progress import Cancelled, watching
from mlfs.ui.memory import Cache
from mlfs.ui.turns import Queue

T = TypeVar("T")
# Before this much is done, an estimate says more about starting up than about the work.
_LEAST_SHARE_TO_ESTIMATE = 0.1
_POLL_SECONDS = 0.1

queue, finished = Queue(), Cache()
_jobs: WeakValueDictionary[Hashable, "Job[Any]"] = WeakValueDictionary()
_lock = threading.RLock()
_current: ContextVar["Job[Any]"] = ContextVar("job")


class Gauge(Protocol):
    """Progress that work measures by itself. As text, it says how far the work is."""

    @property
    def share(self) -> float: ...


class Job(Generic[T]):
    """`result` is the latest that the work published and, once it has ended, what it gave.

    A follower is a visitor with a reason to want the result. The job stops when the last leaves.
    Work that does not report through `mlfs.progress` sets `gauge` and `on_stop`.
    """

    def __init__(self, key: Hashable, visitor: str, seconds: float) -> None:
        self.key = key
        self.result: T | None = None
        self.problem: InputError | None = None
        self.gauge: Callable[[], Gauge] | None = None
        self.on_stop: Callable[[], object] = lambda: None
        self.is_stopped = False
        self.cancelled_by: set[str] = set()
        self._followers: dict[tuple[str, str], Callable[[], object] | None] = {}
        self._share, self._started = 0.0, 0.0
        # Work is over a moment before it has ended for pages: its followers are told in between.
        self._is_over, self._ended = False, threading.Event()
        self._ticket = queue.join(visitor, seconds)

    @property
    def is_active(self) -> bool:
        return not self._ended.is_set()

    @property
    def share(self) -> float:
        return self.gauge().share if self.gauge else self._share

    @property
    def status(self) -> str:
        place = queue.place(self._ticket)
        return ". ".join(
            filter(None, [self._progress, f"Waiting, number {place} in line" * bool(place)])
        )

    @property
    def _progress(self) -> str:
        if self.gauge:
            return str(self.gauge())
        if (share := self._share) < _LEAST_SHARE_TO_ESTIMATE:
            return f"{share:.0%}" if self._started else ""
        left = (time.monotonic() - self._started) * (1 - share) / share
        minutes, seconds = divmod(round(left), 60)
        return f"{share:.0%}, about {minutes}:{seconds:02d} left"

    def wait(self, seconds: float) -> bool:
        """Gives whether it has ended."""
        return self._ended.wait(seconds)

    def follow(self, visitor: str, reason: str, on_end: Callable[[], object] | None = None) -> None:
        """`on_end` is called if the work ends by itself, before any page learns of that."""
        with _lock:
            if not self._is_over:
                self._followers[visitor, reason] = on_end
                return
        if on_end:
            on_end()

    def leave(self, visitor: str, reason: str) -> None:
        with _lock:
            self._followers.pop((visitor, reason), None)
            if not (self._is_over or self._followers):
                self.is_stopped = True
                self.on_stop()
                self._forget()

    def cancel(self, visitor: str) -> None:
        """For all of this visitor's tabs. It goes on for other visitors."""
        with _lock:
            self.cancelled_by.add(visitor)
            for follower in [found for found in self._followers if found[0] == visitor]:
                self.leave(*follower)

    def publish(self, partial: T) -> None:
        self.result = partial

    def give_way(self, until: Callable[[], bool] = lambda: True) -> None:
        """For the work to call between its pieces, while it holds no lock."""
        if not until():
            queue.give_up_turn(self._ticket, step_aside=True)
            while not until():
                self._watch(0)
                time.sleep(_POLL_SECONDS)
        queue.give_up_turn(self._ticket)
        self._await_turn()

    def _await_turn(self) -> None:
        while not self._ticket.has_turn.wait(_POLL_SECONDS):
            self._watch(0)
        self._watch(0)

    def _watch(self, share: float) -> None:
        if self.is_stopped:
            raise Cancelled
        self._share = min(max(share, self._share), 1.0)

    def _run(self, work: Callable[[], T]) -> None:
        _current.set(self)
        is_lasting = False
        try:
            self._await_turn()
            self._started = time.monotonic()
            with watching(self._watch):
                self.result = work()
            is_lasting = True
        except Cancelled:
            pass
        except InputError as error:
            # A traceback would keep all that the work had made in memory.
            error.__cause__ = error.__context__ = None
            self.problem, is_lasting = error.with_traceback(None), True
        except Exception as error:
            logging.getLogger(__name__).exception("Background work failed")
            self.problem = InputError(f"The work stopped: {type(error).__name__}: {error}")
        finally:
            queue.leave(self._ticket)
            self._end(is_lasting := is_lasting and not self.is_stopped)
        if is_lasting:
            finished.keep(self)

    def _end(self, is_lasting: bool) -> None:
        """What is not `lasting`, such as a lack of memory, is tried again for the next to ask."""
        with _lock:
            if not is_lasting:
                self._forget()
            self._is_over, callbacks = True, list(self._followers.values())
            self._followers.clear()
        try:
            for on_end in filter(None, callbacks):
                on_end()
        finally:
            self._ended.set()

    def _forget(self) -> None:
        with _lock:
            if _jobs.get(self.key) is self:
                del _jobs[self.key]


def find(key: Hashable) -> Job[Any] | None:
    if job := _jobs.get(key):
        finished.touch(job)
    return job


def start(
    key: Hashable,
    work: Callable[[], T],
    seconds: float,
    follower: tuple[str, str],
    again: bool = False,
) -> Job[T]:
    """The job with this key, new if there is none. `again` does not take one that has ended."""
    with _lock:
        job = find(key)
        if job is None or (again and job._is_over):
            job = _jobs[key] = Job(key, follower[0], seconds)
            threading.Thread(target=job._run, args=[work], daemon=True).start()
        job.cancelled_by.discard(follower[0])
        job.follow(*follower)
        return job


def current_job() -> Job[Any]:
    """The job whose work is calling."""
    return _current.get()


def publish(partial: object) -> None:
    """Let pages show this until there is a better result."""
    current_job().publish(partial)


def give_way(until: Callable[[], bool] = lambda: True) -> None:
    """Let waiting jobs go first, and wait without a turn `until` something holds."""
    current_job().give_way(until)
