"""Data sets x methods, as the cells of a table."""

from collections.abc import Sequence

import pandas as pd

from mlfs.export.tables import TextTable
from mlfs.selection.registry import title_of
from mlfs.statistics.scores import merit_of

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
    means: pd.DataFrame,
    higher_is_better: bool,
    cells: pd.DataFrame,
    signs: pd.DataFrame | None = None,
    last_row: pd.Series | None = None,
    label: str = "",
) -> TextTable:
    """`cells` with the best of each row marked, over average ranks and any `last_row`."""
    merit = merit_of(means, higher_is_better).dropna(axis=1, how="all")
    ranks = merit.dropna().rank(axis=1, ascending=False).mean().reindex(means.columns)
    parts, marks = [cells], [best_of_rows(means, higher_is_better)]
    caption += " The best of each row is bold." * (means.shape[1] > 1)
    if min(merit.dropna().shape) > 1:
        parts.append(ranks.map(lambda rank: number(rank, 2)).to_frame("Average rank").T)
        marks.append((ranks == ranks.min()).to_frame().T)
        caption += " Rows with a gap are not ranked." * (len(merit.dropna()) < len(means))
    if last_row is not None:
        parts.append(last_row.to_frame().T)
    whole = pd.concat(parts)

    def filled(top: pd.DataFrame, rest: object) -> pd.DataFrame:
        return top.reset_index(drop=True).reindex(range(len(whole)), fill_value=rest)

    return TextTable(
        caption,
        titled(whole),
        filled(pd.concat(marks) & (means.shape[1] > 1), False).set_axis(whole.index),
        None if signs is None else filled(signs, ""),
        len(whole) - len(cells),
        label,
    )
