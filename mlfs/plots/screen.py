"""Drawings as Plotly figures."""

import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mlfs.escaping import for_plotly
from mlfs.plots.drawings import Diagram, Drawing, Heat, Leader, Line, Panel, Panels, Slide
from mlfs.plots.looks import Look
from mlfs.plots.style import (
    CELL_COLOURS,
    INK,
    NEUTRAL,
    Spec,
    axis,
    line_at,
    named_axis,
    spec,
    translucent,
)

# In pixels. A diagram's heights are below its rank axis, so rows stay apart whatever their number.
_PANEL, _UNDER_PANEL, _TITLE = 215, 76, 26
_BAR_GAP, _NAME_GAP, _RULER = 13, 26, -52
_BAR_COLOUR = "#6b7185"


def figure_of(drawing: Drawing) -> go.Figure:
    figure = go.Figure(spec_of(drawing))
    # `to_pdf` draws it again from this.
    figure._drawing = drawing
    return figure


def spec_of(drawing: Drawing) -> Spec:
    if isinstance(drawing, Slide):
        return _slide(drawing)
    return _diagram(drawing) if isinstance(drawing, Diagram) else _panels(drawing)


def small_panel(panel: Panel, height: int) -> Spec:
    """For a page that sets the titles and the legend itself."""
    small: dict[str, Any] = {
        "title": None,
        "fixedrange": True,
        "tickfont": {"size": 11},
        "nticks": 6,
    }
    small["showticklabels"] = bool(panel.lines)
    x_axis, y_axis = (one | small for one in _axes(panel, has_y_title=False))
    margin = {"l": 34, "r": 8, "t": 6, "b": 20, "pad": 2}
    traces, shapes = _traces(panel, {}), _k_line(panel, "")
    layout = {"xaxis": x_axis, "yaxis": y_axis, "shapes": shapes, "hovermode": "x unified"}
    return spec(traces, height, margin=margin, hoverlabel={"font": {"size": 11}}, **layout)


def _slide(slide: Slide) -> Spec:
    """The sentences go in the panels' top margin, and the diagram under the panels."""
    whole = _panels(slide.panels)
    layout, margin = whole["layout"], whole["layout"]["margin"]
    lines = [f"<b>{for_plotly(line)}</b>" for line in textwrap.wrap(slide.headline, 84)]
    lines += map(for_plotly, textwrap.wrap(slide.remarks, 92))
    inner = layout["height"] - margin["t"] - margin["b"]
    corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "align": "left", "xshift": -60}
    footnote = "<br>".join(map(for_plotly, textwrap.wrap(slide.footnote, 110)))
    layout["annotations"] += [
        _text("<br>".join(lines), 0, 1, yanchor="bottom", yshift=margin["t"], **corner),
        _text(footnote, 0, 0, yanchor="top", yshift=-58, font={"size": 11}, **corner),
    ]
    margin["t"] += 20 * len(lines) + 12
    margin["b"] += 16 * (footnote.count("<br>") + 1) + 8
    if slide.diagram:
        below = _diagram(slide.diagram)
        own, number = below["layout"], len(slide.curves) + 1
        # A domain must lie inside the panels' frame, so that frame grows to hold the diagram.
        added = own["height"] + margin["b"]
        margin["b"], start = 8, added / (inner + added)
        for name in (name for name in layout if name.startswith("yaxis")):
            layout[name]["domain"] = [
                min(start + (1 - start) * y, 1) for y in layout[name]["domain"]
            ]
        for placed in *layout["annotations"], layout["legend"]:
            placed["y"] = start + (1 - start) * placed["y"]
        x, y = f"x{number}", f"y{number}"
        layout[f"xaxis{number}"] = own["xaxis"] | {"domain": [0.2, 0.75], "anchor": y}
        layout[f"yaxis{number}"] = own["yaxis"] | {"domain": [0, start * own["height"] / added]}
        layout["annotations"] += [{**text, "xref": x, "yref": y} for text in own["annotations"]]
        whole["data"] += [t | {"xaxis": x, "yaxis": y, "showlegend": False} for t in below["data"]]
        inner += added
    layout |= {"height": margin["t"] + inner + margin["b"], "hovermode": "closest"}
    return whole


