"""The part of the address that goes from page to page: the data set, the binning, metric and k."""

from typing import Any
from urllib.parse import parse_qs

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlfs.ui.tabs import tab

IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
_SHARED = ("data", "bins", "strategy")
# Of Compare and Significance. A new tab does not start from these.
_VIEW = ("metric", "score", "at", "share")
# Compare has its binning in a closed popover, where a widget writes nothing to the address.
_WRITTEN_BY = {
    "data": _SHARED,
    "explore": _SHARED,
    "step": _SHARED,
    "choose": ("data",),
    "compare": _VIEW,
    "significance": _VIEW,
}


def _restore_dropped(page: str) -> None:
    """Streamlit drops the parameters that the page just left has widgets for, even on Back."""
    context = get_script_run_ctx()
    # The stepper takes an address with no set as a call to go on with the last walk.
    if not context or (page == "step" and not context.is_history_navigation):
        return
    asked = parse_qs(context.query_string)
    if dropped := (asked.keys() & _WRITTEN_BY.get(page, ())) - set(st.query_params):
        st.query_params.update({key: asked[key][-1] for key in dropped})
        st.rerun()


def arrive_at(page: str) -> None:
    """Carry the shared widgets' values over, since a change of page empties the address."""
    session, own = st.session_state, tab()
    if own.page != page:
        _restore_dropped(page)
    last = own.workspace.last_address
    # In a new tab, what the address leaves out is a default only on a page that has the widget.
    if not own.page:
        given = {*_WRITTEN_BY.get(page, ()), *st.query_params}
        session.update({key: value for key, value in last.items() if key not in given})
    own.is_new_page, own.page = own.page != page, page
    # Only a value that is set anew is written to the address.
    if own.is_new_page:
        session.update({key: session[key] for key in _SHARED + _VIEW if key in session})
    last.update({key: session[key] for key in _SHARED if key in session})
