"""Things that are slow to make, kept for one visitor's session."""

from collections.abc import Callable, Hashable
from threading import Semaphore
from typing import TypeVar

import streamlit as st

from mlfs.errors import InputError
from mlfs.progress import advance
from mlfs.ui.jobs import Job
from mlfs.ui.waiting import progress_bar, watch

T = TypeVar("T")
_MOST_KEPT = 8
_FIRST_WAIT_SECONDS = 0.1
# Nobody pressed a button for this work, so a class of visitors must not start it all at once.
_turns = Semaphore(2)


def in_background(key: Hashable, make: Callable[[], T], doing: str) -> T | None:
    """Like `kept`, but gives None until it is made, and then draws the page again."""

    def in_turn() -> T:
        while not _turns.acquire(timeout=0.2):
            advance(0)
        try:
            return make()
        finally:
            _turns.release()

    job = kept(key, lambda: Job(in_turn), doing)
    job.wait(_FIRST_WAIT_SECONDS)
    if job.is_running:
        watch(job, str(id(job)), doing)
        return None
    if job.problem:
        raise InputError(job.problem)
    if job.result is None and job.is_cancelled:
        forget = st.session_state["memo"].pop
        st.button("Cancelled. Start again", f"again {id(job)}", on_click=forget, args=(key, None))
    return job.result


def kept(key: Hashable, make: Callable[[], T], doing: str) -> T:
    """Data sets and walks hash by identity, so a key never finds a value made from other data."""
    memo = st.session_state.setdefault("memo", {})
    if key in memo:
        memo[key] = memo.pop(key)
    else:
        with progress_bar(doing):
            memo[key] = make()
    if len(memo) > _MOST_KEPT and isinstance(oldest := memo.pop(next(iter(memo))), Job):
        oldest.cancel()
    return memo[key]
