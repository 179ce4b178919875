"""Data sets x methods, as the cells of a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mlfs.export.tables import TextTable
from mlfs.selection.registry import title_of
from mlfs.statistics.scores import ScoreTable, merit_of

ABSENT = "n/a"


def wide(
    rows: pd.DataFrame, column: str, datasets: Sequence[str], methods: Sequence[str]
) -> pd.DataFrame:
    found = rows.pivot(index="dataset", columns="method", values=column)
    return found.reindex(index=datasets, columns=methods).astype(float)


def titled(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.rename(columns=title_of).rename_axis(index="Data set", columns=None)


def number(value: float, decimals: int = 4) -> str:
    return ABSENT if pd.isna(value) else f"{value:.{decimals}f}"


def with_spread(
    means: pd.DataFrame, spreads: pd.DataFrame | None, decimals: int = 4
) -> pd.DataFrame:
    def text(mean: float, spread: float) -> str:
        return number(mean, decimals) + ("" if np.isnan(spread) else f" ± {spread:.{decimals}f}")

    beside = np.nan if spreads is None else spreads.to_numpy(float)
    texts = np.frompyfunc(text, 2, 1)(means.to_numpy(float), beside)
    return pd.DataFrame(texts, means.index, means.columns, object)


def best_of_rows(scores: pd.DataFrame, higher_is_better: bool) -> pd.DataFrame:
    merit = merit_of(scores, higher_is_better)
    return merit.eq(merit.max(axis=1), axis=0)


def ranked_table(
    caption: str,
    ranked: ScoreTable,
    cells: pd.DataFrame,
    signs: pd.DataFrame | None = None,
    tally: dict[str, str] | None = None,
) -> TextTable:
    """`cells`, of which `ranked` is part, with each row's best marked, over the average ranks."""
    scores, totals = ranked.scores, {}
    columns = cells.columns.get_indexer(scores.columns)
    marked = np.zeros((len(cells) + 2, cells.shape[1]), bool)
    if scores.shape[1] > 1:
        caption += " The best of each row is bold."
        best = best_of_rows(scores, ranked.higher_is_better)
        marked[np.ix_(cells.index.get_indexer(scores.index), columns)] = best
        if len(scores) > 1:
            ranks = ranked.average_ranks[scores.columns]
            totals["Average rank"] = ranks.map("{:.2f}".format)
            marked[len(cells), columns] = ranks == ranks.min()
    totals |= {} if tally is None else {"Win/tie/loss": tally}
    texts = [*cells.to_numpy(), *([row.get(c, "") for c in cells] for row in totals.values())]
    whole = titled(pd.DataFrame(texts, [*cells.index, *totals], cells.columns, object))
    if signs is not None:
        signs = signs.reindex(index=whole.index, columns=cells.columns, fill_value="")
    bold = pd.DataFrame(marked[: len(whole)], whole.index, cells.columns)
    return TextTable(caption, whole, bold, signs, len(totals), ranked.metric)
