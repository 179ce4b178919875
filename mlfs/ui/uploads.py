"""Getting data into the app: uploads, and downloads from the catalogue."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import PurePosixPath
from typing import Any

import streamlit as st

from mlfs.data.dataset import Dataset, renamed
from mlfs.errors import InputError
from mlfs.escaping import for_markdown
from mlfs.io import catalogue
from mlfs.io.files import COMPRESSIONS, DATA_SUFFIXES, File
from mlfs.io.grouping import Group
from mlfs.io.loading import groups_of
from mlfs.io.reading import Reading, read_group
from mlfs.ui import library
from mlfs.ui.drafts import Draft
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.parts import bold
from mlfs.ui.questions import ask
from mlfs.ui.workspace import workspace


@dataclass
class _Upload:
    """One data set among the files now in the uploader, and the name that it is kept under."""

    group: Group
    draft: Draft
    name: str


def as_file(uploaded: Any) -> File:
    return File(uploaded.name, uploaded.getvalue())


def uploader() -> None:
    uploaded = st.file_uploader(
        "ARFF with its XML, CSV, Excel or MATLAB; plain or "
        "compressed. Drop a set's files together.",
        [*DATA_SUFFIXES, ".xml", ".zip", *COMPRESSIONS],
        accept_multiple_files=True,
        key="data files",
    )
    if st.session_state.get("upload ids") != (ids := [file.file_id for file in uploaded]):
        st.session_state["upload ids"], st.session_state["upload problem"] = ids, None
        try:
            with st.spinner("Reading…"):
                _take_in([as_file(file) for file in uploaded])
        except InputError as error:
            st.session_state["upload problem"] = error
    with reporting_bad_input():
        if problem := st.session_state["upload problem"]:
            raise problem
    loaded = []
    for upload in reversed(st.session_state.get("uploads", {}).values()):
        if upload.draft.error and workspace().drafts.get(upload.name) is not upload.draft:
            ask(upload.draft, f"upload {id(upload)}", partial(_keep, upload))
        elif upload.name in workspace().uploads:
            loaded.append(bold(upload.name))
    if loaded:
        st.success(f"Loaded {', '.join(loaded)}.", icon=":material/check:")


def _take_in(files: list[File]) -> None:
    """Read the sets whose files changed. A set that fails leaves what was loaded as it was."""
    before: dict[str, _Upload] = st.session_state.get("uploads", {})
    groups = groups_of(files) if files else []
    now = st.session_state["uploads"] = {}
    for group in groups:
        known = before.get(group.name)
        if known and known.group == group:
            now[group.name] = known
            continue
        # More files for the same set complete it; other files under the same name are a new set.
        is_same_set = known and all(member in group.members for member in known.group.members)
        name = known.name if known and is_same_set else _free_name(group.name)
        source = _free_path(_path_of(group, groups), name)
        upload = now[group.name] = _Upload(group, Draft(_reader(group, source)), name)
        if data := upload.draft.attempt():
            _keep(upload, data)


def _reader(group: Group, source: str) -> Any:
    """`source` is what loads this set from the folder that the visitor uploaded it from."""
    return lambda **answers: replace(read_group(group, Reading(**answers)), source=source)


def _path_of(group: Group, groups: list[Group]) -> str:
    if archive := group.members[0].file.archive:
        n_sets = sum(other.members[0].file.archive == archive for other in groups)
        return archive if n_sets == 1 else f"{archive}/{group.name}"
    if len(group.members) == 1:
        return group.members[0].file.name
    return f"./{group.name}" if any(member.base for member in group.members) else "."


def _free_path(path: str, name: str) -> str:
    """Two uploads with one file name came from two folders, so the later gets one of its own."""
    others = [data.source for other, data in workspace().uploads.items() if other != name]
    return str(PurePosixPath(name, path)) if path in others else path


def _free_name(name: str) -> str:
    taken = library.names()
    return next(n for i in count(1) if (n := name if i == 1 else f"{name} ({i})") not in taken)


def _keep(upload: _Upload, data: Dataset) -> None:
    workspace().uploads[upload.name] = renamed(data, upload.name)
    workspace().drafts[upload.name] = upload.draft
    library.choose(upload.name)


def change_labels_button(name: str) -> None:
    def keep(data: Dataset) -> None:
        if name in workspace().uploads:
            workspace().uploads[name] = renamed(data, name)

    draft = workspace().drafts.get(name)
    if draft and draft.questions:
        with st.popover("Change labels", icon=":material/label:", type="tertiary"):
            ask(draft, f"change {id(draft)}", keep)


def remove_button(name: str) -> None:
    def remove() -> None:
        workspace().uploads.pop(name, None)
        workspace().drafts.pop(name, None)
        library.choose(library.names()[0])

    if name in workspace().uploads:
        st.button("Remove this upload", icon=":material/delete:", on_click=remove, type="tertiary")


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
            library.choose(entry.name)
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
