"""The critical-difference diagram."""

import plotly.graph_objects as go

from mlfs.escaping import shortened
from mlfs.evaluation.metrics import metric_title
from mlfs.plots.drawings import Diagram, Leader
from mlfs.plots.looks import looks_of
from mlfs.plots.screen import figure_of
from mlfs.statistics.across import Significance
from mlfs.statistics.pairs import TESTS


def critical_difference(result: Significance) -> go.Figure:
    """Methods on an axis of average rank, with a bar across each group that does not differ.

    A bar has a dot at each member, since under Wilcoxon's test a group can skip a method.
    """
    return figure_of(diagram_of(result))


def diagram_of(result: Significance) -> Diagram:
    looks, last = looks_of(list(result.scores.columns)), len(result.average_ranks) - 1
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
    metric = shortened(metric_title(result.metric), 40)
    return Diagram(
        f"Average rank by {metric} (1 is best); bars by {TESTS[result.test]}",
        list(leaders.values()),
        [[leaders[method] for method in group] for group in result.groups],
        result.critical_difference,
    )
