"""A set's sizes and the ways on from it, and what in it will mislead."""

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.data.suspects.finding import column_warnings
from mlfs.export.recipes import info_recipe
from mlfs.information.diagnostics import BinnedData
from mlfs.ui import frame, library, parts
from mlfs.ui.comparing.form import compare_only
from mlfs.ui.data import column_roles
from mlfs.ui.waiting import result_of


def summary(data: Dataset, name: str) -> None:
    split = f" ({len(data.train):,} to train, {len(data.test):,} to test)" if data.test else ""
    features, labels = ("s" * (n != 1) for n in (data.n_features, data.n_labels))
    st.markdown(
        f"**{data.n_rows:,}** rows{split}, **{data.n_features:,}** feature{features} and "
        f"**{data.n_labels:,}** label{labels}. A row has {data.cardinality:.2f} labels on average."
    )
    parts.notes(filter(None, [data.description]), st.caption)
    column_roles.column_roles(data)
    with st.container(horizontal=True, vertical_alignment="center"):
        for page in "explore", "step", "choose":
            st.page_link(frame.page(page), query_params={"data": name})
        if st.button("Compare", type="tertiary", icon=frame.page("compare").icon):
            compare_only(name)
            st.switch_page(frame.page("compare"))


def advice(data: Dataset, name: str) -> None:
    suspects = result_of(("suspects", data), lambda: column_warnings(data), "Checking the columns…")
    column_roles.column_warnings(name, suspects)
    parts.notes(data.notes)
    messages = st.container()
    with st.container(horizontal=True):
        binning = library.binning_controls(width=150)
    key = "cautions", data, binning
    for caution in result_of(key, lambda: BinnedData(data, *binning).cautions, "Binning…"):
        with messages.container(horizontal=True, vertical_alignment="center"):
            parts.notes([caution.text], st.warning)
            if caution.kind == "crowded" and binning[1] == "width":
                st.button("Use equal-frequency bins", on_click=_use_equal_frequency)
    parts.recipe(info_recipe(data))


def _use_equal_frequency() -> None:
    st.session_state["strategy"] = "frequency"
