"""What a set's columns are for, and the warnings that ask for a change in that."""

from collections.abc import Iterable

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.data.suspects.set_aside import KEY_KINDS
from mlfs.data.suspects.warning import ColumnWarning, summed_up
from mlfs.errors import quoted
from mlfs.escaping import for_markdown
from mlfs.statistics.sentences import joined
from mlfs.ui import library, parts
from mlfs.ui.sources import Options

_LISTED = 8


def column_roles(data: Dataset) -> None:
    """At a glance, since the table may be too wide to show them."""
    labels = [
        f"{name} (yes is {quoted(data.label_yes[name])})" if name in data.label_yes else name
        for name in data.label_names
    ]
    roles = {
        "Labels": labels,
        "Groups": [data.group_column or ""],
        "Time": [data.time_column or ""],
        "Dropped": list(data.dropped),
    }
    lines = [
        f"**{role}:** {for_markdown(joined(names, _LISTED))}"
        for role, names in roles.items()
        if any(names)
    ]
    st.markdown("  \n".join(lines))


def column_warnings(name: str, warnings: Iterable[ColumnWarning]) -> None:
    """Each warning, with its ways out as buttons."""
    for line in summed_up(list(warnings)):
        kind, columns = line.warnings[0].kind, [warning.column for warning in line.warnings]
        change: Options = {"drop": columns}
        label = "Drop it" if len(columns) == 1 else f"Drop all {len(columns):,}"
        if kind == "group":
            # It is left out already, and its rows stay together until the visitor says otherwise.
            change, label = {"groups": False}, "It is no group" if len(columns) == 1 else "None is"
        # The messages' ways out name options; here the table's menus and this button are those.
        is_key = kind in KEY_KINDS and len(columns) == 1
        words = (
            f"{line.warnings[0].evidence} It is left out of selections." if is_key else line.text
        )
        text, remedies = st.columns([5, 1], vertical_alignment="center")
        with text:
            parts.notes([words], st.warning)
        key = f"{next(iter(change))} {kind} {columns[0]}"
        remedies.button(label, key, on_click=library.revise, args=[name, change])
