"""Which columns to keep, and what that costs."""

import streamlit as st

from mlfs.choosing.search import choose
from mlfs.export.choice_report import choice_recipe
from mlfs.io.samples import BY_HAND
from mlfs.ui import frame, library, parts
from mlfs.ui.choosing.apply_panel import apply_panel
from mlfs.ui.choosing.choice_view import show_choice
from mlfs.ui.choosing.constraints_form import constraints_form
from mlfs.ui.data.column_roles import columns_button
from mlfs.ui.turns import SHORT_SECONDS
from mlfs.ui.waiting import in_background

# Up to this many values, the answer takes seconds and nobody need ask for it.
MOST_VALUES_UNASKED = 300_000
EXAMPLE = "survey"

st.title("Choose", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    name = library.picker(width=320)
    columns_button(name)
    if st.button("Upload your own table", type="tertiary", icon=":material/upload:"):
        st.switch_page(frame.page("data"))
if name in BY_HAND:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(f"Which columns do you need? {name.capitalize()} has too few rows to tell.")
        st.button(f"See it on the {EXAMPLE} sample", on_click=library.choose, args=[EXAMPLE])
data = library.open_or_ask(name)
constraints = constraints_form(data)
n_values, choice = data.n_rows * data.n_features, None
with frame.reporting_bad_input():
    choice = in_background(
        ("choose", data, constraints),
        lambda: choose(data, **constraints),
        "Choosing…",
        seconds=SHORT_SECONDS * n_values / MOST_VALUES_UNASKED,
        button="Choose columns" if name in BY_HAND or n_values > MOST_VALUES_UNASKED else None,
    )
if choice:
    show_choice(choice, data, name)
apply_panel(choice)
if choice and data.source:
    parts.recipe(choice_recipe(choice, data))
