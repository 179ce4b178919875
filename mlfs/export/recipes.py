"""The command and the Python that reproduce a result."""

import csv
import io
import shlex
from dataclasses import dataclass, fields
from typing import Any

from mlfs.data.dataset import Dataset
from mlfs.data.rankings import Ranking
from mlfs.evaluation.metrics import METRICS
from mlfs.statistics.significance import Significance
from mlfs.study.results import Results
from mlfs.study.settings import Settings

PUBLISHED = "published"


@dataclass(frozen=True)
class Recipe:
    command: str
    python: str


def info_recipe(data: Dataset) -> Recipe:
    command = _line("info", _path(data), *_reading_flags(data))
    return Recipe(command, f"import mlfs\n\ndata = {_load_call(data)}\nprint(data)")


def compare_recipe(results: Results, at: int | float | None = None) -> Recipe:
    methods = [entrant.method for entrant in results._entrants]
    named = [method for method in methods if isinstance(method, str)]
    ranked = [method for method in methods if isinstance(method, Ranking)]
    options = _changed(vars(results.settings))
    words = [_path(data) for data in results.datasets]
    for data in results.datasets:
        for option, value in data.options.items():
            words += ["--for", _path(data), option, _option_text(value)]
    words += ["--methods", ",".join(named)]
    for ranking in ranked:
        words += [f"--ranking={ranking.source}"]
    bases = {ranking.index_base for ranking in ranked} - {None}
    words += _flags(options | ({"index_base": bases.pop()} if bases else {}))
    words += [] if at is None else ["--at", _option_text(at)]
    entries = [repr(name) for name in named] + [
        _call("mlfs.read_ranking", repr(r.source), index_base=r.index_base) for r in ranked
    ]
    loads = "".join(f"    {_load_call(data)},\n" for data in results.datasets)
    python = (
        f"import mlfs\n\ndatasets = [\n{loads}]\nmethods = [{', '.join(entries)}]\n"
        f"results = {_call('mlfs.compare', 'datasets', 'methods', **options)}\n"
        f"print(results.{'summary' if at is None else f'at({at!r})'})"
    )
    return Recipe(_line("compare", *words, "--out", "results"), python)


def significance_recipe(
    result: Significance,
    source: Results | str,
    at: int | float | None = None,
    decimal: str | None = None,
) -> Recipe:
    """`source` is a comparison, a file's name, or PUBLISHED."""
    options: dict[str, Any] = {"test": result.test, "alpha": result.alpha}
    options |= {
        name: value for name, value in [("control", result.control), ("decimal", decimal)] if value
    }
    flags = [f"--metric={result.metric}", *_flags(options)]
    if result.metric not in METRICS:
        flags.append(f"--{'higher' if result.higher_is_better else 'lower'}-is-better")
        options["higher_is_better"] = result.higher_is_better
    if isinstance(source, Results):
        first = compare_recipe(source, at)
        before, file = first.command + "\n", f"results/{'summary' if at is None else 'at-k'}.csv"
        opening, scores = first.python.rpartition("\n")[0], "results"
        options |= {} if at is None else {"k": at}
    else:
        before, file, opening = "", _as_argument(source), "import mlfs\n"
        scores = "mlfs.published()" if source == PUBLISHED else repr(source)
    call = _call("mlfs.significance", scores, repr(result.metric), **options)
    python = f"{opening}\nresult = {call}\nprint(result.conclusion)"
    return Recipe(before + _line("significance", file, *flags), python)


def _changed(settings: dict[str, Any]) -> dict[str, Any]:
    defaults = {item.name: item.default for item in fields(Settings)}
    # A share of 1.0 is not the count 1, though Python calls them equal.
    return {name: value for name, value in settings.items() if repr(value) != repr(defaults[name])}


def _line(*words: str) -> str:
    return shlex.join(["mlfs", *words])


def _flags(options: dict[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        flag, text = (
            f"--{'bins' if name == 'n_bins' else name.replace('_', '-')}",
            _option_text(value),
        )
        words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def _option_text(value: Any) -> str:
    if not isinstance(value, list | tuple):
        return str(value)
    # Quotes keep a name with a comma whole, and a name like 3 or -x from being a count or a flag.
    is_plain = all(name[:1].isalpha() for name in value)
    text = io.StringIO()
    csv.writer(
        text, quoting=csv.QUOTE_MINIMAL if is_plain else csv.QUOTE_ALL, lineterminator=""
    ).writerow(value)
    return text.getvalue()


def _reading_flags(data: Dataset) -> list[str]:
    # Only a comparison's results depend on the set's name.
    return _flags({option: value for option, value in data.options.items() if option != "name"})


def _path(data: Dataset) -> str:
    return _as_argument(data.source or data.name)


def _as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _load_call(data: Dataset) -> str:
    return _call("mlfs.load", repr(data.source or data.name), **data.options)


def _call(function: str, *arguments: str, **options: Any) -> str:
    return f"{function}({', '.join([*arguments, *(f'{k}={v!r}' for k, v in options.items())])})"
