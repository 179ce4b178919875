"""Data sets x methods, as the cells of a table."""

from collections.abc import Sequence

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
    cells = means.map(number, decimals=decimals)
    if spreads is None:
        return cells
    return (cells + " ± " + spreads.map(number, decimals=decimals)).where(spreads.notna(), cells)


def best_of_rows(scores: pd.DataFrame, higher_is_better: bool) -> pd.DataFrame:
    merit = merit_of(scores, higher_is_better)
    return merit.eq(merit.max(axis=1), axis=0)


def ranked_table(
    caption: str,
    ranked: ScoreTable,
    cells: pd.DataFrame,
    signs: pd.DataFrame | None = None,
    tally: pd.Series | None = None,
) -> TextTable:
    """`cells`, of which `ranked` is part, with each row's best marked, over the average ranks."""
    (n_sets, n_methods), totals = ranked.scores.shape, []
    marked = best_of_rows(ranked.scores, ranked.higher_is_better) & (n_methods > 1)
    marked = marked.reindex(cells.index, fill_value=False)
    caption += " The best of each row is bold." * (n_methods > 1)
    if min(n_sets, n_methods) > 1:
        ranks = ranked.average_ranks
        totals.append(ranks.map("{:.2f}".format).rename("Average rank"))
        marked = pd.concat([marked, (ranks == ranks.min()).to_frame().T])
    totals += [] if tally is None else [tally]
    whole = pd.concat([cells, *(row.to_frame().T for row in totals)]).fillna("")

    def filled(top: pd.DataFrame, rest: object) -> pd.DataFrame:
        by_place = top.reset_index(drop=True)
        return by_place.reindex(index=range(len(whole)), columns=cells.columns, fill_value=rest)

    signs = None if signs is None else filled(signs.reindex(cells.index, fill_value=""), "")
    marked = filled(marked, False).set_axis(whole.index)
    return TextTable(caption, titled(whole), marked, signs, len(totals), ranked.metric)
