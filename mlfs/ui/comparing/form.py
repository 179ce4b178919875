"""Choosing what to compare."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError
from mlfs.evaluation.classifiers.refitted import CLASSIFIERS, DEFAULT_CLASSIFIER
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.io.samples import TEACHING, samples
from mlfs.study.settings import Settings
from mlfs.study.study import Study
from mlfs.ui import library, parts
from mlfs.ui.comparing import method_picker
from mlfs.ui.controls import extend, remember, remembered
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.studies.example import example_sets
from mlfs.ui.tabs import workspace

_SETS = "compared sets"
KEYS = (
    *(_SETS, method_picker.KEY, "k unit", "k share", "k from", "k to", "folds", "test size"),
    *("repeats", "protocol", "classifier", "seed", "sample", "bins", "strategy"),
)
_FEW_FEATURES = 40
_HELD_OUT = 1
_FOLDS = {0: "One split", _HELD_OUT: "A share", 3: "3 folds", 5: "5 folds", 10: "10 folds"}


def draw(messages: DeltaGenerator) -> Study | None:
    """The study on screen; or None, with the reason among the `messages`."""
    names = _datasets()
    with st.container(gap=None):
        picker = st.container()
        helpers = st.container(horizontal=True, horizontal_alignment="distribute", gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="top"):
        given = _range_of_k()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        given |= _splits()
        with st.popover("More", type="tertiary"):
            given |= _seldom_changed()
    with helpers:
        method_picker.helpers(given, lambda: list(map(_dataset, names)))
    # After its helpers, since a widget cannot be changed once it is drawn.
    with picker:
        chosen = method_picker.picker()
    with messages, reporting_bad_input():
        methods = method_picker.methods_named(chosen)
        study = Study.of(list(map(_dataset, names)), methods, Settings(**given))
        parts.caveats([method.base for method in study.methods if method.base])
        _offer_a_sample(study)
        return study
    return None


def compare_only(name: str) -> None:
    remember(_SETS, [name])
    remember("shown set", name)
    workspace().controls["last current"] = name
    # A fifth of a few features is too short a curve to read.
    if _has_few_features(name):
        remember("k share", (0, 100))


def _follow_the_current_set() -> None:
    """A set chosen on another page joins the visitor's own choice, or replaces the example's."""
    current, choices = library.current_name(), workspace().controls
    if choices.get("last current") != current and current != TEACHING:
        if choices.get(_SETS, example_sets()) != example_sets():
            extend(_SETS, [current])
        elif current not in samples():
            compare_only(current)
        remember("shown set", current)
    choices["last current"] = current


def _datasets() -> list[str]:
    _follow_the_current_set()
    options = library.names()
    names: list[str] = remembered(
        st.multiselect, "Data sets", _SETS, example_sets(), options=options, wrap=True
    )
    if not set(names) & set(example_sets()):
        adding: dict[str, Any] = {"on_click": extend, "args": (_SETS, example_sets())}
        st.button("Add the six samples", type="tertiary", icon=":material/add:", **adding)
    return names


def _dataset(name: str) -> Dataset:
    try:
        return library.dataset(name)
    except InputError as error:
        raise InputError(f"{name} does not load yet. See it on the Data page. {error}") from error


def _has_few_features(name: str) -> bool:
    try:
        return library.dataset(name).n_features <= _FEW_FEATURES
    except InputError:
        return False


def _range_of_k() -> dict[str, Any]:
    units = ["share", "count"]
    unit = remembered(
        st.segmented_control, "Give k as a", "k unit", "share", options=units, required=True
    )
    if unit == "count":
        return {
            "min_k": remembered(st.number_input, "Min k", "k from", 1, min_value=1, width=80),
            "max_k": remembered(st.number_input, "Max k", "k to", 10, min_value=1, width=80),
        }
    low, high = remembered(
        st.slider,
        "Features to select, k",
        "k share",
        (0, 20),
        min_value=0,
        max_value=100,
        format="%d%%",
    )
    # The default is left to the protocol, which has its own share for medical.
    return {"min_k": low / 100 or 1, "max_k": None if high == 20 else high / 100 or 1}


def _splits() -> dict[str, Any]:
    folds = remembered(
        st.selectbox,
        "Test rows",
        "folds",
        0,
        options=list(_FOLDS),
        format_func=_FOLDS.__getitem__,
        help="One split is the given one, or else a third of the rows. Splits keep to the groups "
        "or time set under Columns on the Data page.",
        width=125,
    )
    given: dict[str, Any] = {"folds": folds or None}
    if folds == _HELD_OUT:
        percent = remembered(
            st.number_input, "Test size, %", "test size", 30, min_value=1, max_value=99, width=100
        )
        given = {"test_size": percent / 100}
    repeats = remembered(
        st.number_input,
        "Repeats",
        "repeats",
        1,
        min_value=1,
        max_value=100,
        help="Split this many times, each with other rows, to see the spread.",
        width=90,
    )
    return given | {"repeats": repeats}


def _seldom_changed() -> dict[str, Any]:
    with st.container(horizontal=True, width=440):
        protocol = remembered(
            st.selectbox, "Protocol", "protocol", "standard", options=list(PROTOCOLS), width=140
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
        )
    st.caption(PROTOCOLS[protocol], width=440)
    with st.container(horizontal=True, width=440):
        n_bins, strategy = library.binning_controls()
    with st.container(horizontal=True, width=440):
        seed = remembered(st.number_input, "Seed", "seed", 0, min_value=0, max_value=2**31)
        meaning = "At most this many rows of each set, drawn with the seed. 0 is all rows."
        sample = remembered(
            st.number_input, "Sample", "sample", 0, min_value=0, step=1000, help=meaning
        )
    return {
        "protocol": protocol,
        "classifier": classifier,
        "n_bins": n_bins,
        "strategy": strategy,
        "seed": seed,
        "sample": sample or None,
    }


def _offer_a_sample(study: Study) -> None:
    if study.cost_notice:
        rows = study.suggested_sample
        with st.container(horizontal=True, vertical_alignment="center"):
            parts.notes([study.cost_notice], st.warning)
            st.button(f"Use a sample of {rows:,} rows", on_click=remember, args=("sample", rows))
