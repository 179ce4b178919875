"""Compare methods on data sets."""

import streamlit as st

from mlfs.ui import frame
from mlfs.ui.comparing import form, results
from mlfs.ui.run_panel import run_panel

frame.enter()

st.title("Compare", anchor=False)
with st.container(border=True):
    request = form.draw()
run = run_panel("compare", "Run comparison", request.experiment, request)
if run:
    with st.container(key="results-area"):
        results.draw(run.results)
else:
    st.caption("Curves appear here as they finish. What was computed once is never computed again.")
