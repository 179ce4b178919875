"""Forms that are too tall for a popover. They stay open while the page behind them is redrawn."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.tabs import tab


def dialog_button(label: str, title: str, draw: Callable[[], None], **look: Any) -> None:
    def content() -> None:
        with reporting_bad_input():
            draw()

    if tab().is_new_page:
        _forget()
    if st.button(label, f"dialog {label}", type="tertiary", **look):
        tab().dialog = label
    if tab().dialog == label:
        st.dialog(title, width="medium", on_dismiss=_forget)(content)()


def close_dialog() -> None:
    _forget()
    st.rerun()


def _forget() -> None:
    tab().dialog = ""
