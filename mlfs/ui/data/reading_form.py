"""Asking how a set's files are to be read: the sheet, the labels, the groups and so on."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.errors import ChoiceNeededError, InputError, with_controls
from mlfs.escaping import for_markdown
from mlfs.ui.controls import forget, remembered
from mlfs.ui.frame import show_problem
from mlfs.ui.sources import Options, Source
from mlfs.ui.visitor_folder import digest
from mlfs.ui.waiting import result_of

# Each control is labelled as messages name it.
_HELP = {
    "sheet": "The sheet that holds the data.",
    "decimal": "The decimal mark.",
    "labels": "Columns of two values, such as 0/1 or yes/no, or one column of tags.",
    "positive": "The value that means yes.",
    "groups": "Rows with the same value, such as one customer's, stay on one side of every split.",
    "time": "Test rows are later than training rows.",
    "drop": "Columns to leave out, such as those known only after the labels are.",
}


def read(source: Source, options: Options) -> Dataset | InputError:
    try:
        return result_of(("read", source, options), lambda: source.read(**options), "Reading…")
    except InputError as error:
        return error


def reading_form(
    source: Source, options: Options, place: str, apply: Callable[[Options], None]
) -> None:
    """Starts from `options`. When the visitor's answers make the set load, `apply` gets them."""
    form = _Form(source, options, place)
    found = form.layout_questions()
    if isinstance(found, Dataset):
        form.column_roles(list(found.column_names))
    elif isinstance(found, ChoiceNeededError):
        form.labels(found)
        form.column_roles([name for name in found.choices if name not in form.given["labels"]])
    else:
        show_problem(str(found))
        return
    outcome = read(source, form.given) if form.given.get("labels") != [] else None
    if isinstance(outcome, InputError):
        show_problem(str(outcome))
    if st.button("Load", f"load {place}", type="primary", disabled=form.given.get("labels") == []):
        if isinstance(read(source, form.given), Dataset):
            apply(form.given)
            forget(form_prefix(source))
        st.rerun()


def form_prefix(source: Source) -> str:
    return f"reading {source.key}"


class _Form:
    """Each question depends on the answers above it, which `given` collects."""

    def __init__(self, source: Source, options: Options, place: str) -> None:
        self.source, self.before = source, options
        self.given: dict[str, Any] = {}
        self._key = f"{form_prefix(source)} {digest(repr((place, options)).encode())}"

    def layout_questions(self) -> Dataset | InputError:
        """Ask what must be known before the table has columns. Gives what reading then finds."""
        found = read(self.source, self.given)
        while isinstance(found, ChoiceNeededError) and found.option != "labels":
            if found.option in self.given:
                return InputError(str(found))
            self._pick_one(found)
            found = read(self.source, self.given)
        return found

    def labels(self, question: ChoiceNeededError) -> None:
        st.caption("Which columns are the labels? The first rows, as they were read:")
        st.dataframe(question.preview, hide_index=True, row_height=26)
        earlier = [name for name in self.before.get("labels", []) if name in question.choices]
        start = earlier or question.suggested
        self.given["labels"] = self._control(st.multiselect, "labels", start, question.choices)
        if start and not earlier:
            st.caption(
                "These are a guess. Remove any that is a feature, and add any that is missing."
            )
        self._positive()

    def column_roles(self, columns: list[str]) -> None:
        groups, time, drop = st.columns([1, 1, 2])
        for place, option in (groups, "groups"), (time, "time"):
            start = self.before[option] if self.before.get(option) in columns else ""
            with place:
                self.given[option] = self._control(st.selectbox, option, start, ["", *columns])
        with drop:
            dropped = [name for name in self.before.get("drop", []) if name in columns]
            self.given["drop"] = self._control(st.multiselect, "drop", dropped, columns)
        self.given = {key: value for key, value in self.given.items() if value or key == "labels"}

    def _positive(self) -> None:
        question = read(self.source, self.given) if self.given["labels"] else None
        if isinstance(question, ChoiceNeededError) and question.option == "positive":
            self._pick_one(question)

    def _pick_one(self, question: ChoiceNeededError) -> None:
        option, choices = question.option, question.choices
        if (start := self.before.get(option)) not in choices:
            # The first sentence names the cause; the control below is the way out.
            cause = re.split(r"(?<=\.) (?=Name|Choose|Say|Give)", str(question))[0]
            st.info(for_markdown(with_controls(cause)))
            start = choices[0]
        self.given[option] = self._control(st.selectbox, option, start, choices)

    def _control(
        self, widget: Callable[..., Any], option: str, start: Any, names: list[str]
    ) -> Any:
        table = [self.given.get(name) for name in ("sheet", "decimal")]
        settings: dict[str, Any] = {"help": _HELP[option], "placeholder": "None"}
        if widget == st.multiselect:
            settings["wrap"] = True
        else:
            settings["format_func"] = lambda name: name or "None"
        key = f"{self._key} {digest(repr(table).encode())} {option}"
        return remembered(widget, option.capitalize(), key, start, options=names, **settings)
