"""The data sets that a visitor can choose from, and the choice, which holds on every page."""

import os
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
from mlfs.io.reading_options import merged
from mlfs.io.samples import TEACHING, samples
from mlfs.ui.address import IN_URL
from mlfs.ui.data.reading_view import ReadingView, read
from mlfs.ui.data.upload import Upload
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.sources import Options, shared_source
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


def view_of(name: str) -> ReadingView:
    """A set's files and the visitor's reading options, with the way to change those."""
    own = workspace()
    if upload := own.uploads.loaded.get(name):
        return view_of_upload(upload, "loaded")
    place = shared_sources()[name]
    keep = partial(own.readings.__setitem__, place)
    return ReadingView(shared_source(place, name), own.readings.get(place, {}), keep)


def view_of_upload(upload: Upload, place: str) -> ReadingView:
    own = workspace().uploads

    def add_sheets(sheets: list[str]) -> None:
        with reporting_bad_input():
            own.add_sheets(upload.name, sheets, shared_sources())

    keep = partial(own.revise, upload)
    return ReadingView(upload.source, upload.options, keep, add_sheets, f"{place} {upload.name}")


def dataset(name: str) -> Dataset:
    view = view_of(name)
    if isinstance(found := read(view.source, view.options), InputError):
        raise found
    return found


def revise(name: str, change: Options) -> None:
    view = view_of(name)
    view.apply(merged(view.options, change))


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
    view = view_of(name)
    if isinstance(found := read(view.source, view.options), InputError):
        view.draw()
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
