"""What this is, a live picture of the idea, and the way in."""

import streamlit as st

from mlfs.explanation.narration import narrate
from mlfs.io.samples import TEACHING
from mlfs.plots import candidates, weights
from mlfs.ui import frame, library, parts
from mlfs.ui.stepper.state import walk_of

frame.enter()

SHOWN_STEPS = 3
WAYS_IN = [
    ("lesson", "Take the lesson", "New to this? Ten minutes, from entropy to the whole method."),
    ("data", "Load your data", "ARFF, CSV, Excel or MATLAB, or a public benchmark set."),
    ("step", "Step through", "Watch the weights move on any set, and force a pick of your own."),
    ("compare", "Compare methods", "Curves, tables and critical-difference diagrams for a paper."),
]


def live_picture(is_moving: bool) -> None:
    walk = walk_of(library.dataset(TEACHING))
    step = st.session_state.get("home step", 1)
    st.session_state["home step"] = (step + is_moving) % SHOWN_STEPS
    labels = walk.leading_labels(walk.data.n_labels)
    with st.container(key="sentence"):
        st.markdown(f":blue-badge[Step {step}] {narrate(walk, step, parts.bold)}")
    left, right = st.columns(2, gap="medium")
    with left:
        parts.chart(weights.ratios(walk, step, "relative", labels, 215), "weights", "Label weights")
    with right:
        figure = candidates.candidates(walk, step, walk.candidates(step), labels, 215)
        parts.chart(figure, "candidates", "The candidates' scores")
    st.caption(
        "A label's weight R adds up what the picks leave unexplained; ◇ is where it stood a step "
        "ago. A feature gains for the labels that weigh most, and "
        "loses for repeating earlier picks."
    )


with st.container(key="reading"):
    st.title("Pick features for the labels that still need them", anchor=False)
    st.markdown(
        "**mlfs** selects features for data in which each row can have several labels, and "
        "compares ways of doing so. Its heart is WFRFS, which picks "
        "one feature at a time and gives "
        "more weight to the labels that earlier picks left unexplained."
    )
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                "Which weather signs say whether you need an umbrella and a coat?", width="stretch"
            )
            is_moving = st.toggle("Animate", value=True)
        st.fragment(live_picture, run_every=5 if is_moving else None)(is_moving)
    for column, (name, label, text) in zip(st.columns(4, border=True), WAYS_IN, strict=True):
        column.page_link(frame.page(name), label=f"**{label}**")
        column.caption(text)
