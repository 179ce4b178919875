"""Tables as people read them, in CSV, HTML and booktabs LaTeX."""

import html
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlfs.escaping import for_latex, for_spreadsheet
from mlfs.evaluation.metrics import METRICS, metric_named
from mlfs.selection.registry import title_of
from mlfs.statistics.significance import TESTS, Significance, merit_of
from mlfs.study.paper import AGREEMENT, table_number

ABSENT = "n/a"
AVERAGE_RANK = "Average rank"


def csv_of(frame: pd.DataFrame) -> str:
    """CSV in which no text cell is a spreadsheet formula."""

    def safe(cell: object) -> object:
        return for_spreadsheet(cell) if isinstance(cell, str) else cell

    text = frame.select_dtypes(exclude=["number", "bool"]).columns
    spelt = {
        name: frame[name].map({cell: safe(cell) for cell in frame[name].unique()}) for name in text
    }
    return frame.assign(**spelt).rename(columns=safe).to_csv(index=False, lineterminator="\n")


@dataclass(frozen=True)
class TextTable:
    """Formatted cells. The index is the first column; `marked` cells are emphasised."""

    caption: str
    cells: pd.DataFrame
    marked: pd.DataFrame | None = None

    def to_csv(self) -> str:
        # The byte-order mark makes Excel read ± rightly.
        return "\ufeff" + csv_of(self.cells.reset_index(allow_duplicates=True))

    def to_html(self) -> str:
        head, *body = self._rows(html.escape, '<strong class="best">{}</strong>')
        rows = "".join(
            f"<tr><th>{first}</th><td>{'</td><td>'.join(rest)}</td></tr>" for first, *rest in body
        )
        return (
            f'<div class="mlfs-table"><table><caption>{html.escape(self.caption)}</caption>'
            f"<thead><tr><th>{'</th><th>'.join(head)}</th></tr></thead><tbody>{rows}</tbody>"
            "</table></div>"
        )

    def to_latex(self) -> str:
        head, *body = (" & ".join(row) + r" \\" for row in self._rows(for_latex, r"\textbf{{{}}}"))
        if self.cells.index[-1] == AVERAGE_RANK:
            body.insert(-1, r"\midrule")
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{for_latex(self.caption)}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * self.cells.shape[1]}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def _rows(self, escape: Callable[[str], str], emphasis: str) -> list[list[str]]:
        marks = np.zeros(self.cells.shape, bool) if self.marked is None else self.marked.to_numpy()
        rows = [[escape(str(name)) for name in [self.cells.index.name or "", *self.cells.columns]]]
        for name, cells, marked in zip(self.cells.index, self.cells.to_numpy(), marks, strict=True):
            texts = (escape(str(cell)) for cell in cells)
            shown = [
                emphasis.format(text) if mark else text
                for text, mark in zip(texts, marked, strict=True)
            ]
            rows.append([escape(str(name)), *shown])
        return rows


def _wide(rows: pd.DataFrame, column: str, datasets: list[str], methods: list[str]) -> pd.DataFrame:
    wide = rows.pivot(index="dataset", columns="method", values=column)
    return wide.reindex(index=datasets, columns=methods).astype(float)


