"""Figures of a data set: its labels, and how a feature is binned."""

import numpy as np
import plotly.graph_objects as go

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.escaping import for_plotly
from mlfs.information.bin_names import interval_names
from mlfs.information.diagnostics import BinnedData, co_occurrence, largest_and_rest
from mlfs.plots.style import ACCENT, GOOD, SEQUENTIAL, axis, figure, line_at, named_axis

MOST_LABELS = 20
_MOST_BARS = 30


def commonest_labels(data: Dataset) -> Array:
    return np.argsort(-data.label_counts, kind="stable")[:MOST_LABELS]


def _height(n_labels: int) -> int:
    return max(300, 130 + 20 * n_labels)


def label_frequencies(data: Dataset) -> go.Figure:
    labels = commonest_labels(data)
    names, counts = [data.label_names[label] for label in labels], data.label_counts[labels]
    bars = go.Bar(
        x=counts,
        orientation="h",
        marker_color=ACCENT,
        text=[f"{count / data.n_rows:.0%}" for count in counts],
        textposition="outside",
        hovertext=[for_plotly(name) for name in names],
        hovertemplate="%{hovertext}: %{x} rows<extra></extra>",
    )
    rows = axis("Rows with the label", range=[0, max(counts[0], 1) * 1.14])
    return figure([bars], _height(len(labels)), xaxis=rows, yaxis=named_axis(names))


def label_co_occurrence(data: Dataset) -> go.Figure:
    labels = commonest_labels(data)
    names, counts = [data.label_names[label] for label in labels], co_occurrence(data, labels)
    shares = counts / np.maximum(counts.diagonal(), 1)[:, None]
    np.fill_diagonal(shares, np.nan)
    shown = [for_plotly(name) for name in names]
    heat = go.Heatmap(
        z=shares,
        zmin=0,
        zmax=max(np.nanmax(shares, initial=0), 0.01),
        colorscale=SEQUENTIAL,
        xgap=2,
        ygap=2,
        colorbar={"tickformat": ".0%", "thickness": 12},
        texttemplate="%{text}",
        text=[
            ["" if np.isnan(s) or len(labels) > 10 else f"{s:.0%}" for s in row] for row in shares
        ],
        hovertext=[[f"of rows with {a} also have {b}" for b in shown] for a in shown],
        hovertemplate="%{z:.0%} %{hovertext}<extra></extra>",
        hoverongaps=False,
    )
    columns = axis("… the share that also have", **named_axis(names, 18, reverse=False))
    rows = axis("Of the rows with …", **named_axis(names))
    return figure([heat], _height(len(labels)), xaxis=columns, yaxis=rows)


def feature_bins(binned: BinnedData, feature: int) -> go.Figure:
    if not binned.is_cut(feature):
        sizes = largest_and_rest(binned.bin_sizes(feature), _MOST_BARS)
        bars = go.Bar(y=sizes.to_numpy(), marker_color=ACCENT, text=sizes.to_numpy(), hoverinfo="y")
        values = axis("Value, kept as a category", **named_axis(list(sizes.index), reverse=False))
        return figure([bars], 280, xaxis=values, yaxis=axis("Training rows"))
    column, cuts = binned.data.train.column(feature), binned.binning.cuts[feature]
    present = column[~np.isnan(column)]
    edges = np.histogram_bin_edges(present, 12 * (len(cuts) + 1))
    codes = binned.binning.codes(present, feature)
    is_date = binned.data.features[feature].is_date
    names = interval_names(cuts, present, is_date)
    # Plotly takes dates as milliseconds.
    scale = 1000 if is_date else 1
    traces = [
        go.Bar(
            x=scale * (edges[:-1] + edges[1:]) / 2,
            y=np.histogram(present[codes == code], edges)[0],
            marker_color=(ACCENT, GOOD)[code % 2],
            hovertemplate=f"%{{y}} rows near %{{x}}<br>in the bin {names[code]}<extra></extra>",
        )
        for code in np.unique(codes)
    ]
    return figure(
        traces,
        280,
        barmode="stack",
        bargap=0.05,
        shapes=[line_at(scale * cut, dash="dash") for cut in cuts],
        xaxis=axis(
            for_plotly(binned.data.feature_names[feature], 60),
            type="date" if is_date else "linear",
            exponentformat="none" if 1e-6 < np.abs(edges).max() < 1e12 else "e",
        ),
        yaxis=axis("Training rows"),
    )
