"""What each column of a set is for, and the warnings that ask for a change in that."""

from collections.abc import Iterable

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.data.suspects.warning import ColumnWarning, summed_up
from mlfs.errors import listed
from mlfs.escaping import for_markdown
from mlfs.ui import library, parts
from mlfs.ui.controls import forget
from mlfs.ui.data.reading_form import form_prefix, reading_form
from mlfs.ui.dialogs import close_dialog, dialog_button
from mlfs.ui.sources import Options


def columns_button(name: str) -> None:
    def apply(options: Options) -> None:
        library.read_as(name, options)
        close_dialog()

    dialog_button(
        "Columns",
        f"The columns of {for_markdown(name)}",
        lambda: reading_form(library.source_of(name), library.options_of(name), name, apply),
        on_click=forget,
        args=[form_prefix(library.source_of(name))],
        icon=":material/view_column:",
        help="Choose the labels, split by group or time, or leave columns out.",
    )


def column_roles(data: Dataset) -> None:
    """What was said under Columns, which every split and selection then keeps to."""
    roles = {
        "groups": ("Groups", [data.group_column or ""]),
        "schedule": ("Time", [data.time_column or ""]),
        "block": ("Dropped", list(data.dropped)),
    }
    badges = [
        f":blue-badge[:material/{icon}: {role}: {for_markdown(listed(columns, 3))}]"
        for icon, (role, columns) in roles.items()
        if any(columns)
    ]
    if badges:
        st.markdown(" ".join(badges))


def column_warnings(name: str, warnings: Iterable[ColumnWarning]) -> None:
    """Each warning, with its ways out as buttons."""
    options = library.options_of(name)
    for line in summed_up(list(warnings)):
        columns = [warning.column for warning in line.warnings]
        text, remedies = st.columns([5, 1], vertical_alignment="center")
        with text:
            parts.notes([line.text], st.warning)
        with remedies.container(horizontal=True, gap="xsmall"):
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