def _panels(drawing: Panels) -> Spec:
    panels, is_shared = drawing.panels, drawing.shares_y_title
    n_columns = min(len(panels), 3 if is_shared and len(panels) != 4 else 2)
    n_rows = -(-len(panels) // n_columns)
    notes = [panel.note for panel in panels]
    title = _TITLE * any(panel.title for panel in panels) + 16 * any(notes)
    tall = _PANEL + 80 * (n_rows == 1)
    inner = n_rows * tall + (n_rows - 1) * (_UNDER_PANEL + title)
    # Wide enough for tick labels and a y title in a figure of 700 pixels, Plotly's default.
    gap = 0.09 if is_shared else 0.14
    width = (1 - gap * (n_columns - 1)) / n_columns
    traces: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"annotations": [], "shapes": []}
    unlisted = {look: place for place, look in enumerate(drawing.looks)}
    for place, panel in enumerate(panels):
        row, column = divmod(place, n_columns)
        left, top = column * (width + gap), 1 - row * (tall + _UNDER_PANEL + title) / inner
        number = str(place + 1) if place else ""
        x_axis, y_axis = _axes(panel, has_y_title=column == 0 or not is_shared)
        across, up = [left, min(left + width, 1)], [max(top - tall / inner, 0), top]
        layout[f"xaxis{number}"] = x_axis | {"domain": across, "anchor": f"y{number}"}
        layout[f"yaxis{number}"] = y_axis | {"domain": up, "anchor": f"x{number}"}
        if isinstance(panel, Heat):
            own = [_heat(panel)]
        else:
            own = _traces(panel, unlisted)
            layout["shapes"] += _k_line(panel, number)
        traces += [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in own]
        if panel.title:
            heading = f"<b>{for_plotly(panel.title, 30)}</b>"
            heading += f"<br><sub>{for_plotly(notes[place]) or ' '}</sub>" * any(notes)
            layout["annotations"].append(_above(heading, left + width / 2, top))
    if drawing.heading:
        layout["annotations"].append(_above(for_plotly(drawing.heading), 0.5, 1 + title / inner))
    widest = max((len(look.label) for look in drawing.looks), default=0)
    above = title + 14 + 22 * max(1, -(-len(drawing.looks) * (widest + 9) // 130))
    return spec(
        traces,
        above + inner + 56,
        margin={"l": 72, "r": 12, "t": above, "b": 56},
        showlegend=bool(drawing.looks),
        legend={"orientation": "h", "yanchor": "bottom", "y": 1 + (title + 8) / inner, "x": 0},
        hovermode="x unified" if drawing.looks else "closest",
        **layout,
    )


def _above(text: str, x: float, y: float) -> dict[str, Any]:
    return _text(text, x, y, xref="paper", yref="paper", xanchor="center", yanchor="bottom")


def _axes(panel: Panel | Heat, has_y_title: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    x_axis = axis(for_plotly(panel.x_title))
    y_axis = axis(for_plotly(panel.y_title) if has_y_title else "")
    small = {"tickfont": {"size": 12}}
    if isinstance(panel, Heat):
        y_axis |= named_axis(panel.y_names, 12, reverse=False) | small
    if isinstance(panel, Heat) or panel.x_names:
        return x_axis | named_axis(panel.x_names, 12, reverse=False) | small, y_axis
    is_short = not panel.is_share and all(np.ptp(line.x) < 8 for line in panel.lines)
    ticks = {"tickformat": ".0%" if panel.is_share else "d"} | ({"dtick": 1} if is_short else {})
    return x_axis | ticks, y_axis


def _traces(panel: Panel, unlisted: dict[Look, int]) -> list[dict[str, Any]]:
    """The looks that get their entry in the legend here are taken out of `unlisted`."""
    bands = [_band(line) for line in panel.lines if line.spread is not None]
    lines = [_line(line, unlisted.pop(line.look, None), panel) for line in panel.lines]
    return [*bands, *lines, *(_mark(line, panel.at, y) for line, y in panel.marks)]


def _k_line(panel: Panel, number: str) -> list[dict[str, Any]]:
    axes = {"xref": f"x{number}", "yref": f"y{number} domain", "layer": "below"}
    return [] if panel.at is None else [line_at(panel.at) | axes]


def _mark(line: Line, x: float | None, y: float) -> dict[str, Any]:
    symbol, size = ("triangle-down", 11) if line.is_worse else ("circle", 9)
    rim = {"color": "#ffffff", "width": 1}
    return {
        "x": [x],
        "y": [y],
        "name": "mark",
        "legendgroup": line.look.label,
        "showlegend": False,
        "mode": "markers",
        "marker": {"symbol": symbol, "size": size, "color": line.look.colour, "line": rim},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def _line(line: Line, place_in_legend: int | None, panel: Panel) -> dict[str, Any]:
    look = line.look
    trace = {
        "x": line.x.tolist(),
        "y": line.y.tolist(),
        "name": for_plotly(look.label),
        "legendgroup": look.label,
        "legendrank": place_in_legend or 0,
        "showlegend": place_in_legend is not None,
        "mode": "lines+markers" if look.symbol else "lines",
        "line": {"color": look.colour, "dash": look.dash, "width": 2 if look.symbol else 1.5},
        "opacity": 0.5 if line.is_draft else 1,
        "yhoverformat": ".4f",
    }
    # Beside a verdict they are few and small, so that the marks at k stand out.
    size, most = (5, 4) if panel.note else (7, 0 if len(line.x) <= 20 else 10)
    marker = {"symbol": look.symbol, "size": size, "maxdisplayed": most}
    return trace | ({"marker": marker} if look.symbol else {})


def _band(line: Line) -> dict[str, Any]:
    return {
        "x": np.r_[line.x, line.x[::-1]].tolist(),
        "y": np.r_[line.y + line.spread, (line.y - line.spread)[::-1]].tolist(),
        "legendgroup": line.look.label,
        "legendrank": 10_000,
        "showlegend": False,
        "mode": "none",
        "fill": "toself",
        "fillcolor": translucent(line.look.colour, 0.12),
        "hoverinfo": "skip",
    }


def _heat(panel: Heat) -> dict[str, Any]:
    return {
        "type": "heatmap",
        "z": panel.values.tolist(),
        "text": [[f"{v:.3f}" if np.isfinite(v) else "" for v in row] for row in panel.values],
        "texttemplate": "%{text}",
        "textfont": {"color": INK},
        "hovertemplate": "%{x}, %{y}: %{z:.4f}<extra></extra>",
        "hoverongaps": False,
        "colorscale": [[0, CELL_COLOURS[0]], [1, CELL_COLOURS[1]]],
        "reversescale": not panel.higher_is_better,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }


def _diagram(diagram: Diagram) -> Spec:
    n_methods, first_name = len(diagram.leaders), 26 + _BAR_GAP * len(diagram.bars)
    overhang, ticks = 0.04 * (n_methods - 1), range(1, n_methods + 1)
    x = [1, n_methods, *(end for tick in ticks for end in (None, tick, tick))]
    traces = [_stroke(x, [0, 0, *[None, 0, -7] * n_methods], "axis")]
    texts = [_text(str(rank), rank, -18) for rank in ticks[:: -(-n_methods // 20)]]
    for leader in diagram.leaders:
        depth = first_name + _NAME_GAP * leader.row
        edge = 1 - overhang if leader.is_left else n_methods + overhang
        name, rank = for_plotly(leader.look.label), f"{leader.rank:.2f}"
        name = f"<b>{name}</b>" if leader.is_control else name
        shown = f"{name}  {rank} " if leader.is_left else f" {rank}  {name}"
        traces.append(_leader(leader, edge, depth))
        texts.append(_text(shown, edge, depth, xanchor="right" if leader.is_left else "left"))
    traces += [_bar(list(bar), 16 + _BAR_GAP * place) for place, bar in enumerate(diagram.bars)]
    top, right = -32, n_methods + overhang
    if (cd := diagram.critical_difference) is not None:
        heights = [_RULER + offset for offset in (-5, 5, 0, 0, -5, 5)]
        traces.append(_stroke([1, 1, 1, 1 + cd, 1 + cd, 1 + cd], heights, "ruler"))
        texts.append(_text(f"CD = {cd:.3f}", 1 + cd / 2, _RULER - 14))
        top, right = _RULER - 28, max(right, 1 + cd + overhang)
    bottom = first_name + _NAME_GAP * max(leader.row for leader in diagram.leaders) + 58
    caption = f"{for_plotly(diagram.title)}<br>{diagram.about_bars}"
    left_margin, right_margin = (
        44 + 7 * max(len(one.look.label) for one in diagram.leaders if one.is_left == side)
        for side in (True, False)
    )
    middle = {"xshift": (right_margin - left_margin) / 2, "font": {"size": 12}}
    texts.append(_text(caption, (1 - overhang + right) / 2, bottom - 18, **middle))
    fixed = {"visible": False, "fixedrange": True}
    return spec(
        traces,
        bottom - top + 16,
        margin={"l": left_margin, "r": right_margin, "t": 8, "b": 8},
        annotations=texts,
        xaxis={**fixed, "range": [1 - overhang, right]},
        yaxis={**fixed, "range": [bottom, top]},
    )


def _text(text: str, x: float, y: float, **settings: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False, "font": {"size": 14}, **settings}


def _stroke(x: list[Any], y: list[Any], name: str) -> dict[str, Any]:
    pen = {"color": NEUTRAL, "width": 1.5}
    return {"x": x, "y": y, "name": name, "mode": "lines", "line": pen, "hoverinfo": "skip"}


def _leader(leader: Leader, edge: float, depth: float) -> dict[str, Any]:
    look = leader.look
    return {
        "x": [leader.rank, leader.rank, edge],
        "y": [0, depth, depth],
        "name": "method",
        "mode": "lines+markers",
        "line": {"color": look.colour, "width": 2},
        "marker": {"symbol": look.symbol, "size": [10, 0, 0], "opacity": 1, "line": {"width": 0}},
        "hovertext": f"{for_plotly(look.label)}: {leader.rank:.3f}",
        "hoverinfo": "text",
    }


def _bar(members: list[Leader], depth: float) -> dict[str, Any]:
    names = "<br>".join(for_plotly(member.look.label) for member in members)
    return {
        "x": [member.rank for member in members],
        "y": [depth] * len(members),
        "name": "group",
        "mode": "lines+markers",
        "line": {"color": _BAR_COLOUR, "width": 5},
        "marker": {"size": 9},
        "hovertext": f"Not told apart:<br>{names}",
        "hoverinfo": "text",
    }
