"""The WFRFS paper's tables, published beside recomputed."""

from dataclasses import replace

import streamlit as st

from mlfs import plots
from mlfs.evaluation.metrics import PAPER_METRICS
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.export.recipes import compare_recipe
from mlfs.export.report import failure_lines
from mlfs.export.reproduction import (
    beside_published_table,
    friedman_table,
    paper_files,
    published_table,
)
from mlfs.io import catalogue
from mlfs.io.writing import zipped
from mlfs.selection import citations
from mlfs.selection.registry import PAPER_METHODS
from mlfs.study import paper
from mlfs.study.results import Results
from mlfs.study.settings import Settings
from mlfs.study.study import Study
from mlfs.ui import frame, library, parts
from mlfs.ui.data import uploads
from mlfs.ui.run_panel import run_panel
from mlfs.ui.workspace import remembered

frame.enter()

at_hand = paper.paper_sets_among({name: name for name in library.names()})
absent = [name for name in paper.paper_datasets() if name not in at_hand]


def choose_sets() -> list[str]:
    if absent:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"{len(at_hand)} of its {len(paper.paper_datasets())} data sets are at hand.",
                width="content",
            )
            size = sum(catalogue.entries()[name].size for name in absent) / 1e6
            is_wanted = st.button(
                f"Download {len(absent)} sets ({size:.0f} MB)", icon=":material/download:"
            )
        if is_wanted:
            with frame.reporting_bad_input():
                uploads.download_sets(absent)
                st.rerun()
    if not at_hand:
        return []
    settings = {"options": list(at_hand), "placeholder": "All that are at hand", "wrap": True}
    return remembered(st.multiselect, "Data sets", "paper sets", [], **settings) or list(at_hand)


def show_recomputed(results: Results, metric: str) -> None:
    both = paper.beside_published(results.summary)
    st.markdown(f"**{paper.agreement_sentence(both)}**")
    st.caption(paper.KNOWN_DIFFERENCES)
    tables, curves, friedman = st.tabs(["Tables 2-5", "Curves", "Table 6"])
    with tables:
        parts.table(beside_published_table(both, metric), f"table-{paper.table_number(metric)}")
    with curves:
        names = [facts.name for facts in results.facts]
        name = remembered(st.selectbox, "Data set", "paper set", names[0], options=names, width=220)
        parts.chart(
            plots.curves(results, name, as_share=True),
            "curves",
            "Performance against k",
            f"curves-{name}",
            pdf=True,
        )
    with friedman:
        parts.table(friedman_table(results.summary), "table-6")

    def files() -> bytes:
        return zipped({name: text.encode() for name, text in paper_files(results).items()})

    parts.download("All tables, and the report with Figs. 3-6", files, "reproduction", "zip")
    if recipe := compare_recipe(results):
        parts.recipe(recipe)


st.title("The paper, recomputed", anchor=False)
st.caption(f"{citations.WFRFS}.")
with st.container(border=True):
    chosen = choose_sets()
    run = None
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
        run = run_panel("paper", "Recompute", study, ["paper sets", "paper protocol"])

metric = parts.metric_picker("paper metric", PAPER_METRICS)
if run and not run.results.summary.empty:
    parts.notes(failure_lines(run.results), st.warning)
    show_recomputed(run.results, metric)
else:
    st.markdown(
        f":orange-badge[Published] Table {paper.table_number(metric)}, as printed in the paper."
    )
    parts.table(published_table(metric))
