"""A comparison running in the background, whatever the page does meanwhile."""

import logging
import threading

import joblib
import streamlit as st

from mlfs.errors import InputError
from mlfs.locations import cache_folder
from mlfs.study.results import Results
from mlfs.study.runner import Experiment
from mlfs.study.store import Store
from mlfs.ui.timers import every

_POLL_SECONDS = 0.8


class Run:
    """`request` is what the form held when the run was started."""

    def __init__(self, experiment: Experiment, request: object) -> None:
        self.request = request
        self.experiment, self.problem = experiment, ""
        self._snapshot = -1, experiment.results()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    @property
    def results(self) -> Results:
        """What is finished. The same object while nothing changes, so its tables are built once."""
        done = self.experiment.progress.done
        if self._snapshot[0] != done:
            self._snapshot = done, self.experiment.results()
        return self._snapshot[1]

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _work(self) -> None:
        try:
            # One core is left to the pages.
            self.experiment.run(Store(cache_folder() / "store"), max(joblib.cpu_count() - 1, 1))
        except (InputError, OSError) as error:
            self.problem = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A comparison failed")
            self.problem = f"The comparison stopped: {type(error).__name__}: {error}"


def show_progress(run: Run, is_running: bool) -> None:
    """Progress with a way to cancel. The page is drawn again as cells finish.

    `is_running` is what the rest of the page was drawn for, which may be out of date already.
    """
    shown, is_cancelled = run.experiment.progress, run.experiment.is_cancelled

    def redraw_on_news() -> None:
        if run.experiment.progress != shown or not run.is_running:
            st.rerun()

    with st.container(horizontal=True, vertical_alignment="center"):
        if is_running:
            text = "Finishing what is under way…" if is_cancelled else str(shown)
            st.progress(shown.done / shown.total, text)
            st.button("Cancel", on_click=run.experiment.cancel, disabled=is_cancelled)
            every(_POLL_SECONDS, redraw_on_news)
        elif shown.done < shown.total:
            st.caption(f"Stopped with {shown.done} of {shown.total} done. Run again to finish.")
        else:
            computed = shown.total - shown.reused
            st.caption(
                f"Finished: {computed} computed, {shown.reused} reused, reference lines included."
            )
