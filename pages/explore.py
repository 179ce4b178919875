"""See a data set's labels and features, and try a set of your own."""

from mlfs.ui.exploring.explore_page import draw

draw()
