"""The comparison that Compare and Significance open on. Every visitor shares it."""

import streamlit as st

from mlfs.evaluation import warm_up
from mlfs.io.samples import BY_HAND, samples
from mlfs.selection.built_in import PRESETS
from mlfs.study.settings import Settings
from mlfs.study.study import Study
from mlfs.ui.runs import Run
from mlfs.ui.sources import shared_source

METHODS = list(PRESETS["Quick look"])


def example_sets() -> list[str]:
    return [name for name in samples() if name not in BY_HAND]


@st.cache_resource(show_spinner=False)
def worked_example() -> Run:
    sets = [shared_source(name, name).dataset({}) for name in example_sets()]
    return Run(Study.of(sets, METHODS, Settings()))


def get_ready() -> None:
    """Use the time in which the first page is read."""
    warm_up.kernels_ready()
    worked_example()
