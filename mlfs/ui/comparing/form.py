"""Choosing what to compare."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlfs.data.dataset import Dataset
from mlfs.data.rankings import Ranking
from mlfs.errors import InputError, MethodError
from mlfs.evaluation.classifiers.refitted import CLASSIFIERS, DEFAULT_CLASSIFIER
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.io import catalogue
from mlfs.io.samples import samples
from mlfs.selection.method import Method, RankingMethod
from mlfs.study.method_list import method_of
from mlfs.study.settings import Settings
from mlfs.study.study import Study
from mlfs.ui import library, parts
from mlfs.ui.comparing import method_picker, view
from mlfs.ui.controls import recalled, remember, remembered
from mlfs.ui.data.uploads import download_sets
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.studies.example import example_sets
from mlfs.ui.tabs import tab

_SETS = "compared sets"
KEYS = (
    *(_SETS, method_picker.KEY, "k unit", "k share", "k from", "k to", "folds", "test size"),
    *("repeats", "protocol", "classifier", "seed", "sample", "bins", "strategy"),
)
_USUAL_MAX_K = 50
# Unasked, a study is repeated if that fits this many seconds of one core.
_REPEATS, _QUICK_SECONDS = 5, 60
_HELD_OUT = 1
_FOLDS = {0: "Given, or a third", _HELD_OUT: "A share", 3: "3 folds", 5: "5 folds", 10: "10 folds"}
_K_UNITS = {"auto": f"Up to {_USUAL_MAX_K}", "count": "Counts", "share": "Shares"}


def draw(messages: DeltaGenerator) -> Study | None:
    """The study on screen; or None, with the reason among the `messages`."""
    names = _datasets()
    picker, helpers = st.empty(), st.popover("More methods", key="more methods")
    with st.popover("Settings", icon=":material/tune:", key="settings"), st.container(width=440):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            given = _splits()
        with st.container(horizontal=True, vertical_alignment="top"):
            given |= _range_of_k()
        given |= _seldom_changed()
    with helpers:
        method_picker.helpers(given, lambda: list(map(_dataset, names)))
    # After its helpers, since a widget cannot be changed once it is drawn.
    with picker:
        chosen = method_picker.picker()
    with messages, reporting_bad_input():
        if _offer_downloads(names):
            return None
        study = _study(list(map(_dataset, names)), chosen, given)
        parts.caveats([method.base for method in study.methods if method.base])
        return study
    return None


def compare_only(name: str) -> None:
    remember(_SETS, [name])


def compare_rankings(name: str, rankings: list[Ranking], methods: list[str]) -> None:
    """Have the page run these rankings and methods, on the set's first split."""
    compare_only(name)
    method_picker.add_methods({ranking.name: method_of(ranking) for ranking in rankings})
    remember(method_picker.KEY, [*methods, *(ranking.name for ranking in rankings)])
    k = len(rankings[0].features)
    plain = {"folds": 0, "repeats": 1, "seed": 0, "sample": 0, "protocol": "standard"}
    for key, value in {**plain, "k unit": "count", "k from": 1, "k to": k}.items():
        remember(key, value)
    view.show_k(k)
    tab().is_run_asked = True


def repeat() -> None:
    remember("repeats", _REPEATS)
    tab().is_run_asked = True


def _datasets() -> list[str]:
    at_hand, current = library.names(), library.current_name()
    if tab().is_new_page and not recalled(_SETS) and current not in samples():
        compare_only(current)
    names: list[str] = remembered(
        st.multiselect,
        "Data sets",
        _SETS,
        [],
        options=list(dict.fromkeys([*at_hand, *catalogue.entries()])),
        placeholder="The six samples",
        wrap=True,
    )
    return names or example_sets()


def _offer_downloads(names: list[str]) -> bool:
    """Whether some of these sets must be downloaded first."""
    at_hand = library.names()
    if absent := [name for name in names if name not in at_hand]:
        size = sum(catalogue.entries()[name].size for name in absent) / 1e6
        if st.button(f"Download {', '.join(absent)} ({size:.1f} MB)", icon=":material/download:"):
            download_sets(absent)
            st.rerun()
    return bool(absent)


def _study(datasets: list[Dataset], names: list[str], given: dict[str, Any]) -> Study:
    """What was left to the page follows the sets and methods: the range of k, and the repeats."""
    methods = method_picker.methods_named(names)
    if "max_k" not in given and given["protocol"] != "paper":
        given = given | {"max_k": _usual_max_k(datasets, methods)}
    settings = Settings(**{**given, "repeats": given["repeats"] or 1})
    study = Study.of(datasets, methods, settings)
    # Folds are several splits already. The paper's protocol is about its given splits, and a
    # ranking made on a given split's training rows has seen the test rows of any other.
    is_fixed = settings.folds or settings.protocol == "paper"
    if given["repeats"] or is_fixed or any(method.is_imported for method in study.methods):
        return study
    repeats = _REPEATS if _REPEATS * study.seconds <= _QUICK_SECONDS else 1
    return replace(study, settings=replace(settings, repeats=repeats))


def _usual_max_k(datasets: list[Dataset], methods: list[Method]) -> int:
    """A set with fewer features ends by itself, but a ranking that is too short would fail."""
    ends = [_USUAL_MAX_K, max(data.n_features for data in datasets)]
    for method, data in product(methods, datasets):
        # One that does not fit a set gets its reason among the results.
        with suppress(MethodError):
            if isinstance(method, RankingMethod):
                length = len(method.ranking.indices_for(data))
                ends += [length] * (length < data.n_features)
    return min(ends)


def _dataset(name: str) -> Dataset:
    try:
        return library.dataset(name)
    except InputError as error:
        raise InputError(f"{name} does not load yet. See it on the Data page. {error}") from error


def _range_of_k() -> dict[str, Any]:
    unit = remembered(
        st.selectbox,
        "Range of k",
        "k unit",
        "auto",
        options=list(_K_UNITS),
        format_func=_K_UNITS.__getitem__,
        help="Every k in the range is scored. A shorter set or ranking ends it sooner.",
        width=160,
    )
    if unit == "auto":
        return {}
    if unit == "count":
        return {
            "min_k": remembered(st.number_input, "Min k", "k from", 1, min_value=1, width=110),
            "max_k": remembered(st.number_input, "Max k", "k to", 10, min_value=1, width=110),
        }
    low, high = remembered(
        st.slider,
        "Of each set's features",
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
        help="Repeats pool a given split and split it anew. Splits keep to the groups or time "
        "set on the Data page.",
        width=160,
    )
    given: dict[str, Any] = {"folds": folds or None}
    if folds == _HELD_OUT:
        percent = remembered(
            st.number_input, "Test size, %", "test size", 30, min_value=1, max_value=99, width=100
        )
        given = {"test_size": percent / 100}
    repeats = remembered(
        st.selectbox,
        "Repeats",
        "repeats",
        0,
        options=sorted({0, 1, 2, 3, 5, 10, 20, 50, 100, recalled("repeats", 0)}),
        format_func=lambda count: str(count or "If quick"),
        help="Several splits show what is chance. If quick means 5 where that takes about a "
        "minute or less, and otherwise 1.",
        width=120,
    )
    return given | {"repeats": repeats}


def _seldom_changed() -> dict[str, Any]:
    with st.container(horizontal=True):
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
    st.caption(PROTOCOLS[protocol])
    with st.container(horizontal=True):
        n_bins, strategy = library.binning_controls()
    with st.container(horizontal=True):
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
