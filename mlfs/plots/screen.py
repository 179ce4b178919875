"""Drawings as Plotly figures."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from mlfs.escaping import for_plotly
from mlfs.plots.drawings import Diagram, Drawing, Heat, Leader, Line, Panel, Panels
from mlfs.plots.style import CELL_COLOURS, INK, NEUTRAL, Spec, axis, named_axis, spec, translucent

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
    return _diagram(drawing) if isinstance(drawing, Diagram) else _panels(drawing)


def _panels(drawing: Panels) -> Spec:
    panels, is_shared = drawing.panels, drawing.shares_y_title
    n_columns = min(len(panels), 3 if is_shared and len(panels) != 4 else 2)
    n_rows = -(-len(panels) // n_columns)
    title = _TITLE * any(panel.title for panel in panels)
    tall = _PANEL + 80 * (n_rows == 1)
    inner = n_rows * tall + (n_rows - 1) * (_UNDER_PANEL + title)
    # Wide enough for tick labels and a y title in a figure of 700 pixels, Plotly's default.
    gap = 0.09 if is_shared else 0.14
    width = (1 - gap * (n_columns - 1)) / n_columns
    traces: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"annotations": []}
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
            own = [_band(line) for line in panel.lines if line.spread is not None]
            own += [_line(line, unlisted.pop(line.look, None)) for line in panel.lines]
        traces += [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in own]
        if panel.title:
            heading = f"<b>{for_plotly(panel.title, 30)}</b>"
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


def _line(line: Line, place_in_legend: int | None) -> dict[str, Any]:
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
        "yhoverformat": ".4f",
    }
    marker = {"symbol": look.symbol, "size": 7, "maxdisplayed": 0 if len(line.x) <= 20 else 10}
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
    bottom = first_name + _NAME_GAP * max(leader.row for leader in diagram.leaders) + 46
    texts.append(_text(for_plotly(diagram.title), (1 + n_methods) / 2, bottom - 14))
    side = 64 + 8 * max(len(leader.look.label) for leader in diagram.leaders)
    fixed = {"visible": False, "fixedrange": True}
    return spec(
        traces,
        bottom - top + 16,
        margin={"l": side, "r": side, "t": 8, "b": 8},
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
