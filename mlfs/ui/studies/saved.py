"""The list of a visitor's studies, to reopen or delete."""

from datetime import UTC, datetime, timedelta, timezone

import streamlit as st

from mlfs.escaping import for_markdown
from mlfs.ui import parts
from mlfs.ui.frame import page
from mlfs.ui.studies.shown import COMPARE, EXAMPLE, FOLDER, reopen, results_folder, show
from mlfs.ui.studies.study_list import FINISHED, Heading, differences
from mlfs.ui.tabs import workspace


def popover() -> None:
    own = workspace().studies
    headings = sorted((saved.heading for saved in list(own.saved.values())), key=lambda h: -h.time)
    label = f"Your studies ({len(headings)})" if headings else "Your studies"
    with st.popover(label, icon=":material/folder_open:", key="your studies"):
        if own.deleted:
            sets = own.deleted.heading.words[0]
            parts.undo(f"Deleted the study of {for_markdown(sets)}.", "study", own.undo_delete)
        for heading in headings:
            _row(heading, differences(heading, headings))
        with st.container(horizontal=True):
            st.button("Show the worked example", on_click=show, args=(COMPARE, EXAMPLE))
            if results_folder():
                st.button("Show the results folder", on_click=show, args=(COMPARE, FOLDER))
        parts.keeping_caption("Your studies")


def _row(heading: Heading, differing: list[str]) -> None:
    own, offset = workspace().studies, st.context.timezone_offset
    zone = UTC if offset is None else timezone(-timedelta(minutes=offset))
    when = datetime.fromtimestamp(heading.time, zone)
    sets, methods = map(for_markdown, heading.words)
    is_running = heading.key in own.running
    state = " :orange-badge[Unfinished]" * (heading.state != FINISHED)
    lines = [
        f"**{when:%d %b, %H:%M}** {sets}{' :blue-badge[Running]' if is_running else state}",
        f":small[:gray[{methods}]]",
        *[f":small[{for_markdown(' · '.join(differing))}]"] * bool(differing),
    ]
    with st.container(horizontal=True, vertical_alignment="center", width=640):
        st.markdown("  \n".join(lines), width="stretch")
        if heading.slot == COMPARE:
            st.button("Open", f"open {heading.key}", on_click=reopen, args=[heading])
        elif st.button("Open", f"open {heading.key}"):
            st.switch_page(page(heading.slot), query_params={"study": heading.id})
        st.button(
            "Delete",
            f"delete {heading.key}",
            disabled=is_running,
            on_click=own.delete,
            args=[heading],
        )
