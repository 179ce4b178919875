"""The data sets that a visitor can choose from, and the choice, which holds on every page."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, quoted
from mlfs.escaping import for_markdown
from mlfs.information.binning import STRATEGIES
from mlfs.io import catalogue
from mlfs.io.grouping import discover
from mlfs.io.loading import load
from mlfs.io.samples import TEACHING, samples
from mlfs.locations import SAMPLE_FOLDER
from mlfs.ui.drafts import Draft
from mlfs.ui.questions import ask
from mlfs.ui.workspace import workspace

IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}


def shared_sources() -> dict[str, str]:
    """What `load` takes for each set on the server. Visitors choose among these names only."""
    sources = {name: name for name in samples()}
    for name, path in _discovered(os.environ.get("MLFS_DATA", "")).items():
        sources[f"{name} (data folder)" if name in sources else name] = str(path)
    cached = {name: name for name, entry in catalogue.entries().items() if entry.is_cached}
    return sources | {name: name for name in cached if name not in sources}


def names() -> list[str]:
    return list(shared_sources() | workspace().uploads)


def dataset(name: str) -> Dataset:
    if name in workspace().uploads:
        return workspace().uploads[name]
    draft = workspace().drafts.get(name)
    return _read_shared(name, **draft.answers if draft else {})


def current_name() -> str:
    name = st.session_state.get("data") or st.query_params.get("data", TEACHING)
    return name if name in names() else TEACHING


def choose(name: str) -> None:
    st.session_state["data"] = name


def picker(**settings: Any) -> str:
    wanted, known = st.session_state.get("data") or st.query_params.get("data"), names()
    if wanted and wanted not in known:
        st.toast(
            for_markdown(f"{quoted(wanted)} is not here. Upload or download it on the Data page.")
        )
        choose(TEACHING)
    return st.selectbox("Data set", known, key="data", **IN_URL, **settings)


def open_or_ask(name: str) -> Dataset:
    """The set; or, if its files leave something open, the question and the end of the page."""
    try:
        return dataset(name)
    except InputError:
        draft = workspace().drafts.setdefault(name, Draft(partial(_read_shared, name)))
    if not draft.attempt():
        ask(draft, f"shared {name}", lambda _: None)
        st.stop()
    return dataset(name)


def binning_controls(width: Any = "stretch") -> tuple[int, str]:
    n_bins = st.number_input("Bins", 2, 32, 3, key="bins", width=width, **IN_URL)
    strategy = st.selectbox("Of equal", STRATEGIES, key="strategy", width=width, **IN_URL)
    return n_bins, strategy


def _read_shared(name: str, **options: Any) -> Dataset:
    source = shared_sources()[name]
    if source != name:
        folder = Path(source) if Path(source).is_dir() else Path(source).parent
        changed = max(
            (entry.stat().st_mtime for entry in os.scandir(folder) if entry.is_file()), default=0
        )
        return _load(source, name, changed, **options)
    # By its own path, so that a folder of the same name beside the app cannot stand in for it.
    return _load_named(name)


@st.cache_data(ttl=5, show_spinner=False)
def _discovered(folder: str) -> dict[str, Path]:
    return discover(Path(folder).resolve()) if folder else {}


@st.cache_resource(max_entries=32, show_spinner="Reading the data…")
def _load(source: str, name: str, changed: float, **options: Any) -> Dataset:
    """`changed` is there to renew the cache when a file is edited."""
    return load(source, name=name, **options)


@st.cache_resource(max_entries=32, show_spinner="Reading the data…")
def _load_named(name: str) -> Dataset:
    if name in samples():
        return replace(load(SAMPLE_FOLDER / name), source=name, description=samples()[name])
    return replace(
        load(catalogue.fetch(name)), source=name, description=catalogue.entries()[name].credit
    )
