"""Setting a page's form to a study that was started earlier."""

from itertools import count

from mlfs.selection.method import Method
from mlfs.selection.registry import METHODS
from mlfs.study.results import Results
from mlfs.ui.controls import remember
from mlfs.ui.studies.study_list import Heading
from mlfs.ui.tabs import workspace

METHODS_KEY = "compared methods"


def fill_form(heading: Heading, results: Results | None) -> None:
    for key, value in heading.form.items():
        remember(key, value)
    if results and (names := heading.form.get(METHODS_KEY)):
        pairs = zip(names, results.study.methods, strict=False)
        remember(METHODS_KEY, [_in_picker(name, method) for name, method in pairs])


def _in_picker(name: str, method: Method) -> str:
    """One that was deleted comes back, and one that was replaced stands beside its successor."""
    own = workspace().own_methods
    if name in METHODS:
        return name
    names = (f"{name} (earlier{f' {n}' * (n > 1)})" if n else name for n in count())
    # Setting it if the name is free, and so finding it there.
    return next(n for n in names if _content(own.setdefault(n, method.entry)) == method.content)


def _content(entry: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in entry.items() if key != "label"}
