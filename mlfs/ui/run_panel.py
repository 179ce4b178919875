"""The button that starts a comparison, beside its progress."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from mlfs.study.runner import Experiment
from mlfs.ui.frame import reporting_bad_input, show_problem
from mlfs.ui.jobs import Job
from mlfs.ui.runs import Run, show_progress
from mlfs.ui.waiting import watch
from mlfs.ui.workspace import workspace

T = TypeVar("T")
# Long enough for saved results to be read, so that they appear with no progress bar in between.
_FIRST_WAIT_SECONDS = 0.3


def run_panel(
    slot: str, label: str, make_experiment: Callable[[], Experiment], request: object
) -> Run | None:
    """Gives the visitor's latest run in this slot. A request that is refused leaves it in place."""
    run = workspace().runs.get(slot)
    button, status = st.container(key="run-panel").columns([1, 5], vertical_alignment="center")
    is_busy = bool(run and run.is_running)
    if button.button(
        label,
        type="primary",
        icon=":material/play_arrow:",
        disabled=is_busy,
        key="start-run",
        width="stretch",
    ):
        with reporting_bad_input():
            started = workspace().runs[slot] = Run(make_experiment(), request)
            started.wait(_FIRST_WAIT_SECONDS)
            st.rerun()
    if run:
        with status:
            show_progress(run, is_busy)
            # Compared as text, because Python calls a count of 1 and a share of 1.0 equal.
            if not is_busy and repr(request) != repr(run.request):
                st.badge(
                    "The results below are from earlier settings",
                    icon=":material/history:",
                    color="orange",
                )
        if run.problem:
            show_problem(run.problem)
    return run


def job_panel(
    slot: str, label: str, work: Callable[[], T], request: object, start: bool = False
) -> Job[T] | None:
    """Gives the visitor's latest job in this slot. `start` does not wait for the button."""
    jobs = workspace().jobs
    job = jobs.get(slot)
    is_busy, is_stale = bool(job and job.is_running), bool(job and job.request != request)
    button, status = st.container(key="run-panel").columns([1, 5], vertical_alignment="center")
    is_asked = button.button(
        label,
        "start-run",
        type="primary",
        icon=":material/play_arrow:",
        disabled=is_busy,
        width="stretch",
    )
    if is_asked or (start and (job is None or is_stale)):
        if job:
            job.cancel()
        jobs[slot] = Job(work, request)
        jobs[slot].wait(_FIRST_WAIT_SECONDS)
        st.rerun()
    if job:
        with status:
            if is_busy:
                watch(job, slot)
            elif job.is_cancelled and job.result is None:
                st.caption("Cancelled.")
            elif is_stale:
                st.badge(
                    "The results below are from earlier settings",
                    icon=":material/history:",
                    color="orange",
                )
        if job.problem:
            show_problem(job.problem)
    return job
