"""Making a method to compare: one with options, a tuned one, a sweep, or a ranking from a file."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError
from mlfs.escaping import for_markdown
from mlfs.io.files import TEXT_TABLES, WORKBOOKS
from mlfs.io.ranking_files import ranking_from
from mlfs.selection.method import Method
from mlfs.selection.options import SEED, Option, settable_options
from mlfs.selection.registry import METHODS, title_of, write_method
from mlfs.study.method_list import method_of
from mlfs.study.tuning import DEFAULT_METRIC, Tuned, sweep, usual_grid
from mlfs.ui import parts
from mlfs.ui.data.uploads import as_file

Add = Callable[[Mapping[str, Method]], None]
_WAYS = {
    "Set": "One more method, with these options.",
    "Tune": "The values are chosen on inner folds of each split's training rows.",
    "Sweep": "One method for each value, drawn under Sensitivity. Sweep one option or two.",
}
_MOST_SWEPT = 100
_INDEX_BASES = {"Tell from the file": None, "0, as in Python": 0, "1, as in MATLAB and R": 1}


def variants(settings: Mapping[str, Any], add: Add) -> None:
    adjustable = [name for name, selector in METHODS.items() if settable_options(selector)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Method", adjustable, format_func=title_of, key="variant of")
        way = st.segmented_control(
            "Its options", list(_WAYS), default="Set", required=True, key="variant way"
        )
    st.caption(_WAYS[way])
    options = settable_options(METHODS[name])
    if way == "Set":
        methods = _with_options(name, options, {**settings, SEED: settings["seed"]})
    elif way == "Tune":
        methods = _tuned(name, _grid(name, options, list(usual_grid(name)), way))
    else:
        methods = _swept(name, _grid(name, options, list(usual_grid(name))[:1], way))
    what = for_markdown(title_of(*methods)) if len(methods) == 1 else f"{len(methods)} methods"
    if st.button(f"Add {what}", "add variant", type="primary"):
        add(methods)


def rankings(datasets: Sequence[Dataset], add: Add) -> None:
    """Files are added as soon as they fit, so that a corrected one cannot be left unused."""
    uploaded = st.file_uploader(
        "Feature names or indices, best first. A dataset column lets one file serve several sets.",
        [*TEXT_TABLES, *WORKBOOKS],
        accept_multiple_files=True,
        key="ranking files",
    )
    base = _INDEX_BASES[st.selectbox("Index base", list(_INDEX_BASES), key="index base")]
    st.caption("A file of the same name as an earlier one takes its place.")
    if files := list(map(as_file, uploaded)):
        read = [ranking_from(file, None, base, file.name) for file in files]
        for ranking in read:
            ranking.check_against(datasets)
        add({file.name: method_of(ranking) for file, ranking in zip(files, read, strict=True)})


def _with_options(name: str, options: list[Option], shared: Mapping[str, Any]) -> dict[str, Method]:
    """Only what differs from the form is set, so that the rest goes on following the form."""
    changed = {}
    for option in [replace(o, default=shared.get(o.name, o.default)) for o in options]:
        value = parts.option_input(option, f"option {name} {option.name} {option.default}")
        if value != option.default:
            changed[option.name] = value
    method = method_of(write_method(name, changed))
    return {method.name: method}


def _grid(name: str, options: list[Option], start: list[str], way: str) -> dict[str, list[Any]]:
    by_name = {option.name: option for option in options}
    varied = st.multiselect(
        "Vary",
        list(by_name),
        start,
        key=f"{way} {name}",
        max_selections=2 if way == "Sweep" else None,
    )
    texts = {
        option: st.text_input(
            f"Values of {for_markdown(option.name)}",
            ", ".join(map(str, option.grid or option.choices or [option.default])),
            key=f"values {name} {option.name}",
            help=for_markdown(option.help),
        )
        for option in map(by_name.__getitem__, varied)
    }
    if not texts:
        raise InputError("Choose an option to vary.")
    return {
        option.name: [option.parse(word) for word in re.findall(r"[^,;\s]+", text)]
        for option, text in texts.items()
    }


def _tuned(name: str, grid: dict[str, list[Any]]) -> dict[str, Method]:
    metric = parts.metric_picker("tuning metric", label="Best by")
    method = Tuned(name, grid, metric=metric)
    if grid == usual_grid(name) and metric == DEFAULT_METRIC:
        return {method.name: method}
    values = "; ".join(f"{option} {' '.join(map(str, grid[option]))}" for option in grid)
    return {f"{method.title} ({values}; {metric})": method}


def _swept(name: str, grid: dict[str, list[Any]]) -> dict[str, Method]:
    methods = sweep(name, **grid)
    if len(methods) > _MOST_SWEPT:
        raise InputError(f"That makes {len(methods):,} methods; the most here is {_MOST_SWEPT}.")
    return {method.name: method for method in methods}
