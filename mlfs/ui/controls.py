"""Widgets whose values outlive a change of page, a reload and a restart."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mlfs.ui.tabs import workspace


def remembered(
    widget: Callable[..., Any], label: str, key: str, start: Any, **settings: Any
) -> Any:
    """Draw a widget. A tab that has not drawn it yet starts from the visitor's last value."""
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
    chosen = workspace().controls[key] = widget(label, key=key, **settings)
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
    return st.session_state.get(key, workspace().controls.get(key, start))


def remember(key: str, value: Any) -> None:
    """Set a `remembered` widget, from a callback or before it is drawn."""
    st.session_state[key] = workspace().controls[key] = value


def extend(key: str, items: list[str]) -> None:
    """Add to what a `remembered` multiselect holds."""
    remember(key, list(dict.fromkeys([*recalled(key, []), *items])))


def forget(prefix: str) -> None:
    """Return every `remembered` widget whose key starts so to its start."""
    for key in [key for key in list(workspace().controls) if key.startswith(prefix)]:
        del workspace().controls[key]
        st.session_state.pop(key, None)
