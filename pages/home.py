"""What this is, a live picture of the idea, and the way in."""

import streamlit as st

from mlfs.ui import frame
from mlfs.ui.stepper import teaching

WAYS_IN = [
    ("lesson", "Take the lesson", "New to this? Ten minutes, from a coin toss to the method."),
    ("step", "Step through", "Watch the weights move on any data, and force a pick of your own."),
    ("data", "Load your data", "A spreadsheet, CSV, ARFF or MATLAB file, or a public set."),
    ("choose", "Choose columns", "Find the fewest columns to keep, and what that costs."),
    ("compare", "Compare methods", "Curves, tables and significance tests for a paper."),
]

with st.container(key="reading"):
    st.title("Pick the few columns that answer all your questions", anchor=False)
    st.markdown(
        "Do you need an umbrella today? A coat? Each such yes-or-no question is a **label**, and "
        "each clue that might answer it, such as frost, is a **feature**. mlfs finds the few "
        "features that serve all the labels. Its main method, WFRFS, picks them one at a time, and "
        "gives more **weight** to the labels that are still in doubt."
    )
    teaching.tour()
    cards = st.columns(len(WAYS_IN), border=True)
    for card, (name, label, text) in zip(cards, WAYS_IN, strict=True):
        card.page_link(frame.page(name), label=f"**{label}**")
        card.caption(text)
