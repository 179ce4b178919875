"""Which columns to keep, and what that costs."""

import streamlit as st

from mlfs.ui import frame

frame.enter()

st.title("Choose", anchor=False)
