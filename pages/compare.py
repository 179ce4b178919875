"""Compare methods on data sets."""

import streamlit as st

from mlfs.ui.comparing import exports, first_screen, form, result_tabs, view
from mlfs.ui.studies import saved
from mlfs.ui.studies.run_panel import run_panel, show_progress
from mlfs.ui.studies.shown import COMPARE, EXAMPLE, shown_results

shown = shown_results()
first_screen.style()
asking = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="asking")
news, sentence = st.container(key="news"), st.container(key="sentence", gap=None)
viewing = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="viewing")
picture, details, footer = st.container(gap="xsmall"), st.container(), st.container()

with asking:
    st.title("Compare", anchor=False, width="content")
    study = form.draw(news)
    is_settled = shown.results.is_complete and study == shown.results.study
    run_panel(COMPARE, "Run comparison", study, shown, form.KEYS, footer if is_settled else news)
if shown.kind == EXAMPLE:
    with news:
        show_progress(shown)
with viewing:
    standings = shown.results.standings(*view.metric_and_k(shown.results))
    exports.buttons(standings)
    saved.popover()
first_screen.draw(shown, standings, study, sentence, picture)
with details:
    result_tabs.draw(standings, shown.key)
