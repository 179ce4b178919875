"""A comparison's results as files."""

import pandas as pd
import streamlit as st

from mlfs.export.bundles import files_of_results
from mlfs.export.figures import figure_files
from mlfs.export.report import report
from mlfs.export.tables import csv_of
from mlfs.io.writing import files_of, zipped
from mlfs.selection.registry import title_of
from mlfs.study.results import Results
from mlfs.study.study_file import study_text
from mlfs.ui import parts
from mlfs.ui.comparing.pickers import dataset_and_k
from mlfs.ui.studies.shown import rows_at_hand


def draw(results: Results) -> None:
    st.markdown("**Everything**")
    with st.container(horizontal=True):
        parts.download("HTML report", lambda: report(results), "report", "html", type="primary")
        parts.download(
            "Results folder", lambda: zipped(files_of_results(results)), "results", "zip"
        )
        parts.download("Figures as PDF", lambda: zipped(figure_files(results)), "figures", "zip")
        parts.download("study.toml", lambda: study_text(results.study), "study", "toml")
        parts.download("curves.csv", lambda: csv_of(results.curves), "curves", "csv")
        parts.download("summary.csv", lambda: csv_of(results.summary), "summary", "csv")
    st.markdown("**The chosen features**")
    with st.container(horizontal=True, gap="medium"):
        name, k, finished = dataset_and_k(results)
        if not finished:
            return
        method = st.selectbox("Method", finished, format_func=title_of, width=220)
    _chosen_features(results, name, method, k)


def _chosen_features(results: Results, name: str, method: str, k: int) -> None:
    data = rows_at_hand(next(facts for facts in results.facts if facts.name == name))
    if data is None:
        st.caption(
            "The rows of this set are no longer here. Each split's ranking is in the results "
            "folder; for a reduced set, upload the same files again."
        )
        return

    def listing() -> str:
        chosen = results.selected(name, method, k, rows=data)
        names = [data.feature_names[index] for index in chosen]
        return csv_of(pd.DataFrame({"rank": range(1, k + 1), "index": chosen, "feature": names}))

    def reduced(format: str) -> bytes:
        return zipped(files_of(data.keep(results.selected(name, method, k, rows=data)), format))

    stem = f"{name}-{method}-k{k}"
    with st.container(horizontal=True):
        parts.download("List", listing, stem, "csv")
        parts.download("Reduced set, ARFF and XML", lambda: reduced("arff"), f"{stem}-arff", "zip")
        parts.download("Reduced set, CSV", lambda: reduced("csv"), f"{stem}-csv", "zip")
    st.caption("Selected on the training rows of a split set, and otherwise on all rows.")
