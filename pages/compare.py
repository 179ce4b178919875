"""Compare methods on data sets."""

import streamlit as st

from mlfs.ui import frame, studies
from mlfs.ui.comparing import form, results, saved
from mlfs.ui.run_panel import run_panel, show_progress

frame.enter()

shown = studies.shown_results()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare", anchor=False)
    saved.popover()
with st.container(key="sentence"):
    results.sentence(shown)
with st.container(border=True):
    study = form.draw()
    run_panel(studies.COMPARE, "Run comparison", study, form.KEYS)
with st.container(key="results-area"):
    if shown.kind == studies.EXAMPLE:
        show_progress(shown.run)
    results.draw(shown.results)
