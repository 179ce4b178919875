"""Figures, tables and recipes, drawn the same way on every page."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import urlsplit

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlfs.errors import with_controls
from mlfs.escaping import for_file_name, for_markdown
from mlfs.evaluation.metrics import METRICS, metric_title
from mlfs.export.recipes import Recipe
from mlfs.export.tables import TextTable
from mlfs.export.web import save_buttons
from mlfs.plots.comparison import to_pdf
from mlfs.selection.options import Option
from mlfs.selection.registry import caveats_of
from mlfs.ui.controls import remembered
from mlfs.ui.tabs import workspace
from mlfs.ui.visitor_folder import KEPT_DAYS


def bold(name: object) -> str:
    return f"**{for_markdown(name)}**"


def chart(
    figure: go.Figure,
    key: str,
    alt: str,
    save_as: str | None = None,
    pdf: bool = False,
) -> None:
    """`save_as` adds buttons that save it."""
    settings: dict[str, Any] = {"key": key, "alt": alt, "config": {"displayModeBar": False}}
    with st.container(gap=None):
        st.plotly_chart(figure, **settings)
        if save_as:
            with st.container(horizontal=True, gap="xsmall"):
                st.html(save_buttons(save_as))
                if pdf:
                    download("PDF for print", lambda: to_pdf(figure), save_as, "pdf")


def table(content: TextTable, save_as: str | None = None) -> None:
    st.html(content.to_html())
    if save_as:
        with st.container(horizontal=True, horizontal_alignment="right"):
            download("CSV", content.to_csv, save_as, "csv")
            download("LaTeX", content.to_latex, save_as, "tex")


def download(
    label: str, make: Callable[[], str | bytes], stem: str, suffix: str, **settings: Any
) -> None:
    """A button whose file is made only when it is clicked."""
    name = f"{for_file_name(stem)}.{suffix}"
    st.download_button(
        label,
        make,
        name,
        key=f"download-{name}",
        on_click="ignore",
        icon=":material/download:",
        **settings,
    )


def recipe(content: Recipe) -> None:
    with st.expander("Reproduce this", icon=":material/terminal:"):
        if content.study:
            st.caption("Save this as study.toml:")
            st.code(content.study, "toml", height=min(40 + 22 * content.study.count("\n"), 300))
        st.code(content.command, "bash", wrap_lines=True)
        st.code(content.python, "python", wrap_lines=True)
        st.caption("Uploaded files must be at the paths shown, from where you run these.")


def notes(texts: Iterable[str], kind: Callable[..., Any] = st.info) -> None:
    for text in texts:
        kind(for_markdown(with_controls(text)))


def undo(done: str, key: str, take_back: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(done, width="content")
        st.button("Undo", f"undo {key}", icon=":material/undo:", on_click=take_back)


def keeping_caption(what: str) -> None:
    """How long the server keeps the visitor's things."""
    folder = workspace().folder
    if folder.problem:
        notes(
            [f"{what} last only until the server stops: it cannot save them ({folder.problem})."],
            st.caption,
        )
    elif (urlsplit(st.context.url or "").hostname or "").endswith(".streamlit.app"):
        st.caption(f"{what} last only until you reload this tab, since this host drops cookies.")
    else:
        st.caption(f"{what} are kept for this browser until {KEPT_DAYS} days after its last visit.")


def caveats(methods: list[str]) -> None:
    notes(caveats_of(methods), st.caption)


def metric_picker(
    key: str, metrics: Iterable[str] = METRICS, label: str = "Metric", **settings: Any
) -> str:
    options = list(metrics)
    return remembered(
        st.selectbox,
        label,
        key,
        options[0],
        options=options,
        format_func=metric_title,
        width=200,
        **settings,
    )


def open_tab(names: Iterable[str], key: str) -> tuple[str, DeltaGenerator]:
    """Draw tabs and give the open one, so that the others need not be filled."""
    names = list(names)
    tabs = st.tabs(names, key=key, on_change="rerun")
    return next((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open)


def option_input(option: Option, key: str) -> Any:
    label = f"{option.help} (`{option.name}`)"
    if option.is_free:
        return option.parse(st.text_input(for_markdown(option.name), str(option.default), key=key))
    if option.choices:
        return st.selectbox(label, option.choices, option.choices.index(option.default), key=key)
    number_format = "%d" if isinstance(option.default, int) else "%g"
    return st.number_input(
        label, option.low, option.high, option.default, format=number_format, key=key
    )
