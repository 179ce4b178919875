"""Where the Significance page gets its scores, and which of them it tests."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from mlfs.errors import ChoiceNeededError
from mlfs.escaping import for_markdown
from mlfs.evaluation.metrics import METRICS
from mlfs.export.recipes import PUBLISHED
from mlfs.export.tables import TextTable
from mlfs.io.files import TEXT_TABLES, WORKBOOKS, File
from mlfs.io.scores.layout import COLUMNS, FILES, ROWS
from mlfs.io.scores.tidying import Scores, read_scores, text_columns
from mlfs.selection.registry import title_of
from mlfs.statistics.scores import metrics_in
from mlfs.statistics.sentences import joined
from mlfs.study.paper import published
from mlfs.study.results import Results
from mlfs.ui import parts
from mlfs.ui.comparing.view import metric_and_k
from mlfs.ui.controls import remembered
from mlfs.ui.data.uploads import as_file
from mlfs.ui.frame import page
from mlfs.ui.studies.run_panel import show_progress
from mlfs.ui.studies.shown import shown_results
from mlfs.ui.tabs import workspace

_STUDY, _UPLOAD = "comparison", "upload"
_STUDY_TITLES = {"example": "Worked example", "own": "Your comparison", "folder": "Results folder"}
_LAYOUTS = {"": "As they seem", COLUMNS: "In the header", ROWS: "In the rows"}
_QUESTIONS = {
    "decimal": "Which is the decimal mark?",
    "methods_in": "What names the methods?",
    "datasets_in": "What names the data sets?",
}
_SAMPLE = TextTable(
    "For example, a row per data set and a column per method, as in this made-up table. It may be "
    "turned round, or long, with the columns dataset, method and value.",
    pd.DataFrame(
        {"Mine": ["0.61", "0.48 ± 0.02", "0.35"], "Theirs": ["0.58", "0.51 ± 0.03", "OOM"]},
        pd.Index(["first set", "second set", "third set"], name="Data set"),
    ),
)


@dataclass(frozen=True)
class Source:
    """`origin` is what a recipe starts from, and `options` are how a file is to be read.

    Choices are remembered under `key`, so that each source keeps its own.
    """

    scores: Results | pd.DataFrame | File | list[File]
    read: Scores
    origin: Results | str | list[str]
    key: str
    badge: str
    options: dict[str, Any] = field(default_factory=dict)


def kind_picker() -> str:
    titles = {
        _STUDY: _STUDY_TITLES[shown_results().kind],
        PUBLISHED: "The paper's tables",
        _UPLOAD: "Your own table",
    }
    # Only the address holds this, so that whoever comes from a comparison is shown that one.
    kind = st.segmented_control(
        "Scores from",
        list(titles),
        default=_STUDY,
        format_func=titles.__getitem__,
        key="scores",
        bind="query-params",
        required=True,
        wrap=True,
        label_visibility="collapsed",
    )
    return str(kind)


def source_of(kind: str) -> Source:
    """Ends the page, with what to do, if there are no scores of that kind yet."""
    if kind == PUBLISHED:
        table, badge = published(), ":orange-badge[Published, not recomputed]"
        return Source(table, read_scores(table), PUBLISHED, PUBLISHED, badge)
    if kind == _UPLOAD:
        return _uploaded()
    shown = shown_results()
    results = shown.results
    show_progress(shown)
    if shown.job and len(results.facts) > 1:
        # A conclusion from half of the methods would be overturned a moment later.
        st.caption("The test appears here when the comparison has finished.")
        st.stop()
    if results.summary["dataset"].nunique() < 2:
        st.info(
            "A test across data sets needs a comparison on two or more of them; five or more is "
            "better. Compare has the verdict within a set."
        )
        st.page_link(page("compare"), label="Go to Compare", icon=":material/arrow_forward:")
        st.stop()
    names = Scores(results.summary, [facts.name for facts in results.facts], results.methods)
    return Source(results, names, results, shown.key, shown.badge)


def _uploaded() -> Source:
    st.file_uploader(
        "A table of scores, or one table for each method",
        [*TEXT_TABLES, *WORKBOOKS],
        accept_multiple_files=True,
        key="score file",
        on_change=_take_upload,
    )
    if not (files := workspace().score_files):
        with st.container(width=520):
            parts.table(_SAMPLE)
        st.stop()
    key, names = workspace().score_key, [file.name for file in files]
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        given = {"methods_in": FILES} if files[1:] else _overruled_layout(files[0], key)
        source = files if files[1:] else files[0]
        read = _read(source, given, key)
        parts.notes([read.reading], st.caption)
    badge = f":green-badge[{for_markdown(joined(names, 4))}]"
    return Source(source, read, names if files[1:] else names[0], key, badge, given)


def _overruled_layout(file: File, key: str) -> dict[str, str]:
    layouts = _LAYOUTS | {name: f"In the column {name}" for name in text_columns(file)}
    look = {"options": list(layouts), "format_func": layouts.__getitem__, "width": 240}
    where = remembered(st.selectbox, "Where are the methods named?", f"layout {key}", "", **look)
    return {"methods_in": where} if where else {}


def _read(source: File | list[File], given: dict[str, Any], key: str) -> Scores:
    """Asks each question that the table raises, and adds the answers to `given`."""
    while True:
        try:
            return read_scores(source, **given)
        except ChoiceNeededError as question:
            if question.option in given:
                raise
            option, choices = question.option, question.choices
            label = _QUESTIONS[option]
            given[option] = remembered(
                st.selectbox, label, f"{option} {key}", None, options=choices, width=240
            )
            if given[option] is None:
                parts.notes([str(question).partition(" Say ")[0]])
                st.stop()


def _take_upload() -> None:
    """Keep the files for the next visit, or forget them when they are removed."""
    workspace().score_files = list(map(as_file, st.session_state["score file"]))


def score_controls(source: Source) -> tuple[str, dict[str, Any]]:
    """The metric, and `significance`'s options for its direction and for k."""
    if isinstance(source.scores, Results):
        metric, k = metric_and_k(source.scores)
        return metric, {"k": k}
    rows = source.read.rows
    metric = parts.metric_picker(f"tested metric {source.key}", pd.unique(metrics_in(rows)))
    options: dict[str, Any] = {}
    if "k" in rows and rows["k"].notna().all():
        ks = [0, *sorted(map(int, pd.unique(rows["k"])))]
        look = {"format_func": lambda k: f"At k = {k}" if k else "Mean over k", "width": 150}
        k = remembered(st.selectbox, "Score", f"tested k {source.key}", 0, options=ks, **look)
        options["k"] = k or None
    if metric not in METRICS:
        better = remembered(
            st.segmented_control,
            "Better is",
            f"better {source.key} {metric}",
            None,
            options=["higher", "lower"],
        )
        if better is None:
            st.info("Say whether a higher or a lower score is better.")
            st.stop()
        options["higher_is_better"] = better == "higher"
    return metric, options


def subset_controls(source: Source) -> dict[str, list[str]]:
    """`significance`'s `methods` and `datasets`, where the visitor has chosen some."""
    offered = {
        "methods": ("Methods", [*source.read.methods, *source.read.spare], title_of),
        "datasets": ("Data sets", source.read.datasets, str),
    }
    chosen = {
        option: remembered(
            st.multiselect,
            label,
            f"tested {option} {source.key}",
            [],
            options=names,
            format_func=title,
            placeholder="All that have scores",
            wrap=True,
        )
        for option, (label, names, title) in offered.items()
    }
    return {option: names for option, names in chosen.items() if names}
