"""A comparison's results, one question to a tab."""

import pandas as pd
import streamlit as st

from mlfs import plots
from mlfs.escaping import for_markdown
from mlfs.evaluation.metrics import METRICS, PAPER_METRICS, metric_title
from mlfs.export import result_tables
from mlfs.export.recipes import compare_recipe
from mlfs.export.report import failure_lines
from mlfs.export.tables import TextTable
from mlfs.plots import comparison
from mlfs.plots.panels import band_words, swept
from mlfs.selection.registry import title_of
from mlfs.statistics.sentences import counted
from mlfs.statistics.verdict import answer
from mlfs.study.results import Results
from mlfs.ui import parts
from mlfs.ui.comparing import exports
from mlfs.ui.comparing.pickers import METRIC, dataset_and_k, dataset_picker
from mlfs.ui.controls import recalled, remembered
from mlfs.ui.frame import page
from mlfs.ui.studies.shown import Shown


def sentence(shown: Shown) -> None:
    text = answer(shown.results, recalled(METRIC, next(iter(METRICS))))
    if not text:
        study = shown.results.study
        size = f"{counted(len(study.methods), 'method')} on {counted(len(study.facts), 'data set')}"
        text = f"Comparing {size}…" if shown.job else f"There is no result for {size}."
    elif not shown.results.is_complete:
        text = f"So far only. {text}"
    st.markdown(f"{shown.badge} {for_markdown(text)}")


def draw(results: Results) -> None:
    failures = failure_lines(results)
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
        **({} if results.tuned.empty else {"Tuning": _tuning}),
        **({"Sensitivity": _sensitivity} if swept(results) else {}),
        "How many features?": _smallest_k,
        "Which features?": _agreement,
        "Gain by label": _label_gain,
        "Data and times": _data_and_times,
        "Export": exports.draw,
    }
    name, tab = parts.open_tab(drawings, "results")
    with tab:
        drawings[name](results)
    if recipe := compare_recipe(results):
        parts.recipe(recipe)
    question = "Are the differences significant?"
    st.page_link(page("significance"), label=question, icon=":material/arrow_forward:")


def _curves(results: Results) -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        name = dataset_picker(results).name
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
        figure = plots.curves(results, name, metrics, as_share=as_share)
        parts.chart(figure, "curves", "Performance against k", f"curves-{name}", pdf=True)
    parts.notes(filter(None, [band_words(results)]), st.caption)


def _table(results: Results) -> None:
    methods = results.methods
    with st.container(horizontal=True, gap="medium"):
        metric = parts.metric_picker(METRIC)
        control = remembered(
            st.selectbox,
            "Control",
            "control",
            methods[0],
            options=methods,
            format_func=title_of,
            width=220,
        )
    parts.table(result_tables.comparison_table(results, metric, control), f"summary-{metric}")


def _tuning(results: Results) -> None:
    if chosen := result_tables.tuned_table(results):
        parts.table(chosen, "tuned")


def _sensitivity(results: Results) -> None:
    sweeps = {" and ".join(options): options for options in swept(results)}
    with st.container(horizontal=True, gap="medium"):
        names = list(sweeps)
        name = remembered(st.selectbox, "Option", "shown sweep", names[0], options=names, width=220)
        metric = parts.metric_picker(METRIC)
    figure = plots.sensitivity(results, sweeps[name], metric)
    parts.chart(
        figure, "sensitivity", "Score by the options' values", f"sensitivity-{metric}", pdf=True
    )


def _smallest_k(results: Results) -> None:
    with st.container(horizontal=True, gap="medium"):
        metric = parts.metric_picker(METRIC)
        percent = remembered(
            st.slider, "Margin", "margin", 5, min_value=0, max_value=50, format="%d%%", width=320
        )
    parts.table(result_tables.smallest_k_table(results, metric, percent / 100), "smallest-k")
    st.page_link(page("choose"), label="Choose k without seeing the test rows")


def _agreement(results: Results) -> None:
    with st.container(horizontal=True, gap="medium"):
        name, k, finished = dataset_and_k(results)
    if not finished:
        st.info("No method has a result on this set yet.")
        return
    shares = results.agreement(name, k)
    meaning = (
        "A cell is the share of splits in which the method took the feature."
        if results.n_splits > 1
        else "To see how stable each selection is, run with folds or repeats."
    )
    st.caption(
        f"{len(shares)} features are among some method's first {k}; the most agreed-on come "
        f"first. {meaning}"
    )
    figure = comparison.agreement(shares)
    parts.chart(figure, "agreement", "Features by method", f"agreement-{name}")
    if results.n_splits > 1:
        stability = results.stability(name, k).rename(title_of).rename_axis("Method")
        cells = stability.map(lambda value: "n/a" if pd.isna(value) else f"{value:.2f}")
        caption = "Kuncheva's index across splits: 1 is the same every time, 0 is chance."
        parts.table(TextTable(caption, cells.to_frame("Stability")), "stability")


def _label_gain(results: Results) -> None:
    with st.container(horizontal=True, gap="medium"):
        name, k, _ = dataset_and_k(results)
        f1 = results.label_f1(name, k)
        if f1.shape[1] < 2:
            st.info("This needs two results on the set.")
            return
        references = list(f1.columns[::-1])
        settings = {"options": references, "format_func": title_of, "width": 220}
        against = remembered(st.selectbox, "Gain over", "gain over", references[0], **settings)
    some = f" These are the {comparison.MOST_ROWS} labels that differ most."
    st.caption(
        f"Each label's F1 with {k} features, less its F1 in the chosen reference. "
        f"Higher is better.{some * (len(f1) > comparison.MOST_ROWS)}"
    )
    figure = comparison.label_gain(f1, against)
    parts.chart(figure, "gain", "Gain in F1 by label and method", f"gain-{name}")


def _data_and_times(results: Results) -> None:
    parts.table(result_tables.datasets_table(results), "datasets")
    parts.table(result_tables.timings_table(results), "timings")
