"""The WFRFS paper's tables, published beside recomputed."""

from dataclasses import replace

import streamlit as st

from mlfs.evaluation.metrics import PAPER_METRICS
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.export.report import failure_lines
from mlfs.export.reproduction import published_table
from mlfs.selection import citations
from mlfs.selection.registry import PAPER_METHODS
from mlfs.study import paper
from mlfs.study.settings import Settings
from mlfs.study.study import Study
from mlfs.ui import frame, library, parts
from mlfs.ui.controls import remembered
from mlfs.ui.paper.recomputed import choose_sets, show_recomputed
from mlfs.ui.paper.weights import show_weights
from mlfs.ui.studies.example import example_study
from mlfs.ui.studies.run_panel import run_panel
from mlfs.ui.studies.shown import own_study

st.title("The paper, recomputed", anchor=False)
st.caption(f"{citations.WFRFS}.")
shown = own_study("paper")
at_hand = paper.paper_sets_among({name: name for name in library.names()})
sets, protocol = [], "paper"
with st.container(border=True):
    chosen = choose_sets(at_hand)
    if at_hand:
        protocol = remembered(
            st.segmented_control,
            "Protocol",
            "paper protocol",
            "paper",
            options=list(PROTOCOLS),
            required=True,
        )
        st.caption(PROTOCOLS[protocol])

        with frame.reporting_bad_input():
            sets = [replace(library.dataset(at_hand[name]), name=name) for name in chosen]
            study = Study.of(sets, PAPER_METHODS, Settings(protocol))
            run_panel("paper", "Recompute", study, shown, ["paper sets", "paper protocol"])

metric = parts.metric_picker("paper metric", PAPER_METRICS)
question, place = parts.open_tab(["The paper's tables", "What does the weight change?"], "paper")
with place:
    if question != "The paper's tables":
        if not sets:
            st.caption("None of the paper's sets is at hand, so this is on the six samples.")
        show_weights(sets or list(example_study().datasets), protocol, metric)
    elif shown and not shown.results.summary.empty:
        parts.notes(failure_lines(shown.results), st.warning)
        show_recomputed(shown.results, metric)
    else:
        number = paper.table_number(metric)
        st.markdown(f":orange-badge[Published] Table {number}, as printed in the paper.")
        parts.table(published_table(metric))
