"""Choosing what to compare."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from mlfs.evaluation.classifiers.refitted import CLASSIFIERS, DEFAULT_CLASSIFIER
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.io.files import TEXT_TABLES, WORKBOOKS
from mlfs.io.ranking_files import ranking_from
from mlfs.io.samples import TEACHING, samples
from mlfs.selection.options import options_of
from mlfs.selection.registry import METHODS, PAPER_METHODS, title_of, write_method
from mlfs.study.entrants import entrants_of
from mlfs.study.runner import Experiment
from mlfs.study.settings import Settings
from mlfs.ui import library, parts
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.uploads import as_file
from mlfs.ui.workspace import remember, remembered, workspace

DEFAULT_METHODS = ["wfrfs", "d2f", "scls", "ppt-mi", "random"]
_FEW_FEATURES = 40
_SETS, _METHODS = "compared sets", "compared methods"
_FOLDS = {0: "One split", 3: "3 folds", 5: "5 folds", 10: "10 folds"}
_INDEX_BASES = {"Tell from the file": None, "0, as in Python": 0, "1, as in MATLAB and R": 1}


@dataclass(frozen=True)
class Request:
    """What the form asks for. Reading the data waits until the experiment is made."""

    datasets: list[str]
    methods: list[str]
    settings: Settings

    def experiment(self) -> Experiment:
        rankings = workspace().rankings
        named = [method for method in self.methods if method not in rankings]
        ranked = [rankings[method] for method in self.methods if method in rankings]
        return Experiment(list(map(library.dataset, self.datasets)), named + ranked, self.settings)


def draw() -> Request:
    left, right = st.columns(2, gap="medium")
    with left:
        names = _datasets()
    with st.container(horizontal=True):
        min_k, max_k = _range_of_k()
        protocol = remembered(
            st.selectbox, "Protocol", "protocol", "standard", options=list(PROTOCOLS), width=120
        )
        folds = remembered(
            st.selectbox,
            "Test rows",
            "folds",
            0,
            options=list(_FOLDS),
            format_func=_FOLDS.__getitem__,
            help="One split is the given one, or else a stratified third of the rows.",
            width=125,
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
            st.number_input, "Seed", "seed", 0, min_value=0, max_value=2**31, width=90
        )
        n_bins, strategy = library.binning_controls(width=125)
    settings = Settings(protocol, max_k, min_k, folds or None, seed, classifier, n_bins, strategy)
    with right:
        methods = _methods(settings)
    st.caption(" ".join(f"**{name}:** {text}" for name, text in PROTOCOLS.items()))
    parts.caveats(methods)
    return Request(names, methods, settings)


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
        # A fifth of a few features is too short a curve to read.
        if is_first_visit and _has_few_features(current):
            remember("k share", (0, 100))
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


def _has_few_features(name: str) -> bool:
    return name in workspace().uploads.loaded and library.dataset(name).n_features <= _FEW_FEATURES


def _methods(settings: Settings) -> list[str]:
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
            _variant(settings)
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
            format_func=_title,
            wrap=True,
        )


def _title(method: str) -> str:
    rankings = workspace().rankings
    return entrants_of([rankings[method]])[0].name if method in rankings else title_of(method)


def _variant(settings: Settings) -> None:
    configurable = [name for name, selector in METHODS.items() if options_of(selector)]
    name = st.selectbox("Method", configurable, format_func=title_of, key="variant of")
    from_form = {
        "n_bins": settings.n_bins,
        "strategy": settings.strategy,
        "random_state": settings.seed,
    }
    options = [
        replace(o, default=from_form.get(o.name, o.default)) for o in options_of(METHODS[name])
    ]
    values = {o: parts.option_input(o, f"option {name} {o.name} {o.default}") for o in options}
    method = write_method(
        name, {o.name: value for o, value in values.items() if value != o.default}
    )
    is_in = method in workspace().choices[_METHODS]
    if st.button("Add to the comparison", type="primary", key="add variant"):
        _add("variants", [method])
        _add(_METHODS, [method])
    elif is_in:
        st.caption("This is in the comparison. Change an option to add it again.")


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
        st.segmented_control, "Give k as a", "k unit", "share", options=units, required=True
    )
    if unit == "count":
        low = remembered(st.number_input, "From", "k from", 1, min_value=1, width=120)
        return low, remembered(st.number_input, "To", "k to", 10, min_value=1, width=120)
    low, high = remembered(
        st.slider,
        "Features to select, k",
        "k share",
        (0, 20),
        min_value=0,
        max_value=100,
        format="%d%%",
        width=200,
    )
    # The default is left to the protocol, which has its own share for medical.
    return low / 100 if low else 1, None if high == 20 else high / 100 if high else 1
