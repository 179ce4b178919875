"""Getting data into the app: uploads, and downloads from the catalogue."""

from functools import partial
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.errors import listed, quoted
from mlfs.escaping import for_markdown
from mlfs.io import catalogue
from mlfs.io.files import File
from mlfs.ui import library
from mlfs.ui.data.reading_view import read
from mlfs.ui.data.upload import Upload
from mlfs.ui.data.upload_list import News
from mlfs.ui.frame import reporting_bad_input, show_problem
from mlfs.ui.parts import bold, keeping_caption, notes, undo
from mlfs.ui.tabs import tab, workspace


def as_file(uploaded: Any) -> File:
    # A browser writes a quote in a file's name as %22.
    return File(uploaded.name.replace("%22", '"'), uploaded.getvalue())


def uploader() -> None:
    """The drop zone, what became of the last files, and the visitor's sets."""
    own = workspace().uploads
    if tab().is_new_page:
        own.news = News()
    _drop_zone("CSV, Excel, ARFF with its XML, MATLAB, Parquet, NumPy or LIBSVM; zipped or not")
    for upload in list(own.waiting.values()):
        if upload.group.members and not own.would_replace(upload.name):
            _settle(upload)
    for problem in own.news.problems:
        show_problem(problem)
    notes(own.news.notes)
    done = [n for n in dict.fromkeys(own.news.sets) if n in own.loaded and n not in own.waiting]
    if done:
        st.success(f"Loaded {', '.join(map(bold, done))}.", icon=":material/check:")
    if loss := own.last_loss:
        undo(f"{loss.how} {bold(loss.upload.name)}.", "upload", _undo)
    if own.loaded:
        with st.container(gap="xxsmall"):
            for upload in list(own.loaded.values()):
                _row(upload)
        keeping_caption("Your uploads")


def has_new_set_waiting() -> bool:
    own = workspace().uploads
    return any(name in own.waiting and name not in own.loaded for name in own.news.sets)


def waiting_uploads() -> None:
    """Each set that is not loaded yet, with the reason and the ways on."""
    own = workspace().uploads
    for upload in reversed(list(own.waiting.values())):
        name, files = upload.name, for_markdown(listed((f.name for f in upload.group.files), 4))
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                if is_asking := own.would_replace(name):
                    text = f"You have {bold(name)} already. Is this a corrected version: {files}?"
                elif upload.group.members:
                    stays = " The earlier version stays until this one is." * (name in own.loaded)
                    text = f"{bold(name)} is not loaded yet.{stays}"
                else:
                    text = f"{files} names labels. Drop the data that it belongs to."
                st.markdown(text, width="stretch")
                if is_asking:
                    allow = partial(setattr, upload, "may_replace", True)
                    st.button("Replace it", f"allow {name}", type="primary", on_click=allow)
                if name in own.loaded:
                    st.button("Keep both", f"both {name}", on_click=_keep_both, args=[name])
                discard: dict[str, Any] = {"on_click": own.discard, "args": [name]}
                st.button("Discard", f"discard {name}", icon=":material/close:", **discard)
            if upload.group.members and not is_asking:
                library.view_of_upload(upload, "waiting").draw()


def _drop_zone(label: str, into: str = "") -> None:
    """Emptied after each drop: the list below it says what is there."""
    own = workspace().uploads
    key = f"data files {own.n_drops} {into}"

    def take_in() -> None:
        news = own.add(list(map(as_file, st.session_state[key])), library.shared_sources(), into)
        for name in own.loaded.keys() & news.sets:
            library.choose(name)

    # Of any suffix, since songs.train is data too. The readers say what they do not know.
    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=take_in)


def _settle(upload: Upload) -> None:
    own = workspace().uploads
    outcome = read(upload.source, upload.options, partial(own.discard, upload.name))
    # Another tab may have settled it meanwhile.
    if isinstance(outcome, Dataset) and own.waiting.get(upload.name) is upload:
        twins = [
            other.name
            for other in own.loaded.values()
            if (other.checksum, other.options) == (upload.checksum, upload.options)
            and other.name != upload.name
        ]
        own.news.notes += [f"{quoted(upload.name)} holds what {quoted(n)} does." for n in twins]
        own.accept(upload.name)
        library.choose(upload.name)


def _keep_both(name: str) -> None:
    workspace().uploads.news = News()
    workspace().uploads.keep_both(name, library.shared_sources())


def _undo() -> None:
    if (name := workspace().uploads.undo(library.shared_sources())) in library.names():
        library.choose(name)


def _row(upload: Upload) -> None:
    name, drops = upload.name, workspace().uploads.n_drops
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(bold(name), f"show {name}", type="tertiary", on_click=library.choose, args=[name])
        files = ", ".join(file.name for file in upload.group.files)
        st.caption(for_markdown(files), width="stretch")
        with st.popover(
            "Replace", icon=":material/sync:", type="tertiary", key=f"replace {name} {drops}"
        ):
            _drop_zone(f"Corrected files for {bold(name)}, under any name", name)
        st.button(
            "Remove",
            f"remove {name}",
            type="tertiary",
            icon=":material/delete:",
            on_click=_remove,
            args=[name],
        )


def _remove(name: str) -> None:
    if library.current_name() == name:
        library.choose(library.names()[0])
    workspace().uploads.remove(name)


def catalogue_downloader() -> None:
    entries = catalogue.entries()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        entry = entries[st.selectbox("A public benchmark set", list(entries), width=260)]
        label = "Open" if entry.is_cached else f"Download {entry.size / 1e6:.1f} MB"
        is_wanted = st.button(label, icon=":material/download:", key="fetch")
    st.caption(for_markdown(entry.credit))
    if is_wanted:
        with reporting_bad_input():
            download_sets([entry.name])
            library.choose({v: k for k, v in library.shared_sources().items()}[entry.name])
            st.rerun()


def download_sets(names: list[str]) -> None:
    bar = st.progress(0.0)

    def show(name: str, done: int, total: int) -> None:
        bar.progress(done / total, f"Downloading {name}…")

    try:
        for name in names:
            catalogue.fetch(name, progress=partial(show, name))
    finally:
        bar.empty()
