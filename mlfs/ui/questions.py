"""Asking the visitor what a draft leaves open."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.errors import ChoiceNeededError
from mlfs.escaping import for_markdown
from mlfs.ui.drafts import Draft
from mlfs.ui.frame import show_problem

_PROMPTS = {
    "labels": "Which columns are the labels? Choose 0/1 or yes/no columns, or one column of tags.",
    "sheet": "Which sheet holds the data?",
    "decimal": "Which is the decimal mark?",
}


def ask(draft: Draft, key: str, keep: Callable[[Dataset], None]) -> None:
    """Show what is wrong or open. When the answers make the set load, `keep` gets it."""
    if isinstance(draft.error, ChoiceNeededError):
        # The first sentence names the cause; the rest is about flags, which the form replaces.
        st.info(for_markdown(re.split(r"(?<=\.) (?=Name|Choose|Say)", str(draft.error))[0]))
    elif draft.error:
        show_problem(str(draft.error))
    if not draft.questions:
        return
    with st.form(key, border=False):
        answers = {
            name: _answer(draft, question, key) for name, question in draft.questions.items()
        }
        if not st.form_submit_button("Load", type="primary"):
            return
    draft.answers = answers
    if data := draft.attempt():
        keep(data)
    st.rerun()


def _answer(draft: Draft, question: ChoiceNeededError, key: str) -> Any:
    prompt, key = _PROMPTS[question.option], f"{key} {question.option}"
    choices, before = question.choices, draft.answers.get(question.option)
    if question.option != "labels":
        return st.selectbox(prompt, choices, choices.index(before) if before else 0, key=key)
    st.caption("The first rows, as they were read:")
    st.dataframe(question.preview, hide_index=True, row_height=26)
    start = [name for name in before or question.suggested if name in choices]
    answer = st.multiselect(prompt, choices, start, key=key, wrap=True)
    if not before and start:
        st.caption("These are a guess. Remove any that is a feature, and add any that is missing.")
    return answer
