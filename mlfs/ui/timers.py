"""Doing something again later, without holding up the page."""

from collections.abc import Callable

import streamlit as st


def every(seconds: float, action: Callable[[], None]) -> None:
    """Call `action` on a timer, but not now. It ends when the page is drawn without this call."""
    is_drawing_page = True

    @st.fragment(run_every=seconds)
    def tick() -> None:
        if not is_drawing_page:
            action()

    with st.container(key=f"plumbing-timer-{seconds}"):
        tick()
    is_drawing_page = False
