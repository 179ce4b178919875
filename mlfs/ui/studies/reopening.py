"""Setting a page's form to a study that was started earlier."""

from itertools import chain, count
from pathlib import Path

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
        remember(METHODS_KEY, [_in_picker(method, names) for method in results.study.methods])


def _in_picker(method: Method, names: list[str]) -> str:
    """One that was deleted comes back, and one that was replaced stands beside its successor."""
    own = workspace().own_methods
    if method.name in METHODS:
        return method.name
    files = (name for name in names if Path(name).stem == method.content.get("name"))
    stem = next(files, method.name) if method.is_imported else method.name
    kept = (name for name in names if _content(own.get(name, {})) == method.content)
    free = (f"{stem} (earlier{f' {n}' * (n > 1)})" if n else stem for n in count())
    # Setting it if the name is free, and so finding it there.
    return next(
        n for n in chain(kept, free) if _content(own.setdefault(n, method.entry)) == method.content
    )


def _content(entry: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in entry.items() if key != "label"}
