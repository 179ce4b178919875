"""The critical-difference diagram."""

from typing import Any

import plotly.graph_objects as go

from mlfs.escaping import for_plotly
from mlfs.evaluation.metrics import metric_title
from mlfs.plots.looks import looks_of
from mlfs.plots.style import NEUTRAL, figure
from mlfs.selection.registry import title_of
from mlfs.statistics.significance import TESTS, Significance

# Heights are in pixels below the rank axis, so that rows stay apart whatever their number.
_BAR_GAP, _NAME_GAP, _RULER = 13, 26, -52
_BAR_COLOUR = "#6b7185"
_NAME_LIMIT = 32


def critical_difference(result: Significance) -> go.Figure:
    """Methods on an axis of average rank, with a bar across each group that does not differ.

    A bar has a dot at each member, since under Wilcoxon's test a group can skip a method.
    """
    ranks, n_methods = result.average_ranks, len(result.average_ranks)
    first_name = 26 + _BAR_GAP * len(result.groups)
    n_left, overhang = -(-n_methods // 2), 0.04 * (n_methods - 1)
    traces, texts = [_rank_axis(n_methods)], []
    texts += [_text(str(rank), rank, -18) for rank in range(1, n_methods + 1)]
    for place, (method, rank) in enumerate(ranks.items()):
        is_left = place < n_left
        depth = first_name + _NAME_GAP * (place if is_left else n_methods - 1 - place)
        edge = 1 - overhang if is_left else n_methods + overhang
        name = for_plotly(title_of(method), _NAME_LIMIT)
        name = f"<b>{name}</b>" if method == result.control else name
        traces.append(_leader(method, name, rank, edge, depth))
        shown = f"{name}  {rank:.2f} " if is_left else f" {rank:.2f}  {name}"
        texts.append(_text(shown, edge, depth, xanchor="right" if is_left else "left"))
    for place, group in enumerate(result.groups):
        traces.append(_bar(group, ranks[group].tolist(), 16 + _BAR_GAP * place))
    top, right = -32, n_methods + overhang
    if (cd := result.critical_difference) is not None:
        traces.append(_ruler(cd))
        texts.append(_text(f"CD = {cd:.3f}", 1 + cd / 2, _RULER - 14))
        top, right = _RULER - 28, max(right, 1 + cd + overhang)
    bottom = first_name + _NAME_GAP * (n_left - 1) + 46
    metric = metric_title(result.metric)
    title = f"Average rank by {for_plotly(metric, 40)} (1 is best); bars by {TESTS[result.test]}"
    texts.append(_text(title, (1 + n_methods) / 2, bottom - 14))
    side = 64 + 8 * min(max(len(title_of(method)) for method in ranks.index), _NAME_LIMIT)
    fixed = {"visible": False, "fixedrange": True}
    return figure(
        traces,
        bottom - top + 16,
        margin={"l": side, "r": side, "t": 8, "b": 8},
        annotations=texts,
        xaxis={**fixed, "range": [1 - overhang, right]},
        yaxis={**fixed, "range": [bottom, top]},
    )


def _text(text: str, x: float, y: float, **settings: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False, "font_size": 14, **settings}


def _stroke(x: list[Any], y: list[Any], name: str) -> go.Scatter:
    pen = {"color": NEUTRAL, "width": 1.5}
    return go.Scatter(x=x, y=y, name=name, mode="lines", line=pen, hoverinfo="skip")


def _rank_axis(n_methods: int) -> go.Scatter:
    ticks = range(1, n_methods + 1)
    x = [1, n_methods, *(end for tick in ticks for end in (None, tick, tick))]
    return _stroke(x, [0, 0, *[None, 0, -7] * n_methods], "axis")


def _ruler(cd: float) -> go.Scatter:
    x = [1, 1, 1, 1 + cd, 1 + cd, 1 + cd]
    return _stroke(x, [_RULER + offset for offset in (-5, 5, 0, 0, -5, 5)], "ruler")


def _leader(method: str, name: str, rank: float, edge: float, depth: float) -> go.Scatter:
    look = looks_of([method])[method]
    return go.Scatter(
        x=[rank, rank, edge],
        y=[0, depth, depth],
        name="method",
        mode="lines+markers",
        line={"color": look.colour, "width": 2},
        marker={"symbol": look.symbol, "size": [10, 0, 0], "opacity": 1, "line_width": 0},
        hovertext=f"{name}: {rank:.3f}",
        hoverinfo="text",
    )


def _bar(group: list[str], ranks: list[float], depth: float) -> go.Scatter:
    return go.Scatter(
        x=ranks,
        y=[depth] * len(ranks),
        name="group",
        mode="lines+markers",
        line={"color": _BAR_COLOUR, "width": 5},
        marker={"size": 9},
        hovertext="Not told apart:<br>"
        + "<br>".join(for_plotly(title_of(method)) for method in group),
        hoverinfo="text",
    )
