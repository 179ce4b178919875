"""Figures of the features that compete at one step of a walk."""

from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from mlfs.arrays import Array
from mlfs.escaping import for_plotly
from mlfs.explanation.walk import Neighbourhood, Walk
from mlfs.plots.labels import label_axis, label_colours
from mlfs.plots.style import (
    ACCENT,
    COST,
    FAINT,
    GOOD,
    NEUTRAL,
    WARM,
    axis,
    bar_thickness,
    coloured,
    figure,
    line_at,
    named_axis,
    translucent,
)
from mlfs.plots.weights import STEP_AXIS

# Of the labels that are not shown, each candidate's largest few still get a segment and a name.
_OWN_SEGMENTS = 3


class Part(NamedTuple):
    """One layer of the stack, with a name and a size for each candidate."""

    names: list[str]
    colour: str
    sizes: Array


def candidates(
    walk: Walk,
    step: int,
    features: list[int],
    labels: list[int],
    height: int = 340,
    reveal: bool = True,
) -> go.Figure:
    """Each candidate's terms, stacked. Without `reveal`, the weights and scores are held back."""
    parts = _parts(walk, step, features, labels, reveal)
    sizes = np.array([values for _, _, values in parts])
    gains, costs = np.maximum(sizes, 0).cumsum(axis=0), np.minimum(sizes, 0).cumsum(axis=0)
    places, thickness = np.arange(len(features)), bar_thickness(len(features))
    bars = go.Bar(
        x=sizes.ravel(),
        base=(np.where(sizes >= 0, gains, costs) - sizes).ravel(),
        y=np.tile(places, len(parts)),
        orientation="h",
        width=thickness,
        marker={
            "color": [colour for _, colour, _ in parts for _ in features],
            "line": {"width": 0.5, "color": FAINT},
        },
        hovertext=[
            f"{for_plotly(name)}: {size:.4f}"
            for part in parts
            for name, size in zip(part.names, part.sizes, strict=True)
        ],
        text=[for_plotly(name, 20) for part in parts for name in part.names],
        textposition="inside" if walk.is_weighted else "none",
        textangle=0,
        insidetextanchor="start",
        hoverinfo="text",
    )
    scores, names = walk.trace.scores_at(step)[features], walk.data.feature_names
    is_pick = np.array(features) == walk.pick(step)
    marks = go.Scatter(
        x=scores if reveal else [None],
        y=places,
        mode="markers",
        marker={
            "symbol": np.where(is_pick, "star", "circle").tolist(),
            "size": np.where(is_pick, 17, 9).tolist(),
            "color": "#ffffff",
            "opacity": 1,
            "line": {"color": "#22263a", "width": 1.5},
        },
        hovertemplate="score %{x:.4f}<extra></extra>",
        yaxis="y2",
    )
    numbers = [
        f"{score:z.3f}{'  ★' * bool(picked)}" if reveal else "?"
        for score, picked in zip(scores, is_pick, strict=True)
    ]
    low, high = costs.min(), gains.max()
    room = max(high - low, 1e-3) * 0.04
    return figure(
        [bars, marks],
        height,
        barmode="overlay",
        uniformtext={"minsize": 11, "mode": "hide"},
        margin={"l": 130, "r": 76, "t": 28, "b": 8},
        xaxis=axis(
            "Bits; ● marks the score (higher is better)" if reveal else "Bits",
            range=[low - room, high + room],
            fixedrange=True,
        ),
        yaxis=named_axis([names[feature] for feature in features]),
        yaxis2={**named_axis(numbers), "overlaying": "y", "side": "right"},
        shapes=[line_at(0)],
        annotations=_headings(walk, step, parts, reveal),
    )


def _parts(
    walk: Walk, step: int, features: list[int], labels: list[int], reveal: bool
) -> list[Part]:
    terms = {name: values[step, features] for name, values in walk.trace.terms.items()}
    if not walk.is_weighted:
        extra = iter((GOOD, WARM, NEUTRAL))
        colours = [
            ACCENT if place == 0 else COST if name == "redundancy" else next(extra)
            for place, name in enumerate(terms)
        ]
        pairs = zip(terms, colours, strict=True)
        return [Part([name] * len(features), colour, terms[name]) for name, colour in pairs]
    weights = walk.weights(step) if reveal else np.full(walk.data.n_labels, max(step, 1))
    by_label, colours = walk.trace.relevance[features] * weights, label_colours(walk.data)
    names, count = walk.data.label_names, len(features)
    parts = [Part([names[i]] * count, colours[i], by_label[:, i]) for i in labels]
    others = np.delete(np.arange(len(names)), labels)
    largest = others[np.argsort(-by_label[:, others], axis=1)[:, :_OWN_SEGMENTS]]
    parts += [
        Part([names[i] for i in own], translucent(NEUTRAL, 0.55), by_label[range(count), own])
        for own in largest.T
    ]
    rest = by_label.sum(axis=1) - sum(part.sizes for part in parts)
    return [
        *parts,
        Part([f"{len(others) - largest.shape[1]} more labels"] * count, FAINT, np.maximum(rest, 0)),
        Part(["redundancy"] * count, COST, terms["redundancy"]),
    ]


