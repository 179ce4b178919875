"""Commands and Python calls as text that runs as it is shown."""

import csv
import io
import os
import re
import shlex
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from mlfs.errors import flag_of


def command_line(*words: str, windows: bool = os.name == "nt") -> str:
    """Quoted for a POSIX shell or, on Windows, for PowerShell."""
    return " ".join(map(_for_powershell if windows else shlex.quote, ["mlfs", *words]))


def _for_powershell(word: str) -> str:
    if re.fullmatch(r"-{0,2}[A-Za-z][\w\-]*|\d+|[A-Za-z][\w\-./\\:=]*", word, re.ASCII):
        return word
    # It takes curly quotes for quotes too.
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def flag_text(value: Any) -> str:
    """An option's value as its flag takes it.

    >>> [flag_text(value) for value in ({"a": "tags"}, [1, 2], ["x", "3"], [], "\\t")]
    ['a=tags', '1,2', '"x","3"', 'none', 'tab']
    """
    if isinstance(value, Mapping):
        return ",".join(f"{name}={type}" for name, type in value.items())
    if not isinstance(value, list | tuple):
        return "none" if value is False else "tab" if value == "\t" else str(value)
    # Quotes keep a name with a comma whole, and a name like 3 or -x from being a count or a flag.
    is_plain = all(not isinstance(name, str) or name[:1].isalpha() for name in value)
    quoting: Any = csv.QUOTE_MINIMAL if is_plain else csv.QUOTE_ALL
    csv.writer(text := io.StringIO(), quoting=quoting, lineterminator="").writerow(value)
    return text.getvalue() or "none"


def flags_of(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        flag, text = flag_of(name), flag_text(value)
        if value is True:
            words.append(flag)
        else:
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def path_of(data: Any) -> str:
    """The one argument that names a data set: for several files, the stem that they share."""
    source = data.source or data.name
    if isinstance(source, str):
        return as_argument(source)
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*source, strict=False))
    return as_argument("".join(letters[0] for letters in shared).rstrip("-_. ") or ".")


def data_words(data: Any) -> list[str]:
    # Only a comparison's results depend on the set's name.
    options = {option: value for option, value in data.options.items() if option != "name"}
    return [path_of(data), *flags_of(options)]


def load_call(data: Any) -> str:
    source = data.source or data.name
    given = source if isinstance(source, str) else list(source)
    return python_call("mlfs.load", repr(given), **data.options)


def python_call(function: str, /, *arguments: str, **options: Any) -> str:
    return f"{function}({', '.join([*arguments, *(f'{k}={v!r}' for k, v in options.items())])})"
