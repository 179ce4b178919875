"""Colours and layout shared by every figure. Mid-tones read on light and dark alike."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from mlfs.escaping import for_plotly, short_names

ACCENT = "#5b63e6"
GOOD = "#1fa187"
NEUTRAL = "#8a90a0"
PALETTE = (
    ACCENT, "#e8833a", GOOD, "#c95fc2", "#3ba7e0", "#c2a01c", "#d9556b", "#76ad3c", "#9a7ce0",
    "#a9744f", "#21b5c4", "#ec7fae", "#4b7fb5", "#5f6b85", "#3d8f5c", "#b04f8f", "#8c9a26",
    "#7a6fb0", "#c9876f", "#4f9a9a",
)  # fmt: skip
# Cells with numbers in them stay light in both themes, so that dark text always reads.
CELL_COLOURS = ("#f1f2f8", "#9299f0")
INK, GRID = "#1c2033", "#e6e8ef"
_AXIS = {"gridcolor": GRID, "linecolor": GRID, "zerolinecolor": GRID, "automargin": True}
# The app's light theme, for figures outside it. In the app, Streamlit's theme overrides this.
TEMPLATE = {
    "layout": {
        "font": {"family": '"Source Sans", Helvetica, Arial, sans-serif', "color": INK},
        "paper_bgcolor": "#ffffff",
        "plot_bgcolor": "#ffffff",
        "colorway": PALETTE,
        "xaxis": {**_AXIS, "showgrid": False},
        "yaxis": _AXIS,
    }
}
# A figure as Plotly's JSON. A report holds these, since making a go.Figure checks every value.
Spec = dict[str, Any]


def translucent(colour: str, opacity: float) -> str:
    return f"rgba({','.join(str(channel) for channel in bytes.fromhex(colour[1:]))},{opacity})"


def named_axis(names: Sequence[str], limit: int = 24, reverse: bool = True) -> dict[str, Any]:
    """An axis with one name at each of 0, 1, 2, ... Names never merge or turn into numbers."""
    ends = [-0.6, len(names) - 0.4]
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [for_plotly(name) for name in short_names(names, limit)],
        "range": ends[::-1] if reverse else ends,
        "automargin": True,
        "tickfont": {"size": 14},
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 12},
        "automargin": True,
        "zeroline": False,
        **settings,
    }


def line_at(x: float, dash: str = "solid") -> dict[str, Any]:
    pen = {"color": NEUTRAL, "width": 1.2, "dash": dash}
    return {"type": "line", "yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 1, "line": pen}


def spec(traces: list[Any], height: int, **layout: Any) -> Spec:
    legend = {"orientation": "h", "yanchor": "bottom", "y": 1.0, "x": 0}
    margin = {"l": 8, "r": 12, "t": 28, "b": 8}
    defaults = {"height": height, "margin": margin, "showlegend": False, "legend": legend}
    return {
        "data": traces,
        "layout": {**defaults, "template": TEMPLATE, "font": {"size": 13}, **layout},
    }


def figure(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    return go.Figure(traces, spec(traces, height, **layout)["layout"])
