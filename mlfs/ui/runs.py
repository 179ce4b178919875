"""A study running in the background."""

import time
from collections.abc import Callable

import joblib

from mlfs.evaluation import warm_up
from mlfs.study.results import Results
from mlfs.study.runner import Progress, Runner
from mlfs.study.store import shared_store
from mlfs.study.study import Study
from mlfs.ui.jobs import Job


class Run(Job[None]):
    """`on_end` gets what is finished, however the run ends."""

    def __init__(self, study: Study, on_end: Callable[[Results], None] = lambda _: None) -> None:
        self.study, self.runner = study, Runner(study)
        self.fingerprint = study.fingerprint
        self._snapshot = -1, self.runner.results()
        store = shared_store()

        def work() -> None:
            try:
                # One core is left to the pages.
                self.runner.run(
                    store, max(joblib.cpu_count() - 1, 1), report=self._wait_for_kernels
                )
            finally:
                on_end(self.results)

        super().__init__(work)

    @property
    def share(self) -> float:
        return self.runner.progress.share

    @property
    def status(self) -> str:
        return str(self.runner.progress)

    @property
    def results(self) -> Results:
        """What is finished. The same object while nothing changes, so its tables are built once."""
        done = self.runner.progress.done
        if self._snapshot[0] != done:
            self._snapshot = done, self.runner.results()
        return self._snapshot[1]

    def cancel(self) -> None:
        super().cancel()
        self.runner.cancel()

    def _wait_for_kernels(self, progress: Progress) -> None:
        """Compiling here would stall every page, and could not be cancelled."""
        while progress.done < progress.total and not (warm_up.kernels_ready() or self.is_cancelled):
            time.sleep(0.1)