def _titled(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.rename(columns=title_of).rename_axis(index="Data set", columns=None)


def _number(value: float, decimals: int = 4) -> str:
    return ABSENT if pd.isna(value) else f"{value:.{decimals}f}"


def _mean_and_spread(means: pd.DataFrame, stds: pd.DataFrame) -> pd.DataFrame:
    return (means.map(_number) + " ± " + stds.map(_number)).where(means.notna(), ABSENT)


def _best(scores: pd.DataFrame, higher_is_better: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Which cells are the best of their row, and the ranks in the rows that have no gap."""
    merit = merit_of(scores, higher_is_better)
    return merit.eq(merit.max(axis=1), axis=0), merit.dropna().rank(axis=1, ascending=False)


def summary_table(
    summary: pd.DataFrame, metric: str, datasets: list[str], methods: list[str], over: str = "k"
) -> TextTable:
    """Mean ± std with the best of each row marked, and average ranks over the complete rows."""
    about, rows = metric_named(metric), summary[summary["metric"] == metric]
    means, stds = (_wide(rows, column, datasets, methods) for column in ("mean", "std"))
    cells, (marked, ranks) = _mean_and_spread(means, stds), _best(means, about.higher_is_better)
    caption = (
        f"{about.axis_title}: mean ± standard deviation over {over}. The best of each row is bold."
    )
    if len(ranks) > 1:
        cells.loc[AVERAGE_RANK] = ranks.mean().map("{:.2f}".format)
        marked.loc[AVERAGE_RANK] = ranks.mean() == ranks.mean().min()
        caption += " Rows with a gap are not ranked." if len(ranks) < len(means) else ""
    return TextTable(caption, _titled(cells), marked)


def scores_table(result: Significance) -> TextTable:
    cells = result.scores.map(_number)
    marked = _best(result.scores, result.higher_is_better)[0]
    cells.loc[AVERAGE_RANK] = result.average_ranks.map("{:.2f}".format)
    marked.loc[AVERAGE_RANK] = result.average_ranks == result.average_ranks.min()
    return TextTable(
        "The scores that were ranked. The best of each row is bold.", _titled(cells), marked
    )


def pairs_table(result: Significance) -> TextTable:
    pairs = result.pairs
    cells = pd.DataFrame(
        {
            "Against": pairs["worse"].map(title_of),
            "Rank difference": pairs["rank_difference"].map("{:.2f}".format),
            **{name.title(): pairs[name] for name in ("wins", "ties", "losses")},
            "Adjusted p": pairs["p_value"].map(lambda p: "< 0.0001" if p < 1e-4 else f"{p:.4f}"),
            "Differ": pairs["significant"].map({True: "yes", False: "no"}),
        }
    ).set_axis(pd.Index(pairs["better"].map(title_of), name="Method"))
    caption = (
        f"{TESTS[result.test]} at the {result.alpha:g} level; wins, "
        f"ties and losses are over data sets."
    )
    return TextTable(caption, cells, cells.eq("yes") & (cells.columns == "Differ"))


def smallest_k_table(
    found: pd.DataFrame, metric: str, margin: float, datasets: list[str], methods: list[str]
) -> TextTable:
    """From `Results.smallest_k`."""
    ks, shares = (_wide(found, column, datasets, methods) for column in ("k", "share"))
    is_done = _wide(found.assign(done=1), "done", datasets, methods).notna()
    cells = ks.map("{:.0f}".format) + shares.map(" ({:.0%})".format)
    cells = cells.where(ks.notna(), "not reached").where(is_done, ABSENT)
    caption = (
        f"The smallest k, and its share of the features, whose {METRICS[metric].title} is within "
        f"{margin:.0%} of that with all features."
    )
    return TextTable(caption, _titled(cells), _best(ks, higher_is_better=False)[0])


def beside_published_table(both: pd.DataFrame, metric: str) -> TextTable:
    """From `paper.beside_published`: two rows per data set, with our disagreeing cells marked."""
    rows = both[both["metric"] == metric]
    order = list(pd.unique(rows["dataset"])), list(pd.unique(both["method"]))
    mean, std, their_mean, their_std, agrees = (
        _wide(rows, column, *order)
        for column in ("mean", "std", "published_mean", "published_std", "agrees")
    )
    sides = {
        "published": _mean_and_spread(their_mean, their_std),
        "ours": _mean_and_spread(mean, std),
    }
    sides["ours"] = sides["ours"].where(agrees != 0, sides["ours"] + " *")
    cells = pd.concat(sides, names=["Source"]).swaplevel().loc[order[0]].reset_index("Source")
    caption = (
        f"Table {table_number(metric)}. {METRICS[metric].axis_title}, published and ours. "
        f"A star marks a cell that is not {AGREEMENT}."
    )
    return TextTable(caption, _titled(cells), cells.map(lambda cell: cell.endswith("*")))


def friedman_text_table(table: pd.DataFrame) -> TextTable:
    """From `paper.friedman_table`."""
    cells = table.set_index(table["metric"].map(lambda name: METRICS[name].title).rename("Metric"))
    cells = cells.drop(columns="metric").map(lambda value: _number(value, 3))
    caption = (
        "Table 6. Iman and Davenport's statistic. The paper starts from ranks rounded to two "
        "decimals, so its own cells give slightly different values."
    )
    return TextTable(
        caption, cells.rename(columns=lambda name: name.replace("_", " ").capitalize())
    )
