"""Step through a greedy selection, one feature at a time."""

import streamlit as st

from mlfs.export.walk_recipe import walk_recipe
from mlfs.ui import frame, parts
from mlfs.ui.stepper import controls, details, stage

frame.enter()

with st.container(gap="xsmall"):
    moment = controls.draw()
    view = stage.draw(moment)
    with st.container():
        parts.caveats([moment.walk.method])
    details.draw(moment, view)
    parts.recipe(walk_recipe(moment.walk))
controls.keep_playing()
