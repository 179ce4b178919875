"""Figures of a comparison: curves, sensitivity, agreement, and each label's score."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mlfs.atomic import write_atomically
from mlfs.errors import InputError
from mlfs.evaluation.metrics import PAPER_METRICS
from mlfs.plots.panels import Names, curve_panels, sensitivity_panels
from mlfs.plots.screen import figure_of
from mlfs.plots.style import CELL_COLOURS, INK, figure, named_axis
from mlfs.selection.registry import title_of
from mlfs.statistics.standings import REFERENCES
from mlfs.study.results import NO_FEATURES, Results

MOST_ROWS = 25


def curves(
    results: Results,
    dataset: Names = None,
    metrics: Sequence[str] = PAPER_METRICS,
    *,
    as_share: bool = False,
) -> go.Figure:
    """Performance against k, with a panel for each data set and metric.

    `dataset` is a name, a list of names, or None for all. Bands are ± one standard deviation
    across splits. `as_share` shows k as a share of the features.
    """
    return figure_of(curve_panels(results, dataset, metrics, as_share))


def sensitivity(
    results: Results,
    parameter: str | Sequence[str],
    metric: str = "macro_f1",
    datasets: Names = None,
) -> go.Figure:
    """A metric's mean over k against a swept parameter, or against two as a heat map.

    There is a panel for each of `datasets`, by default all. Values stand evenly spaced, and bands
    are ± one standard deviation across splits.
    """
    return figure_of(sensitivity_panels(results, parameter, metric, datasets))


def to_pdf(
    figure: go.Figure, path: str | Path | None = None, *, width: float | None = None
) -> bytes:
    """A figure from this package as a vector PDF, which is also written to `path` if given.

    It is drawn afresh for print, so changes made to the Plotly figure do not carry over. `width`
    is in inches: by default a column's 3.4, or a page's 7 for over four panels or many methods.
    """
    # Imported here because Matplotlib is slow to import and most runs never need it.
    from mlfs.plots.pdf import file_of

    if (drawing := getattr(figure, "_drawing", None)) is None:
        raise InputError(
            "Give a figure made by curves, sensitivity, standings or critical_difference."
        )
    content = file_of(drawing, width)
    if path is not None:
        write_atomically(Path(path), content)
    return content


def agreement(shares: pd.DataFrame) -> go.Figure:
    """From `Results.agreement`."""
    shares = shares[:MOST_ROWS]
    is_binary = shares.isin([0, 1]).to_numpy().all()
    text = shares.map(lambda share: "" if not share else "✓" if is_binary else f"{share:.0%}")
    return _by_method(shares, text, {"colorscale": CELL_COLOURS, "zmin": 0, "zmax": 1})


def label_scores(f1: pd.DataFrame, floor: pd.Series) -> go.Figure:
    """From `Results.label_f1` and `label_floor`: each F1, shaded by its lead over the floor."""
    floor = floor.sort_values(ascending=False, kind="stable")
    gain = f1.sub(floor, axis=0)
    shown = pd.concat([floor.rename(NO_FEATURES), f1], axis=1).rename(columns=REFERENCES)
    reach = max(np.nanmax(gain.abs().to_numpy(), initial=0), 0.01)
    scale = {"colorscale": ["#ee93a3", CELL_COLOURS[0], "#6fcdb6"], "zmin": -reach, "zmax": reach}
    shown = shown.loc[floor.index]
    texts = shown.map(lambda value: "" if np.isnan(value) else f"{value:.2f}")
    return _by_method(shown.sub(floor, axis=0).fillna(0), texts, scale)


def _by_method(values: pd.DataFrame, text: pd.DataFrame, scale: dict[str, object]) -> go.Figure:
    heat = go.Heatmap(
        z=values.to_numpy(),
        text=text.to_numpy(),
        texttemplate="%{text}",
        textfont={"size": 12, "color": INK},
        hovertemplate="%{y}, %{x}: %{text}<extra></extra>",
        xgap=2,
        ygap=2,
        showscale=False,
        **scale,
    )
    methods = named_axis([title_of(method) for method in values.columns], reverse=False)
    rows = named_axis(list(values.index), 34)
    return figure([heat], 90 + 24 * len(values), xaxis={**methods, "side": "top"}, yaxis=rows)
