"""Figures of what the features picked so far achieve on test rows."""

import plotly.graph_objects as go

from mlfs.data.dataset import Dataset
from mlfs.evaluation.curves import Curve
from mlfs.evaluation.metrics import METRICS
from mlfs.plots.labels import label_axis, label_colours
from mlfs.plots.style import ACCENT, NEUTRAL, PREVIOUS, axis, figure
from mlfs.plots.weights import STEP_AXIS


def so_far(curve: Curve, step: int, metric: str) -> go.Figure:
    values = curve.metrics[metric]
    hover = "k = %{x}: %{y:.4f}<extra></extra>"
    whole = go.Scatter(
        x=curve.ks, y=values, mode="lines", line={"color": NEUTRAL, "width": 1}, hovertemplate=hover
    )
    reached = go.Scatter(
        x=curve.ks[:step],
        y=values[:step],
        mode="lines+markers",
        line={"color": ACCENT, "width": 3},
        marker_size=[0] * (step - 1) + [12],
        hovertemplate=hover,
    )
    return figure(
        [whole, reached], 360, xaxis=axis(STEP_AXIS), yaxis=axis(METRICS[metric].axis_title)
    )


def by_label(data: Dataset, curve: Curve, step: int, labels: list[int]) -> go.Figure:
    colours, places = label_colours(data), list(range(len(labels)))
    now = go.Bar(
        x=curve.label_f1[step - 1, labels],
        orientation="h",
        marker_color=[colours[label] for label in labels],
        hovertemplate="%{y}: %{x:.3f}<extra></extra>",
        showlegend=False,
    )
    before = go.Scatter(
        x=curve.label_f1[step - 2, labels] if step > 1 else [None],
        y=places,
        mode="markers",
        name="previous step",
        marker=PREVIOUS,
    )
    names = label_axis(data, labels)
    scores = axis("F1 of each label (higher is better)", range=[-0.02, 1.02])
    return figure([now, before], 360, showlegend=True, xaxis=scores, yaxis=names)
