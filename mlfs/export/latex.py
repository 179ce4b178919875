"""Tables for a paper."""

from mlfs.errors import InputError, quoted
from mlfs.export.result_tables import datasets_table, standings_table, timings_table, tuned_table
from mlfs.export.tables import TextTable
from mlfs.statistics.standings import Standings
from mlfs.study.results import Results

_OTHER_TABLES = {"datasets": datasets_table, "timings": timings_table, "tuned": tuned_table}


def to_latex(
    results: Results,
    metric: str = "macro_f1",
    control: str | None = None,
    *,
    k: int | float | None = None,
    alpha: float = 0.05,
    decimals: int = 4,
) -> str:
    """`Results.standings` as a booktabs table, with average ranks and win/tie/loss.

    With several splits, ± is the spread across them, and significant differences from the control
    are marked. With one split there is no spread, and nothing is tested.

    Parameters
    ----------
    metric : a metric; or "datasets", "timings" or "tuned" for the table of that
    control : the method that the others are held against; by default the first
    k : the scores at this count or share, and not their mean over k
    alpha : the level of the marks
    decimals : of the means and spreads
    """
    if metric not in _OTHER_TABLES:
        if not (isinstance(decimals, int) and 0 <= decimals <= 12):
            raise InputError(f"`decimals=` must be from 0 to 12, not {quoted(decimals)}.")
        return _for_print(results.standings(metric, k, alpha=alpha), control, decimals).to_latex()
    if control is not None or k is not None:
        raise InputError(f"The table of {metric} has no control and no k. Leave them out.")
    if (table := _OTHER_TABLES[metric](results)) is None:
        raise InputError("No method in these results was tuned.")
    return table.to_latex()


def _for_print(standings: Standings, control: str | None = None, decimals: int = 4) -> TextTable:
    first = next(iter(standings.view.scores.columns), None)
    return standings_table(standings, first if control is None else control, decimals)


def table_files(results: Results) -> dict[str, str]:
    """A results folder's tables, by path."""
    scores = {m: _for_print(results.standings(m, results.settings.at)) for m in results.metrics}
    latex = {metric: table.to_latex() for metric, table in scores.items()}
    others = {name: make(results) for name, make in _OTHER_TABLES.items()}
    return {
        "summary.tex": "\n".join(latex.values()),
        **{f"{name}.tex": table.to_latex() for name, table in others.items() if table},
        **{f"tables/{metric}.tex": text for metric, text in latex.items()},
        **{f"tables/{metric}.csv": table.to_csv() for metric, table in scores.items()},
    }
