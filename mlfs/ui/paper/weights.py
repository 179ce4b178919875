"""What WFRFS's weight changes in the end, across data sets."""

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.escaping import for_markdown
from mlfs.export.recipes import compare_recipe
from mlfs.export.reproduction import WITH_AND_WITHOUT, weight_effect
from mlfs.progress import advance
from mlfs.study.results import Results
from mlfs.study.runner import Runner
from mlfs.study.settings import Settings
from mlfs.study.store import shared_store
from mlfs.study.study import Study
from mlfs.ui import parts
from mlfs.ui.waiting import in_background


def show_weights(sets: list[Dataset], protocol: str, metric: str) -> None:
    study, store = Study.of(sets, WITH_AND_WITHOUT, Settings(protocol)), shared_store()

    def work() -> Results:
        return Runner(study).run(store, 1, report=lambda progress: advance(progress.share))

    doing = "Selecting with and without the weights…"
    if (results := in_background(("weights", study), work, doing, study.seconds)) is None:
        return
    sentence, table = weight_effect(results, metric)
    with st.container(key="sentence"):
        st.markdown(for_markdown(sentence))
    parts.table(table, f"weights-{metric}")
    if recipe := compare_recipe(results):
        parts.recipe(recipe)
