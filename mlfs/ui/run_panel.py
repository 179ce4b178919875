"""The button that starts a comparison, beside its progress."""

from collections.abc import Callable

import streamlit as st

from mlfs.evaluation.grid import Experiment
from mlfs.ui.frame import reporting_bad_input, show_problem
from mlfs.ui.runs import Run, show_progress
from mlfs.ui.workspace import workspace

# Long enough for saved results to be read, so that they appear with no progress bar in between.
_FIRST_WAIT_SECONDS = 0.3


def run_panel(slot: str, label: str, make_experiment: Callable[[], Experiment]) -> Run | None:
    """Gives the visitor's latest run in this slot. A request that is refused leaves it in place."""
    run = workspace().runs.get(slot)
    button, status = st.columns([1, 5], vertical_alignment="center")
    is_busy = bool(run and run.is_running)
    if button.button(
        label, type="primary", icon=":material/play_arrow:", disabled=is_busy, width="stretch"
    ):
        with reporting_bad_input():
            started = workspace().runs[slot] = Run(make_experiment())
            started.wait(_FIRST_WAIT_SECONDS)
            st.rerun()
    if run:
        with status:
            show_progress(run, is_busy)
        if run.problem:
            show_problem(run.problem)
    return run
