"""Files that read as a data set, in one way for each choice of reading options."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from mlfs.data.dataset import Dataset, renamed
from mlfs.errors import InputError
from mlfs.io import catalogue
from mlfs.io.loading import load
from mlfs.io.samples import samples
from mlfs.locations import SAMPLE_FOLDER
from mlfs.ui.visitor_folder import digest

Options = Mapping[str, Any]
_MOST_SETS_KEPT = 3


class Source:
    """`read` takes the options as keyword arguments. `key` changes when the files' content does."""

    def __init__(self, key: str, read: Callable[..., Dataset]) -> None:
        self.key, self._read = key, read
        self._outcomes: dict[str, Dataset | InputError] = {}

    def knows(self, options: Options) -> bool:
        return _text_of(options) in self._outcomes

    def outcome(self, options: Options) -> Dataset | InputError:
        """The set, or why there is none. Asking again gives the same object."""
        asked = _text_of(options)
        found = self._outcomes.get(asked)
        if found is None:
            found = self._attempt(options)
        others = [item for item in self._outcomes.copy().items() if item[0] != asked]
        sets = [key for key, outcome in others if isinstance(outcome, Dataset)]
        stale = sets[: 1 - _MOST_SETS_KEPT]
        self._outcomes = {key: outcome for key, outcome in others if key not in stale}
        self._outcomes[asked] = found
        return found

    def dataset(self, options: Options) -> Dataset:
        if isinstance(found := self.outcome(options), InputError):
            raise InputError(str(found))
        return found

    def refusals(self, options: Options) -> list[InputError]:
        """The errors met so far with these options, whatever others went with them."""
        return [
            outcome
            for asked, outcome in self._outcomes.copy().items()
            if isinstance(outcome, InputError) and json.loads(asked).items() >= options.items()
        ]

    def _attempt(self, options: Options) -> Dataset | InputError:
        try:
            return self._read(**options)
        except InputError as error:
            # A traceback would keep the whole half-read file in memory.
            error.__cause__ = error.__context__ = None
            return error.with_traceback(None)


def _text_of(options: Options) -> str:
    return json.dumps(options, sort_keys=True)


def shared_source(place: str, name: str) -> Source:
    """A set that every visitor can read. `place` is an absolute path, or the name of a sample or
    catalogue set."""
    return _shared(place, name, _last_change(Path(place)) if Path(place).is_absolute() else 0)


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
