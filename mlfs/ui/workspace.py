"""What one visitor has uploaded and started. A cookie finds it again after a reload."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.data.rankings import Ranking
from mlfs.io.files import File
from mlfs.ui.drafts import Draft
from mlfs.ui.runs import Run

COOKIE = "mlfs_visitor"
_IDLE_SECONDS = 12 * 3600


@dataclass
class Workspace:
    """The token is never put in a URL, so sharing a link shares none of this."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    uploads: dict[str, Dataset] = field(default_factory=dict)
    drafts: dict[str, Draft] = field(default_factory=dict)
    rankings: dict[str, Ranking] = field(default_factory=dict)
    score_file: File | None = None
    runs: dict[str, Run] = field(default_factory=dict)
    choices: dict[str, Any] = field(default_factory=dict)
    last_seen: float = field(default_factory=time.monotonic)


_workspaces: dict[str, Workspace] = {}
_lock = threading.Lock()


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = _find_or_make(st.context.cookies.get(COOKIE, ""))
    own: Workspace = st.session_state["workspace"]
    own.last_seen = time.monotonic()
    return own


def _find_or_make(token: str) -> Workspace:
    with _lock:
        for idle in [
            w for w in _workspaces.values() if time.monotonic() - w.last_seen > _IDLE_SECONDS
        ]:
            del _workspaces[idle.token]
        found = _workspaces.get(token) or Workspace()
        return _workspaces.setdefault(found.token, found)


def cookie_script() -> str:
    return f'document.cookie = "{COOKIE}={workspace().token}; path=/; SameSite=Strict";'


def remembered(
    widget: Callable[..., Any], label: str, key: str, start: Any, **settings: Any
) -> Any:
    """A widget whose value outlives a change of page and a reload."""
    choices = workspace().choices
    value = kept = st.session_state.get(key, choices.get(key, start))
    if (options := settings.get("options")) is not None:
        if isinstance(start, list):
            kept = [item for item in value if item in options]
        elif value not in options:
            kept = start
    if kept != value:
        st.session_state[key] = kept
    # As the default too: a value set through the session is sent once, and a quick rerun loses it.
    if widget == st.selectbox:
        settings["index"] = settings["options"].index(kept)
    else:
        settings["default" if widget in (st.multiselect, st.segmented_control) else "value"] = kept
    choices[key] = widget(label, key=key, **settings)
    return choices[key]


def remember(key: str, value: Any) -> None:
    """Set a `remembered` widget, from a callback or before it is drawn."""
    st.session_state[key] = workspace().choices[key] = value
