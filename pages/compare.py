"""Compare methods on data sets."""

import streamlit as st

from mlfs.ui import frame, studies
from mlfs.ui.comparing import form, result_tabs, saved
from mlfs.ui.run_panel import run_panel, show_progress

frame.enter()

shown = studies.shown_results()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare", anchor=False)
    saved.popover()
with st.container(key="sentence"):
    result_tabs.sentence(shown)
with st.container(horizontal=True, gap="medium"):
    controls, outcome = st.container(border=True, width=370), st.container(key="outcome")
with controls:
    study = form.draw(outcome)
    run_panel(studies.COMPARE, "Run comparison", study, form.KEYS, status=outcome)
with outcome:
    if shown.kind == studies.EXAMPLE:
        show_progress(shown.run)
    if shown.kind != studies.OWN and study and study != shown.results.study:
        st.caption("These results are not for your settings yet. Run the comparison to see yours.")
    result_tabs.draw(shown.results)
