"""Where the Significance page gets its scores."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from mlfs.errors import ChoiceNeededError
from mlfs.evaluation.metrics import METRICS
from mlfs.export.recipes import PUBLISHED
from mlfs.io.files import TEXT_TABLES, WORKBOOKS
from mlfs.io.tables.numbers import DECIMALS
from mlfs.statistics.scores import read_scores
from mlfs.study.paper import published
from mlfs.study.results import Results
from mlfs.ui import parts
from mlfs.ui.frame import page
from mlfs.ui.runs import show_progress
from mlfs.ui.uploads import as_file
from mlfs.ui.workspace import remember, remembered, workspace

_KINDS = {
    "comparison": "Your comparison",
    PUBLISHED: "The paper's tables",
    "upload": "Your own table",
}
BADGES = {
    "comparison": ":blue-badge[Your comparison]",
    PUBLISHED: ":orange-badge[Published, not recomputed]",
    "upload": ":green-badge[Your table]",
}


@dataclass(frozen=True)
class Source:
    """`origin` is what a recipe starts from: the comparison, a file's name, or PUBLISHED."""

    scores: Results | pd.DataFrame
    origin: Results | str
    decimal: str | None = None

    @property
    def rows(self) -> pd.DataFrame:
        return self.scores.summary if isinstance(self.scores, Results) else self.scores

    @property
    def methods(self) -> list[str]:
        return list(pd.unique(self.rows["method"]))


def source_picker() -> str:
    run, choices = workspace().runs.get("compare"), workspace().choices
    if run is not choices.get("tested run"):
        choices["tested run"] = run
        remember("score source", "comparison")
    return remembered(
        st.segmented_control,
        "Scores from",
        "score source",
        PUBLISHED,
        options=list(_KINDS),
        format_func=_KINDS.__getitem__,
        required=True,
        label_visibility="collapsed",
    )


def source_of(kind: str) -> Source:
    """Ends the page, with what to do, if there are no scores of that kind yet."""
    if kind == PUBLISHED:
        return Source(published(), PUBLISHED)
    if kind == "upload":
        return _uploaded()
    run = workspace().runs.get("compare")
    if run and run.is_running:
        show_progress(run, is_running=True)
    if run is None or run.results.summary["dataset"].nunique() < 2:
        st.info(
            "A test over data sets needs a comparison on two or more "
            "of them; five or more is better."
        )
        st.page_link(page("compare"), label="Run a comparison")
        st.stop()
    return Source(run.results, run.results)


def _uploaded() -> Source:
    uploaded = st.file_uploader(
        "Wide: a row per data set and a column per method. Long: the "
        "columns dataset, method and value.",
        [*TEXT_TABLES, *WORKBOOKS],
        key="score file",
    )
    file, decimal = as_file(uploaded) if uploaded else workspace().score_file, None
    if file is None:
        st.stop()
    try:
        rows = read_scores(file)
    except ChoiceNeededError as question:
        if question.option != "decimal":
            raise
        prompt = "Its numbers can be read two ways. Which is the decimal mark?"
        if (decimal := st.selectbox(prompt, DECIMALS, None, width=400)) is None:
            st.stop()
        rows = read_scores(file, decimal)
    workspace().score_file = file
    st.caption(f"Scores from {parts.bold(file.name)}.")
    return Source(rows, file.name, decimal)


def score_controls(source: Source) -> tuple[str, int | float | None, bool | None]:
    """The metric, the k to test at (None for the mean over k), and the metric's direction."""
    metric, higher_is_better = (
        parts.metric_picker("tested metric", pd.unique(source.rows["metric"])),
        None,
    )
    if metric not in METRICS:
        better = remembered(
            st.segmented_control,
            "Better is",
            f"better {source.origin} {metric}",
            None,
            options=["higher", "lower"],
        )
        if better is None:
            st.info("Say whether a higher or a lower score is better.")
            st.stop()
        higher_is_better = better == "higher"
    return (
        metric,
        _k_picker(source.scores) if isinstance(source.scores, Results) else None,
        higher_is_better,
    )


def _k_picker(results: Results) -> int | float | None:
    ways = ["Mean over k", "At a count k", "At a share of features"]
    way = remembered(st.selectbox, "Score", "tested score", ways[0], options=ways, width=200)
    if way == ways[1]:
        ks = sorted(pd.unique(results.curves["k"]).tolist())
        start = min(int(results.settings.ks_for(data)[-1]) for data in results.datasets)
        return st.selectbox("k", ks, ks.index(start) if start in ks else 0, width=100)
    if way == ways[2]:
        return (
            remembered(
                st.number_input,
                "Share, %",
                "tested share",
                10,
                min_value=1,
                max_value=100,
                width=130,
            )
            / 100
        )
    return None
