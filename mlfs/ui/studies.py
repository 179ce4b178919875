"""Which study a visitor is looking at: their own, the server's results folder, or the example."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import streamlit as st

from mlfs.export.folders import load_results
from mlfs.study.results import Results
from mlfs.ui.example import worked_example
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.runs import Run
from mlfs.ui.study_list import Heading, SavedStudy
from mlfs.ui.workspace import remember, workspace

COMPARE = "compare"
OWN, EXAMPLE, FOLDER = "own", "example", "folder"
# Long enough for the example's cells to be read from the store.
_FIRST_WAIT_SECONDS = 0.5
_BADGES = {
    OWN: ":blue-badge[Your comparison]",
    FOLDER: ":green-badge[Results folder]",
    EXAMPLE: ":orange-badge[Worked example]",
}


@dataclass(frozen=True)
class Shown:
    """`key` changes when another study is shown. It has a `run` until its results are final."""

    results: Results
    kind: str
    key: str
    run: Run | None = None

    @property
    def badge(self) -> str:
        return _BADGES[self.kind]


def shown_results() -> Shown:
    folder, own = results_folder(), workspace()
    # Whoever starts a server on a folder wants to see it, whatever they had open before.
    if folder and not own.has_seen_folder:
        own.has_seen_folder = True
        show(COMPARE, FOLDER)
    key = shown_key(COMPARE)
    with reporting_bad_input():
        if found := own_study(COMPARE):
            return _shown(found, OWN, key)
        if folder and key != EXAMPLE:
            changed = max((file.stat().st_mtime for file in folder.glob("*")), default=0)
            return Shown(_in_folder(folder, changed), FOLDER, FOLDER)
    example = worked_example()
    if not example.runner.progress.total:
        example.wait(_FIRST_WAIT_SECONDS)
    return _shown(example, EXAMPLE, EXAMPLE)


def _shown(study: Run | SavedStudy, kind: str, key: str) -> Shown:
    # In this order, so that results that are not final always come with their run.
    run = study if isinstance(study, Run) and study.is_running else None
    return Shown(study.results, kind, key, run)


def own_study(slot: str) -> Run | SavedStudy | None:
    return workspace().studies.find(slot, shown_key(slot))


def shown_key(slot: str) -> str:
    return str(workspace().choices.get(f"study in {slot}", ""))


def show(slot: str, key: str) -> None:
    workspace().choices[f"study in {slot}"] = key


def reopen(heading: Heading) -> None:
    """Show a study, with its page's controls as they were when it was started."""
    show(heading.slot, heading.key)
    for key, value in heading.form.items():
        remember(key, value)


def results_folder() -> Path | None:
    return Path(folder) if (folder := os.environ.get("MLFS_RESULTS")) else None


@lru_cache(1)
def _in_folder(folder: Path, changed: float) -> Results:
    """`changed` is there to renew the cache when the folder is written again."""
    with st.spinner("Opening the results…"):
        return load_results(folder)
