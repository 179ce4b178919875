"""The tables behind a test over data sets."""

import numpy as np
import pandas as pd

from mlfs.export.score_grid import ranked_table, with_spread
from mlfs.export.tables import TextTable
from mlfs.selection.registry import title_of
from mlfs.statistics.across import Significance
from mlfs.statistics.pairs import TESTS
from mlfs.statistics.scores import ScoreTable


def scores_table(result: Significance) -> TextTable:
    ranked = ScoreTable(result.scores, result.metric, result.higher_is_better)
    return ranked_table("The scores that were ranked.", ranked, with_spread(result.scores, None))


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


def effects_table(result: Significance) -> TextTable:
    effects = result.effects.set_index(result.effects["against"].map(title_of).rename("Against"))
    leads, chances = effects[["lead", "low", "high"]], effects.filter(like="p_")
    # Three digits of the largest lead, since a Hamming loss may differ in its fifth decimal.
    decimals = int(np.clip(2 - np.floor(np.log10(leads.abs().max(axis=None) or 1)), 0, 8))
    texts = leads.map(lambda lead: f"{lead + 0:+.{decimals}f}")
    cells = pd.DataFrame(
        {
            "Typical lead": texts["lead"],
            f"{result.confidence:.0%} interval": texts["low"] + " to " + texts["high"],
        }
    )
    caption = (
        f"{title_of(effects['method'].iloc[0])} against each method: its Hodges-Lehmann lead, "
        "positive where it does better, with an interval not adjusted for the number of pairs."
    )
    if result.has_too_few_sets:
        return TextTable(caption, cells)
    cells = cells.assign(**{f"P({n[2:]})": chances[n].map("{:.2f}".format) for n in chances})
    caption += (
        f" P is by the Bayesian signed-rank test, with differences up to {result.rope:g} as "
        "equivalent. It is bold where it decides, which better and worse do only for a "
        "significant pair."
    )
    decided = [[column == f"P({one})" for column in cells] for one in result.verdicts]
    return TextTable(caption, cells, pd.DataFrame(decided))
