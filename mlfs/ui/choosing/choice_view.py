"""A choice on the page: the answer, the columns, the curve and the warnings."""

import streamlit as st

from mlfs.choosing import choice_text
from mlfs.choosing.choice import Choice
from mlfs.data.dataset import Dataset
from mlfs.errors import listed
from mlfs.escaping import for_markdown
from mlfs.export.choice_report import choice_report, html_parts
from mlfs.plots.choice_curve import score_curve
from mlfs.ui import parts
from mlfs.ui.choosing.constraints_form import insist_on
from mlfs.ui.data.column_roles import column_warnings


def show_choice(choice: Choice, data: Dataset, name: str) -> None:
    """`name` is the set's in the library, where the warnings' buttons change how it is read."""
    html = html_parts()
    st.html(html.style())
    st.markdown(f"### {for_markdown(choice_text.answer(choice))}", anchors=False)
    parts.notes(choice_text.doubts(choice), st.warning)
    if leaks := [column for column, kind in choice.untried.items() if kind == "leak"]:
        label = f"Keep {for_markdown(listed(leaks, 3))} all the same"
        st.button(label, "keep leaks", on_click=insist_on, args=[data, leaks])
    st.html(html.kept(choice))
    parts.notes([*choice_text.limits(choice), choice_text.score_words(choice)], st.caption)
    with st.container(horizontal=True):
        parts.download("Report", lambda: choice_report(choice, data), "report", "html")
        parts.download("choice.json", choice.to_json, "choice", "json")

    if choice.columns:
        st.subheader("Each label", anchor=False)
        st.html(html.labels(choice))

    st.subheader(title := choice_text.curve_title(choice), anchor=False)
    parts.chart(score_curve(choice), "choice curve", title, f"choice-{choice.name}")
    parts.notes([choice_text.curve_words(choice), choice_text.method_words(choice)], st.caption)

    st.subheader("Warnings", anchor=False)
    column_warnings(name, choice.warnings)
    parts.notes([] if choice.warnings else [choice_text.NO_WARNINGS], st.caption)
    parts.notes(choice.notes)
    if other := choice.without_leaks:
        st.subheader("Without suspected leaks", anchor=False)
        parts.notes([choice_text.answer(other)], st.markdown)
        st.html(html.kept(other))
