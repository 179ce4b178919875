"""The list of a visitor's studies, to reopen or delete."""

from datetime import UTC, datetime, timedelta, timezone

import streamlit as st

from mlfs.errors import listed
from mlfs.escaping import for_markdown
from mlfs.ui import parts, studies
from mlfs.ui.frame import page
from mlfs.ui.studies import COMPARE, EXAMPLE, FOLDER
from mlfs.ui.study_list import Heading
from mlfs.ui.workspace import workspace


def popover() -> None:
    own = workspace().studies
    headings = sorted((saved.heading for saved in own.saved.values()), key=lambda h: -h.time)
    label = f"Your studies ({len(headings)})" if headings else "Your studies"
    with st.popover(label, icon=":material/folder_open:", key="your studies"):
        for heading in headings:
            _row(heading)
        with st.container(horizontal=True):
            st.button("Show the worked example", on_click=studies.show, args=(COMPARE, EXAMPLE))
            if studies.results_folder():
                st.button("Show the results folder", on_click=studies.show, args=(COMPARE, FOLDER))
        parts.keeping_caption("Your finished studies")


def _row(heading: Heading) -> None:
    offset = st.context.timezone_offset
    zone = UTC if offset is None else timezone(-timedelta(minutes=offset))
    when = datetime.fromtimestamp(heading.time, zone)
    methods, sets = (for_markdown(listed(n, 3)) for n in (heading.methods, heading.datasets))
    with st.container(horizontal=True, vertical_alignment="center", width=640):
        st.markdown(f"**{when:%d %b, %H:%M}** {sets}  \n:small[:gray[{methods}]]", width="stretch")
        is_opened = st.button(
            "Open", f"open {heading.key}", on_click=studies.reopen, args=[heading]
        )
        if is_opened and heading.slot != COMPARE:
            st.switch_page(page(heading.slot))
        st.button(
            "Delete",
            f"delete {heading.key}",
            type="tertiary",
            on_click=workspace().studies.delete,
            args=[heading.key],
        )
