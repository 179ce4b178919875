"""Choosing what to compare."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mlfs.data.files import TEXT_TABLES, WORKBOOKS
from mlfs.data.rankings import ranking_from
from mlfs.data.samples import TEACHING, samples
from mlfs.evaluation.classifiers import CLASSIFIERS, DEFAULT_CLASSIFIER
from mlfs.evaluation.grid import Experiment
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.evaluation.settings import Settings
from mlfs.selection.about import options_of
from mlfs.selection.registry import METHODS, PAPER_METHODS, title_of, write_method
from mlfs.ui import library, parts
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.uploads import as_file
from mlfs.ui.workspace import remember, remembered, workspace

DEFAULT_METHODS = ["wfrfs", "d2f", "scls", "ppt-mi", "random"]
_SETS, _METHODS = "compared sets", "compared methods"
_FOLDS = {0: "Given split", 3: "3 folds", 5: "5 folds", 10: "10 folds"}
_INDEX_BASES = {"Tell from the file": None, "0, as in Python": 0, "1, as in MATLAB and R": 1}


def draw() -> Callable[[], Experiment]:
    """Gives a function that makes the experiment, as reading the data can wait for the button."""
    left, right = st.columns(2, gap="medium")
    with left:
        names = _datasets()
    with right:
        methods = _methods()
    with st.container(horizontal=True, gap="medium"):
        min_k, max_k = _range_of_k()
        protocol = remembered(
            st.selectbox, "Protocol", "protocol", "standard", options=list(PROTOCOLS), width=130
        )
        folds = remembered(
            st.selectbox,
            "Test rows",
            "folds",
            0,
            options=list(_FOLDS),
            format_func=_FOLDS.__getitem__,
            help="A set with no given split holds out a third of its rows, stratified by the seed.",
            width=140,
        )
        classifier = remembered(
            st.selectbox,
            "Classifier",
            "classifier",
            DEFAULT_CLASSIFIER,
            options=list(CLASSIFIERS),
            format_func=CLASSIFIERS.__getitem__,
            help="F1 comes from the SVM and the other metrics from ML-kNN. Chain and "
            "powerset are refitted at ten values of k.",
            width=220,
        )
        seed = remembered(
            st.number_input, "Seed", "seed", 0, min_value=0, max_value=2**31, width=110
        )
    n_bins, strategy = library.current_binning()
    lines = " ".join(f"**{name}:** {text}" for name, text in PROTOCOLS.items())
    st.caption(
        f"{lines} Selection uses {n_bins} bins of equal {strategy}, as set on the Data page."
    )
    parts.caveats(methods)

    def experiment() -> Experiment:
        rankings = workspace().rankings
        entrants = [m for m in methods if m not in rankings] + [
            rankings[m] for m in methods if m in rankings
        ]
        settings = Settings(
            protocol, max_k, min_k, folds or None, seed, classifier, n_bins, strategy
        )
        return Experiment([library.dataset(name) for name in names], entrants, settings)

    return experiment


def _add(key: str, items: list[str]) -> None:
    remember(
        key,
        list(dict.fromkeys([*st.session_state.get(key, workspace().choices.get(key, [])), *items])),
    )


def _datasets() -> list[str]:
    current, choices = library.current_name(), workspace().choices
    most_samples = [name for name in samples() if name != TEACHING]
    if choices.get("last current") != current and current != TEACHING:
        is_first_visit = _SETS not in choices
        _add(_SETS, most_samples if is_first_visit and current in samples() else [current])
        remember("shown set", current)
    choices["last current"] = current
    names = remembered(
        st.multiselect, "Data sets", _SETS, most_samples, options=library.names(), wrap=True
    )
    st.button(
        "Add the six samples",
        type="tertiary",
        icon=":material/add:",
        on_click=_add,
        args=(_SETS, most_samples),
    )
    return names


def _methods() -> list[str]:
    picker, extras = st.container(), st.container(horizontal=True, gap="medium")
    workspace().choices.setdefault(_METHODS, DEFAULT_METHODS)
    with extras:
        st.button(
            "The paper's seven",
            type="tertiary",
            icon=":material/article:",
            on_click=remember,
            args=(_METHODS, list(PAPER_METHODS)),
        )
        with st.popover("A method with options", type="tertiary", icon=":material/tune:"):
            _variant()
        with st.popover("Your own ranking", type="tertiary", icon=":material/upload:"):
            _own_ranking()
    options = list(
        dict.fromkeys([*METHODS, *workspace().choices.get("variants", []), *workspace().rankings])
    )
    with picker:
        return remembered(
            st.multiselect,
            "Methods",
            _METHODS,
            DEFAULT_METHODS,
            options=options,
            format_func=title_of,
            wrap=True,
        )


def _variant() -> None:
    configurable = [name for name, selector in METHODS.items() if options_of(selector)]
    name = st.selectbox("Method", configurable, format_func=title_of, key="variant of")
    values = {
        option: parts.option_input(option, f"option {name} {option.name}")
        for option in options_of(METHODS[name])
    }
    method = write_method(
        name, {o.name: value for o, value in values.items() if value != o.default}
    )
    if st.button("Add to the comparison", type="primary", key="add variant"):
        _add("variants", [method])
        _add(_METHODS, [method])


def _own_ranking() -> None:
    uploaded = st.file_uploader(
        "Feature names or indices, best first. With a dataset "
        "column, one file serves several sets.",
        [*TEXT_TABLES, *WORKBOOKS],
        key="ranking file",
    )
    base = _INDEX_BASES[st.selectbox("Indices count from", list(_INDEX_BASES))]
    if (
        st.button("Add to the comparison", type="primary", key="add ranking", disabled=not uploaded)
        and uploaded
    ):
        with reporting_bad_input():
            workspace().rankings[uploaded.name] = ranking_from(
                as_file(uploaded), None, base, uploaded.name
            )
            _add(_METHODS, [uploaded.name])


def _range_of_k() -> tuple[Any, Any]:
    units = ["share", "count"]
    unit = remembered(
        st.segmented_control, "k as a", "k unit", "share", options=units, required=True
    )
    if unit == "count":
        low = remembered(st.number_input, "From", "k from", 1, min_value=1, width=120)
        return low, remembered(st.number_input, "To", "k to", 10, min_value=1, width=120)
    low, high = remembered(
        st.slider,
        "Range of k, of the features",
        "k share",
        (0, 20),
        min_value=0,
        max_value=100,
        format="%d%%",
        width=260,
    )
    # The default is left to the protocol, which has its own share for medical.
    return low / 100 if low else 1, None if high == 20 else high / 100 if high else 1
