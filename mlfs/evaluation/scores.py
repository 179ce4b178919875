"""Any table of scores, long or wide, to one score per data set and method."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.cells import NumberReader, categories_of, is_missing
from mlfs.data.files import File
from mlfs.data.sheets import grid_of, read_sheet
from mlfs.data.table import plain_name
from mlfs.errors import ChoiceNeededError, InputError, listed, near_match, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.evaluation.metrics import METRICS
from mlfs.evaluation.results import Results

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
    "std": ("std", "sd", "stdev"),
}
_ROLE = {heading: role for role, headings in _HEADINGS.items() for heading in headings}
_KNOWN_METRICS = {plain_name(n): name for name, m in METRICS.items() for n in (name, m.title)}
_SPREAD = re.compile(r"\s*(±|\+/?-|\\pm|(?<=\d)\s*\().*|\*+$")
_SUMMARY_ROW = re.compile(r"(avg|ave|average|mean)?(rank|ranks|ranking)?|total|wins|wtl|wintieloss")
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
    grid = grid_of(read_sheet(file))
    roles = [_ROLE.get(plain_name(name)) for name in grid.names]
    is_text = [role in ("dataset", "method", "metric", "fold") for role in roles]
    is_text[0] |= roles[0] is None
    columns = [
        cells if text else [_SPREAD.sub("", cell) for cell in cells]
        for text, cells in zip(is_text, grid.columns, strict=True)
    ]
    kept = [row for row, name in enumerate(columns[0]) if not _is_summary(name)]
    columns = [[cells[row] for row in kept] for cells in columns]
    grid = replace(grid, columns=columns, lines=[grid.lines[row] for row in kept])
    numbers = NumberReader(grid, decimal)
    frame: dict[str, Any] = {}
    for name, text, cells in zip(grid.names, is_text, columns, strict=True):
        if text:
            frame[name] = list(map(from_spreadsheet, cells))
        elif not _is_remarks(cells):
            frame[name] = numbers.read(name, cells, least_share=0)
    if not grid.has_header:
        raise InputError(f"{file.name} has no header. Name the data set column and each method.")
    return long_scores(pd.DataFrame(frame), file.name)


def _is_remarks(cells: list[str]) -> bool:
    """A column of words alone holds no scores; a word among numbers is a mistake to report."""
    return all(cell[0].isalpha() for cell in cells if cell) and not all(map(is_missing, cells))


def _is_summary(name: str) -> bool:
    return bool(plain_name(name)) and _SUMMARY_ROW.fullmatch(plain_name(name)) is not None


def long_scores(frame: pd.DataFrame, file: str = "The table") -> pd.DataFrame:
    """dataset, method, metric, value, and fold and k where the table has them."""
    frame = frame.rename(columns=str)
    if not any(_ROLE.get(plain_name(name)) in ("dataset", "method") for name in frame.columns):
        has_names = not pd.api.types.is_numeric_dtype(frame.iloc[:, 0])
        frame = (
            frame.rename(columns={frame.columns[0]: "dataset"})
            if has_names
            else frame.rename_axis("dataset").reset_index()
        )
    roles: dict[str, str] = {}
    for name in frame.columns:
        if role := _ROLE.get(plain_name(name)):
            roles.setdefault(role, name)
    others = [name for name in frame.columns if name not in roles.values()]
    # Beside a column for each method, a "mean" column is their average.
    is_long = {"dataset", "method"} <= set(roles)
    keys = [role for role in ("dataset", "method", "metric", "fold", "k") if role in roles]
    frame = frame.rename(columns={name: role for role, name in roles.items()})
    if is_long and "value" in roles:
        rows = frame[[*keys, "value"]].copy()
    else:
        across = next((role for role in ("dataset", "method", "metric") if role not in keys), None)
        if not others or across is None:
            raise InputError(f"{file} has no column of scores. Head it mean, value or score.")
        rows = frame.melt(keys, others, var_name=across, value_name="the score").rename(
            columns={"the score": "value"}
        )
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
