"""Step through a greedy selection, one feature at a time."""

from mlfs.ui.stepper import step_page

step_page.draw()
