"""Choosing the methods to compare, from the built-in ones, plug-ins and the visitor's own."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlfs.data.dataset import Dataset
from mlfs.escaping import for_markdown
from mlfs.selection.built_in import FAMILIES, PRESETS
from mlfs.selection.method import Method
from mlfs.selection.registry import METHODS, title_of
from mlfs.statistics.sentences import counted
from mlfs.study.entries import method_from
from mlfs.study.method_list import method_of
from mlfs.ui.comparing import adding
from mlfs.ui.controls import recalled, remember, remembered
from mlfs.ui.dialogs import close_dialog, dialog_button
from mlfs.ui.studies import example
from mlfs.ui.studies.reopening import METHODS_KEY
from mlfs.ui.tabs import workspace

KEY = METHODS_KEY


def picker() -> list[str]:
    options = [name for names in _families().values() for name in names]
    usual = ", ".join(map(title_of, example.METHODS))
    look = {"format_func": _title, "placeholder": usual, "wrap": True}
    remembered(st.multiselect, "Methods", KEY, [], options=options, **look)
    return _chosen()


def _chosen() -> list[str]:
    """An empty picker stands for the usual methods, so that a choice needs no clearing first."""
    return list(recalled(KEY) or example.METHODS)


def helpers(settings: Mapping[str, Any], datasets: Callable[[], list[Dataset]]) -> None:
    """Other ways to fill the picker. `settings` are the study's, which methods' options follow."""
    set_or_tune = partial(adding.variants, settings, _add)
    dialog_button("Browse", "Methods by family", _by_family, icon=":material/list:")
    dialog_button("Set or tune", "Set, tune or sweep", set_or_tune, icon=":material/tune:")
    own, icon = "Your own ranking", ":material/upload:"
    dialog_button(own, own, lambda: adding.rankings(datasets(), _add), icon=icon)


def methods_named(names: list[str]) -> list[Method]:
    own = workspace().own_methods
    return [method_from(own[name]) if name in own else method_of(name) for name in names]


def add_methods(methods: Mapping[str, Method]) -> None:
    workspace().own_methods.update(
        {k: method.entry for k, method in methods.items() if k not in METHODS}
    )
    remember(KEY, list(dict.fromkeys([*_chosen(), *methods])))


def _add(methods: Mapping[str, Method]) -> None:
    add_methods(methods)
    close_dialog()


def _families() -> dict[str, list[str]]:
    built_in = {name for names in FAMILIES.values() for name in names}
    more = {
        "Plug-ins": [name for name in METHODS if name not in built_in],
        "Added by you": list(workspace().own_methods),
    }
    return {family: list(names) for family, names in (FAMILIES | more).items() if names}


def _title(name: str) -> str:
    return name if "features" in workspace().own_methods.get(name, {}) else title_of(name)


def _by_family() -> None:
    def take(key: str, names: list[str]) -> None:
        picked = st.session_state[key]
        kept = [name for name in recalled(KEY) if name not in names or name in picked]
        _choose(list(dict.fromkeys([*kept, *picked])))

    with _family_row("Presets"):
        for title, preset in PRESETS.items():
            st.button(title, on_click=_choose, args=[list(preset)])
    for family, names in _families().items():
        key = f"family {family}"
        st.session_state[key] = [name for name in recalled(KEY) if name in names]
        with _family_row(family):
            st.pills(
                family,
                names,
                selection_mode="multi",
                format_func=lambda name: for_markdown(_title(name)),
                key=key,
                on_change=take,
                args=(key, names),
                label_visibility="collapsed",
                wrap=True,
            )
    with st.container(horizontal=True, horizontal_alignment="right"):
        if unused := [name for name in workspace().own_methods if name not in recalled(KEY)]:
            label = f"Delete the {len(unused)} of yours not chosen"
            st.button(label, type="tertiary", on_click=_delete, args=[unused])
        done = f"Done: {counted(len(_chosen()), 'method')}"
        if st.button(done, "done browsing", type="primary"):
            close_dialog()


def _choose(names: list[str]) -> None:
    remember(KEY, names)
    # The whole page, or the browser would send the picker's old value back.
    st.rerun()


def _family_row(heading: str) -> DeltaGenerator:
    left, right = st.columns([1, 4], gap="xsmall", vertical_alignment="center")
    left.caption(heading)
    return right.container(horizontal=True, gap="xsmall")


def _delete(names: list[str]) -> None:
    for name in names:
        workspace().own_methods.pop(name, None)
