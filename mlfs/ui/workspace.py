"""What one visitor has uploaded, chosen and started. A cookie finds it again."""

import json
import re
import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from mlfs.io.files import File
from mlfs.ui.data.upload_list import UploadList
from mlfs.ui.jobs import Job
from mlfs.ui.study_list import StudyList
from mlfs.ui.visitor_folder import KEPT_DAYS, VisitorFolder, content_of, sweep

COOKIE = "mlfs_visitor"
_TOKEN = re.compile(r"[\w-]{32}", re.ASCII)
_IDLE_SECONDS = 12 * 3600


class Workspace:
    """The token is never put in a URL, so sharing a link shares none of this."""

    def __init__(self, token: str) -> None:
        self.token, self.shelf = token, VisitorFolder(token)
        self.uploads = UploadList(self.shelf)
        self.studies = StudyList(self.shelf)
        self.jobs: dict[str, Job[Any]] = {}
        self.has_seen_folder = False
        self.last_seen = time.monotonic()
        records = self.shelf.entries("settings", lambda _, record, __: dict(record))
        self.choices: dict[str, Any] = records.get("choices", {})
        self._saved_choices = json.dumps(self.choices)
        self._score_file = self.shelf.entries(
            "scores", lambda _, record, paths: File(record["name"], content_of(paths[0]))
        ).get("table")

    @property
    def score_file(self) -> File | None:
        return self._score_file

    @score_file.setter
    def score_file(self, file: File | None) -> None:
        if file is None:
            self.shelf.remove("scores", "table")
        elif file != self._score_file and isinstance(file.content, bytes):
            self.shelf.put("scores", "table", {"name": file.name}, [file.content])
        self._score_file = file

    @property
    def all_jobs(self) -> list[Job[Any]]:
        return [*self.jobs.values(), *self.studies.runs.values()]

    def save_choices(self) -> None:
        plain = {key: value for key, value in self.choices.copy().items() if _is_plain(value)}
        if (text := json.dumps(plain)) != self._saved_choices:
            self._saved_choices = text
            self.shelf.put("settings", "choices", plain)


_workspaces: dict[str, Workspace] = {}
_lock = threading.Lock()


def workspace() -> Workspace:
    own: Workspace = st.session_state.get("workspace") or begin_visit()
    return own


def begin_visit() -> Workspace:
    """Once for each drawing of a page."""
    if "visitor" not in st.session_state:
        # A token that is unknown here is kept too: a server on another port shares the cookie.
        token = str(st.context.cookies.get(COOKIE, ""))
        st.session_state["visitor"] = (
            token if _TOKEN.fullmatch(token) else secrets.token_urlsafe(24)
        )
    own = st.session_state["workspace"] = _find(st.session_state["visitor"])
    own.last_seen = time.monotonic()
    own.shelf.note_visit()
    return own


def _find(token: str) -> Workspace:
    with _lock:
        if token not in _workspaces:
            for other in list(_workspaces.values()):
                is_busy = any(job.is_running for job in other.all_jobs)
                if time.monotonic() - other.last_seen > _IDLE_SECONDS and not is_busy:
                    del _workspaces[other.token]
            sweep()
            _workspaces[token] = Workspace(token)
        return _workspaces[token]


def _is_plain(value: Any) -> bool:
    try:
        json.dumps(value)
    except (TypeError, ValueError):
        return False
    return True


def cookie_script() -> str:
    cookie = f"{COOKIE}={workspace().token}; path=/; max-age={KEPT_DAYS * 86_400}; SameSite=Strict"
    return f'document.cookie = "{cookie}";'


def remembered(
    widget: Callable[..., Any], label: str, key: str, start: Any, **settings: Any
) -> Any:
    """A widget whose value outlives a change of page, a reload and a restart."""
    value = recalled(key, start)
    kept = _fitted(value, start, settings)
    if kept != value:
        st.session_state[key] = kept
    # As the default too: a value set through the session is sent once, and a quick rerun loses it.
    if widget in (st.selectbox, st.radio):
        settings["index"] = None if kept is None else list(settings["options"]).index(kept)
    elif widget in (st.multiselect, st.segmented_control, st.pills):
        settings["default"] = kept
    else:
        settings["value"] = kept
    chosen = workspace().choices[key] = widget(label, key=key, **settings)
    return chosen


def _fitted(value: Any, start: Any, settings: dict[str, Any]) -> Any:
    """What can be kept of a value, now that the widget's options or bounds may have changed."""
    options, low, high = (settings.get(name) for name in ("options", "min_value", "max_value"))
    if isinstance(start, list):
        return [item for item in value if options is None or item in options]
    # JSON has no tuples.
    value = tuple(value) if isinstance(value, list) else value
    if options is not None:
        return value if value in options else start
    numbers = [n for n in (value if isinstance(value, tuple) else [value]) if n is not None]
    fits = all((low is None or low <= n) and (high is None or n <= high) for n in numbers)
    return value if fits else start


def recalled(key: str, start: Any = None) -> Any:
    """The value of a `remembered` widget, whether or not it is on the page."""
    return st.session_state.get(key, workspace().choices.get(key, start))


def remember(key: str, value: Any) -> None:
    """Set a `remembered` widget, from a callback or before it is drawn."""
    st.session_state[key] = workspace().choices[key] = value


def extend(key: str, items: list[str]) -> None:
    """Add to what a `remembered` multiselect holds."""
    remember(key, list(dict.fromkeys([*recalled(key, []), *items])))


def forget(prefix: str) -> None:
    """Return every `remembered` widget whose key starts so to its start."""
    for key in [key for key in list(workspace().choices) if key.startswith(prefix)]:
        del workspace().choices[key]
        st.session_state.pop(key, None)
