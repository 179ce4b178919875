"""The part of the address that holds on every page: the data set and the binning."""

from typing import Any
from urllib.parse import parse_qs

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlfs.ui.tabs import tab

IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
_SHARED = ("data", "bins", "strategy")
# Compare has its binning in a closed popover, where a widget writes nothing to the address.
_WRITTEN_BY = {
    "data": _SHARED,
    "explore": _SHARED,
    "step": _SHARED,
    "choose": ("data",),
}


def _restore_dropped() -> None:
    """On Back, Streamlit drops the parameters that the page just left has widgets for."""
    context = get_script_run_ctx()
    asked = parse_qs(context.query_string) if context else {}
    # It keeps those for embedding to itself.
    if dropped := asked.keys() - {*st.query_params, "embed", "embed_options"}:
        st.query_params.update({key: asked[key] for key in dropped})
        st.rerun()


def arrive_at(page: str) -> None:
    """Carry the shared widgets' values over, since a change of page empties the address."""
    session, own = st.session_state, tab()
    if own.page != page:
        _restore_dropped()
    last = own.workspace.last_address
    # In a new tab, what the address leaves out is a default only on a page that has the widget.
    if not own.page:
        given = {*_WRITTEN_BY.get(page, ()), *st.query_params}
        session.update({key: value for key, value in last.items() if key not in given})
    own.is_new_page, own.page = own.page != page, page
    current = {key: session[key] for key in _SHARED if key in session}
    if own.is_new_page:
        session.update(current)
    last.update(current)
