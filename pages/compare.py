"""Compare methods on data sets."""

import streamlit as st

from mlfs.ui import frame
from mlfs.ui.comparing import form, result_tabs
from mlfs.ui.studies import saved
from mlfs.ui.studies.run_panel import run_panel, show_progress
from mlfs.ui.studies.shown import COMPARE, EXAMPLE, OWN, shown_results

frame.enter()

shown = shown_results()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare", anchor=False)
    saved.popover()
with st.container(key="sentence"):
    result_tabs.sentence(shown)
with st.container(horizontal=True, gap="medium"):
    controls, outcome = st.container(border=True, width=370), st.container(key="outcome")
with controls:
    study = form.draw(outcome)
    run_panel(COMPARE, "Run comparison", study, shown, form.KEYS, status=outcome)
with outcome:
    if shown.kind == EXAMPLE:
        show_progress(shown)
    if shown.kind != OWN and study and study != shown.results.study:
        st.caption("These results are not for your settings yet. Run the comparison to see yours.")
    result_tabs.draw(shown.results)
