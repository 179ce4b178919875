"""A comparison's results as files."""

from functools import partial

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.escaping import spreadsheet_csv
from mlfs.export.bundles import files_of_results
from mlfs.export.figures import figure_files, slide_file
from mlfs.export.report import report
from mlfs.export.result_tables import feature_lists
from mlfs.io.writing import files_of, zipped
from mlfs.selection.registry import title_of
from mlfs.statistics.standings import Standings
from mlfs.study.study_file import study_text
from mlfs.ui import parts
from mlfs.ui.studies.shown import rows_at_hand


def buttons(standings: Standings) -> None:
    is_empty, stem = standings.view.scores.empty, f"standings-{standings.metric}"
    picture = partial(slide_file, standings, "png")
    meaning = "The verdict, the curves and the diagram, at 16:9 for a slide."
    parts.download("Save picture", picture, stem, "png", help=meaning, disabled=is_empty)
    with st.popover("Export", icon=":material/ios_share:", disabled=is_empty, key="export"):
        if not is_empty:
            with st.container(width=470):
                _files(standings, stem)


def _files(standings: Standings, stem: str) -> None:
    results = standings.results_at_k
    rows = {facts.name: rows_at_hand(facts) for facts in results.facts}
    with st.container(horizontal=True, gap="xsmall"):
        page = partial(report, results, standings.metric)
        parts.download("Report", page, "report", "html", type="primary")
        parts.download(
            "Results folder",
            lambda: zipped(files_of_results(results, pages={"report.html": page()})),
            "results",
            "zip",
        )
        lists = partial(feature_lists, standings, rows)
        parts.download("Feature lists", lambda: spreadsheet_csv(lists()), "features", "csv")
    with st.expander("More files"):
        with st.container(horizontal=True, gap="xsmall"):
            parts.download("Picture as PDF", partial(slide_file, standings, "pdf"), stem, "pdf")
            parts.download("All figures", lambda: zipped(figure_files(results)), "figures", "zip")
            parts.download("study.toml", lambda: study_text(results.study), "study", "toml")
            parts.download("curves.csv", lambda: spreadsheet_csv(results.curves), "curves", "csv")
            parts.download(
                "summary.csv", lambda: spreadsheet_csv(results.summary), "summary", "csv"
            )
        _reduced_set(standings, rows)


def _reduced_set(standings: Standings, rows: dict[str, Dataset | None]) -> None:
    scores = standings.view.scores
    with st.container(horizontal=True):
        name = st.selectbox("Reduce this set", scores.index)
        method = st.selectbox("To the features of", scores.columns, format_func=title_of)
    if (data := rows[name]) is None:
        st.caption("The rows of this set are no longer here. To reduce it, upload them again.")
        return
    k = standings.k_on(name)

    def reduced(format: str) -> bytes:
        return zipped(
            files_of(data.keep(standings.results.selected(name, method, k, data)), format)
        )

    with st.container(horizontal=True, gap="xsmall"):
        for format in "arff", "csv":
            label, stem = f"Reduced set, {format.upper()}", f"{name}-{method}-k{k}-{format}"
            parts.download(label, partial(reduced, format), stem, "zip")
    st.caption(
        f"{k} features, selected on the training rows of a given split, or else on all rows."
    )
