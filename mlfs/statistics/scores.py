"""Any table of scores, long or wide, to one score per data set and method."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.words import is_id_name, is_missing, plain_name
from mlfs.errors import ChoiceNeededError, InputError, listed, near_match, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.evaluation.metrics import METRICS
from mlfs.io.files import File
from mlfs.io.tables.cells import categories_of
from mlfs.io.tables.grid import grid_of
from mlfs.io.tables.numbers import NumberReader
from mlfs.io.tables.sheets import read_only_sheet
from mlfs.study.results import Results

_HEADINGS = {
    "dataset": ("dataset", "datasets", "datasetname", "data", "set", "problem"),
    "method": (
        "method",
        "methods",
        "algorithm",
        "model",
        "classifier",
        "classifiername",
        "selector",
    ),
    "metric": ("metric", "measure"),
    "value": ("mean", "value", "score", "result"),
    "fold": ("fold", "run", "repeat", "seed", "split"),
    "k": ("k",),
}
_TEXT_ROLES = ("dataset", "method", "metric", "fold")
_KNOWN_METRICS = {plain_name(n): name for name, m in METRICS.items() for n in (name, m.title)}
_SPREAD = re.compile(r"\s*(±|\+/?-|\\pm|(?<=\d)\s*\().*|\*+$")
_SUMMARY = re.compile(
    r"((avg|ave|average|mean|friedman|overall) "
    r"?)?rank(s|ing)?|avg|average|mean|median|overall|total"
    r"|(.* )?(std|sd|stdev)|wins?( ties? loss(es)?)?|w t l"
)
UNNAMED_METRIC = "score"


@dataclass(frozen=True)
class ScoreTable:
    """`scores` is data sets x methods, with NaN where a score is missing."""

    scores: pd.DataFrame
    metric: str
    higher_is_better: bool
    notes: list[str]


def score_table(
    source: Any, metric: str | None, k: Any, higher_is_better: bool | None, decimal: str | None
) -> ScoreTable:
    if isinstance(source, Results):
        rows = long_scores(source.summary if k is None else source.at(k), "the results")
        if rows.empty and k is not None:
            raise InputError(f"No data set was scored at k = {k}. Choose a k within the range.")
        table = _one_metric(rows, metric, higher_is_better)
        names = [data.name for data in source.datasets]
        return replace(table, scores=table.scores.reindex(index=names, columns=source.methods))
    if isinstance(source, str | Path):
        source = File.at(source)
    rows = read_scores(source, decimal) if isinstance(source, File) else long_scores(source)
    if k is not None:
        if "k" not in rows or not (rows["k"] == k).any():
            raise InputError(f"The table has no scores at k = {k}. Use curves.csv and a count.")
        every = pd.unique(rows["dataset"])
        table = _one_metric(rows[rows["k"] == k], metric, higher_is_better)
        return replace(table, scores=table.scores.reindex(every))
    return _one_metric(rows, metric, higher_is_better)


def read_scores(file: File, decimal: str | None = None) -> pd.DataFrame:
    grid = grid_of(read_only_sheet(file))
    if not grid.has_header:
        raise InputError(f"{file.name} has no header. Name the data set column and each method.")
    roles = _roles(grid.names)
    is_text = [
        name in map(roles.get, _TEXT_ROLES) or _is_words(cells)
        for name, cells in zip(grid.names, grid.columns, strict=True)
    ]
    # A summary's cells need not be numbers, as in 9/2/2, so it goes before they are read.
    titles = [
        cells
        for cells, name in zip(grid.columns, grid.names, strict=True)
        if name != roles.get("method")
    ]
    is_summary = [
        any(_is_summary(cells[row]) for cells in titles[:2]) for row in range(len(grid.lines))
    ]
    kept = [row for row, skipped in enumerate(is_summary) if not skipped]
    columns = [
        [cells[row] if text else _without_spread(cells[row]) for row in kept]
        for text, cells in zip(is_text, grid.columns, strict=True)
    ]
    grid = replace(grid, columns=columns, lines=[grid.lines[row] for row in kept])
    numbers = NumberReader(grid, decimal)
    frame = {
        name: list(map(from_spreadsheet, cells)) if text else numbers.read(name, cells, 0)
        for name, text, cells in zip(grid.names, is_text, columns, strict=True)
    }
    return long_scores(pd.DataFrame(frame), file.name)


def _without_spread(cell: str) -> str:
    return _SPREAD.sub("", cell) if _SPREAD.search(cell) else cell


def _is_words(cells: list[str]) -> bool:
    """A column of words holds no scores; one word among numbers is a mistake to report."""
    present = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(cell[0].isalpha() for cell in present) > len(present)


def _is_summary(name: str) -> bool:
    return _SUMMARY.fullmatch(" ".join(re.findall(r"[^\W_]+", name.casefold()))) is not None


def _roles(names: list[str]) -> dict[str, str]:
    """The column that plays each role. Of two candidates, the more exact heading wins."""
    by_heading = {plain_name(name): name for name in reversed(names)}
    found = {
        role: [by_heading[h] for h in headings if h in by_heading]
        for role, headings in _HEADINGS.items()
    }
    return {role: candidates[0] for role, candidates in found.items() if candidates}


def _with_named_rows(table: Any, file: str) -> pd.DataFrame:
    """The table with its data sets or methods in a column, wherever they were."""
    try:
        frame = pd.DataFrame(table)
    except (ValueError, TypeError) as error:
        raise InputError(f"{file} is not a table of scores: {error}") from None
    rows_are = "method" if _roles([str(frame.columns.name)]).get("dataset") else "dataset"
    frame = frame.rename(columns=str)
    frame = frame.reset_index() if _roles(list(map(str, frame.index.names))) else frame
    roles = _roles(list(frame.columns))
    if {"dataset", "method"} & set(roles):
        return frame
    words = [n for n in frame.select_dtypes(exclude="number") if n not in roles.values()]
    return (
        frame.rename(columns={words[0]: rows_are})
        if words
        else frame.rename_axis(rows_are).reset_index()
    )


def long_scores(table: Any, file: str = "The table") -> pd.DataFrame:
    """dataset, method, metric, value, and fold and k where the table has them."""
    frame = _with_named_rows(table, file)
    roles = _roles(list(frame.columns))
    keys = {roles[role]: role for role in (*_TEXT_ROLES, "k") if role in roles}
    across = next((role for role in ("dataset", "method", "metric") if role not in roles), None)
    if "value" in roles and across in ("metric", None):
        rows = frame[[*keys, roles["value"]]].set_axis([*keys.values(), "value"], axis=1)
    else:
        scored = [
            name
            for name in frame.columns
            if name not in roles.values() and not (is_id_name(name) or _is_summary(name))
            if not _is_words(list(frame[name].dropna().astype(str)))
        ]
        if not scored or across is None:
            raise InputError(f"{file} has no column of scores. Head it mean, value or score.")
        rows = frame.melt(list(keys), scored, var_name=" across", value_name=" score")
        rows = rows.set_axis([*keys.values(), across, "value"], axis=1)
    rows = rows[[not _is_summary(str(name)) for name in rows["dataset"]] or slice(0)].copy()
    if "metric" not in rows:
        rows["metric"] = UNNAMED_METRIC
    for role in ("dataset", "method"):
        rows[role] = _one_spelling(rows[role], role, file)
    rows["metric"] = [_KNOWN_METRICS.get(plain_name(str(m)), str(m)) for m in rows["metric"]]
    _check_values(rows, file)
    return rows.astype({"value": float})


def _one_spelling(names: pd.Series, role: str, file: str) -> list[str]:
    spellings, codes = categories_of(str(name).strip() for name in names)
    if np.isnan(codes).any():
        raise InputError(f"{file} has a score with no {role}. Name one in every row.")
    return [spellings[int(code)] for code in codes]


def _check_values(rows: pd.DataFrame, file: str) -> None:
    numbers = pd.to_numeric(rows["value"], errors="coerce").astype(float)
    if (faulty := rows["value"].notna() & ~np.isfinite(numbers)).any():
        row = rows[faulty].iloc[0]
        raise InputError(
            f"{file}: the score of {quoted(row['method'])} on {quoted(row['dataset'])} is "
            f"{quoted(row['value'])}. Give a finite number, or leave it empty."
        )
    if (twice := rows.drop(columns="value").duplicated()).any():
        row = rows[twice].iloc[0]
        raise InputError(
            f"{file} scores {quoted(row['method'])} on {quoted(row['dataset'])} more than once. "
            "Keep one row, or number the repeats in a fold column to have them averaged."
        )


def _one_metric(
    rows: pd.DataFrame, metric: str | None, higher_is_better: bool | None
) -> ScoreTable:
    present = list(pd.unique(rows["metric"]))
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
        rows = rows[rows["metric"] == metric]
    if higher_is_better is None and metric not in METRICS:
        raise InputError(
            f"Is a higher {quoted(metric)} better? Say so with --higher-is-better or "
            "--lower-is-better (higher_is_better= in Python)."
        )
    cells = rows.groupby(["dataset", "method"], sort=False)["value"]
    order = {"index": pd.unique(rows["dataset"]), "columns": pd.unique(rows["method"])}
    means, counts = (part.unstack().reindex(**order) for part in (cells.mean(), cells.count()))
    # A mean over fewer folds or ks than its rivals' is not comparable with theirs.
    scores = means.where(counts.eq(counts.max(axis=1), axis=0))
    averaged = "Folds and values of k are averaged into one score per data set."
    notes = [averaged] if counts.max(axis=None) > 1 else []
    direction = METRICS[metric].higher_is_better if higher_is_better is None else higher_is_better
    return ScoreTable(scores, metric, direction, notes)
