"""The controls for what a visitor asks of a choice."""

from typing import Any

import streamlit as st

from mlfs.choosing.constraints import FEWEST_ROWS, MARGIN, MAX_K, SAMPLE, USUAL_COST
from mlfs.data.dataset import Dataset
from mlfs.escaping import for_markdown
from mlfs.ui.controls import extend, remembered


def constraints_form(data: Dataset) -> dict[str, Any]:
    """`choose`'s arguments. Each data set remembers its own."""

    def columns(place: Any, label: str, meaning: str) -> list[str]:
        with place:
            key, names = _key(label, data), data.schema.columns
            return remembered(st.multiselect, label, key, [], options=names, placeholder=meaning)

    def number(label: str, start: float, least: float, meaning: str, **more: Any) -> Any:
        settings = {"min_value": least, "help": meaning, "width": 170, **more}
        return remembered(st.number_input, label, _key(label, data), start, **settings)

    with st.expander("Insist on columns, forbid them, or give them costs", icon=":material/tune:"):
        left, middle, right = st.columns(3)
        keep = columns(left, "Keep", "Columns to insist on")
        forbid = columns(middle, "Forbid", "Columns that must not be used")
        priced = columns(right, "Costs", f"Columns that cost more or less than {USUAL_COST:g}")
        with st.container(horizontal=True):
            costs = {
                name: number(
                    f"Cost of {for_markdown(name)}",
                    USUAL_COST,
                    0.0,
                    "In any unit.",
                    step=1.0,
                    format="%g",
                )
                for name in priced
            }
        with st.container(horizontal=True):
            meaning = "The score that you would give up to keep fewer or cheaper columns."
            margin = number(
                "Margin", MARGIN, 0.0, meaning, max_value=0.4, step=0.005, format="%.3f"
            )
            max_k = number("Max k", MAX_K, 1, "The most columns to keep.")
            sample = number("Sample", SAMPLE, FEWEST_ROWS, "The most rows to use.", step=10_000)
    numbers = {"margin": margin, "max_k": max_k, "sample": sample}
    return {"keep": keep, "forbid": forbid, "costs": costs, **numbers}


def insist_on(data: Dataset, columns: list[str]) -> None:
    extend(_key("Keep", data), columns)


def _key(label: str, data: Dataset) -> str:
    return f"choose {label} {data.name}"
