"""The button that starts a study, beside its progress."""

from collections.abc import Collection

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlfs.evaluation import warm_up
from mlfs.study.study import Study
from mlfs.ui import parts
from mlfs.ui.controls import recalled, remember
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.studies.shown import Shown, show
from mlfs.ui.studies.study_list import FINISHED, RUNNING, STOPPED
from mlfs.ui.tabs import tab, workspace
from mlfs.ui.waiting import watch

# Long enough for saved cells to be read, so that they appear with no progress bar in between.
_FIRST_WAIT_SECONDS = 0.3


def run_panel(
    page: str,
    label: str,
    study: Study | None,
    shown: Shown | None,
    form: Collection[str] = (),
    status: DeltaGenerator | None = None,
) -> None:
    """`study` is what the page's controls ask for, and `form` their keys, which are saved with it.

    News of the study that is `shown` goes to `status`, or else beside the button.
    """
    own, heading = workspace(), shown and shown.heading
    is_stale = bool(heading and not (study and study.fingerprint == heading.fingerprint))
    is_busy = bool(heading and shown and shown.job)
    row = None if status else st.container(horizontal=True, vertical_alignment="center")
    is_asked = (row or st).button(
        label,
        "start-run",
        type="primary",
        icon=":material/play_arrow:",
        disabled=is_busy or study is None,
        width=200 if row else "content",
    )
    with status or (row or st).container(key="run-status"), reporting_bad_input():
        # A long study waits for a press, so that its cost is seen first.
        is_implied, tab().is_run_asked = tab().is_run_asked, False
        if study and (is_asked or (is_implied and not study.cost_notice)):
            controls = {key: value for key in form if (value := recalled(key)) is not None}
            started = own.studies.start(page, study, controls, own.token)
            show(page, started.id)
            if running := own.studies.running.get(started.key):
                running[0].wait(_FIRST_WAIT_SECONDS)
            st.rerun()
        if shown and is_busy:
            show_progress(shown)
            return
        if study and (is_stale or not heading or heading.state != FINISHED):
            _state_the_cost(study, may_sample="sample" in form)
        if heading:
            if is_stale:
                text = "The results below are from earlier settings or data"
                st.badge(text, icon=":material/history:", color="orange")
            if heading.state == RUNNING:
                st.warning(
                    "The server stopped during this study. Run it again to go on from there."
                )
            elif heading.ending and (heading.state == STOPPED or not is_stale):
                parts.notes([heading.ending], st.caption)


def _state_the_cost(study: Study, may_sample: bool) -> None:
    if study.cost_notice:
        with st.container(horizontal=True, vertical_alignment="center"):
            parts.notes([study.cost_notice], st.warning)
            if may_sample and (rows := study.suggested_sample):
                label = f"Use a sample of {rows:,} rows"
                st.button(label, on_click=remember, args=("sample", rows))


def show_progress(shown: Shown) -> None:
    """The page is drawn again as cells finish."""
    if not (job := shown.job):
        return
    own, heading = workspace(), shown.heading
    published = shown.snapshot if shown.snapshot and shown.snapshot.progress.total else None
    if heading:
        watch(job, "", published, lambda: own.studies.stop(heading, own.token))
    else:
        watch(job, "Computing the example:", published, None)
    if not warm_up.kernels_ready():
        st.caption("Getting the classifiers ready. After an install, they are compiled once.")