def _headings(walk: Walk, step: int, parts: list[Part], reveal: bool) -> list[dict[str, object]]:
    if walk.is_weighted:
        kind = "weighted relevancy" if reveal and step else "relevancy"
        sides = [coloured("◀ redundancy", COST) if step else "", f"{kind}, by label ▶"]
    else:
        sides = ["  ".join(coloured(f"■ {part.names[0]}", part.colour) for part in parts), ""]
    return [
        {"text": text, "x": x, "y": 1, "xref": "paper", "yref": "paper", "showarrow": False}
        | {"xanchor": ("left", "right")[x], "yanchor": "bottom"}
        for x, text in enumerate(sides)
        if text
    ]


def weight_timeline(walk: Walk, step: int) -> go.Figure:
    """A tall mark at each step where equal weights would choose otherwise."""
    names, steps = walk.data.feature_names, np.arange(walk.n_steps)
    differs = np.isin(steps, walk.changed_steps)
    bars = go.Bar(
        y=np.where(differs, 1, 0.25),
        marker_color=np.where(differs, WARM, FAINT).tolist(),
        hovertext=[
            f"step {t}: {for_plotly(names[walk.own_choice(t)])}"
            + (
                f", not {for_plotly(names[walk.equal_weight_picks[t]])}"
                if differs[t]
                else " either way"
            )
            for t in range(walk.n_steps)
        ],
        hoverinfo="text",
    )
    hidden = {"visible": False, "fixedrange": True, "range": [0, 1.1]}
    steps_axis = axis(STEP_AXIS, tickformat="d", dtick=1 if walk.n_steps <= 20 else None)
    return figure([bars], 140, shapes=[line_at(step, dash="dot")], xaxis=steps_axis, yaxis=hidden)


def neighbourhood(walk: Walk, found: Neighbourhood, feature: int, labels: list[int]) -> go.Figure:
    """Left, the row's margin under each label; right, the neighbourhood that its radius gives."""
    labels = [label for label in labels if not np.isnan(found.margins[label])]
    colours, places = label_colours(walk.data), list(range(len(labels)))
    titles = [
        "Margins: nearest row that differs − nearest that agrees",
        "Neighbourhood on one feature",
    ]
    fig = make_subplots(1, 2, subplot_titles=titles, horizontal_spacing=0.1)
    margins = go.Bar(
        x=found.margins[labels],
        base=found.hit[labels],
        orientation="h",
        width=0.4,
        marker_color=[colours[label] for label in labels],
        hovertext=[f"margin {found.margins[label]:.3f}" for label in labels],
        hoverinfo="text",
        showlegend=False,
    )
    fig.add_trace(margins, 1, 1)
    for name, ends, symbol in ("agrees", found.hit, "circle"), ("differs", found.miss, "x"):
        marker = {"symbol": symbol, "size": 9, "color": NEUTRAL}
        fig.add_trace(
            go.Scatter(
                x=ends[labels], y=places, mode="markers", name=f"nearest that {name}", marker=marker
            ),
            1,
            1,
        )
    edges = np.histogram_bin_edges(found.values, 50)
    for name, rows, colour in (
        ("neighbours", found.inside, ACCENT),
        ("other rows", ~found.inside, FAINT),
    ):
        counts = np.histogram(found.values[rows], edges)[0]
        fig.add_trace(
            go.Bar(
                x=(edges[:-1] + edges[1:]) / 2,
                y=counts,
                name=f"{rows.sum()} {name}",
                marker_color=colour,
            ),
            1,
            2,
        )
    centre = found.values[found.row]
    reach = {
        "x0": max(centre - found.radius, edges[0]),
        "x1": min(centre + found.radius, edges[-1]),
    }
    fig.add_vrect(**reach, fillcolor=translucent(ACCENT, 0.1), line_width=0, row=1, col=2)
    fig.add_vline(centre, line={"color": WARM, "width": 2}, row=1, col=2)
    shown = for_plotly(walk.data.feature_names[feature], 30)
    scaled = f"{shown}, scaled: the row ± its radius {found.radius:.3f}"
    fig.update_annotations(font_size=14)
    return fig.update_layout(
        height=380,
        margin={"l": 8, "r": 12, "t": 36, "b": 8},
        barmode="stack",
        legend={"orientation": "h", "y": -0.25},
        xaxis=axis("Distance over all features"),
        yaxis=label_axis(walk.data, labels),
        xaxis2=axis(scaled),
        yaxis2=axis("Training rows"),
    )
