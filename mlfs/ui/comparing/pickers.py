"""Which part of the results to look at. A choice holds on every tab."""

import pandas as pd
import streamlit as st

from mlfs.study.facts import DataFacts
from mlfs.study.results import Results
from mlfs.ui.controls import remembered

METRIC = "shown metric"


def dataset_picker(results: Results) -> DataFacts:
    by_name = {facts.name: facts for facts in results.facts}
    names = list(by_name)
    return by_name[
        remembered(st.selectbox, "Data set", "shown set", names[0], options=names, width=220)
    ]


def dataset_and_k(results: Results) -> tuple[str, int, list[str]]:
    """Also gives the methods that are finished on that set."""
    facts = dataset_picker(results)
    ks = results.settings.ks_for(facts).tolist()
    k = min(ks, key=lambda k: abs(k - 10))
    if len(ks) > 1:
        k = remembered(st.select_slider, "k", f"k of {facts.name}", k, options=ks, width=320)
    summary = results.summary
    return facts.name, k, list(pd.unique(summary["method"][summary["dataset"] == facts.name]))
