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
_is_framed = ContextVar("is_framed", default=False)


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    script = APP_FOLDER / "pages" / f"{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", default=name == "home")


def run_app() -> None:
    current = st.navigation([page(name) for name in PAGES], position="top")
    st.set_page_config(f"{current.title} · mlfs", ":material/balance:", layout="wide")
    with st.container(key="plumbing"):
        css = (files("mlfs.ui") / "app.css").read_text(encoding="utf-8") + asset("shared.css")
        st.html(f"<style>{css}</style>")
        script = asset("save_figure.js") + cookie_script()
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    token = _is_framed.set(True)
    try:
        with reporting_bad_input():
            current.run()
    finally:
        _is_framed.reset(token)
    _compile_kernels()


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
