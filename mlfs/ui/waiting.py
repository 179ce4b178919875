"""What a visitor sees while work is under way."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import streamlit as st

from mlfs.progress import watching
from mlfs.ui.jobs import Job

_POLL_SECONDS = 0.5
_QUIET_SECONDS = 0.3
# Drawing figures more often would take the processor from the work.
_REDRAW_SECONDS = 1.5


@contextmanager
def progress_bar(doing: str) -> Iterator[None]:
    """For work that holds up the page. Any click on the page stops it at its next report."""
    drawn, bar = time.monotonic(), None

    def draw(share: float) -> None:
        nonlocal drawn, bar
        if time.monotonic() - drawn < _QUIET_SECONDS:
            return
        # Made only now, so that quick work moves nothing on the page.
        if bar is None:
            shown.close()
            bar = st.empty()
            shown.callback(bar.empty)
        bar.progress(min(share, 1.0), doing)
        drawn = time.monotonic()

    with ExitStack() as shown, watching(draw):
        shown.enter_context(st.spinner(doing))
        yield


def watch(
    job: Job[Any], key: str | None, doing: str = "", news: Callable[[], object] = lambda: None
) -> None:
    """A moving bar. The page is drawn again when the job ends or `news` changes.

    `key` is that of the Cancel button, which work that visitors share does not get.
    """
    shown, drawn, is_drawing_page = news(), time.monotonic(), True

    @st.fragment(run_every=_POLL_SECONDS)
    def bar() -> None:
        has_news = time.monotonic() - drawn > _REDRAW_SECONDS and news() != shown
        if not is_drawing_page and (has_news or not job.is_running):
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.share, "Stopping…" if job.is_cancelled else f"{doing} {job.status}")
            if key:
                st.button("Cancel", f"cancel {key}", on_click=job.cancel, disabled=job.is_cancelled)

    bar()
    is_drawing_page = False
