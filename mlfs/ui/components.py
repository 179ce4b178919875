"""Parts of a page that draw themselves in the browser."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from mlfs.locations import own_text


def mount(
    name: str, key: str, data: object, events: Sequence[str], js: str, css: str, html: str = ""
) -> Any:
    """Gives the last value of each event, as an attribute.

    `js` defines `drawComponent(call)`. What that returns is called when the part leaves the page.
    """
    # Components are registered with the running server, and registering again changes nothing.
    component = st.components.v2.component(
        f"mlfs_{name}", html=html or None, css=css, js=f"{js}\n{own_text('ui/components.js')}"
    )
    # Streamlit passes on only the values that have a callback.
    listeners: dict[str, Any] = {f"on_{event}_change": lambda: None for event in events}
    return component(key=key, data=data, **listeners)
