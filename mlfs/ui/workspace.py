"""What one visitor has made, in memory for as long as a tab or a running study needs it."""

import json
import threading
import time
from typing import Any
from weakref import WeakValueDictionary

from mlfs.io.files import File
from mlfs.ui.data.upload_list import UploadList
from mlfs.ui.sources import Options
from mlfs.ui.studies.study_list import StudyList
from mlfs.ui.visitor_folder import VisitorFolder, content_of, digest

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
        self._score_file = self.folder.entries(
            "scores", lambda _, record, paths: File(record["name"], content_of(paths[0]))
        ).get("table")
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
    def score_file(self) -> File | None:
        return self._score_file

    @score_file.setter
    def score_file(self, file: File | None) -> None:
        if file is None:
            self.folder.remove("scores", "table")
        elif file != self._score_file and isinstance(file.content, bytes):
            self.folder.make_sure_of_room(len(file.content), file.name)
            self.folder.put("scores", "table", {"name": file.name}, [file.content])
        self._score_file = file

    @property
    def score_key(self) -> str:
        """For the keys of the widgets that say how this very table is read."""
        content = self._score_file and self._score_file.content
        return f"file {digest(content)}" if isinstance(content, bytes) else ""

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
        if file := self._score_file:
            key = key.replace(f"file {file.name}", self.score_key)
            return key.replace(f"better {file.name}", f"better {self.score_key}")
        return key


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
