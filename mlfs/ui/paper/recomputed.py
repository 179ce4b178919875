"""Which of the paper's sets to recompute, and the results beside the published ones."""

import streamlit as st

from mlfs import plots
from mlfs.export.recipes import compare_recipe
from mlfs.export.reproduction import (
    beside_published_table,
    friedman_table,
    paper_files,
)
from mlfs.io import catalogue
from mlfs.io.writing import zipped
from mlfs.study import paper
from mlfs.study.results import Results
from mlfs.ui import frame, parts
from mlfs.ui.controls import remembered
from mlfs.ui.data import uploads


def choose_sets(at_hand: dict[str, str]) -> list[str]:
    absent = [name for name in paper.paper_datasets() if name not in at_hand]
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
    both, protocol = paper.beside_published(results.summary), results.settings.protocol
    st.markdown(f"**Under the {protocol} protocol, {paper.agreement_sentence(both)}**")
    st.caption(paper.KNOWN_DIFFERENCES)
    tables, curves, friedman = st.tabs(["Tables 2-5", "Curves", "Table 6"])
    with tables:
        table = beside_published_table(both, metric, protocol)
        parts.table(table, f"table-{paper.table_number(metric)}")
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
        parts.table(friedman_table(results.summary, protocol), "table-6")

    def files() -> bytes:
        return zipped({name: text.encode() for name, text in paper_files(results).items()})

    parts.download("All tables, and the report with Figs. 3-6", files, "reproduction", "zip")
    if recipe := compare_recipe(results):
        parts.recipe(recipe)
