"""The data sets that a visitor can choose from, and the choice, which holds on every page."""

import os
from pathlib import Path
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, quoted
from mlfs.escaping import for_markdown
from mlfs.information.binning import STRATEGIES
from mlfs.io import catalogue
from mlfs.io.grouping import discover
from mlfs.io.samples import TEACHING, samples
from mlfs.ui.address import IN_URL
from mlfs.ui.data.reading_form import read, reading_form
from mlfs.ui.sources import Options, Source, shared_source
from mlfs.ui.tabs import workspace


def shared_sources() -> dict[str, str]:
    """What `load` takes for each set on the server. Visitors choose among these names only."""
    sources, own = {name: name for name in samples()}, workspace().uploads.loaded
    cached = {name: name for name, entry in catalogue.entries().items() if entry.is_cached}
    found = {"data folder": _discovered(os.environ.get("MLFS_DATA", "")), "catalogue": cached}
    for place, sets in found.items():
        for name, source in sets.items():
            sources[f"{name} ({place})" if name in sources or name in own else name] = source
    return sources


def names() -> list[str]:
    return list(shared_sources() | workspace().uploads.loaded)


def source_of(name: str) -> Source:
    if upload := workspace().uploads.loaded.get(name):
        return upload.source
    return shared_source(shared_sources()[name], name)


def options_of(name: str) -> Options:
    if upload := workspace().uploads.loaded.get(name):
        return upload.options
    return workspace().readings.get(shared_sources()[name], {})


def dataset(name: str) -> Dataset:
    """The same object until the set's files or reading options change."""
    if isinstance(found := read(source_of(name), options_of(name)), InputError):
        raise found
    return found


def revise(name: str, **changes: Any) -> None:
    """Change some of a set's reading options. An empty value is the default."""
    read_as(name, {key: value for key, value in {**options_of(name), **changes}.items() if value})


def read_as(name: str, options: Options) -> None:
    if name in workspace().uploads.loaded:
        workspace().uploads.revise(name, options)
    else:
        workspace().readings[shared_sources()[name]] = options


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
    found = read(source_of(name), options_of(name))
    if isinstance(found, InputError):
        reading_form(source_of(name), options_of(name), name, lambda new: read_as(name, new))
        st.stop()
    return found


def binning_controls(width: Any = "stretch") -> tuple[int, str]:
    n_bins = st.number_input("Bins", 2, 32, 3, key="bins", width=width, **IN_URL)
    strategy = st.selectbox("Of equal", STRATEGIES, key="strategy", width=width, **IN_URL)
    return n_bins, strategy


@st.cache_data(ttl=5, show_spinner=False)
def _discovered(folder: str) -> dict[str, str]:
    found = discover(Path(folder).resolve()) if folder else {}
    return {name: str(path) for name, path in found.items()}
