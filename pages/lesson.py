"""The guided lesson on the teaching set."""

import streamlit as st

from mlfs.io.samples import TEACHING
from mlfs.ui import frame, library
from mlfs.ui.lesson import cards
from mlfs.ui.stepper import state

frame.enter()


def turn_to(number: int) -> None:
    st.session_state["card"] = number


def start_stepping() -> None:
    library.choose(TEACHING)
    state.reset()
    st.switch_page(frame.page("step"))


deck = cards(state.walk_of(library.dataset(TEACHING)))
with st.container(key="reading"):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Why WFRFS picks what it picks", anchor=False)
        number = st.segmented_control(
            "Card",
            range(1, len(deck) + 1),
            default=1,
            required=True,
            key="card",
            label_visibility="collapsed",
            **library.IN_URL,
        )
    card = deck[number - 1]
    text, picture = st.container(border=True, key="card-frame").columns([5, 6], gap="large")
    with picture:
        card.picture()
    with text:
        st.subheader(card.title, anchor=False)
        st.markdown(card.text)
        if question := card.question:
            answer = st.radio(
                f"**{question.text}**",
                list(question.feedback),
                None,
                key=f"answer {number}",
                persist_state="session",
            )
            if answer == question.right:
                st.success(f"Right. {question.feedback[answer]}")
            elif answer:
                st.warning(f"Not quite. {question.feedback[answer]}")
    with st.container(horizontal=True):
        st.button(
            "Back",
            on_click=turn_to,
            args=(number - 1,),
            disabled=number == 1,
            shortcut="Left",
            key="ArrowLeft",
        )
        if number < len(deck):
            st.button(
                "Next",
                on_click=turn_to,
                args=(number + 1,),
                type="primary",
                shortcut="Right",
                key="ArrowRight",
            )
        elif st.button("Now step through it yourself", type="primary"):
            start_stepping()
