"""The errors that are a user's to fix, as opposed to bugs."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice


class InputError(ValueError):
    """A file, name or setting cannot be used. The message gives the cause and the way out."""


class MethodError(InputError):
    """A method cannot run on this data. A comparison records the reason and goes on."""


class ChoiceNeededError(InputError):
    """The input is ambiguous until the reading option `option` is set to some of `choices`.

    `preview` is the top of the table in question, by column.
    """

    def __init__(
        self,
        message: str,
        option: str,
        choices: Sequence[str],
        suggested: Sequence[str] = (),
        preview: Mapping[str, list[str]] | None = None,
    ) -> None:
        super().__init__(message)
        self.option = option
        self.choices = list(choices)
        self.suggested = list(suggested)
        self.preview = preview


def quoted(name: object) -> str:
    """A name or value as a message shows it."""
    text = str(name)
    return f'"{text}"' if len(text) <= 80 else f'"{text[:80]}…"'


def listed(names: Iterable[object], limit: int = 8) -> str:
    """The first few of `names`, quoted, and how many more there are."""
    names = list(names)
    shown = ", ".join(quoted(name) for name in islice(names, limit))
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"


def near_match(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the closest of `known`, or nothing."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean {quoted(by_folded[close[0]])}?" if close else ""
