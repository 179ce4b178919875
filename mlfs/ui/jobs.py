"""Work that goes on in the background, whatever the page does meanwhile."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from mlfs.errors import InputError
from mlfs.progress import Cancelled, watching

T = TypeVar("T")
# Before this much is done, an estimate says more about starting up than about the work.
_LEAST_SHARE_TO_ESTIMATE = 0.1


class Job(Generic[T]):
    """`work` reports through `mlfs.progress`. `request` is what it was started for."""

    def __init__(self, work: Callable[[], T], request: Any = None) -> None:
        self.request = request
        self.result: T | None = None
        self.problem = ""
        self._share = 0.0
        self.is_cancelled = False
        self._started = time.monotonic()
        self._thread = threading.Thread(target=self._work, args=(work,), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    @property
    def share(self) -> float:
        return self._share

    @property
    def status(self) -> str:
        if self.share < _LEAST_SHARE_TO_ESTIMATE:
            return f"{self.share:.0%}"
        seconds = (time.monotonic() - self._started) * (1 - self.share) / self.share
        minutes, seconds = divmod(round(seconds), 60)
        return f"{self.share:.0%}, about {minutes}:{seconds:02d} left"

    def cancel(self) -> None:
        self.is_cancelled = True

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _watch(self, share: float) -> None:
        if self.is_cancelled:
            raise Cancelled
        self._share = min(max(share, self._share), 1.0)

    def _work(self, work: Callable[[], T]) -> None:
        try:
            with watching(self._watch):
                self.result = work()
        except Cancelled:
            pass
        except (InputError, OSError) as error:
            self.problem = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("Background work failed")
            self.problem = f"The work stopped: {type(error).__name__}: {error}"
