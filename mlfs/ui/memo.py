"""Things that are slow to make, kept for one visitor's session."""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import streamlit as st

from mlfs.ui.timers import every

T = TypeVar("T")
_MOST_KEPT = 8
_FIRST_WAIT_SECONDS = 0.1
_background = ThreadPoolExecutor(2)


def in_background(key: Hashable, make: Callable[[], T], doing: str) -> T | None:
    """Like `kept`, but gives None until it is made, and then draws the page again."""
    future = kept(key, lambda: _background.submit(make), doing)
    if wait([future], _FIRST_WAIT_SECONDS).done:
        return future.result()
    st.info(doing, icon="spinner")
    every(1, lambda: st.rerun() if future.done() else None)
    return None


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
