"""What lies behind the verdict, one question to a tab, all under its metric and k."""

import pandas as pd
import streamlit as st

from mlfs import plots
from mlfs.evaluation.metrics import PAPER_METRICS, metric_title
from mlfs.export import result_tables
from mlfs.export.recipes import standings_recipe
from mlfs.export.report import failure_lines
from mlfs.export.tables import TextTable
from mlfs.plots import comparison
from mlfs.plots.panels import BANDS, swept
from mlfs.selection.registry import title_of
from mlfs.statistics.standings import Standings
from mlfs.ui import parts
from mlfs.ui.controls import remembered
from mlfs.ui.frame import page
from mlfs.ui.studies.shown import rows_at_hand


def draw(standings: Standings, study_key: str) -> None:
    results = standings.results
    failures, is_empty = failure_lines(results), standings.view.scores.empty
    if len(failures) > 2 and not is_empty:
        with st.expander(f"{len(failures)} results are missing", icon=":material/warning:"):
            parts.notes(failures, st.caption)
    else:
        parts.notes(failures, st.warning)
    if is_empty:
        parts.notes(results.notes, st.caption)
        return
    drawings = {
        "Table": _table,
        "Each label": _labels,
        "Which features?": _agreement,
        "How many features?": _smallest_k,
        "Other metrics": _curves,
        **({} if results.tuned.empty else {"Tuning": _tuning}),
        **({"Sensitivity": _sensitivity} if swept(results) else {}),
        "Data and times": _data_and_times,
    }
    name, tab = parts.open_tab(drawings, "results")
    with tab:
        drawings[name](standings)
    parts.notes([" ".join(results.notes)] if results.notes else [], st.caption)
    if recipe := standings_recipe(standings):
        parts.recipe(recipe)
    if standings.significance:
        st.page_link(
            page("significance"),
            label="Finer tests across the data sets",
            icon=":material/arrow_forward:",
            query_params={**st.query_params, "study": study_key},
        )


def _dataset(standings: Standings) -> str:
    names = list(standings.means[standings.results.methods].dropna(how="all").index)
    return str(
        remembered(st.selectbox, "Data set", "shown set", names[0], options=names, width=220)
    )


def _table(standings: Standings) -> None:
    place, stem = st.container(), f"summary-{standings.metric}"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        control = remembered(
            st.selectbox,
            "Mark against",
            "control",
            "",
            options=["", *standings.view.scores.columns],
            format_func=lambda method: title_of(method) if method else "The best of each row",
            width=220,
        )
        table = result_tables.standings_table(standings, control or None)
        st.space("stretch")
        parts.download("CSV", table.to_csv, stem, "csv")
        parts.download("LaTeX", table.to_latex, stem, "tex")
    with place:
        parts.table(table)


def _labels(standings: Standings) -> None:
    results, name = standings.results, _dataset(standings)
    k, floor = standings.k_on(name), results.label_floor(name)
    st.caption(
        f"Each label's F1 with {k} features, beside that of always answering yes. Green is above "
        "that floor and red below it."
    )
    rows = rows_at_hand(results.study.facts_of(name))
    names = {label: f"{label} = {yes}" for label, yes in (rows.label_yes if rows else {}).items()}
    f1, floor = results.label_f1(name, k).rename(index=names), floor.rename(index=names)
    with st.container(height=560 if len(floor) > comparison.MOST_ROWS else "content", border=False):
        figure = comparison.label_scores(f1, floor)
        parts.chart(figure, "labels", "F1 by label and method", f"labels-{name}")


def _agreement(standings: Standings) -> None:
    results, name = standings.results, _dataset(standings)
    shares = results.agreement(name, k := standings.k_on(name))
    meaning = (
        "A percentage is the share of splits in which the method took the feature."
        if results.n_splits > 1
        else "To see how stable each selection is, repeat the splits."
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


def _smallest_k(standings: Standings) -> None:
    if standings.results.n_splits == 1:
        st.info("This needs several splits, to choose k on some and score it on another.")
    else:
        percent = remembered(
            st.slider, "Margin", "margin", 5, min_value=0, max_value=50, format="%d%%", width=320
        )
        if table := result_tables.smallest_k_table(
            standings.results, standings.metric, percent / 100
        ):
            parts.table(table, "smallest-k")
    st.page_link(
        page("choose"), label="Choose the columns to keep", icon=":material/arrow_forward:"
    )


def _curves(standings: Standings) -> None:
    results = standings.results
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        name = _dataset(standings)
        offered = {"options": results.metrics, "format_func": metric_title}
        metrics = remembered(
            st.multiselect, "Metrics", "shown metrics", [*PAPER_METRICS], **offered
        )
        as_share = remembered(st.toggle, "k as a share", "k shown as share", False)
    if metrics:
        figure = plots.curves(results, name, metrics, as_share=as_share)
        parts.chart(figure, "curves", "Performance against k", f"curves-{name}", pdf=True)
    if results.n_splits > 1:
        st.caption(BANDS)


def _tuning(standings: Standings) -> None:
    if chosen := result_tables.tuned_table(standings.results):
        parts.table(chosen, "tuned")


def _sensitivity(standings: Standings) -> None:
    sweeps = {" and ".join(options): options for options in swept(standings.results)}
    names, stem = list(sweeps), f"sensitivity-{standings.metric}"
    name = remembered(st.selectbox, "Option", "shown sweep", names[0], options=names, width=220)
    st.caption("Each score here is a mean over k.")
    figure = plots.sensitivity(standings.results, sweeps[name], standings.metric)
    parts.chart(figure, "sensitivity", "Score by the options' values", stem, pdf=True)


def _data_and_times(standings: Standings) -> None:
    parts.table(result_tables.datasets_table(standings.results), "datasets")
    parts.table(result_tables.timings_table(standings.results), "timings")
