"""One tab of a browser: whose it is, where it has been, and the jobs that it shows."""

import re
import secrets
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlfs.ui.jobs import Job
from mlfs.ui.workspace import Workspace, workspace_of

COOKIE = "mlfs_visitor"
_TOKEN = re.compile(r"[\w-]{32}", re.ASCII)


@dataclass(eq=False)
class Tab:
    """It holds the jobs that its page shows, so that they stay whatever the cache lets go.

    `studies` has the study that each page showed last, and `started` each button's last job.
    `awaited` is the job that held up the page last. `is_run_asked` stands for a press of Run.
    """

    workspace: Workspace
    studies: dict[str, str]
    name: str = field(default_factory=secrets.token_hex)
    page: str = ""
    is_new_page: bool = True
    is_run_asked: bool = False
    dialog: str = ""
    slider_starts: dict[str, int] = field(default_factory=dict)
    rounds_away: int = 0
    jobs: dict[Hashable, Job[Any]] = field(default_factory=dict)
    asked: set[Hashable] = field(default_factory=set)
    awaited: Job[Any] | None = None
    started: dict[str, Job[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, token: str) -> "Tab":
        own = workspace_of(token)
        return cls(own, dict(own.last_studies))

    @property
    def visitor(self) -> str:
        return self.workspace.token

    def leave_unasked_jobs(self) -> None:
        """After a page has been drawn whole."""
        self.awaited = None
        for key in self.jobs.keys() - self.asked:
            self.jobs.pop(key).leave(self.visitor, self.name)


by_session: WeakValueDictionary[str, Tab] = WeakValueDictionary()


def tab() -> Tab:
    """The one thing in Streamlit's session that is no widget."""
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab.of(token_in(st.context.cookies))
        if context := get_script_run_ctx():
            by_session[context.session_id] = st.session_state["tab"]
    found: Tab = st.session_state["tab"]
    return found


def workspace() -> Workspace:
    return tab().workspace


def token_in(cookies: Mapping[str, str]) -> str:
    """Or a new one. One that is unknown here is kept too: a server on another port shares it."""
    token = str(cookies.get(COOKIE, ""))
    return token if _TOKEN.fullmatch(token) else secrets.token_urlsafe(24)
