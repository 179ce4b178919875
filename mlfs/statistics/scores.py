"""Results or tables of scores to one score per data set and method, with no gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.words import folded, plain_name
from mlfs.errors import ChoiceNeededError, InputError, listed, near_match, quoted
from mlfs.evaluation.metrics import METRICS
from mlfs.io.files import File
from mlfs.io.scores.layout import FILES
from mlfs.io.scores.tidying import UNNAMED_METRIC, Scores, read_scores
from mlfs.selection.registry import title_of
from mlfs.study.opening import is_results_folder, load_results
from mlfs.study.results import ALL_FEATURES, NO_FEATURES, Results

Names = str | Sequence[str] | None
# Scores that agree to this many decimals are tied.
TIE_DECIMALS = 10
_KNOWN_METRICS = {plain_name(n): name for name, m in METRICS.items() for n in (name, m.title)}
# The settings that make two comparisons' scores on one data set mean different things.
_COMPARABLE = (
    "protocol", "min_k", "max_k", "folds", "repeats", "test_size", "seed", "sample", "classifier",
)  # fmt: skip


@dataclass(frozen=True)
class ScoreTable:
    """`scores` is data sets x methods. `reading` says how a table was understood."""

    scores: pd.DataFrame
    metric: str
    higher_is_better: bool
    k: int | float | None = None
    notes: list[str] = field(default_factory=list)
    reading: str = ""

    @property
    def average_ranks(self) -> pd.Series:
        """Best first."""
        ranks = merit_of(self.scores, self.higher_is_better).rank(axis=1, ascending=False)
        return ranks.mean().sort_values(kind="stable")


def merit_of(scores: pd.DataFrame, higher_is_better: bool) -> pd.DataFrame:
    """Scores turned so that higher is better, and rounded so that near ties are ties."""
    return (scores if higher_is_better else -scores).round(TIE_DECIMALS)


def method_among(wanted: str, methods: list[str], role: str) -> str:
    """The method with this name or title, in any letter case."""
    known = {folded(name): m for m in methods for name in (title_of(m), m)}
    if wanted not in methods and folded(str(wanted)) not in known:
        raise InputError(f"{role} must be one of {listed(methods, 30)}, not {quoted(wanted)}.")
    return wanted if wanted in methods else known[folded(str(wanted))]


def metrics_in(rows: pd.DataFrame) -> pd.Series:
    """Each row's metric, under its built-in name if it has one."""
    names = pd.unique(rows["metric"])
    return rows["metric"].map({m: _KNOWN_METRICS.get(plain_name(m), m) for m in names})


def score_table(
    source: Any,
    metric: str | None,
    *,
    k: int | float | None = None,
    higher_is_better: bool | None = None,
    methods: Names = None,
    datasets: Names = None,
    **reading: str | None,
) -> ScoreTable:
    """`significance` describes the arguments. `reading` holds those of `read_scores`."""
    given = list(source) if _is_list_of_sources(source) else [source]
    sources = [opened(one) for one in given]
    reading = {name: value for name, value in reading.items() if value is not None}
    if reading and all(isinstance(one, Results) for one in sources):
        raise InputError(f"`{next(iter(reading))}=` is for a table of scores. Leave it out.")
    if reading.get("methods_in") == FILES and not all(isinstance(one, Path) for one in sources):
        sources = [sources]
    wanted, tables = [*_as_list(methods), *_as_list(datasets)], []
    for one in sources:
        if isinstance(one, Results):
            name = metric_among(metric, one.metrics)
            table = table_of_results(one, by_split_of(one, name, k), name, k)
        else:
            table = _of_table(read_scores(one, wanted=wanted, metric=metric, **reading), metric, k)
        tables.append(table)
    table = tables[0] if len(tables) == 1 else _merged(tables, sources)
    if higher_is_better is not None:
        table = replace(table, higher_is_better=higher_is_better)
    elif table.metric not in METRICS:
        question = f"Is a higher {quoted(table.metric)} better? Say so with `higher_is_better=`."
        raise ChoiceNeededError(question, "higher_is_better", ["True", "False"])
    return without_gaps(table, methods, datasets)


