"""Figures of the labels' Relevancy Ratios along a walk."""

from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mlfs.arrays import Array
from mlfs.escaping import for_plotly
from mlfs.explanation.walk import Walk
from mlfs.plots.labels import label_axis, label_colours
from mlfs.plots.style import (
    DIVERGING,
    GOOD,
    PREVIOUS,
    SEQUENTIAL,
    WARM,
    axis,
    bar_thickness,
    figure,
    line_at,
    named_axis,
    translucent,
)

STEP_AXIS = "Step: features selected"
_MOST_LINEAR_STEPS = 60


def ratios(
    walk: Walk, step: int, view_name: str, labels: list[int], height: int = 340, zoom: bool = False
) -> go.Figure:
    """Each label's weight at one step, on an axis that holds for all steps.

    Weights draw together as a walk goes on. `zoom` fits the axis to the steps from the last power
    of two, so that it moves only now and then.
    """
    view, colours = walk.views[view_name], label_colours(walk.data)
    if zoom and view.baseline:
        view = replace(view, number_format=".3f")
    span = 2 ** max(step.bit_length() - 1, 0)
    fitted = view.values[span - 1 : 2 * span] if zoom else view.values
    now, names = view.values[step, labels], [walk.data.label_names[label] for label in labels]
    relative = walk.views["relative"].values[step, labels]
    is_served = relative < 1 - 1e-9
    bars = go.Bar(
        x=now - view.baseline,
        base=view.baseline,
        orientation="h",
        width=bar_thickness(len(labels)),
        marker={
            "color": [colours[label] for label in labels],
            "pattern": {
                "shape": np.where(is_served, "/", "").tolist(),
                "fillmode": "overlay",
                "solidity": 0.15,
            },
        },
        hovertext=[
            f"{for_plotly(name)}: {value:{view.number_format}}<br>"
            + ("well served" if served else "still neglected")
            for name, value, served in zip(names, now, is_served, strict=True)
        ],
        hoverinfo="text",
        showlegend=False,
    )
    before = go.Scatter(
        x=view.values[max(step - 1, 0), labels],
        y=list(range(len(labels))),
        mode="markers",
        name="previous step",
        marker=PREVIOUS,
        hovertemplate=f"previous step: %{{x:{view.number_format}}}<extra></extra>",
    )
    limits = _range_around(fitted[:, labels], view.baseline)
    numbers = [
        f"{value:{view.number_format}}" + ("" if view_name == "raw" else f"  ·  R = {ratio:.2f}")
        for value, ratio in zip(now, walk.ratios[step, labels], strict=True)
    ]
    zones = _zones(limits) if view_name == "relative" else {"shapes": []}
    zones["shapes"].append(line_at(view.baseline))
    return figure(
        [bars, before, go.Scatter(x=[None], y=[0], yaxis="y2", showlegend=False)],
        height,
        xaxis=axis(view.axis_title, range=limits, tickformat=view.number_format, fixedrange=True),
        yaxis=label_axis(walk.data, labels),
        margin={"l": 8, "r": 136, "t": 28, "b": 8},
        yaxis2={**named_axis(numbers, 40), "overlaying": "y", "side": "right"},
        **zones,
    )


def _range_around(values: Array, baseline: float) -> list[float]:
    low, high = min(values.min(), baseline), max(values.max(), baseline)
    room = max(high - low, 0.02) * 0.04
    return [low - room, high + room]


def _zones(limits: list[float]) -> dict[str, list[Any]]:
    """The paper's two groups: labels below the mean weight, and above it."""
    sides = [(0, GOOD, "◀ well served", "left"), (1, WARM, "still neglected ▶", "right")]
    return {
        "shapes": [
            {"type": "rect", "yref": "paper", "x0": 1, "x1": limits[side], "y0": 0, "y1": 1}
            | {"fillcolor": translucent(colour, 0.08), "line_width": 0, "layer": "below"}
            for side, colour, _, _ in sides
        ],
        "annotations": [
            {"text": text, "x": side, "y": 1, "xref": "paper", "yref": "paper", "xanchor": anchor}
            | {"yanchor": "bottom", "showarrow": False, "font_color": colour}
            for side, colour, text, anchor in sides
        ],
    }


def history_lines(walk: Walk, step: int, view_name: str, labels: list[int]) -> go.Figure:
    view, colours = walk.views[view_name], label_colours(walk.data)
    lines = [
        go.Scatter(
            y=view.values[:, label],
            mode="lines",
            name=for_plotly(walk.data.label_names[label], 20),
            line={"color": colours[label], "width": 2, "dash": ("solid", "dash", "dot")[place % 3]},
        )
        for place, label in enumerate(labels)
    ]
    return figure(
        lines,
        400,
        showlegend=True,
        legend={"orientation": "v"},
        **_along_steps(walk, step),
        yaxis=axis(view.axis_title, tickformat=view.number_format),
    )


def history_map(walk: Walk, step: int, view_name: str, labels: list[int]) -> go.Figure:
    view = walk.views[view_name]
    values = view.values[:, labels].T
    scale: dict[str, Any] = {"colorscale": SEQUENTIAL, "reversescale": view_name == "share"}
    if view_name == "relative":
        # The first steps swing widest, and would leave all the others pale.
        reach = max(float(np.quantile(np.abs(values - 1), 0.97)), 1e-3)
        scale = {"colorscale": DIVERGING, "zmin": 1 - reach, "zmax": 1 + reach}
    heat = go.Heatmap(
        z=values,
        x=np.r_[0.01, np.arange(walk.n_steps + 1) + 0.5],
        ygap=1,
        colorbar={"thickness": 12, "tickformat": view.number_format},
        hovertemplate=f"%{{y}}, step %{{x:.0f}}: %{{z:{view.number_format}}}<extra></extra>",
        **scale,
    )
    return figure([heat], 400, yaxis=label_axis(walk.data, labels), **_along_steps(walk, step))


def _along_steps(walk: Walk, step: int) -> dict[str, Any]:
    """Labels part most in the first steps, which a long walk shows only on a log scale."""
    if walk.n_steps <= _MOST_LINEAR_STEPS:
        return {"xaxis": axis(STEP_AXIS), "shapes": [line_at(step, dash="dot")]}
    ticks = [1, 2, 5, 10, 20, 50, 100, 200]
    limits = np.log10([0.8, walk.n_steps])
    steps = axis(f"{STEP_AXIS} (log scale)", type="log", tickvals=ticks, range=limits)
    return {"xaxis": steps, "shapes": [line_at(step, dash="dot")] if step else []}
