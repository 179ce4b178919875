"""Getting data into the app: uploads, and downloads from the catalogue."""

from functools import partial
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.errors import quoted
from mlfs.escaping import for_markdown
from mlfs.io import catalogue
from mlfs.io.files import File
from mlfs.ui import library
from mlfs.ui.controls import forget
from mlfs.ui.data.reading_form import form_prefix, read, reading_form
from mlfs.ui.data.upload import Upload
from mlfs.ui.data.upload_list import News
from mlfs.ui.frame import reporting_bad_input, show_problem
from mlfs.ui.parts import bold, keeping_caption, notes, undo
from mlfs.ui.sources import Options
from mlfs.ui.tabs import tab, workspace


def as_file(uploaded: Any) -> File:
    # A browser writes a quote in a file's name as %22.
    return File(uploaded.name.replace("%22", '"'), uploaded.getvalue())


def uploader() -> None:
    """The drop zone, what became of the last files, and the visitor's sets."""
    own = workspace().uploads
    if tab().is_new_page:
        workspace().uploads.news = News()
    _drop_zone("CSV, Excel, ARFF with its XML, MATLAB, Parquet, NumPy or LIBSVM; zipped or not")
    for upload in list(own.waiting.values()):
        _settle(upload)
    _tell(workspace().uploads.news)
    for file in own.lone_xml:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"{bold(file.name)} names labels. Drop the data that it belongs to.")
            st.button("Discard", f"discard {file.name}", on_click=own.lone_xml.remove, args=[file])
    for upload in reversed(list(own.waiting.values())):
        _ask(upload)
    if own.removed:
        undo(f"Removed {bold(own.removed.name)}.", "upload", _undo_remove)
    if own.loaded:
        with st.container(gap="xxsmall"):
            for upload in own.loaded.values():
                _row(upload)
        keeping_caption("Your uploads")


def _drop_zone(label: str, into: str = "") -> None:
    """Emptied after each drop: the list below it says what is there."""
    key = f"data files {workspace().uploads.n_drops} {into}"

    def take_in() -> None:
        files, current = map(as_file, st.session_state[key]), into or library.current_name()
        news = workspace().uploads.add(list(files), library.shared_sources(), current, bool(into))
        for name in news.sets:
            if name in workspace().uploads.loaded:
                library.choose(name)

    # Of any suffix, since songs.train is data too. The readers say what they do not know.
    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=take_in)


def _settle(upload: Upload) -> None:
    own, cancel = workspace().uploads, st.empty()
    cancel.button("Cancel", f"cancel {upload.name}", on_click=own.discard, args=[upload.name])
    if isinstance(read(upload.source, upload.options), Dataset):
        own.accept(upload.name)
        news = workspace().uploads.news
        news.sets.append(upload.name)
        library.choose(upload.name)
        for other in own.loaded.values():
            if other is not upload and other.checksum == upload.checksum:
                news.notes.append(f"{quoted(upload.name)} holds what {quoted(other.name)} does.")
    cancel.empty()


def _tell(news: News) -> None:
    own = workspace().uploads
    for problem in news.problems:
        show_problem(problem)
    notes(news.notes)
    done = [n for n in dict.fromkeys(news.sets) if n in own.loaded and n not in own.waiting]
    if new := [bold(name) for name in done if name not in own.replaced]:
        st.success(f"Loaded {', '.join(new)}.", icon=":material/check:")
    for name in [name for name in done if name in own.replaced]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.success(f"Replaced {bold(name)}.", icon=":material/check:")
            st.button("Keep both", f"both {name}", on_click=_keep_both, args=[name])


def _keep_both(name: str) -> None:
    other = workspace().uploads.keep_both(name, library.shared_sources())
    workspace().uploads.news = News([other])
    library.choose(other)


def _ask(upload: Upload) -> None:
    def apply(options: Options) -> None:
        upload.options = options

    own = workspace().uploads
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            stays = " The earlier version stays until this one is." * (upload.name in own.loaded)
            st.markdown(f"{bold(upload.name)} is not loaded yet.{stays}", width="stretch")
            st.button(
                "Discard",
                f"discard {upload.name}",
                type="tertiary",
                icon=":material/close:",
                on_click=_discard,
                args=[upload],
            )
        reading_form(upload.source, upload.options, f"new {upload.name}", apply)


def _discard(upload: Upload) -> None:
    workspace().uploads.discard(upload.name)
    forget(form_prefix(upload.source))
    workspace().uploads.news = News()


def _row(upload: Upload) -> None:
    name, drops = upload.name, workspace().uploads.n_drops
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(bold(name), f"show {name}", type="tertiary", on_click=library.choose, args=[name])
        st.caption(for_markdown(", ".join(file.name for file in upload.files)), width="stretch")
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
            args=[upload],
        )


def _remove(upload: Upload) -> None:
    if library.current_name() == upload.name:
        library.choose(library.names()[0])
    _discard(upload)
    workspace().uploads.remove(upload.name)


def _undo_remove() -> None:
    if removed := workspace().uploads.removed:
        workspace().uploads.undo_remove()
        library.choose(removed.name)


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
