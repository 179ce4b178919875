"""What each column of a set is for, and the warnings that ask for a change in that."""

import streamlit as st

from mlfs.ui import library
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
