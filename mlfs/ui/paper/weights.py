"""What WFRFS's weight changes in the end, across data sets."""

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.escaping import for_markdown
from mlfs.export.recipes import compare_recipe
from mlfs.export.reproduction import WITH_AND_WITHOUT, weight_effect
from mlfs.study.settings import Settings
from mlfs.study.study import Study
from mlfs.ui import parts
from mlfs.ui.studies.study_job import Snapshot, start_study
from mlfs.ui.tabs import tab
from mlfs.ui.waiting import watch


def show_weights(sets: list[Dataset], protocol: str, metric: str) -> None:
    study, own = Study.of(sets, WITH_AND_WITHOUT, Settings(protocol)), tab()
    job = start_study(study, (own.visitor, own.name), again=False)
    snapshot: Snapshot | None = job.result if job.wait(0.3) else None
    if job.is_active or snapshot is None:
        watch(job, "Selecting with and without the weights:", job.result, None)
        return
    sentence, table = weight_effect(snapshot.results, metric)
    with st.container(key="sentence"):
        st.markdown(for_markdown(sentence))
    parts.table(table, f"weights-{metric}")
    if recipe := compare_recipe(snapshot.results):
        parts.recipe(recipe)
