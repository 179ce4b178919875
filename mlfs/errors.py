"""The errors that are a user's to fix, as opposed to bugs.

A message names an option as Python does, in backticks: `decimal=` or `decimal="comma"`. The
command line shows that as a flag, and the app as a control's label.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any

_OPTION = re.compile(r'`([a-z_]+)=(?:"([^"`]*)"|([^`]*))`')
_OTHER_NAMES = {"n_bins": "bins", "n_jobs": "jobs"}


class InputError(ValueError):
    """A file, name or setting cannot be used. The message gives the cause and the way out."""


class MethodError(InputError):
    """A method cannot run on this data. A comparison records the reason and goes on."""


class ChoiceNeededError(InputError):
    """The input is ambiguous until `option` is set, to some of `choices`.

    A question about a table has `answers`: for each way to settle it, in words, the reading options
    that do so. `cells` are some of the cells of `column` that raise it, by line, and `reading` is
    the table as far as it was read.
    """

    def __init__(
        self,
        message: str,
        option: str = "",
        choices: Sequence[str] = (),
        suggested: Sequence[str] = (),
        *,
        answers: Mapping[str, Mapping[str, Any]] | None = None,
        column: str | None = None,
        cells: Mapping[int, str] | None = None,
    ) -> None:
        # Unpickling calls this with the message alone, and then restores the attributes.
        super().__init__(message)
        self.option, self.choices, self.suggested = option, list(choices), list(suggested)
        self.answers, self.column, self.cells = dict(answers or {}), column, dict(cells or {})
        self.reading: Any = None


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


def flag_of(option: str) -> str:
    return f"--{_OTHER_NAMES.get(option, option).replace('_', '-')}"


def with_flags(message: str) -> str:
    """A message for the command line.

    >>> with_flags('Give `labels=` or `decimal="comma"`, with `replace=True`.')
    'Give --labels or --decimal comma, with --replace.'
    """
    return _with_options(message, lambda option, value: f"{flag_of(option)} {value}".strip())


def with_controls(message: str) -> str:
    """A message for the app.

    >>> with_controls('Give `index_base=` or `decimal="comma"`.')
    'Give “Index base” or “Decimal: comma”.'
    """

    def control(option: str, value: str) -> str:
        label = _OTHER_NAMES.get(option, option).replace("_", " ").capitalize()
        return f"“{label}: {value}”" if value else f"“{label}”"

    return _with_options(message, control)


def _with_options(message: str, spell: Callable[[str, str], str]) -> str:
    return _OPTION.sub(
        lambda found: spell(found[1], found[2] or (found[3] or "").removesuffix("True")), message
    )
