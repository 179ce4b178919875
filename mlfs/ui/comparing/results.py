"""A comparison's results, one question to a tab."""

import pandas as pd
import streamlit as st

from mlfs import plots
from mlfs.data.dataset import Dataset
from mlfs.evaluation.metrics import METRICS, PAPER_METRICS, metric_title
from mlfs.export import report
from mlfs.export.recipes import compare_recipe
from mlfs.export.tables import TextTable, csv_of, smallest_k_table
from mlfs.io.writing import files_of, zipped
from mlfs.plots import comparison
from mlfs.selection.registry import title_of
from mlfs.study.results import Results
from mlfs.ui import parts
from mlfs.ui.frame import page
from mlfs.ui.workspace import remembered


def draw(results: Results) -> None:
    failures = report.failure_lines(results)
    if len(failures) > 2 and not results.summary.empty:
        with st.expander(f"{len(failures)} results are missing", icon=":material/warning:"):
            parts.notes(failures, st.caption)
    else:
        parts.notes(failures, st.warning)
    parts.notes(results.notes, st.caption)
    if results.summary.empty:
        return
    drawings = {
        "Curves": _curves,
        "Table": _table,
        "How many features?": _smallest_k,
        "Which features?": _agreement,
        "Gain by label": _label_gain,
        "Export": _export,
    }
    name, tab = parts.open_tab(drawings, "results")
    with tab:
        drawings[name](results)
    parts.recipe(compare_recipe(results))
    st.page_link(
        page("significance"),
        label="Are the differences significant?",
        icon=":material/arrow_forward:",
    )


def _dataset_picker(results: Results) -> Dataset:
    by_name = {data.name: data for data in results.datasets}
    return by_name[
        remembered(
            st.selectbox,
            "Data set",
            "shown set",
            next(iter(by_name)),
            options=list(by_name),
            width=220,
        )
    ]


def _dataset_and_k(results: Results) -> tuple[Dataset, int, list[str]]:
    """Also gives the methods that are finished on that set."""
    data = _dataset_picker(results)
    ks = results.settings.ks_for(data).tolist()
    k = ks[0]
    if len(ks) > 1:
        start = min(ks, key=lambda k: abs(k - 10))
        k = remembered(st.select_slider, "k", f"k of {data.name}", start, options=ks, width=320)
    return (
        data,
        k,
        list(pd.unique(results.summary["method"][results.summary["dataset"] == data.name])),
    )


def _names(results: Results) -> list[str]:
    return [data.name for data in results.datasets]


def _curves(results: Results) -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        data = _dataset_picker(results)
        metrics = remembered(
            st.multiselect,
            "Metrics",
            "shown metrics",
            list(PAPER_METRICS),
            options=list(METRICS),
            format_func=metric_title,
        )
        as_share = remembered(st.toggle, "k as a share", "k shown as share", False)
    if metrics:
        figure = plots.curves(results, data.name, metrics, as_share=as_share)
        parts.chart(figure, "curves", "Performance against k", f"curves-{data.name}")
    if results.settings.folds:
        st.caption("Bands are ± one standard deviation across folds.")


def _table(results: Results) -> None:
    metric = parts.metric_picker("shown metric")
    parts.table(report.table_of(results, metric), f"summary-{metric}")


def _smallest_k(results: Results) -> None:
    with st.container(horizontal=True, gap="medium"):
        metric = parts.metric_picker("shown metric")
        margin = (
            remembered(
                st.slider,
                "Margin",
                "margin",
                5,
                min_value=0,
                max_value=50,
                format="%d%%",
                width=320,
            )
            / 100
        )
    found = results.smallest_k(metric, margin)
    parts.table(
        smallest_k_table(found, metric, margin, _names(results), results.methods), "smallest-k"
    )
    if found["k"].isna().any():
        st.caption("Where it is not reached, widen the margin or the range of k.")


def _agreement(results: Results) -> None:
    with st.container(horizontal=True, gap="medium"):
        data, k, finished = _dataset_and_k(results)
    if not finished:
        st.info("No method has a result on this set yet.")
        return
    left, right = st.columns([3, 1], gap="medium")
    with left:
        shares = results.agreement(data.name, k)
        meaning = "the share of folds in which it is" if results.settings.folds else "whether it is"
        st.caption(
            f"{len(shares)} features are among some method's first {k}; the most agreed-on come "
            f"first. A cell says {meaning} among that method's."
        )
        parts.chart(
            comparison.agreement(shares),
            "agreement",
            "Features by method",
            f"agreement-{data.name}",
        )
    with right:
        if not results.settings.folds:
            st.caption(
                "To see how stable each selection is, set Test rows to some folds and run again."
            )
            return
        stability = results.stability(data.name, k).rename(title_of).rename_axis("Method")
        cells = stability.map(lambda value: "n/a" if pd.isna(value) else f"{value:.2f}").to_frame(
            "Stability"
        )
        parts.table(
            TextTable(
                "Kuncheva's index across folds: 1 is the same every time, 0 is chance.", cells
            ),
            "stability",
        )


def _label_gain(results: Results) -> None:
    with st.container(horizontal=True, gap="medium"):
        data, k, _ = _dataset_and_k(results)
        f1 = results.label_f1(data.name, k)
        if f1.shape[1] < 2:
            st.info("This needs two results on the set.")
            return
        against = st.selectbox("Gain over", list(f1.columns[::-1]), format_func=title_of, width=220)
    some = f" These are the {comparison.MOST_ROWS} labels that differ most." * (
        len(f1) > comparison.MOST_ROWS
    )
    st.caption(
        f"Each label's F1 with {k} features, less its F1 in the chosen "
        f"reference. Higher is better.{some}"
    )
    parts.chart(
        comparison.label_gain(f1, against),
        "gain",
        "Gain in F1 by label and method",
        f"gain-{data.name}",
    )


def _export(results: Results) -> None:
    st.markdown("**Everything**")
    with st.container(horizontal=True):
        parts.download(
            "HTML report", lambda: report.report(results), "report", "html", type="primary"
        )
        parts.download("curves.csv", lambda: csv_of(results.curves), "curves", "csv")
        parts.download("summary.csv", lambda: csv_of(results.summary), "summary", "csv")
    st.markdown("**The chosen features**")
    with st.container(horizontal=True, gap="medium"):
        data, k, finished = _dataset_and_k(results)
        if not finished:
            return
        method = st.selectbox("Method", finished, format_func=title_of, width=220)

    def listing() -> str:
        chosen = results.selected(data.name, method, k)
        names = [data.feature_names[index] for index in chosen]
        return csv_of(pd.DataFrame({"rank": range(1, k + 1), "index": chosen, "feature": names}))

    def reduced(format: str) -> bytes:
        return zipped(files_of(data.keep(results.selected(data.name, method, k)), format))

    stem = f"{data.name}-{method}-k{k}"
    with st.container(horizontal=True):
        parts.download("List", listing, stem, "csv")
        parts.download("Reduced set, ARFF and XML", lambda: reduced("arff"), f"{stem}-arff", "zip")
        parts.download("Reduced set, CSV", lambda: reduced("csv"), f"{stem}-csv", "zip")
    st.caption("Selected on the training rows of a split set, and otherwise on all rows.")
