"""The study that the address names: the visitor's own, the server's folder, or the example."""

import os
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.study.facts import DataFacts
from mlfs.study.opening import load_results
from mlfs.study.results import Results
from mlfs.ui import library
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.jobs import Job
from mlfs.ui.studies.example import example_study, worked_example
from mlfs.ui.studies.reopening import fill_form
from mlfs.ui.studies.study_job import Snapshot, snapshot_of
from mlfs.ui.studies.study_list import ID_LENGTH, Heading
from mlfs.ui.tabs import tab, workspace
from mlfs.ui.waiting import result_of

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
    """`key` is its name in the address. It has a `job` until its results are final.

    Only the visitor's own has a `heading`.
    """

    results: Results
    kind: str
    key: str
    job: Job[Snapshot] | None = None
    snapshot: Snapshot | None = None
    heading: Heading | None = None

    @property
    def badge(self) -> str:
        return _BADGES[self.kind]


def shown_results() -> Shown:
    """For Compare and Significance. Call it before the form is drawn."""
    folder, own = results_folder(), workspace()
    # Whoever starts a server on a folder wants to see it, whatever they had open before.
    if folder and not own.has_seen_results_folder:
        own.has_seen_results_folder = True
        show(COMPARE, st.query_params.get("study", FOLDER))
    if found := own_study(COMPARE):
        return found
    if folder and tab().studies.get(COMPARE) != EXAMPLE:
        with reporting_bad_input():
            changed = max((file.stat().st_mtime for file in folder.glob("*")), default=0)
            key = "results folder", folder, changed
            results = result_of(key, lambda: load_results(folder), "Opening the results…")
            return Shown(results, FOLDER, FOLDER)
    job = worked_example()
    job.wait(0 if job.result else _FIRST_WAIT_SECONDS)
    # In this order, so that results that are not final always come with their job.
    is_active, snapshot = job.is_active, snapshot_of(job, example_study())
    return Shown(snapshot.results, EXAMPLE, EXAMPLE, job if is_active else None, snapshot)


def own_study(page: str) -> Shown | None:
    """Call it before the page's form is drawn."""
    last, studies = tab().studies.get(page, "")[:ID_LENGTH], workspace().studies
    id = st.query_params.get("study", last)
    saved = studies.find(page, id)
    if not saved:
        if id != last and id not in (EXAMPLE, FOLDER):
            st.info("The link names a study that is not saved for this browser.")
        elif id:
            show(page, id if id in (EXAMPLE, FOLDER) else "")
        return None
    show(page, id)
    heading, found = saved.heading, None
    if running := studies.running.get(heading.key):
        snapshot = snapshot_of(*running)
        found = Shown(snapshot.results, OWN, id, running[0], snapshot, heading)
    else:
        # Again, since it may have ended just now.
        saved = studies.saved.get(heading.key, saved)
        with reporting_bad_input():
            results = result_of(("saved study", saved.checksum), saved.results, "Opening…")
            found = Shown(results, OWN, id, heading=saved.heading)
    if id != last:
        fill_form(heading, found.results if found else None)
    return found


def show(page: str, id: str) -> None:
    """Put a study in the address, and leave the form as it is."""
    tab().studies[page] = workspace().last_studies[page] = id
    if not id:
        st.query_params.pop("study", None)
    elif st.query_params.get("study") != id:
        st.query_params["study"] = id


def reopen(heading: Heading) -> None:
    """Show a study of this page, with the form as it was when the study was started."""
    show(heading.slot, heading.id)
    del tab().studies[heading.slot]


def rows_at_hand(facts: DataFacts) -> Dataset | None:
    """The very rows that a study ran on, if the visitor still has them."""
    data = library.dataset(facts.name) if facts.name in library.names() else None
    return data if data and data.checksum == facts.checksum else None


def results_folder() -> Path | None:
    return Path(folder) if (folder := os.environ.get("MLFS_RESULTS")) else None
