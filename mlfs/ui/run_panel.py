"""The button that starts long work, beside its progress."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlfs.errors import listed
from mlfs.evaluation import warm_up
from mlfs.study.study import Study
from mlfs.ui import parts, studies
from mlfs.ui.frame import show_problem
from mlfs.ui.jobs import Job
from mlfs.ui.runs import Run
from mlfs.ui.study_list import Heading, SavedStudy
from mlfs.ui.waiting import watch
from mlfs.ui.workspace import recalled, workspace

T = TypeVar("T")
# Long enough for saved results to be read, so that they appear with no progress bar in between.
_FIRST_WAIT_SECONDS = 0.3
_GO_ON = "go on"


def run_panel(
    slot: str,
    label: str,
    study: Study | None,
    form: Iterable[str] = (),
    status: DeltaGenerator | None = None,
) -> Run | SavedStudy | None:
    """Gives the study that the visitor has open in this slot.

    `study` is what the page's controls ask for, and `form` their keys, which are saved with it.
    News of the run goes to `status`, or else beside the button.
    """
    own = workspace().studies
    run = own.runs.get(slot)
    is_busy = bool(run and run.is_running)
    is_asked, status = _start_button(label, is_busy or study is None, status)
    if (st.session_state.pop(_GO_ON, None) == slot or is_asked) and study and not is_busy:
        controls = {key: value for key in form if (value := recalled(key)) is not None}
        studies.show(slot, own.start(slot, study, controls).key)
        own.runs[slot].wait(_FIRST_WAIT_SECONDS)
        st.rerun()
    shown = studies.own_study(slot)
    with status:
        if lost := own.lost.get(slot):
            _offer_to_go_on(lost)
        if run and is_busy:
            show_progress(run)
        elif shown:
            is_stale = study is None or study.fingerprint != shown.fingerprint
            if is_stale:
                _stale_badge()
            if run and run is shown and not (is_stale and run.results.is_complete):
                st.caption(_ending(run))
        if run and run.problem:
            show_problem(run.problem)
    return shown


def show_progress(run: Run | None) -> None:
    """The page is drawn again as cells finish."""
    if run is None:
        return
    is_own = run in workspace().all_jobs
    doing = "" if is_own else "Computing the example:"
    watch(
        run,
        "study" if is_own else None,
        doing,
        lambda: (run.runner.progress.done, warm_up.kernels_ready()),
    )
    if not warm_up.kernels_ready():
        st.caption("Getting the classifiers ready. After an install, they are compiled once.")


def job_panel(
    slot: str, label: str, work: Callable[[], T], request: object, start: bool = False
) -> Job[T] | None:
    """Gives the visitor's latest job in this slot. `start` does not wait for the button."""
    jobs = workspace().jobs
    job = jobs.get(slot)
    is_busy, is_stale = bool(job and job.is_running), bool(job and job.request != request)
    is_asked, status = _start_button(label, is_busy)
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
                _stale_badge()
        if job.problem:
            show_problem(job.problem)
    return job


def _start_button(
    label: str, is_disabled: bool, status: DeltaGenerator | None = None
) -> tuple[bool, DeltaGenerator]:
    """Whether it was pressed, and the place for news: `status`, or else beside it."""
    row = st.container(horizontal=True, vertical_alignment="center")
    look: dict[str, Any] = {"type": "primary", "icon": ":material/play_arrow:"}
    look["width"] = "stretch" if status else 200
    is_asked = row.button(label, "start-run", disabled=is_disabled, **look)
    return is_asked, status or row.container(key="run-status")


def _stale_badge() -> None:
    text = "The results below are from earlier settings or data"
    st.badge(text, icon=":material/history:", color="orange")


def _ending(run: Run) -> str:
    progress = run.runner.progress
    done, total, reused = progress.done, progress.total, progress.reused
    if done < total or not total:
        return f"Stopped with {done} of {total} done. Run again to finish."
    return f"Finished: {total - reused} computed, {reused} reused, reference lines included."


def _offer_to_go_on(lost: Heading) -> None:
    def go_on() -> None:
        studies.reopen(lost)
        st.session_state[_GO_ON] = lost.slot

    with st.container(horizontal=True, vertical_alignment="center"):
        text = (
            f"The server stopped while it ran {listed(lost.methods, 3)} on "
            f"{listed(lost.datasets, 3)}. What was finished need not be computed again."
        )
        parts.notes([text], st.warning)
        st.button("Go on", on_click=go_on, type="primary")
        st.button("Forget it", on_click=workspace().studies.give_up, args=[lost.slot])
