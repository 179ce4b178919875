"""What this is, a live picture of the idea, and the way in."""

import streamlit as st

from mlfs.ui import frame
from mlfs.ui.stepper import teaching

WAYS_IN = [
    ("explore", "Explore a data set", "See which features tell about which labels, and try a set."),
    ("step", "Step through", "Watch the weights move on any data, and force a pick of your own."),
    ("compare", "Compare methods", "One verdict with its curves and tests, ready for a slide."),
]
ALSO = {
    "lesson": "New to this? Take the ten-minute lesson",
    "data": "Load your own data",
    "choose": "Find the fewest columns to keep",
}

with st.container(key="reading"):
    st.title("Pick the few columns that answer all your questions", anchor=False)
    st.markdown(
        "Do you need an umbrella today? A coat? Each such yes-or-no question is a **label**, and "
        "each clue that might answer it, such as frost, is a **feature**. mlfs finds the few "
        "features that serve all the labels. Its main method is WFRFS, Weighted Feature Relevancy "
        "Feature Selection. It picks them one at a time, and gives more **weight** to the labels "
        "that are still in doubt."
    )
    teaching.tour()
    cards = st.columns(len(WAYS_IN), border=True)
    for card, (name, label, text) in zip(cards, WAYS_IN, strict=True):
        card.page_link(frame.page(name), label=f"**{label}**")
        card.caption(text)
    with st.container(horizontal=True, gap="medium"):
        for name, label in ALSO.items():
            st.page_link(frame.page(name), label=label)