def _as_list(names: Names) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def _is_list_of_sources(source: Any) -> bool:
    kinds = Results | pd.DataFrame | File | Path | str
    return (
        isinstance(source, list | tuple)
        and bool(source)
        and all(isinstance(one, kinds) for one in source)
    )


def opened(source: Any) -> Any:
    """A path as `Results`, as a `File`, or as the `Path` of a folder of tables."""
    if not isinstance(source, str | Path):
        return source
    if not Path(source).is_dir():
        return File.at(source)
    return load_results(source) if is_results_folder(Path(source)) else Path(source)


def by_split_of(results: Results, metric: str, k: int | float | None) -> pd.DataFrame:
    """A row for each split, under its set's name. Columns are methods, then the two references."""
    rows = results.split_scores(metric, k, references=True)
    methods = pd.Index([*results.methods, ALL_FEATURES, NO_FEATURES])
    keys = list(zip(rows["dataset"].tolist(), rows["fold"].tolist(), strict=True))
    places = {split: place for place, split in enumerate(dict.fromkeys(keys))}
    values = np.full((len(places), len(methods)), np.nan)
    values[[places[key] for key in keys], methods.get_indexer(rows["method"])] = rows["value"]
    return pd.DataFrame(values, [name for name, _ in places], methods)


def table_of_results(
    results: Results, by_split: pd.DataFrame, metric: str, k: int | float | None
) -> ScoreTable:
    beyond = [
        f.name for f in results.facts if k is not None and results.settings.step_at(k, f) is None
    ]
    if len(beyond) == len(results.facts):
        raise InputError(f"No data set was scored at k = {k}. Choose a k within the range.")
    names = [facts.name for facts in results.facts if facts.name not in beyond]
    scores = by_split.groupby(level=0).mean().reindex(index=names, columns=results.methods)
    notes = [f"Left out, as not scored at this k: {listed(beyond, 20)}."] if beyond else []
    return ScoreTable(scores, metric, METRICS[metric].higher_is_better, k, notes)


def metric_among(metric: str | None, present: Sequence[str]) -> str:
    if not present:
        raise InputError("There are no scores to test yet.")
    if metric is None and len(present) > 1:
        question = f"Choose a metric with `metric=`: {listed(present)}."
        raise ChoiceNeededError(question, "metric", present)
    spelling = {plain_name(name): name for name in present} | _KNOWN_METRICS
    metric = present[0] if metric is None else spelling.get(plain_name(metric), metric)
    if metric not in present and list(present) != [UNNAMED_METRIC]:
        raise InputError(
            f"There are no scores for {quoted(metric)}.{near_match(metric, present)} "
            f"There are scores for {listed(present, 12)}."
        )
    return metric


def _of_table(read: Scores, metric: str | None, k: int | float | None) -> ScoreTable:
    rows = read.rows
    if isinstance(k, float):
        raise InputError("A table does not say how many features a set has. Give `k=` as a count.")
    if k is not None and ("k" not in rows or (rows := rows[rows["k"] == k]).empty):
        raise InputError(f"The table has no scores at k = {k}. Use curves.csv and a k in it.")
    metrics = metrics_in(rows)
    metric = metric_among(metric, list(pd.unique(metrics)))
    rows = rows[metrics == metric] if metrics.nunique() > 1 else rows
    grouped = rows.groupby(["dataset", "method"], sort=False)["value"]
    means, counts = (
        part.unstack().reindex(index=read.datasets, columns=read.methods).astype(float)
        for part in (grouped.mean(), grouped.count())
    )
    # A mean over fewer splits or ks than its rivals' is not comparable with theirs.
    scores = means.where(counts.eq(counts.max(axis=1), axis=0))
    notes = list(read.notes)
    if (most := counts.max(axis=None)) > 1:
        notes.append(
            f"Up to {most:.0f} scores that differ in {listed(read.repeats)} are averaged into one "
            "for each data set and method."
        )
    direction = metric not in METRICS or METRICS[metric].higher_is_better
    return ScoreTable(scores, metric, direction, k, notes, read.reading)


