"""A visitor's studies: those that are running, those that are saved, and those that were lost."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mlfs.errors import InputError
from mlfs.study.records import record_of, results_from
from mlfs.study.results import Results
from mlfs.study.study import Study
from mlfs.ui.runs import Run
from mlfs.ui.visitor_folder import Record, VisitorFolder, content_of


@dataclass(frozen=True)
class Heading:
    """What a list shows of a study. `slot` is its page, and `form` that page's controls."""

    slot: str
    fingerprint: str
    datasets: list[str]
    methods: list[str]
    time: float
    form: dict[str, Any]

    @property
    def key(self) -> str:
        return f"{self.slot} {self.fingerprint}"


class SavedStudy:
    """Stands in for the `Run` that made it. Its results are read when they are first wanted."""

    is_running = False

    def __init__(self, heading: Heading, read: Callable[[], bytes]) -> None:
        self.heading, self.fingerprint, self._read = heading, heading.fingerprint, read

    @cached_property
    def results(self) -> Results:
        try:
            return results_from(json.loads(self._read()))
        except (OSError, ValueError) as error:
            raise InputError(f"The saved study cannot be opened: {error}") from error

    @property
    def study(self) -> Study:
        return self.results.study


class StudyList:
    """`runs` and `lost` are by slot, since a page runs one study at a time."""

    def __init__(self, shelf: VisitorFolder) -> None:
        self._shelf = shelf
        self.saved = shelf.entries("studies", _saved_study)
        self.lost = shelf.entries("running", lambda _, record, __: Heading(**record))
        self.runs: dict[str, Run] = {}

    def start(self, slot: str, study: Study, form: dict[str, Any]) -> Heading:
        sets, methods = [facts.name for facts in study.facts], [m.title for m in study.methods]
        heading = Heading(slot, study.fingerprint, sets, methods, time.time(), form)

        def end(results: Results) -> None:
            if results.is_complete:
                self._save(replace(heading, time=time.time()), results)
            self._shelf.remove("running", slot)

        self.lost.pop(slot, None)
        # Only a server that stops in the middle leaves this behind.
        self._shelf.put("running", slot, asdict(heading))
        self.runs[slot] = Run(study, end)
        return heading

    def find(self, slot: str, key: str) -> Run | SavedStudy | None:
        run = self.runs.get(slot)
        return run if run and key == f"{slot} {run.fingerprint}" else self.saved.get(key)

    def delete(self, key: str) -> None:
        if saved := self.saved.pop(key, None):
            slot = saved.heading.slot
            if (run := self.find(slot, key)) and not run.is_running:
                del self.runs[slot]
        self._shelf.remove("studies", key)

    def give_up(self, slot: str) -> None:
        self.lost.pop(slot, None)
        self._shelf.remove("running", slot)

    def _save(self, heading: Heading, results: Results) -> None:
        content = json.dumps(record_of(results), separators=(",", ":")).encode()
        self._shelf.put("studies", heading.key, asdict(heading), [content])
        self.saved = self.saved | {heading.key: SavedStudy(heading, lambda: content)}


def _saved_study(_: str, record: Record, paths: list[Path]) -> SavedStudy:
    return SavedStudy(Heading(**record), lambda: content_of(paths[0]))
