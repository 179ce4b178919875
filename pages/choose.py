"""Which columns to keep, and what that costs."""

import streamlit as st

from mlfs.export.choice_report import choice_recipe
from mlfs.study.choosing.search import choose
from mlfs.ui import frame, library, parts
from mlfs.ui.choosing.apply_panel import apply_panel
from mlfs.ui.choosing.choice_view import show_choice
from mlfs.ui.choosing.wishes_form import wishes_form
from mlfs.ui.columns import columns_button
from mlfs.ui.run_panel import job_panel

# Up to this many values, the answer takes seconds and nobody need ask for it.
MOST_VALUES_UNASKED = 300_000

frame.enter()

st.title("Choose", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    name = library.picker(width=320)
    columns_button(name)
    st.page_link(frame.page("data"), label="Upload your own table", icon=":material/upload:")
data = library.open_or_ask(name)
wishes = wishes_form(data)
job = job_panel(
    "choose",
    "Choose columns",
    lambda: choose(data, **wishes),
    (data, wishes),
    start=data.n_rows * data.n_features <= MOST_VALUES_UNASKED,
)
# Another set's columns under this set's name would mislead, whatever badge stood above them.
choice = job.result if job and job.request[0] is data else None
if choice:
    show_choice(choice, data, name)
apply_panel(choice)
if choice and data.source:
    parts.recipe(choice_recipe(choice, data))
