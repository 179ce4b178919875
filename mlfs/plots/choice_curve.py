"""Score against the number of columns, or their cost, with the choice marked."""

from typing import Any

import plotly.graph_objects as go

from mlfs.choosing.choice import Choice, Point
from mlfs.choosing.choice_text import METHODS
from mlfs.escaping import for_plotly
from mlfs.plots.style import ACCENT, GOOD, NEUTRAL, axis, figure, translucent

_MOST_NAMED = 14
_DASHES = ("dot", "dash", "dashdot", "longdash")


def score_curve(choice: Choice) -> go.Figure:
    """With no costs, a point's cost is its k."""
    by_method = {name: [p for p in choice.points if p.method == name] for name in METHODS}
    own = by_method.pop(choice.method)
    chosen = choice.point
    traces = [
        _line(points, name, {"color": NEUTRAL, "width": 1.5, "dash": dash}, "lines")
        for (name, points), dash in zip(by_method.items(), _DASHES, strict=False)
    ]
    traces.append(_line(own, choice.method, {"color": ACCENT, "width": 3}, "lines+markers"))
    ring = {"symbol": "circle-open", "size": 20, "color": GOOD, "line": {"width": 3}}
    traces.append(
        go.Scatter(
            x=[chosen.cost],
            y=[chosen.score],
            mode="markers+text",
            marker=ring,
            text=[f"<b>Keep {chosen.k}</b>"],
            textposition="top center",
            textfont={"color": GOOD, "size": 15},
            hoverinfo="skip",
            showlegend=False,
            cliponaxis=False,
        )
    )
    best = max(point.score for point in choice.points)
    drawn = figure(
        traces,
        400,
        showlegend=True,
        legend={
            "orientation": "h",
            "yanchor": "bottom",
            "y": 1.04,
            "x": 0,
            "traceorder": "reversed",
        },
        xaxis=_across(choice, own),
        yaxis=axis("Mean AUC (higher is better)", tickformat=".3~f"),
    )
    band = {"fillcolor": translucent(GOOD, 0.18), "line_width": 0, "layer": "below"}
    drawn.add_hrect(best - choice.constraints.margin, best, **band)
    levels = {"No columns": (choice.score_no_features, "top right")}
    # With given test rows, that score is from other rows than the curve is.
    if not choice.has_given_test:
        levels["All columns"] = choice.score_all_features, "bottom left"
    for name, (score, side) in levels.items():
        pen = {"color": NEUTRAL, "width": 1}
        drawn.add_hline(score, line=pen, annotation_text=name, annotation_position=side)
    return drawn


def _line(points: list[Point], method: str, pen: dict[str, Any], mode: str) -> go.Scatter:
    return go.Scatter(
        x=[point.cost for point in points],
        y=[point.score for point in points],
        name=METHODS[method],
        mode=mode,
        line=pen,
        marker={"size": 7 if len(points) < 30 else 4},
        hovertext=[
            f"{p.k} columns, the last {for_plotly(p.column)}" if p.k else "None" for p in points
        ],
        hovertemplate="%{hovertext}<br>AUC %{y:.3f}<extra>%{fullData.name}</extra>",
    )


def _across(choice: Choice, own: list[Point]) -> dict[str, Any]:
    if choice.constraints.costs:
        return axis("Cost of the columns kept (lower is better)")
    most = max(point.k for point in choice.points)
    if most > _MOST_NAMED:
        return axis("Columns kept, k")
    names = {point.k: f"<br>{for_plotly(point.column, 14)}" for point in own if point.k}
    ks = list(range(own[0].k, most + 1))
    ticks = {"tickvals": ks, "ticktext": [f"{k}{names.get(k, '')}" for k in ks]}
    return axis("Columns kept, k, and the one added", **ticks)
