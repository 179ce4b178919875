"""Results folders of format 1: CSV files, with the settings only in report.html."""

import ast
import contextlib
import html
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.rankings import Ranking
from mlfs.errors import InputError
from mlfs.escaping import from_spreadsheet
from mlfs.evaluation.curves import Curve
from mlfs.io import catalogue
from mlfs.selection.method import Method, RankingMethod
from mlfs.study.cells import ALL_FEATURES, Cell, CellId
from mlfs.study.facts import DataFacts, facts_of, read_again
from mlfs.study.method_list import method_of
from mlfs.study.results import Results
from mlfs.study.settings import Settings
from mlfs.study.splitting import Splitting, splitting_of
from mlfs.study.store import read_entry
from mlfs.study.study_facts import StudyFacts

EARLIER = "earlier"
FILES = (
    *("curves.csv", "summary.csv", "rankings.csv", "all-features.csv", "failures.csv"),
    *("summary.tex", "report.html", "at-k.csv", "beside-published.csv"),
    *(f"table-{number}.{kind}" for number in range(2, 7) for kind in ("csv", "tex")),
)


def is_format_1(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ("curves.csv", "rankings.csv"))


def read_format_1(folder: Path) -> Results:
    page = (folder / "report.html").read_text(encoding="utf-8").rpartition(">Settings</h2>")[2]
    settings = Settings(**{name: _value(text) for name, text in _table(page, "Settings and seed")})
    sources, written = _recipe(page)
    rankings, failures = _csv(folder, "rankings"), _csv(folder, "failures")
    curves = pd.concat(
        [_csv(folder, "curves"), _csv(folder, "all-features").assign(method=ALL_FEATURES)]
    )
    described = _table(page, "Data sets, with checksums of their content")
    facts, splittings = [], {}
    for row, source in zip(described, sources or [{}] * len(described), strict=True):
        one, splittings[row[0]] = _data_set(row, source, page, rankings, settings)
        facts.append(one)
    # A folder that made room for a later study left its store two levels up.
    home = folder.parent.parent if folder.parent.name == EARLIER else folder
    cells = _cells(curves, rankings, facts, home / "store")
    cells |= {CellId(*id): Cell(failure=reason) for *id, reason in failures.to_numpy().tolist()}
    names = pd.unique(pd.concat([rankings["method"], failures["method"]])).tolist()
    imported = [_imported(name, rankings) for name in names if name not in written]
    study = StudyFacts(tuple(facts), (*map(method_of, written), *imported), settings)
    return Results(study, cells, splittings, None, dict(map(tuple, _table(page, "Versions"))))  # type: ignore[arg-type]


def _csv(folder: Path, name: str) -> pd.DataFrame:
    text = dict.fromkeys(("dataset", "method", "feature", "reason"), from_spreadsheet)
    # Before pandas 3.1, its own parser can be off in the last digit.
    exact = {"value": lambda cell: float(cell or "nan")}
    return pd.read_csv(folder / f"{name}.csv", converters=text | exact)


def _table(page: str, caption: str) -> list[list[str]]:
    body = page.split(f"<caption>{caption}</caption>")[1].split("<tbody>")[1].split("</tbody>")[0]
    rows = [re.findall(r"<t[hd]>(.*?)</t[hd]>", row, re.S) for row in body.split("</tr>")[:-1]]
    return [[html.unescape(cell) for cell in row] for row in rows]


def _value(text: str) -> Any:
    if text == "default":
        return None
    return ast.literal_eval(text) if text[0].isdigit() else text


def _recipe(page: str) -> tuple[list[dict[str, Any]], list[str]]:
    """Each set's source and options, and the named methods. The Python is parsed, never run."""
    code = html.unescape(page.rpartition("<pre>")[2].partition("</pre>")[0])
    loads, methods = (
        line.value.elts
        for line in ast.parse(code).body
        if isinstance(line, ast.Assign) and isinstance(line.value, ast.List)
    )
    sources = [
        {
            "source": ast.literal_eval(call.args[0]),
            "options": {word.arg: ast.literal_eval(word.value) for word in call.keywords},
        }
        for call in loads
        if isinstance(call, ast.Call)
    ]
    return sources, [str(m.value) for m in methods if isinstance(m, ast.Constant)]


def _data_set(
    row: list[str], source: dict[str, Any], page: str, rankings: pd.DataFrame, settings: Settings
) -> tuple[DataFacts, Splitting]:
    """The folder names only ranked features and no label, so the data is asked if it is at hand."""
    name, n_rows, n_features, n_labels, _, how, checksum = row
    ranked = rankings[rankings["dataset"] == name]
    known = dict(zip(ranked["index"], ranked["feature"], strict=True))
    credit = re.search(f"<p>{re.escape(name)}: (.*?)</p>", html.unescape(page), re.S)
    facts = DataFacts(
        name=name,
        checksum=checksum,
        n_rows=int(n_rows),
        feature_names=[known.get(index, f"feature {index}") for index in range(int(n_features))],
        label_names=[f"label {number}" for number in range(1, int(n_labels) + 1)],
        cardinality=np.nan,
        has_given_split=how == "given",
        description=credit[1] if credit else "",
        **source,
    )
    entry = catalogue.entries().get(str(facts.source).lower())
    if not entry or entry.is_cached:
        with contextlib.suppress(InputError):
            data = read_again(facts)
            found = replace(facts_of(data), name=name, description=facts.description, left_out=())
            then = replace(settings, split_copies=True)
            return found, splitting_of(data, data, then.splits_for(data), then)
    words = {"given": "the given split", "seeded": "one stratified split"}.get(how, how)
    return facts, Splitting(words, [(np.nan, np.nan)] * (settings.folds or 1), how == "given")


def _cells(
    curves: pd.DataFrame, rankings: pd.DataFrame, facts: list[DataFacts], store: Path
) -> dict[CellId, Cell]:
    by_name, keys = {one.name: one for one in facts}, list(CellId._fields)
    ranked = {id: rows["index"].to_numpy() for id, rows in rankings.groupby(keys)}
    # Only the store has each label's F1.
    stored = defaultdict(list)
    for entry in filter(None, map(read_entry, store.glob("*.json"))):
        stored[entry["key"]["data"]].append(Cell.from_dict(entry["result"]))
    cells = {}
    for id, rows in curves.groupby(keys):
        data, table = by_name[id[0]], rows.pivot(index="k", columns="metric", values="value")
        metrics = {name: table[name].to_numpy(float) for name in table}
        ranking = ranked.get(id, np.arange(data.n_features))
        no_label_f1 = np.full((len(table), data.n_labels), np.nan)
        bare = Cell(ranking, Curve(table.index.to_numpy(np.int64), metrics, no_label_f1))
        twins = (cell for cell in stored[data.checksum] if _is_same(cell, bare))
        cells[CellId(id[0], id[1], int(id[2]))] = next(twins, bare)
    return cells


def _is_same(stored: Cell, bare: Cell) -> bool:
    assert stored.curve and bare.curve
    return np.array_equal(np.asarray(stored.ranking), np.asarray(bare.ranking)) and all(
        np.array_equal(stored.curve.metrics[name], values, equal_nan=True)
        for name, values in bare.curve.metrics.items()
    )


def _imported(name: str, rankings: pd.DataFrame) -> Method:
    own = rankings[(rankings["method"] == name) & (rankings["fold"] == 0)]
    features = {data: rows["index"].tolist() for data, rows in own.groupby("dataset", sort=False)}
    return RankingMethod(Ranking(name, features)).renamed(name)
