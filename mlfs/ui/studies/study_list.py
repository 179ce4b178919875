"""A visitor's studies. Each is saved when it starts, and again however it ends."""

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from mlfs.errors import InputError
from mlfs.statistics.sentences import MOST_NAMED, joined
from mlfs.study.records import record_of, results_from
from mlfs.study.results import Results
from mlfs.study.study import Study
from mlfs.ui.jobs import Job
from mlfs.ui.studies.study_job import Snapshot, snapshot_of, start_study
from mlfs.ui.visitor_folder import Record, VisitorFolder, content_of, digest

RUNNING, STOPPED, FINISHED = "running", "stopped", "finished"
ID_LENGTH = 12


@dataclass(frozen=True)
class Heading:
    """What a list shows of a study. `slot` is its page, and `form` that page's controls.

    `traits` are all that may tell it from another study, and `ending` says how its run ended.
    """

    slot: str
    fingerprint: str
    datasets: list[str]
    methods: list[str]
    time: float
    form: dict[str, Any]
    traits: dict[str, str] = field(default_factory=dict)
    state: str = FINISHED
    ending: str = ""

    @property
    def key(self) -> str:
        return f"{self.slot} {self.fingerprint}"

    @property
    def id(self) -> str:
        """Its name in an address."""
        return self.fingerprint[:ID_LENGTH]

    @property
    def words(self) -> tuple[str, str]:
        """Its sets and its methods."""
        return joined(self.datasets, MOST_NAMED), joined(self.methods, MOST_NAMED)


@dataclass(frozen=True)
class SavedStudy:
    """`content` gives the results as JSON, and `checksum` is theirs."""

    heading: Heading
    checksum: str
    content: Callable[[], bytes] | None

    def results(self) -> Results:
        try:
            if self.content is None:
                raise ValueError("the server stopped before it had results. Run it again.")
            return results_from(json.loads(self.content()))
        except (OSError, ValueError) as error:
            raise InputError(f"The saved study cannot be opened: {error}") from error


class StudyList:
    """`saved` and `running` are by a heading's key. `deleted` is the last one, for an undo."""

    def __init__(self, folder: VisitorFolder) -> None:
        self._folder = folder
        self.saved = folder.entries("studies", _saved_study)
        # An earlier release noted a study under way apart from the others, with no results.
        lost = folder.entries("running", lambda _, record, __: Heading(**record, state=RUNNING))
        for page, heading in lost.items():
            if heading.key not in self.saved:
                self._put(heading, None)
            if not folder.problem:
                folder.remove("running", page)
        self.running: dict[str, tuple[Job[Snapshot], Study]] = {}
        self.deleted: SavedStudy | None = None

    def find(self, page: str, id: str) -> SavedStudy | None:
        found = (saved for saved in list(self.saved.values()) if saved.heading.slot == page)
        return next((saved for saved in found if saved.heading.id == id[:ID_LENGTH]), None)

    def start(self, page: str, study: Study, form: dict[str, Any], visitor: str) -> Heading:
        sets, methods = [facts.name for facts in study.facts], [m.title for m in study.methods]
        heading = Heading(page, study.fingerprint, sets, methods, 0, form, _traits(study))
        self._folder.make_sure_of_room(1, "another study")
        job = start_study(study, (visitor, heading.key), again=True)
        self.running[heading.key] = job, study
        self._save(replace(heading, state=RUNNING), snapshot_of(job, study))
        job.follow(visitor, heading.key, lambda: self._end(heading))
        return heading

    def stop(self, heading: Heading, visitor: str) -> None:
        if found := self.running.get(heading.key):
            found[0].cancel(visitor)
            self._end(heading)

    def delete(self, heading: Heading) -> None:
        if saved := self.saved.pop(heading.key, None):
            content = saved.content() if saved.content else None
            self.deleted = replace(saved, content=None if content is None else lambda: content)
        self._folder.remove("studies", heading.key)

    def undo_delete(self) -> None:
        if saved := self.deleted:
            self._put(saved.heading, saved.content() if saved.content else None)
            self.deleted = None

    def _end(self, heading: Heading) -> None:
        if not (found := self.running.get(heading.key)):
            return
        snapshot, problem = snapshot_of(*found), found[0].problem
        progress = snapshot.progress
        if snapshot.results.is_complete:
            counts = f"{progress.total - progress.reused} computed, {progress.reused} reused"
            state, ending = FINISHED, f"Finished: {counts}, reference lines included."
        else:
            counts = f" with {progress.done} of {progress.total} done" * bool(progress.total)
            state, ending = STOPPED, f"Stopped{counts}. {problem or 'Run again to finish.'}"
        self._save(replace(heading, state=state, ending=ending), snapshot)
        self.running.pop(heading.key, None)

    def _save(self, heading: Heading, snapshot: Snapshot) -> None:
        before = self.saved.get(heading.key)
        if heading.state == FINISHED or not (before and before.heading.state == FINISHED):
            content = json.dumps(record_of(snapshot.results), separators=(",", ":")).encode()
            self._put(replace(heading, time=time.time()), content)

    def _put(self, heading: Heading, content: bytes | None) -> None:
        files = [] if content is None else [content]
        paths = self._folder.put("studies", heading.key, asdict(heading), files)
        saved = _saved_study(heading.key, asdict(heading), paths)
        if content is not None and not paths:
            saved = SavedStudy(heading, digest(content), lambda: content)
        self.saved[heading.key] = saved


def _saved_study(_: str, record: Record, paths: list[Path]) -> SavedStudy:
    heading = Heading(**record)
    if not paths:
        return SavedStudy(heading, heading.fingerprint, None)
    return SavedStudy(heading, paths[0].name, lambda: content_of(paths[0]))


def _traits(study: Study) -> dict[str, str]:
    settings = {item.name: getattr(study.settings, item.name) for item in fields(study.settings)}
    return {
        **{name: "default" if value is None else str(value) for name, value in settings.items()},
        **{facts.name: f"version {facts.checksum[:4]}" for facts in study.facts},
        **{m.title: f"version {digest(m.identity.encode())[:4]}" for m in study.methods},
    }


def differences(heading: Heading, others: list[Heading]) -> list[str]:
    """What tells a study from those that are listed in the same words."""
    alike = [other for other in others if other.words == heading.words]
    # Studies of an earlier release have only their controls to tell them apart.
    has_traits = all(other.traits for other in alike)
    traits: list[Mapping[str, Any]] = [
        h.traits if has_traits else h.form for h in [heading, *alike]
    ]
    return [
        f"{name.replace('_', ' ')} {value}" if all(name in t for t in traits) else f"with {name}"
        for name, value in traits[0].items()
        if any(other.get(name) != value for other in traits)
    ]
