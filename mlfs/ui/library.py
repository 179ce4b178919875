"""The data sets that a visitor can choose from, and the choice, which holds on every page."""

import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset, renamed
from mlfs.errors import InputError, quoted
from mlfs.escaping import for_markdown
from mlfs.information.binning import STRATEGIES
from mlfs.io import catalogue
from mlfs.io.grouping import discover
from mlfs.io.loading import load
from mlfs.io.samples import TEACHING, samples
from mlfs.locations import SAMPLE_FOLDER
from mlfs.ui.reading_form import read, reading_form
from mlfs.ui.shelf import digest
from mlfs.ui.sources import Options, Source
from mlfs.ui.workspace import workspace

IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}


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
    place = shared_sources()[name]
    return _shared(place, name, _last_change(Path(place)) if Path(place).is_absolute() else 0)


def options_of(name: str) -> Options:
    if upload := workspace().uploads.loaded.get(name):
        return upload.options
    options: Options = workspace().choices.get("readings", {}).get(shared_sources()[name], {})
    return options


def dataset(name: str) -> Dataset:
    """The same object until the set's files or reading options change."""
    found = read(source_of(name), options_of(name))
    if isinstance(found, InputError):
        raise InputError(str(found))
    return found


def revise(name: str, **changes: Any) -> None:
    """Change some of a set's reading options. An empty value is the default."""
    read_as(name, {key: value for key, value in {**options_of(name), **changes}.items() if value})


def read_as(name: str, options: Options) -> None:
    if name in workspace().uploads.loaded:
        workspace().uploads.revise(name, options)
    else:
        workspace().choices.setdefault("readings", {})[shared_sources()[name]] = options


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


def _last_change(path: Path) -> float:
    folder = path if path.is_dir() else path.parent
    return max((file.stat().st_mtime for file in folder.glob("*") if file.is_file()), default=0)


@lru_cache(32)
def _shared(place: str, name: str, changed: float) -> Source:
    """`changed` is there to renew the cache when a file is edited."""

    def read_named(**options: Any) -> Dataset:
        # By its own path, so that a folder of the same name beside the app cannot stand in for it.
        is_sample = place in samples()
        data = load(SAMPLE_FOLDER / place if is_sample else catalogue.fetch(place), **options)
        about = samples()[place] if is_sample else catalogue.entries()[place].credit
        return renamed(replace(data, source=place, description=about), name)

    def read_path(**options: Any) -> Dataset:
        return load(place, name=name, **options)

    key = digest(f"{place} {changed}".encode())
    return Source(key, read_path if Path(place).is_absolute() else read_named)
