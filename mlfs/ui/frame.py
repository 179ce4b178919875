"""What surrounds every page: navigation, style, and the report of bad input."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from mlfs.errors import InputError, with_controls
from mlfs.escaping import for_markdown
from mlfs.locations import APP_FOLDER, cache_folder, own_text
from mlfs.selection.plugins import load_plugins_of_app
from mlfs.ui import address
from mlfs.ui.studies.example import get_ready
from mlfs.ui.tabs import tab

PAGES = {
    "home": ("Home", "home"),
    "lesson": ("Lesson", "school"),
    "data": ("Data", "table_chart"),
    "explore": ("Explore", "grid_view"),
    "step": ("Step through", "footprint"),
    "choose": ("Choose", "checklist"),
    "compare": ("Compare", "stacked_line_chart"),
    "significance": ("Significance", "balance"),
    "paper": ("The paper", "article"),
    "methods": ("Methods", "function"),
}


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    script = APP_FOLDER / "pages" / f"{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", default=name == "home")


def run_app() -> None:
    # First, or the browser would fetch each page's icon from the internet for its tab.
    st.set_page_config(page_icon=own_text("ui/icon.svg"), layout="wide")
    current = st.navigation([page(name) for name in PAGES], position="top")
    st.set_page_config(f"{current.title} · mlfs")
    this_tab = tab()
    own = this_tab.workspace
    with st.container(key="plumbing"):
        css = own_text("ui/app.css", "export/shared.css")
        st.html(f"<style>{css}</style>")
        script = own_text("export/save_figure.js", "ui/history.js")
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    address.arrive_at(current.url_path or "home")
    while own.folder.unreadable:
        folder = own.folder.unreadable.pop()
        show_problem(
            f"Something that you kept is damaged, or is from a later release, and is left out. "
            f"It is still in {folder.relative_to(cache_folder())}, in the server's cache folder."
        )
    this_tab.asked.clear()
    try:
        with reporting_bad_input():
            load_plugins_of_app()
            current.run()
    finally:
        own.note_visit()
    this_tab.leave_unasked_jobs()
    get_ready()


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
