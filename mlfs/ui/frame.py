"""What surrounds every page: navigation, style, and the report of bad input."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.resources import files

import streamlit as st

from mlfs.errors import InputError, with_controls
from mlfs.escaping import for_markdown
from mlfs.export.web import asset
from mlfs.locations import APP_FOLDER, cache_folder
from mlfs.selection.plugins import load_plugins_of_app
from mlfs.ui.example import get_ready
from mlfs.ui.workspace import begin_visit, cookie_script, workspace

PAGES = {
    "home": ("Home", "home"),
    "lesson": ("Lesson", "school"),
    "data": ("Data", "table_chart"),
    "step": ("Step through", "footprint"),
    "choose": ("Choose", "checklist"),
    "compare": ("Compare", "stacked_line_chart"),
    "significance": ("Significance", "balance"),
    "paper": ("The paper", "article"),
    "methods": ("Methods", "function"),
}
_SHARED = ("data", "bins", "strategy")
_WRITTEN_BY = {"Data": _SHARED, "Step through": _SHARED, "Compare": ("bins", "strategy")}
_IS_NEW_PAGE = "is new page"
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
    own = begin_visit()
    with st.container(key="plumbing"):
        css = _own_file("app.css") + asset("shared.css")
        st.html(f"<style>{css}</style>")
        script = asset("save_figure.js") + _own_file("history.js") + cookie_script()
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    _carry_choices_over(current.title)
    while own.shelf.unreadable:
        folder = own.shelf.unreadable.pop()
        show_problem(
            f"Something that you kept is damaged, or is from a later release, and is left out. "
            f"It is still in {folder.relative_to(cache_folder())}, in the server's cache folder."
        )
    under_way = [job for job in own.all_jobs if job.is_running]
    token = _is_framed.set(True)
    try:
        with reporting_bad_input():
            load_plugins_of_app()
            current.run()
    finally:
        _is_framed.reset(token)
        own.save_choices()
    # What ended while the page was drawn may show as half done, with no bar left to redraw it.
    if not all(job.is_running for job in under_way):
        st.rerun()
    get_ready()


def _own_file(name: str) -> str:
    return (files("mlfs.ui") / name).read_text(encoding="utf-8")


def _carry_choices_over(title: str) -> None:
    """Keep the choices that live in the URL when a change of page empties it."""
    session, kept = st.session_state, workspace().choices.setdefault("in url", {})
    # After a reload, what the URL leaves out is a default only on a page that has the widget.
    if "page" not in session:
        own = _WRITTEN_BY.get(title, ())
        session.update({k: v for k, v in kept.items() if k not in own and k not in st.query_params})
    session[_IS_NEW_PAGE] = session.get("page") != title
    current = {key: session[key] for key in _SHARED if key in session}
    session.update(current if is_new_page() else {}, page=title)
    kept.update(current)


def is_new_page() -> bool:
    """Whether the visitor has only just come to this page."""
    return bool(st.session_state[_IS_NEW_PAGE])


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
    first, _, rest = with_controls(message).partition("\n")
    st.error(for_markdown(first), icon=":material/error:")
    if rest:
        # Addresses to copy, which Markdown's escaping would spoil.
        st.code(rest, None, wrap_lines=True)
