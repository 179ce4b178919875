"""Choose or upload a data set, and see what it holds."""

import streamlit as st

from mlfs.data.suspects.finding import column_warnings
from mlfs.export.recipes import info_recipe
from mlfs.information.diagnostics import BinnedData
from mlfs.plots import data as figures
from mlfs.ui import frame, library, parts
from mlfs.ui.comparing.form import compare_only
from mlfs.ui.data import column_roles, uploads
from mlfs.ui.waiting import result_of


def use_equal_frequency() -> None:
    st.session_state["strategy"] = "frequency"


st.title("Data", anchor=False)
choosing, adding = st.columns([2, 3], gap="large")
# Adding comes first, because a new set changes the choice.
upload_tab, catalogue_tab = adding.tabs(["Upload your own", "Download a benchmark set"])
with upload_tab:
    uploads.uploader()
with catalogue_tab:
    uploads.catalogue_downloader()
with choosing:
    name = library.picker()
    data = library.open_or_ask(name)
    parts.notes(filter(None, [data.description]), st.caption)
    column_roles.column_roles(data)
    with st.container(horizontal=True, vertical_alignment="center"):
        column_roles.columns_button(name)
        for page in "step", "choose":
            st.page_link(frame.page(page))
        if st.button("Compare", type="tertiary", icon=frame.page("compare").icon):
            compare_only(name)
            st.switch_page(frame.page("compare"))

with st.container(horizontal=True, key="sizes"):
    split = (
        f"{len(data.train):,} to train, {len(data.test):,} to test"
        if data.test
        else "No given split"
    )
    span = sorted({data.label_counts.min(), data.label_counts.max()})
    for label, value, meaning in [
        ("Rows", f"{data.n_rows:,}", split),
        (
            "Features",
            f"{data.n_features:,}",
            f"{sum(bool(f.categories) for f in data.features):,} nominal",
        ),
        ("Labels", f"{data.n_labels:,}", f"{' to '.join(f'{n:,}' for n in span)} rows each"),
        ("Cardinality", f"{data.cardinality:.3f}", "Labels per row"),
        ("Density", f"{data.density:.3f}", "Cardinality ÷ labels"),
    ]:
        st.metric(label, value, delta_description=meaning, border=True)

advice = st.container()
left, right = st.columns(2, gap="large")
some = f", the commonest {figures.MOST_LABELS}" * (data.n_labels > figures.MOST_LABELS)
with left:
    st.subheader(f"Label frequencies{some}", anchor=False)
    parts.chart(
        figures.label_frequencies(data), "frequencies", "Rows with each label", f"labels-{name}"
    )
with right:
    st.subheader("Labels that occur together", anchor=False)
    parts.chart(
        figures.label_co_occurrence(data), "together", "Label co-occurrence", f"together-{name}"
    )

st.subheader("How a feature is binned", anchor=False)
controls, picture = st.columns([1, 3], gap="large")
with controls:
    feature = data.feature_names.index(st.selectbox("Feature", data.feature_names))
    binning = library.binning_controls()
binned = result_of(("binned", data, binning), lambda: BinnedData(data, *binning), "Binning…")
with picture:
    parts.chart(figures.feature_bins(binned, feature), "bins chart", "The feature's values by bin")
    parts.notes([" · ".join(binned.bin_list(feature))], st.caption)
with advice:
    suspects = result_of(("suspects", data), lambda: column_warnings(data), "Checking the columns…")
    column_roles.column_warnings(name, suspects)
    parts.notes(data.notes)
    for caution in binned.cautions:
        with st.container(horizontal=True, vertical_alignment="center"):
            parts.notes([caution.text], st.warning)
            if caution.kind == "crowded" and binned.strategy == "width":
                st.button("Use equal-frequency bins", on_click=use_equal_frequency)
parts.recipe(info_recipe(data))
