"""The guided lesson on the teaching set."""

import streamlit as st

from mlfs.io.samples import LESSON
from mlfs.ui import frame
from mlfs.ui.stepper import teaching

with st.container(key="reading"):
    st.title("Why WFRFS picks what it picks", anchor=False)
    if teaching.lesson():
        st.switch_page(frame.page("step"), query_params={"data": LESSON})
