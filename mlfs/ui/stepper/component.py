"""The player as a Streamlit component."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from mlfs.explanation.document import script, style

# The transport sticks under Streamlit's header.
_IN_APP = ".player { --header: 3.75rem; }"


def play(view: str, parts: Sequence[str], app: dict[str, Any] | None = None) -> bool:
    """`parts` are the packed pieces of one document. Gives whether the reader has just finished."""
    # Components are registered with the running server, and registering again changes nothing.
    mount = st.components.v2.component(
        "mlfs_player", js=f"{script()}\nexport default playInApp;", css=f"{style()}\n{_IN_APP}"
    )
    data = {"view": view, "parts": list(parts), "app": app}
    return bool(mount(key=f"player-{view}", data=data, on_finished_change=lambda: None).finished)
