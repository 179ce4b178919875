"""Step through a greedy selection, one feature at a time."""

from mlfs.ui import frame
from mlfs.ui.stepper import step_page

frame.enter()

step_page.draw()
