"""Which columns to keep, and what that costs."""

import streamlit as st

from mlfs.choosing.search import choose
from mlfs.export.choice_report import choice_recipe
from mlfs.io.samples import BY_HAND
from mlfs.ui import frame, library, parts
from mlfs.ui.choosing.apply_panel import apply_panel
from mlfs.ui.choosing.choice_view import show_choice
from mlfs.ui.choosing.constraints_form import constraints_form
from mlfs.ui.turns import SHORT_SECONDS
from mlfs.ui.waiting import in_background

# A rough cost of one value in the table. A quick answer need not be asked for.
SECONDS_FOR_A_VALUE = 5e-6
EXAMPLE = "survey"

st.title("Choose", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    name = library.picker(width=320)
    if st.button("Change its columns, or upload your own", icon=":material/view_column:"):
        st.switch_page(frame.page("data"))
if name in BY_HAND:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(f"Which columns do you need? {name.capitalize()} has too few rows to tell.")
        st.button(f"See it on the {EXAMPLE} sample", on_click=library.choose, args=[EXAMPLE])
data = library.open_or_ask(name)
constraints = constraints_form(data)
seconds, choice = data.n_rows * data.n_features * SECONDS_FOR_A_VALUE, None
with frame.reporting_bad_input():
    choice = in_background(
        ("choose", data, constraints),
        lambda: choose(data, **constraints),
        "Choosing…",
        seconds=seconds,
        button="Choose columns" if name in BY_HAND or seconds > SHORT_SECONDS else None,
    )
if choice:
    show_choice(choice, data, name)
apply_panel(choice)
if choice and data.source:
    parts.recipe(choice_recipe(choice, data))
