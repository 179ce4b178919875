"""The two rows of controls above the figures."""

from dataclasses import dataclass

import streamlit as st

from mlfs.explanation.walk import Walk
from mlfs.export.tables import csv_of
from mlfs.selection.registry import greedy_methods, title_of
from mlfs.ui import library, parts
from mlfs.ui.stepper import state
from mlfs.ui.timers import every

SHOWN_LABELS = 12
PLAY_SECONDS = 1.6


@dataclass(frozen=True)
class Moment:
    """What the page shows. While `is_hidden`, the next pick waits for a guess."""

    walk: Walk
    step: int
    labels: list[int]
    is_guessing: bool
    is_zoomed: bool

    @property
    def is_last(self) -> bool:
        return self.step == self.walk.n_steps

    @property
    def guess(self) -> int | None:
        return st.session_state.get("guesses", {}).get((self.walk, self.step))

    @property
    def is_hidden(self) -> bool:
        return self.is_guessing and not self.is_last and self.guess is None


def draw() -> Moment:
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        name = library.picker(label_visibility="collapsed", width=220)
        method = st.selectbox(
            "Method",
            greedy_methods(),
            format_func=title_of,
            key="method",
            label_visibility="collapsed",
            width=170,
            **library.IN_URL,
        )
        with st.popover("Bins", icon=":material/bar_chart:", disabled=method.startswith("mfnmi")):
            n_bins, strategy = library.binning_controls()
    data = library.open_or_ask(name)
    state.follow(data)
    walk = state.walk_of(data, method, n_bins, strategy, state.forced())
    with row:
        with st.popover(
            "Pin labels", icon=":material/keep:", disabled=data.n_labels <= SHOWN_LABELS
        ):
            pinned = st.multiselect(
                f"Always show these, among {SHOWN_LABELS} of the {data.n_labels} labels",
                range(data.n_labels),
                format_func=data.label_names.__getitem__,
                key=f"pins {name} {data.n_labels}",
                max_selections=SHOWN_LABELS,
                persist_state="session",
            )
        is_guessing = st.toggle("Guess first", key="guessing", persist_state="session")
        is_zoomed = st.toggle("Zoom weights", key="zoom", persist_state="session")
        st.space("stretch")
        if walk.force:
            st.button("Undo forced pick", icon=":material/undo:", on_click=state.undo)
        parts.download(
            "Trace",
            lambda: csv_of(walk.trace.to_frame(data.feature_names, data.label_names)),
            f"{name}-{method}-trace",
            "csv",
        )
    return Moment(
        walk, _transport(walk), walk.leading_labels(SHOWN_LABELS, pinned), is_guessing, is_zoomed
    )


def _transport(walk: Walk) -> int:
    last, session = walk.n_steps, st.session_state
    if session.pop("tick", False) and session.get("playing"):
        session["step"] = min(session.get("step", 0) + 1, last)
        session["playing"] = session["step"] < last
    is_playing = bool(session.get("playing"))
    with st.container(horizontal=True, vertical_alignment="center", key="transport", wrap=False):
        st.button("Reset", icon=":material/first_page:", on_click=state.reset)
        st.button("Back", on_click=state.move, args=(-1, last), shortcut="Left", key="ArrowLeft")
        st.button(
            "Next",
            on_click=state.move,
            args=(1, last),
            shortcut="Right",
            key="ArrowRight",
            type="primary",
        )
        st.button(
            "Pause" if is_playing else "Play",
            icon=f":material/{'pause' if is_playing else 'play_arrow'}:",
            on_click=state.toggle_play,
            args=(last,),
            key="play",
            width=108,
        )
        step = st.slider(
            "Step",
            0,
            last,
            key="step",
            format=f"step %d of {last}",
            label_visibility="collapsed",
            **library.IN_URL,
        )
        if walk.is_weighted:
            jump_button(walk, step, "top jump")
    return step


def keep_playing() -> None:
    """Called last, so that starting and stopping the timer shifts nothing on the page."""
    if st.session_state.get("playing"):
        every(PLAY_SECONDS, _tick)


def jump_button(walk: Walk, step: int, key: str) -> None:
    later = [changed for changed in walk.changed_steps if changed > step] or walk.changed_steps
    st.button(
        "Where the weight matters",
        key=key,
        icon=":material/skip_next:",
        on_click=state.go_to,
        args=tuple(later[:1]),
        disabled=not later,
        help="The next step at which equal weights would pick another feature.",
    )


def _tick() -> None:
    st.session_state["tick"] = True
    st.rerun()
