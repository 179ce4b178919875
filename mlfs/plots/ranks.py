"""The critical-difference diagram."""

import plotly.graph_objects as go

from mlfs.escaping import shortened
from mlfs.plots.drawings import Diagram, Leader
from mlfs.plots.looks import looks_of
from mlfs.plots.screen import figure_of
from mlfs.statistics.across import Significance
from mlfs.statistics.pairs import TESTS
from mlfs.statistics.sentences import view_words


def critical_difference(result: Significance) -> go.Figure:
    """Methods on an axis of average rank, with a bar across each group that does not differ.

    A bar has a dot at each member, since under Wilcoxon's test a group can skip a method.
    """
    return figure_of(diagram_of(result))


def diagram_of(result: Significance, among: list[str] | None = None) -> Diagram:
    """`among` are the methods of the figures beside it, whose colours it shares."""
    looks, last = looks_of(among or list(result.scores.columns)), len(result.average_ranks) - 1
    leaders = {
        method: Leader(
            looks[method],
            rank,
            2 * place <= last,
            min(place, last - place),
            method == result.control,
        )
        for place, (method, rank) in enumerate(result.average_ranks.items())
    }
    bars = f"A bar joins those that {TESTS[result.test]} does not tell apart"
    return Diagram(
        f"Average rank in {shortened(view_words(result.metric, result.k), 44)} (1 is best)",
        "Too few data sets for this test to tell them apart" if result.has_too_few_sets else bars,
        list(leaders.values()),
        [[leaders[method] for method in group] for group in result.groups],
        result.critical_difference,
    )
