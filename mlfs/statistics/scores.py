"""Results or tables of scores to one score per data set and method, with no gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from mlfs.data.words import folded, plain_name
from mlfs.errors import ChoiceNeededError, InputError, listed, near_match, quoted
from mlfs.evaluation.metrics import METRICS
from mlfs.io.files import File
from mlfs.io.scores.tidying import UNNAMED_METRIC, Scores, read_scores
from mlfs.selection.registry import title_of
from mlfs.study.results import Results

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
    decimal: str | None = None,
    methods: Sequence[str] | None = None,
    datasets: Sequence[str] | None = None,
    methods_in: str | None = None,
) -> ScoreTable:
    """`significance` describes the arguments."""
    methods, datasets = (
        None if names is None else [names] if isinstance(names, str) else list(names)
        for names in (methods, datasets)
    )
    sources = list(source) if _is_list_of_sources(source) else [source]
    tables = []
    for one in sources:
        if isinstance(one, Results):
            if methods_in is not None:
                raise InputError("`methods_in=` is for a table of scores. Leave it out.")
            read = scores_of_results(one, k)
        else:
            wanted = [*(methods or ()), *(datasets or ())]
            read = _at(read_scores(_readable(one, k), decimal, methods_in, wanted), k)
        tables.append(_one_metric(read, metric, higher_is_better))
    table = tables[0] if len(tables) == 1 else _merged(tables, sources)
    return _complete(_chosen(table, methods, datasets), methods is not None, datasets is not None)


def _is_list_of_sources(source: Any) -> bool:
    kinds = Results | pd.DataFrame | File | Path | str
    return (
        isinstance(source, list | tuple)
        and bool(source)
        and all(isinstance(one, kinds) for one in source)
    )


def _readable(source: Any, k: int | float | None) -> Any:
    if not isinstance(source, str | Path):
        return source
    if not Path(source).is_dir():
        return File.at(source)
    inside = Path(source) / ("summary.csv" if k is None else "curves.csv")
    if not inside.is_file():
        raise InputError(f"{source} is not a results folder: it has no {inside.name}.")
    return File.at(inside)


def scores_of_results(results: Results, k: int | float | None = None) -> Scores:
    rows = results.summary if k is None else results.at(k)
    if rows.empty and k is not None:
        raise InputError(f"No data set was scored at k = {k}. Choose a k within the range.")
    names = [data.name for data in results.facts]
    scored = set(rows["dataset"])
    beyond = [name for name in results.summary["dataset"].unique() if name not in scored]
    notes = [f"That k is outside the range that was scored on {listed(beyond)}."] if beyond else []
    return Scores(rows.rename(columns={"mean": "value"}), names, results.methods, notes=notes)


def _at(read: Scores, k: int | float | None) -> Scores:
    if k is None:
        return read
    if isinstance(k, float):
        raise InputError("A table does not say how many features a set has. Give `k=` as a count.")
    if "k" not in read.rows or not (read.rows["k"] == k).any():
        raise InputError(f"The table has no scores at k = {k}. Use curves.csv and a k in it.")
    return replace(read, rows=read.rows[read.rows["k"] == k])


def _one_metric(read: Scores, metric: str | None, higher_is_better: bool | None) -> ScoreTable:
    rows, metrics = read.rows, metrics_in(read.rows)
    present = list(pd.unique(metrics))
    if not present:
        raise InputError("There are no scores to test yet.")
    if metric is None and len(present) > 1:
        raise ChoiceNeededError(f"Choose a metric: {listed(present)}.", "metric", present)
    spelling = {plain_name(name): name for name in present} | _KNOWN_METRICS
    metric = present[0] if metric is None else spelling.get(plain_name(metric), metric)
    if present != [UNNAMED_METRIC]:
        if metric not in present:
            raise InputError(
                f"There are no scores for {quoted(metric)}.{near_match(metric, present)} "
                f"The table has {listed(present)}."
            )
        rows = rows[metrics == metric]
    if higher_is_better is None and metric not in METRICS:
        question = f"Is a higher {quoted(metric)} better? Say so with `higher_is_better=`."
        raise ChoiceNeededError(question, "higher_is_better", ["True", "False"])
    cells = rows.groupby(["dataset", "method"], sort=False)["value"]
    means, counts = (
        part.unstack().reindex(index=read.datasets, columns=read.methods).astype(float)
        for part in (cells.mean(), cells.count())
    )
    # A mean over fewer splits or ks than its rivals' is not comparable with theirs.
    scores = means.where(counts.eq(counts.max(axis=1), axis=0))
    notes = list(read.notes)
    if (most := counts.max(axis=None)) > 1:
        notes.append(
            f"Up to {most:.0f} scores that differ in {listed(read.repeats)} are averaged into one "
            "for each data set and method."
        )
    direction = METRICS[metric].higher_is_better if higher_is_better is None else higher_is_better
    return ScoreTable(scores, metric, direction, notes, read.reading)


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


def _chosen(
    table: ScoreTable, methods: Sequence[str] | None, datasets: Sequence[str] | None
) -> ScoreTable:
    scores = table.scores
    if methods is not None:
        found = (method_among(m, list(scores.columns), "Each of `methods=`") for m in methods)
        scores = scores[list(dict.fromkeys(found))]
    if datasets is not None:
        known = {folded(name): name for name in scores.index}
        if absent := [name for name in datasets if folded(str(name)) not in known]:
            raise InputError(f"The data sets are {listed(scores.index, 30)}, not {listed(absent)}.")
        found = (n if n in scores.index else known[folded(str(n))] for n in datasets)
        scores = scores.loc[list(dict.fromkeys(found))]
    return replace(table, scores=scores.rename_axis(index="dataset", columns="method"))


def _complete(table: ScoreTable, keep_methods: bool, keep_datasets: bool) -> ScoreTable:
    """The table without its gaps, which must never be ranked. What was asked for stays."""
    present = table.scores.dropna(axis=1, how="all").dropna(how="all")
    options = [(keep_methods, present.dropna()), (keep_datasets, present.dropna(axis=1))]
    usable = [(is_asked, option) for is_asked, option in options if min(option.shape) >= 2]
    if not usable:
        refusal = (
            "A test over data sets needs two or more methods, each scored on the same two or more "
            f"data sets; here are {present.shape[1]} method(s) on {len(present)} data set(s)"
            f"{' with gaps' if present.isna().to_numpy().any() else ''}. Add data sets or methods. "
            "Folds and values of k cannot stand in for data sets."
        )
        raise InputError(" ".join([*table.notes, refusal]))
    kept = max(usable, key=lambda option: (option[0], option[1].size))[1]
    sets = table.scores.index.difference(kept.index, sort=False)
    methods = table.scores.columns.difference(kept.columns, sort=False)
    if not (left_out := [*sets, *map(title_of, methods)]):
        return table
    note = f"Left out for missing scores: {listed(left_out, 20)}."
    if kept.shape[1] < present.shape[1] and len(present.dropna()) >= 2:
        note += " To rank a method on the data sets that it finished, name it in `methods=`."
    return replace(table, scores=kept, notes=[*table.notes, note])
