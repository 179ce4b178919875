"""The comparison that Compare and Significance open on. Every visitor shares it."""

import streamlit as st

from mlfs.io.samples import TEACHING, samples
from mlfs.selection.built_in import PRESETS
from mlfs.study.settings import Settings
from mlfs.study.study import Study
from mlfs.ui.runs import Run
from mlfs.ui.sources import shared_source

METHODS = list(PRESETS["Quick look"])
# Long enough for its cells to be read from the store.
_FIRST_WAIT_SECONDS = 0.5


def example_sets() -> list[str]:
    return [name for name in samples() if name != TEACHING]


@st.cache_resource(show_spinner=False)
def worked_example() -> Run:
    sets = [shared_source(name, name).dataset({}) for name in example_sets()]
    run = Run(Study.of(sets, METHODS, Settings()))
    run.wait(_FIRST_WAIT_SECONDS)
    return run
