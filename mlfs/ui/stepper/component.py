"""The player as a Streamlit component."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl
from uuid import uuid4

import streamlit as st

from mlfs.explanation.document import script, style
from mlfs.ui.components import mount

# The transport sticks under Streamlit's header.
_IN_APP = ".player { --header: 3.75rem; }"


def play(view: str, parts: Sequence[str], app: dict[str, Any] | None = None) -> bool:
    """`parts` are the packed pieces of one document. Gives whether the reader has just finished."""
    # Back starts two runs at once, Streamlit's and the player's. If the second repeated an earlier
    # answer, it would be sent as a reference that the first can expire, and the connection fails.
    data = {"view": view, "parts": list(parts), "app": app, "run": app and uuid4().hex}
    events, css = ["finished", "address"], f"{style()}\n{_IN_APP}"
    return bool(mount("player", f"player-{view}", data, events, script(), css).finished)


def stepper_address() -> dict[str, str]:
    """`st.query_params` does not see the addresses that the player writes, so it sends them."""
    sent = st.session_state.get("player-stepper", {}).get("address")
    return st.query_params.to_dict() if sent is None else dict(parse_qsl(sent))
