"""Files that need an answer from the visitor before they can be read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.errors import ChoiceNeededError, InputError
from mlfs.escaping import for_markdown
from mlfs.ui.frame import show_problem

_PROMPTS = {
    "labels": "Which columns are the labels? Choose 0/1 or yes/no columns, or one column of tags.",
    "sheet": "Which sheet holds the data?",
    "decimal": "Which is the decimal mark?",
}


@dataclass
class Draft:
    """`read` takes the answers as keyword arguments. Questions stay open to be answered again."""

    read: Callable[..., Dataset]
    answers: dict[str, Any] = field(default_factory=dict)
    questions: dict[str, ChoiceNeededError] = field(default_factory=dict)
    error: InputError | None = None

    def attempt(self) -> Dataset | None:
        self.error = None
        try:
            return self.read(**self.answers)
        except InputError as error:
            self.error = error
            if isinstance(error, ChoiceNeededError):
                self.questions[error.option] = error
            return None


def ask(draft: Draft, key: str) -> Dataset | None:
    """Show what is wrong or open. Gives the data set at the moment that answers make it load."""
    if isinstance(draft.error, ChoiceNeededError):
        # The first sentence names the cause; the rest is about flags, which the form replaces.
        st.info(for_markdown(re.split(r"(?<=\.) (?=Name|Choose|Say)", str(draft.error))[0]))
    elif draft.error:
        show_problem(str(draft.error))
    if not draft.questions:
        return None
    with st.form(key, border=False):
        answers = {name: _answer(question, key) for name, question in draft.questions.items()}
        if not st.form_submit_button("Load" if draft.error else "Load again", type="primary"):
            return None
    draft.answers = answers
    if (data := draft.attempt()) is None:
        st.rerun()
    return data


def _answer(question: ChoiceNeededError, key: str) -> Any:
    prompt, key = _PROMPTS[question.option], f"{key} {question.option}"
    if question.option == "labels":
        return st.multiselect(prompt, question.choices, question.suggested, key=key, wrap=True)
    return st.selectbox(prompt, question.choices, key=key)
