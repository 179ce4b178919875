"""What one visitor has made, in memory for as long as a tab or a running study needs it."""

import json
import threading
import time
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from mlfs.io.files import File
from mlfs.ui.data.upload_list import UploadList
from mlfs.ui.sources import Options
from mlfs.ui.studies.study_list import StudyList
from mlfs.ui.visitor_folder import Record, VisitorFolder, content_of, digest

_UNSAVED_SECONDS = 12 * 3600
_STUDY_IN = "study in "


class Workspace:
    """The token is never put in a URL, so sharing a link shares none of this.

    `readings` say how the server's sets are read, by their place. `own_methods` are variants and
    rankings as entries, by their names in the picker. A new tab starts from `last_address`,
    `last_studies` (by page) and the widgets' values in `controls`.
    """

    def __init__(self, token: str) -> None:
        self.token, self.folder = token, VisitorFolder(token)
        self.uploads = UploadList(self.folder)
        self.studies = StudyList(self.folder)
        self.has_seen_results_folder = False
        self.last_seen = time.monotonic()
        self._score_files = self.folder.entries("scores", _score_files).get("table", [])
        saved = self.folder.entries("settings", lambda _, record, __: dict(record))
        settings = saved.get("choices", {})
        self.readings: dict[str, Options] = settings.pop("readings", {})
        self.own_methods: dict[str, dict[str, Any]] = settings.pop("own methods", {})
        self.last_address: dict[str, Any] = settings.pop("in url", {})
        self.last_studies: dict[str, str] = {
            key.removeprefix(_STUDY_IN): settings.pop(key).rpartition(" ")[2]
            for key in list(settings)
            if key.startswith(_STUDY_IN)
        }
        self.controls: dict[str, Any] = {self._by_content(k): v for k, v in settings.items()}
        self._saved_settings = self._settings()

    @property
    def score_files(self) -> list[File]:
        """One table of scores, or one for each method."""
        return self._score_files

    @score_files.setter
    def score_files(self, files: list[File]) -> None:
        if not files:
            self.folder.remove("scores", "table")
        elif files != self._score_files:
            contents = _contents(files)
            self.folder.make_sure_of_room(sum(map(len, contents)), "these scores")
            self.folder.put("scores", "table", {"names": [f.name for f in files]}, contents)
        self._score_files = files

    @property
    def score_key(self) -> str:
        """For the keys of the widgets that say how these very scores are read."""
        return " ".join(["file", *map(digest, _contents(self._score_files))])

    def note_visit(self) -> None:
        self.last_seen = time.monotonic()
        if (settings := self._settings()) != self._saved_settings:
            self._saved_settings = settings
            self.folder.put("settings", "choices", json.loads(settings))
        self.folder.note_visit()
        if self.is_needed:
            _held.add(self)

    @property
    def is_needed(self) -> bool:
        """Even with no tab open: for a study under way, or for what the disk would not take."""
        is_recent = time.monotonic() - self.last_seen < _UNSAVED_SECONDS
        return bool(self.studies.running or (self.folder.problem and is_recent))

    def _settings(self) -> str:
        typed = {
            "readings": self.readings,
            "own methods": self.own_methods,
            "in url": self.last_address,
            **{_STUDY_IN + page: study for page, study in self.last_studies.copy().items()},
        }
        return json.dumps({k: v for k, v in self.controls.copy().items() if _is_plain(v)} | typed)

    def _by_content(self, key: str) -> str:
        """Earlier releases filed the answers about a table of scores under its name."""
        for file in self._score_files[:1]:
            key = key.replace(f"mark file {file.name}", f"decimal file {file.name}")
            key = key.replace(f"file {file.name}", self.score_key)
            key = key.replace(f"better {file.name}", f"better {self.score_key}")
        return key


def _score_files(_: str, record: Record, paths: list[Path]) -> list[File]:
    names = record.get("names") or [record["name"]]
    return [File(name, content_of(path)) for name, path in zip(names, paths, strict=True)]


def _contents(files: list[File]) -> list[bytes]:
    return [file.content for file in files if isinstance(file.content, bytes)]


_workspaces: WeakValueDictionary[str, Workspace] = WeakValueDictionary()
_held: set[Workspace] = set()
_lock = threading.Lock()


def workspace_of(token: str) -> Workspace:
    with _lock:
        own = _workspaces[token] = _workspaces.get(token) or Workspace(token)
        return own


def drop_unneeded() -> None:
    _held.difference_update([own for own in _held.copy() if not own.is_needed])


def _is_plain(value: Any) -> bool:
    try:
        json.dumps(value)
    except (TypeError, ValueError):
        return False
    return True
