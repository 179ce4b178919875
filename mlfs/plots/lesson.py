"""Pictures for the lesson."""

import html

import numpy as np
import plotly.graph_objects as go

from mlfs.data.dataset import Dataset
from mlfs.explanation.walk import Walk
from mlfs.information.measures import entropy_of_counts
from mlfs.plots import weights
from mlfs.plots.labels import label_colours
from mlfs.plots.style import ACCENT, COST, WARM, axis, coloured, figure


def entropy_curve(count: int, total: int) -> go.Figure:
    def entropy(share: float) -> float:
        return entropy_of_counts(np.array([share, 1 - share]))

    shares, share = np.linspace(0, 1, 101), count / total
    curve = go.Scatter(
        x=shares, y=[entropy(p) for p in shares], line_color=ACCENT, hoverinfo="skip"
    )
    point = go.Scatter(
        x=[share],
        y=[entropy(share)],
        mode="markers+text",
        text=[f"H = {entropy(share):.3f}"],
        textposition="top center",
        marker={"size": 14, "color": WARM},
        hoverinfo="skip",
    )
    x_axis = axis("p, the share of days with the label", tickformat=".0%", range=[-0.08, 1.08])
    return figure(
        [curve, point], 280, xaxis=x_axis, yaxis=axis("Entropy, bits", range=[-0.05, 1.2])
    )


def ratios(walk: Walk, labels: list[int]) -> go.Figure:
    """The ratios after the first pick, on an axis that ends at 1."""
    fig = weights.ratios(walk, 1, "raw", labels, 300, zoom=True)
    fig.data[1].visible = False
    return fig.update_xaxes(title_text="Relevancy Ratio after the first pick")


def label_key(data: Dataset) -> str:
    """HTML that names the colours of a candidates figure shown without the weights beside it."""
    entries = [*zip(data.label_names, label_colours(data), strict=True), ("redundancy", COST)]
    return " &emsp;".join(
        f"{coloured('■', colour)} {html.escape(name)}" for name, colour in entries
    )
