"""Files that read as a data set, in one way for each choice of reading options."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError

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
