"""Figures of a comparison: curves, agreement, and the gain for each label."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from mlfs.escaping import for_plotly
from mlfs.evaluation.metrics import PAPER_METRICS, metric_named
from mlfs.plots.looks import looks_of
from mlfs.plots.style import NEUTRAL, axis, figure, named_axis, translucent
from mlfs.selection.registry import title_of
from mlfs.study.results import ALL_FEATURES, Results

MOST_ROWS = 25
# Cells with numbers in them stay light in both themes, so that dark text always reads.
_BLANK = "#f1f2f8"


def curves(
    results: Results,
    dataset: str,
    metrics: Sequence[str] = PAPER_METRICS,
    *,
    as_share: bool = False,
) -> go.Figure:
    """Performance against k, one panel per metric. Bands are ± one standard deviation over folds.

    `as_share` shows k as a share of the features.
    """
    data = results._dataset(dataset)
    metrics = [metrics] if isinstance(metrics, str) else metrics
    n_columns = min(len(metrics), 2)
    n_rows = -(-len(metrics) // n_columns)
    fig = make_subplots(n_rows, n_columns, horizontal_spacing=0.09, vertical_spacing=0.26 / n_rows)
    rows = results.curves[results.curves["dataset"] == dataset]
    points = rows.groupby(["metric", "method", "k"], sort=False)["value"]
    spread = pd.DataFrame({"mean": points.mean(), "std": points.std(ddof=0)}).sort_index()
    reference = (
        results.baseline[results.baseline["dataset"] == dataset].groupby("metric")["value"].mean()
    )
    ends = results.settings.ks_for(data)[[0, -1]]
    unit = data.n_features if as_share else 1
    for panel, metric in enumerate(metrics):
        traces = [
            trace
            for method in pd.unique(rows["method"])
            for trace in _method_traces(method, results, spread.loc[metric, method], unit)
        ]
        if metric in reference:
            traces.append(_reference_line((ends / unit).tolist(), reference[metric]))
        for trace in traces:
            trace.showlegend = panel == 0 and trace.fill is None
        place = {"row": panel // n_columns + 1, "col": panel % n_columns + 1}
        if traces:
            fig.add_traces(traces, place["row"], place["col"])
        k_title = "k, as a share of the features" if as_share else "k, features selected"
        fig.update_xaxes(axis(k_title, tickformat=".0%" if as_share else "d"), **place)
        if not as_share and ends[1] - ends[0] < 8:
            fig.update_xaxes(dtick=1, **place)
        fig.update_yaxes(axis(metric_named(metric).axis_title), **place)
    return fig.update_layout(
        height=70 + 290 * n_rows + 70 * (n_rows == 1),
        margin={"l": 76, "r": 12, "t": 40, "b": 8},
        legend={"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0},
        font_size=13,
        hovermode="x unified",
    )


def _method_traces(
    method: str, results: Results, spread: pd.DataFrame, unit: int
) -> list[go.Scatter]:
    look, x = looks_of(results.methods)[method], spread.index.to_numpy() / unit
    mean, std = spread["mean"].to_numpy(), spread["std"].to_numpy()
    line = go.Scatter(
        x=x,
        y=mean,
        name=for_plotly(look.label),
        legendgroup=method,
        mode="lines+markers",
        line={"color": look.colour, "dash": look.dash, "width": 3 if method == "wfrfs" else 1.8},
        marker={"symbol": look.symbol, "size": 7, "maxdisplayed": 0 if len(x) <= 20 else 10},
        yhoverformat=".4f",
    )
    if not results.settings.folds:
        return [line]
    band = go.Scatter(
        x=np.r_[x, x[::-1]],
        y=np.r_[mean + std, (mean - std)[::-1]],
        legendgroup=method,
        mode="none",
        fill="toself",
        fillcolor=translucent(look.colour, 0.12),
        hoverinfo="skip",
    )
    return [band, line]


def _reference_line(ends: Sequence[float], value: float) -> go.Scatter:
    return go.Scatter(
        x=ends if ends[0] < ends[1] else [ends[0] * 0.5, ends[0] * 1.5],
        y=[value, value],
        name=ALL_FEATURES,
        legendgroup=ALL_FEATURES,
        mode="lines",
        line={"color": NEUTRAL, "dash": "dash", "width": 1.5},
        yhoverformat=".4f",
    )


def agreement(shares: pd.DataFrame) -> go.Figure:
    """From `Results.agreement`."""
    shares = shares[:MOST_ROWS]
    is_binary = shares.isin([0, 1]).to_numpy().all()
    text = shares.map(lambda share: "" if not share else "✓" if is_binary else f"{share:.0%}")
    return _by_method(shares, text, {"colorscale": [_BLANK, "#a5abf3"], "zmin": 0, "zmax": 1})


def label_gain(f1: pd.DataFrame, against: str) -> go.Figure:
    """From `Results.label_f1`: each method's F1 less that of the column `against`."""
    gain = f1.drop(columns=against).sub(f1[against], axis=0)
    widest = gain.abs().max(axis=1).nlargest(MOST_ROWS).index
    gain = gain[gain.index.isin(widest)]
    reach = max(np.nanmax(gain.abs().to_numpy(), initial=0), 0.01)
    scale = ["#ee93a3", _BLANK, "#6fcdb6"]
    return _by_method(
        gain, gain.map("{:+.2f}".format), {"colorscale": scale, "zmin": -reach, "zmax": reach}
    )


def _by_method(values: pd.DataFrame, text: pd.DataFrame, scale: dict[str, object]) -> go.Figure:
    heat = go.Heatmap(
        z=values.to_numpy(),
        text=text.to_numpy(),
        texttemplate="%{text}",
        textfont={"size": 12, "color": "#1c2033"},
        hovertemplate="%{y}, %{x}: %{z:.3f}<extra></extra>",
        xgap=2,
        ygap=2,
        showscale=False,
        **scale,
    )
    methods = named_axis([title_of(method) for method in values.columns], reverse=False)
    rows = named_axis(list(values.index), 34)
    return figure([heat], 90 + 24 * len(values), xaxis={**methods, "side": "top"}, yaxis=rows)
