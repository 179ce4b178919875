"""Things that are slow to make, kept for one visitor's session."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

T = TypeVar("T")
_MOST_KEPT = 8


def kept(key: Hashable, make: Callable[[], T], doing: str) -> T:
    """Data sets and walks hash by identity, so one visitor's key never finds another's value."""
    memo = st.session_state.setdefault("memo", {})
    if key in memo:
        value = memo.pop(key)
    else:
        with st.spinner(doing):
            value = make()
    memo[key] = value
    if len(memo) > _MOST_KEPT:
        del memo[next(iter(memo))]
    return value
