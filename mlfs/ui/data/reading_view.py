"""How a set's files were read, any question that they raise, and the ways to overrule both."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.data.reading import Reading
from mlfs.data.suspects.set_aside import with_roles_in_effect, without_keys
from mlfs.errors import ChoiceNeededError, InputError, with_controls
from mlfs.escaping import for_markdown, shortened
from mlfs.io.reading_options import merged
from mlfs.ui.controls import forget, remembered
from mlfs.ui.data.file_settings import file_settings
from mlfs.ui.data.reading_table import edited, reading_table
from mlfs.ui.frame import reporting_bad_input, show_problem
from mlfs.ui.sources import Options, Source
from mlfs.ui.visitor_folder import digest
from mlfs.ui.waiting import result_of

_COLUMNS_IN_VIEW, _SKIPPED_IN_VIEW = 10, 5
_BEFORE_ANSWERS = {"decimal": "The decimal mark is a", "positive": "Yes is", "sheet": "Read"}
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces", "|": "bars"}


def read(
    source: Source, options: Options, cancel: Callable[[], None] | None = None
) -> Dataset | InputError:
    key = "read", source, options
    try:
        return result_of(key, lambda: source.read(**options), "Reading…", cancel=cancel)
    except InputError as error:
        return error


def as_used(data: Dataset) -> Dataset:
    """As selections take it: without the columns that turned out to name rows or groups."""
    try:
        return result_of(("as used", data), lambda: without_keys(data), "Checking the columns…")
    except InputError:
        return data


@dataclass(frozen=True)
class ReadingView:
    """`apply` keeps new options. `add_sheets` makes a set of each sheet, where that can be done."""

    source: Source
    options: Options
    apply: Callable[[Options], None]
    add_sheets: Callable[[list[str]], None] | None = None
    place: str = "loaded"

    def draw(self) -> None:
        """Each part gives the options that the visitor has just asked for, if any."""
        outcome = read(self.source, self.options)
        question = outcome if isinstance(outcome, ChoiceNeededError) else None
        reading = _reading_of(outcome)
        # A question stands right above the cells that raise it.
        tools = st.container(horizontal=True, vertical_alignment="center")
        messages, wanted = st.container(), None
        with messages:
            if question:
                wanted = (
                    self._labels(question) if question.option == "labels" else self._ask(question)
                )
            elif isinstance(outcome, InputError):
                show_problem(str(outcome))
        with tools:
            st.caption(_layout_words(reading), width="stretch")
            marked = self._found_column(reading)
            with reporting_bad_input():
                labels = outcome.label_names if isinstance(outcome, Dataset) else []
                changed = file_settings(self.options, reading, labels, self._key)
                wanted = wanted if changed is None else changed
            self._other_sheets(reading)
            if self.options and st.button("Start over", f"{self._key} reset", type="tertiary"):
                # The labels go too, if they are all that is left to go.
                kept = ["sheet", "labels"] if set(self.options) - {"sheet", "labels"} else ["sheet"]
                wanted = {key: value for key, value in self.options.items() if key in kept}
        if reading:
            raising = question.cells if question and not marked else {}
            if question and not marked:
                marked = question.column or next(iter(question.suggested), None)
            key = f"reading-{digest(f'{self.place} {self.source.key}'.encode())}"
            edit = reading_table(reading, key, marked, raising)
            wanted = edited(self.options, reading, edit) if edit else wanted
            wanted = wanted if (with_row := self._skipped(reading)) is None else with_row
        if wanted is not None:
            with messages:
                self._try(wanted, is_stuck=not (question or reading))

    @property
    def _key(self) -> str:
        """Controls start anew from each set of options."""
        return f"{self._prefix} {digest(repr(self.options).encode())}"

    @property
    def _prefix(self) -> str:
        return f"reading {self.source.key} {self.place}"

    def _try(self, options: Options, is_stuck: bool) -> None:
        """A change after which the files would not read is refused, so that it loses nothing."""
        outcome = read(self.source, options)
        if is_stuck or isinstance(outcome, Dataset | ChoiceNeededError):
            self.apply(options)
            forget(self._prefix)
            st.rerun()
        show_problem(f"Nothing was changed. {outcome}")

    def _ask(self, question: ChoiceNeededError) -> Options | None:
        # The first sentences name the cause. The buttons stand for the rest, which names options.
        cause = re.split(r"(?<=\.) (?=[^.]*`\w+=)", str(question))[0]
        st.warning(for_markdown(with_controls(cause)), icon=":material/help:")
        with st.container(horizontal=True, vertical_alignment="center"):
            if words := _BEFORE_ANSWERS.get(question.option):
                st.markdown(words, width="content")
            pressed = [
                patch
                for words, patch in question.answers.items()
                if st.button(for_markdown(words), f"{self._key} answer {words}")
            ]
            if question.option == "sheet" and self.add_sheets:
                label = "Each sheet as a set"
                st.button(
                    label, f"{self._key} all", on_click=self.add_sheets, args=[question.choices]
                )
        return merged(self.options, pressed[0]) if pressed else None

    def _labels(self, question: ChoiceNeededError) -> Options | None:
        st.markdown(
            "Which columns are the labels?" + " These are a guess." * bool(question.suggested)
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            labels = remembered(
                st.multiselect,
                "Labels",
                f"{self._key} labels",
                question.suggested,
                options=question.choices,
                placeholder="Columns of two values, such as 0/1 or yes/no, or a column of tags",
                label_visibility="collapsed",
                wrap=True,
            )
            is_asked = st.button("Load", f"{self._key} load", type="primary", disabled=not labels)
        return {**self.options, "labels": labels} if is_asked else None

    def _found_column(self, reading: Reading | None) -> str | None:
        if not reading or len(reading.described) <= _COLUMNS_IN_VIEW:
            return None
        return st.selectbox(
            "Find a column",
            [column.name for column in reading.described],
            None,
            key=f"find {self.place} {self.source.key}",
            placeholder="Find a column",
            label_visibility="collapsed",
            width=220,
        )

    def _other_sheets(self, reading: Reading | None) -> None:
        if reading and self.add_sheets and len(sheets := reading.layout.sheets) > 1:
            others = [sheet for sheet in sheets if sheet != reading.layout.sheet]
            with st.popover("Add another sheet", type="tertiary", key=f"sheets {self._key}"):
                for sheet in others:
                    key = f"{self._key} add {sheet}"
                    st.button(for_markdown(sheet), key, on_click=self.add_sheets, args=[[sheet]])

    def _skipped(self, reading: Reading) -> Options | None:
        skipped, wanted = reading.layout.skipped, None
        with st.container(gap=None):
            for line, why, text in skipped[:_SKIPPED_IN_VIEW]:
                with st.container(horizontal=True, vertical_alignment="center"):
                    words = f"Line {line} is left out ({why}): {shortened(text, 80)}"
                    st.caption(for_markdown(with_controls(words)), width="content")
                    if st.button("Keep it", f"{self._key} keep {line}", type="tertiary"):
                        wanted = self._with_line(line)
        if rest := skipped[_SKIPPED_IN_VIEW:]:
            with st.expander(f"{len(rest):,} more rows are left out"):
                st.dataframe(reading.skipped[_SKIPPED_IN_VIEW:], hide_index=True)
        return wanted

    def _with_line(self, line: int) -> Options:
        if line not in (skip := self.options.get("skip", [])):
            return merged(self.options, {"unskip": [line]})
        rest = {**self.options, "skip": [other for other in skip if other != line]}
        return {key: value for key, value in rest.items() if key != "skip" or value}


def _reading_of(outcome: Dataset | InputError) -> Reading | None:
    reading: Reading | None = getattr(outcome, "reading", None)
    if reading and isinstance(outcome, Dataset):
        return with_roles_in_effect(reading, outcome, as_used(outcome))
    return reading


def _layout_words(reading: Reading | None) -> str:
    if not reading:
        return ""
    layout, n_columns = reading.layout, len(reading.described)
    header = " and ".join(map(str, layout.header))
    facts = [
        layout.file,
        layout.sheet and f"sheet {layout.sheet}",
        layout.encoding,
        layout.separator
        and f"cells separated by {_SEPARATORS.get(layout.separator, layout.separator)}",
        header and f"header on line{'s' * (len(layout.header) > 1)} {header}",
        len(reading.top) < n_columns and f"{len(reading.top)} of {n_columns:,} columns shown",
    ]
    return for_markdown(" · ".join(fact for fact in facts if fact))
