"""Where the visitor is in a walk: the step, the forced picks, and whether it is playing."""

import re
from collections.abc import Mapping

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.explanation.walk import Walk, steps_for
from mlfs.ui.memo import kept

state = st.session_state


def walk_of(
    data: Dataset,
    method: str = "wfrfs",
    n_bins: int = 3,
    strategy: str = "width",
    force: Mapping[int, int] | None = None,
) -> Walk:
    key = data, method, n_bins, strategy, tuple((force or {}).items())
    doing = "Selecting… The first time after an install, this also compiles the counting code."
    return kept(key, lambda: Walk(data, method, n_bins, strategy, force), doing)


def follow(data: Dataset) -> None:
    """Start over when the data set changes. On arrival or Back, the URL says what is forced."""
    in_url = st.query_params.get("force", "")
    went_back = not state["is new page"] and in_url != state.get("force in url")
    if state.get("walked", data) is not data:
        state["guesses"] = {}
        reset()
    elif "walked" not in state or went_back:
        state["force history"] = _history_from_url(data)
    state["walked"] = data
    written = state["force in url"] = ",".join(f"{rank}:{i}" for rank, i in forced().items())
    if written and written != in_url:
        st.query_params["force"] = written
    elif in_url and not written:
        del st.query_params["force"]


def _history_from_url(data: Dataset) -> list[dict[int, int]]:
    history: list[dict[int, int]] = []
    pairs = re.findall(r"(\d{1,9}):(\d{1,9})", st.query_params.get("force", ""))
    for rank, index in sorted((int(rank), int(index)) for rank, index in pairs):
        earlier = history[-1] if history else {}
        if (
            1 <= rank <= steps_for(data)
            and index < data.n_features
            and index not in earlier.values()
        ):
            history.append(earlier | {rank: index})
    return history


def forced() -> dict[int, int]:
    return state["force history"][-1] if state["force history"] else {}


def force(step: int, feature: int) -> None:
    """Make `feature` the next pick. Later forced picks belonged to the path that this leaves."""
    earlier = {rank: index for rank, index in forced().items() if rank <= step}
    state["force history"].append(earlier | {step + 1: feature})
    go_to(step + 1)


def undo() -> None:
    if state["force history"]:
        go_to(max(state["force history"].pop()) - 1)


def reset() -> None:
    state["force history"] = []
    go_to(0)


def go_to(step: int) -> None:
    state["step"], state["playing"] = step, False


def move(by: int, last: int) -> None:
    go_to(min(max(state.get("step", 0) + by, 0), last))


def toggle_play(last: int) -> None:
    state["playing"] = not state.get("playing")
    if state["playing"] and state.get("step", 0) >= last:
        state["step"] = 0