def _merged(tables: list[ScoreTable], sources: list[Any]) -> ScoreTable:
    """More data sets, more methods, or the same again: a repeat, which is averaged."""
    if len(metrics := {table.metric for table in tables}) > 1:
        raise InputError(f"The tables hold different metrics: {listed(sorted(metrics))}.")
    notes = list(dict.fromkeys(note for table in tables for note in table.notes))
    stacked = pd.concat(_named_by_content(tables, sources))
    by_set = stacked.groupby(level=0, sort=False)
    is_repeated = (by_set.max() - by_set.min()).round(TIE_DECIMALS) > 0
    counts = by_set.count()
    for name in counts.index[is_repeated.any(axis=1)]:
        if counts.loc[name][counts.loc[name] > 0].nunique() > 1:
            raise InputError(
                f"{listed(counts.columns[is_repeated.loc[name]])} scored differently on "
                f"{quoted(name)} in two comparisons, so their other methods cannot be ranked "
                "together. Run them with the same settings."
            )
    if is_repeated.any(axis=None):
        notes.append("Where several comparisons score the same data set, they are averaged.")
    settings = [one.settings for one in sources if isinstance(one, Results)]
    differing = [n for n in _COMPARABLE if len({repr(getattr(s, n, None)) for s in settings}) > 1]
    if differing and stacked.index.has_duplicates:
        notes.append(f"The comparisons share data sets but differ in {listed(differing)}.")
    reading = " ".join(dict.fromkeys(table.reading for table in tables if table.reading))
    return replace(tables[0], scores=by_set.mean(), notes=notes, reading=reading)


def _named_by_content(tables: list[ScoreTable], sources: list[Any]) -> list[pd.DataFrame]:
    """One set under two names must not count twice, nor two sets under one name once."""
    names: dict[str, str] = {}
    frames = []
    for number, (table, source) in enumerate(zip(tables, sources, strict=True), 1):
        own = {}
        for data in source.facts if isinstance(source, Results) else ():
            unused = f"{data.name} ({number})" if data.name in names.values() else data.name
            own[data.name] = names.setdefault(data.checksum, unused)
        frames.append(table.scores.rename(index=own))
    return frames


def _chosen(scores: pd.DataFrame, methods: Names, datasets: Names) -> pd.DataFrame:
    if methods is not None:
        every = list(scores.columns)
        found = (method_among(m, every, "Each of `methods=`") for m in _as_list(methods))
        scores = scores[list(dict.fromkeys(found))]
    if datasets is not None:
        known, names = {folded(name): name for name in scores.index}, _as_list(datasets)
        if absent := [name for name in names if folded(str(name)) not in known]:
            raise InputError(f"The data sets are {listed(scores.index, 30)}, not {listed(absent)}.")
        found = (n if n in scores.index else known[folded(str(n))] for n in names)
        scores = scores.loc[list(dict.fromkeys(found))]
    return scores.rename_axis(index="dataset", columns="method")


def without_gaps(table: ScoreTable, methods: Names, datasets: Names) -> ScoreTable:
    """The part of the table that can be ranked, with a note on the rest.

    A gap costs its data set or its method: whichever leaves a comparison, then whichever was not
    asked for by name, then whichever keeps more scores.
    """
    scores = _chosen(table.scores, methods, datasets)
    if not np.isnan(scores.to_numpy()).any():
        return replace(table, scores=scores)
    present = scores.dropna(axis=1, how="all").dropna(how="all")
    fullest = present.loc[present.count(axis=1).nlargest(1).index]
    options = [
        (present.dropna(), methods is not None),
        (present.dropna(axis=1), datasets is not None),
        (fullest.dropna(axis=1), False),
    ]

    def worth(option: tuple[pd.DataFrame, bool]) -> tuple[int, ...]:
        part, is_asked = option
        return not part.empty, part.shape[1] > 1, len(part) > 1, is_asked, part.size

    kept = max(options, key=worth)[0]
    sets = scores.index.difference(kept.index, sort=False)
    left_out = [*sets, *map(title_of, scores.columns.difference(kept.columns, sort=False))]
    note = f"Left out for missing scores: {listed(left_out, 20)}."
    return replace(table, scores=kept, notes=[*table.notes, note] if left_out else table.notes)
