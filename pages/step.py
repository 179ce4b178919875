"""Step through a greedy selection, one feature at a time."""

from mlfs.ui import frame
from mlfs.ui.stepper import page

frame.enter()

page.draw()
