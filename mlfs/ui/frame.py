"""What surrounds every page: navigation, style, and the report of bad input."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.resources import files

import streamlit as st

import mlfs
from mlfs.data.samples import TEACHING
from mlfs.errors import InputError
from mlfs.escaping import for_markdown
from mlfs.export.web import asset
from mlfs.locations import APP_FOLDER
from mlfs.ui.workspace import cookie_script

PAGES = {
    "home": ("Home", "home"),
    "lesson": ("Lesson", "school"),
    "data": ("Data", "table_chart"),
    "step": ("Step through", "footprint"),
    "compare": ("Compare", "stacked_line_chart"),
    "significance": ("Significance", "balance"),
    "paper": ("The paper", "article"),
    "methods": ("Methods", "function"),
}
_IN_URL = ("data", "bins", "strategy", "method", "step", "card")
_is_framed = ContextVar("is_framed", default=False)


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    script = APP_FOLDER / "pages" / f"{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", default=name == "home")


def run_app() -> None:
    # First, or the browser would fetch each page's icon from the internet for its tab.
    st.set_page_config(page_icon=_own_file("icon.svg"), layout="wide")
    current = st.navigation([page(name) for name in PAGES], position="top")
    st.set_page_config(f"{current.title} · mlfs")
    with st.container(key="plumbing"):
        css = _own_file("app.css") + asset("shared.css")
        st.html(f"<style>{css}</style>")
        script = asset("save_figure.js") + cookie_script()
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    _carry_choices_over(current.title)
    token = _is_framed.set(True)
    try:
        with reporting_bad_input():
            current.run()
    finally:
        _is_framed.reset(token)
    _compile_kernels()


def _own_file(name: str) -> str:
    return (files("mlfs.ui") / name).read_text(encoding="utf-8")


def _carry_choices_over(title: str) -> None:
    """A change of page empties the URL, which would reset the widgets that are bound to it."""
    if st.session_state.get("page") != title:
        st.session_state.update(
            {key: st.session_state[key] for key in _IN_URL if key in st.session_state}
        )
    st.session_state["page"] = title


def enter() -> None:
    """Every page's first line. Streamlit skips app.py when its first visitor asks for a subpage."""
    if not _is_framed.get():
        run_app()
        st.stop()


@contextmanager
def reporting_bad_input() -> Iterator[None]:
    """Show a message in place of what could not be made, and let the rest of the page go on."""
    try:
        yield
    except InputError as error:
        show_problem(str(error))


def show_problem(message: str) -> None:
    st.error("  \n".join(map(for_markdown, message.splitlines())), icon=":material/error:")


@st.cache_resource(show_spinner=False)
def _compile_kernels() -> None:
    """After an install, use the time that the first page is read to compile the classifiers."""
    threading.Thread(
        target=mlfs.compare, args=(TEACHING, "wfrfs"), kwargs={"n_jobs": 1}, daemon=True
    ).start()
