"""Work on several threads, with results that do not depend on how many."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Event, Lock
from typing import Any, TypeVar

from mlfs.progress import Cancelled, advance, stage, watching

T = TypeVar("T")
_SECONDS_BETWEEN_REPORTS = 0.1


@cache
def _blas() -> Any:
    """Finding the libraries takes 10 ms. SciPy brings its own, and only a loaded one is found."""
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class _BlasLimit:
    """The limit is the whole process's, so the first holder sets it and the last restores it."""

    def __init__(self) -> None:
        self._lock, self._holders, self._restore = Lock(), 0, ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold BLAS to one thread, so that the order of its sums is fixed. Any thread may."""
        with self._lock:
            if not self._holders:
                self._restore.enter_context(_blas().limit(limits=1))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._restore.close()


one_blas_thread = _BlasLimit().held


def each(work: Callable[[Any], T], items: Sequence[Any], threads: int = 1) -> Iterator[T]:
    """`work` of each item, in order, as equal parts of the current stage.

    `work` may report its own progress, and is stopped there when the caller is.
    """
    if threads > 1 and len(items) > 1:
        yield from _side_by_side(work, items, threads)
        return
    for index, item in enumerate(items):
        with stage(index / len(items), (index + 1) / len(items)):
            result = work(item)
        yield result


def _side_by_side(work: Callable[[Any], T], items: Sequence[Any], threads: int) -> Iterator[T]:
    shares, stopped = [0.0] * len(items), Event()

    def run(index: int) -> T:
        def note(share: float) -> None:
            if stopped.is_set():
                raise Cancelled
            shares[index] = share

        with watching(note), stage(0, 1):
            return work(items[index])

    pool = ThreadPoolExecutor(threads)
    try:
        pending: deque[Future[T]] = deque(pool.submit(run, index) for index in range(len(items)))
        while pending:
            if wait([pending[0]], _SECONDS_BETWEEN_REPORTS).done:
                yield pending.popleft().result()
            advance(sum(shares) / len(items))
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
