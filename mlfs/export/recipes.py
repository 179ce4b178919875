"""The command and the Python that reproduce a result."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError
from mlfs.evaluation.metrics import METRICS
from mlfs.export.shell import (
    as_argument,
    command_line,
    data_words,
    flag_text,
    flags_of,
    load_call,
    path_of,
    python_call,
)
from mlfs.selection.method import Method, RankingMethod
from mlfs.selection.plugins import SOURCES
from mlfs.selection.registry import METHODS
from mlfs.statistics.across import Significance
from mlfs.statistics.standings import Standings
from mlfs.study.method_list import method_of
from mlfs.study.results import Results
from mlfs.study.settings import settings_entry
from mlfs.study.study_facts import StudyFacts
from mlfs.study.study_file import study_text

PUBLISHED = "published"


@dataclass(frozen=True)
class Recipe:
    """`study` is a study.toml to save first, where flags cannot say it all."""

    command: str
    python: str
    study: str = ""


def info_recipe(data: Dataset) -> Recipe:
    python = f"import mlfs\n\ndata = {load_call(data)}\nprint(data)"
    return Recipe(command_line("info", *data_words(data)), python)


def compare_recipe(results: Results) -> Recipe | None:
    """None if data or objects made in Python took part."""
    study = results.study
    entries = [*settings_entry(study.settings).values(), *(m.content for m in study.methods)]
    if any(isinstance(entry, dict) and "object" in entry for entry in entries) or not all(
        data.source for data in study.facts
    ):
        return None
    plugins = plugin_files([method.base for method in study.methods])
    plugin_words = [f"--plugin={path}" for path in plugins]
    opening = "import mlfs\n\n" + "".join(f"mlfs.load_plugin({path!r})\n" for path in plugins)
    ending = "\nprint(results.summary)"
    if _flags_say_it_all(study):
        command = command_line("compare", *_words(study), *plugin_words, "--out", "results")
        return Recipe(command, opening + _python(study) + ending)
    command = command_line("run", "study.toml", *plugin_words, "--out", "results")
    python = f"{opening}results = mlfs.Study.read('study.toml').run(){ending}"
    return Recipe(command, python, study_text(study))


def plugin_files(methods: list[Any]) -> list[str]:
    """The files that define the plug-ins among these registered names."""
    paths = (SOURCES[METHODS[name]][1] for name in methods if METHODS.get(name) in SOURCES)
    return list(dict.fromkeys(os.path.relpath(path) for path in paths))


def _flags_say_it_all(study: StudyFacts) -> bool:
    is_imported = [method.is_imported for method in study.methods]
    return (
        all(map(_has_words, study.methods))
        # The command puts rankings last.
        and is_imported == sorted(is_imported)
        and all(isinstance(data.source, str) for data in study.facts)
        and len({data.source for data in study.facts}) == len(study.facts)
        and study.settings.splitter is None
        and study.settings.baseline
    )


def _has_words(method: Method) -> bool:
    if isinstance(method, RankingMethod):
        return method.ranking.source is not None and method.label is None
    try:
        return "," not in method.name and method_of(method.name) == method
    except InputError:
        return False


def _words(study: StudyFacts) -> list[str]:
    words = [path_of(data) for data in study.facts]
    own = [(path_of(data), dict(data.options)) for data in study.facts]
    words += ["--methods", ",".join(m.name for m in study.methods if not m.is_imported)]
    for method in study.methods:
        if isinstance(method, RankingMethod):
            path = as_argument(str(method.ranking.source))
            words += ["--ranking", path]
            own.append((path, _ranking_options(method)))
    for path, options in own:
        for option, value in options.items():
            words += ["--for", path, option, flag_text(value)]
    return words + flags_of(study.settings.changed)


def _ranking_options(method: RankingMethod) -> dict[str, Any]:
    ranking = method.ranking
    options = {} if ranking.name == Path(str(ranking.source)).stem else {"name": ranking.name}
    return options | ({} if ranking.index_base is None else {"index_base": ranking.index_base})


def _python(study: StudyFacts) -> str:
    methods = [
        python_call("mlfs.read_ranking", repr(m.ranking.source), **_ranking_options(m))
        if isinstance(m, RankingMethod)
        else repr(m.name)
        for m in study.methods
    ]
    loads = "".join(f"    {load_call(data)},\n" for data in study.facts)
    options = {name: value for name, value in study.settings.changed.items() if name != "at"}
    return (
        f"datasets = [\n{loads}]\nmethods = [{', '.join(methods)}]\n"
        f"results = {python_call('mlfs.compare', 'datasets', 'methods', **options)}"
    )


def standings_recipe(standings: Standings) -> Recipe | None:
    options = {} if standings.k is None else {"k": standings.k}
    flags = [f"--metric={standings.metric}", *flags_of(options)]
    call = python_call("results.standings", repr(standings.metric), **options)
    return _after_comparing(standings.results_at_k, flags, call)


def significance_recipe(
    result: Significance, source: Results | str | list[str], **given: Any
) -> Recipe | None:
    """`source` is a comparison, PUBLISHED or file names. `given` is what `result` does not hold."""
    held = {"test": result.test, "alpha": result.alpha, "control": result.control, "k": result.k}
    options = {name: value for name, value in (given | held).items() if value is not None}
    flags = [f"--metric={result.metric}", *flags_of(options)]
    if result.metric not in METRICS:
        flags.append(f"--{'higher' if result.higher_is_better else 'lower'}-is-better")
        options["higher_is_better"] = result.higher_is_better

    def call(scores: str) -> str:
        return python_call("mlfs.significance", scores, repr(result.metric), **options)

    if isinstance(source, Results):
        return _after_comparing(source, flags, call("results"))
    files = map(as_argument, [source] if isinstance(source, str) else source)
    scores = "mlfs.published()" if source == PUBLISHED else repr(source)
    python = f"import mlfs\n\nresult = {call(scores)}\nprint(result.conclusion)"
    return Recipe(command_line("significance", *files, *flags), python)


def _after_comparing(results: Results, flags: list[str], call: str) -> Recipe | None:
    if (first := compare_recipe(results)) is None:
        return None
    command = f"{first.command}\n{command_line('significance', 'results', *flags)}"
    comparing = first.python.rpartition("\n")[0]
    return Recipe(command, f"{comparing}\nresult = {call}\nprint(result.conclusion)", first.study)
