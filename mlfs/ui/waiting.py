"""How a page asks for a job, and what the visitor sees while it is under way.

A `key` names the work and holds all its input. Results are shared, so nobody may change one.
"""

import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import streamlit as st

from mlfs.ui import jobs
from mlfs.ui.jobs import Job
from mlfs.ui.memory import by_content
from mlfs.ui.tabs import tab

T = TypeVar("T")
_POLL_SECONDS = 0.5
# Quick work moves nothing on the page.
_QUIET_SECONDS = 0.3
# Drawing figures more often would take the processor from the work.
_REDRAW_SECONDS = 1.5


def result_of(
    key: object,
    work: Callable[[], T],
    doing: str,
    seconds: float = 0,
    cancel: Callable[[], None] | None = None,
) -> T:
    """For work that the page cannot go on without. `seconds` is a rough estimate of it.

    `cancel` is for a button beside the bar, and must keep the page from asking again.
    """
    own, job = tab(), _shown(key)
    if job is None or job.is_active or job.is_stopped:
        job = _start(key, work, seconds)
        # A click has ended the last wait. Quick clicks must not fill the queue with stale work.
        if (stale := own.awaited) and stale is not job:
            stale.leave(own.visitor, own.name)
        own.awaited = job
    if not job.wait(_QUIET_SECONDS):
        place = st.empty()
        with place.container(horizontal=True, vertical_alignment="center"):
            bar = st.empty()
            if cancel:
                st.button("Cancel", f"cancel {id(job)}", on_click=cancel)
        while job.is_active:
            bar.progress(job.share, f"{doing} {job.status}")
            job.wait(_QUIET_SECONDS)
        place.empty()
    return result_of(key, work, doing, seconds) if job.is_stopped else cast(T, _outcome(job))


def in_background(
    key: object, work: Callable[[], T], doing: str, seconds: float = 0, button: str | None = None
) -> T | None:
    """The result or, until then, the latest partial one. The page is drawn again as they come.

    Work with a `button` waits for a press, and goes on when the visitor leaves the page.
    """
    own, job = tab(), _shown(key)
    is_cancelled = bool(job and (job.is_stopped or own.visitor in job.cancelled_by))
    if is_cancelled or (button and job is None):
        label, place = "Cancelled. Start again" if is_cancelled else str(button), st.empty()
        look: dict[str, Any] = {"type": "primary", "icon": ":material/play_arrow:"}
        if not place.button(label, f"start {hash(by_content(key))}", **look if button else {}):
            return None
        place.empty()
        job = _start(key, work, seconds)
        if button:
            if (earlier := own.started.get(button)) and earlier is not job:
                earlier.leave(own.visitor, button)
            own.started[button] = job
            job.follow(own.visitor, button)
    elif job is None or job.is_active:
        job = _start(key, work, seconds)
    if job.wait(0 if job.result is not None else _QUIET_SECONDS / 3):
        return _outcome(job)
    partial = job.result
    watch(job, doing, partial, lambda: job.cancel(own.visitor))
    return partial


def watch(job: Job[Any], doing: str, shown: object, cancel: Callable[[], None] | None) -> None:
    """A moving bar. The page is drawn again when the job ends, or has better than is `shown`."""
    drawn, is_drawing_page, visitor = time.monotonic(), True, tab().visitor

    @st.fragment(run_every=_POLL_SECONDS)
    def bar() -> None:
        is_due = shown is None or time.monotonic() - drawn > _REDRAW_SECONDS
        has_news = is_due and job.result is not shown
        if not is_drawing_page and (has_news or not job.is_active or visitor in job.cancelled_by):
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.share, f"{doing} {job.status}")
            if cancel:
                st.button("Cancel", f"cancel {id(job)}", on_click=cancel)

    bar()
    is_drawing_page = False


def _shown(key: object) -> Job[Any] | None:
    own, key = tab(), by_content(key)
    own.asked.add(key)
    if job := jobs.find(key) or own.jobs.get(key):
        own.jobs[key] = job
    return job


def _start(key: object, work: Callable[[], T], seconds: float) -> Job[T]:
    own, key = tab(), by_content(key)
    job = own.jobs[key] = jobs.start(key, work, seconds, (own.visitor, own.name))
    return job


def _outcome(job: Job[T]) -> T | None:
    if job.problem:
        # A copy, since an error that is raised gathers the frames that it passes.
        error = type(job.problem).__new__(type(job.problem), *job.problem.args)
        vars(error).update(vars(job.problem))
        raise error
    return job.result
