"""What each column of a set is for, and the warnings that ask for a change in that."""

from collections.abc import Iterable

import streamlit as st

from mlfs.information.suspects.warning import ColumnWarning, summed_up
from mlfs.ui import library, parts
from mlfs.ui.reading_form import reading_form
from mlfs.ui.sources import Options

_OPEN = "columns popover"


def columns_popover(name: str) -> None:
    def apply(options: Options) -> None:
        library.read_as(name, options)
        # A new popover is a closed one.
        st.session_state[_OPEN] = st.session_state.get(_OPEN, 0) + 1

    popover = st.popover(
        "Columns",
        icon=":material/view_column:",
        type="tertiary",
        help="Choose the labels, split by group or time, or leave columns out.",
        key=f"columns {st.session_state.get(_OPEN, 0)}",
        on_change="rerun",
    )
    # Only when open, since finding the questions may mean reading the files again.
    if popover.open:
        with popover, st.container(width=640):
            reading_form(library.source_of(name), library.options_of(name), name, apply)


def column_warnings(name: str, warnings: Iterable[ColumnWarning]) -> None:
    """Each warning, with its ways out as buttons."""
    options = library.options_of(name)
    for line in summed_up(list(warnings)):
        columns = [warning.column for warning in line.warnings]
        with st.container(horizontal=True, vertical_alignment="center"):
            parts.notes([line.text], st.warning)
            if (
                "groups" in line.warnings[0].remedies
                and len(columns) == 1
                and "groups" not in options
            ):
                st.button(
                    "Split by it",
                    f"group by {columns[0]}",
                    on_click=library.revise,
                    args=[name],
                    kwargs={"groups": columns[0]},
                )
            st.button(
                "Drop it" if len(columns) == 1 else f"Drop all {len(columns):,}",
                f"drop {line.warnings[0].kind} {columns[0]}",
                on_click=library.revise,
                args=[name],
                kwargs={"drop": [*options.get("drop", []), *columns]},
            )
