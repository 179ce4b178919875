"""For MFNMI: one training row's margins, and the rows within its radius on each feature."""

import numpy as np

from mlfs.arrays import Array
from mlfs.explanation.player_data import Plain
from mlfs.explanation.walk import Walk
from mlfs.information.column_layout import columns_of
from mlfs.information.distances import TIE
from mlfs.information.neighbourhood import margins
from mlfs.information.scaling import scale_all
from mlfs.selection.greedy.mfnmi import MFNMI

_BARS = 24


def neighbourhood_of(walk: Walk, frames: Plain, row: int | None = None) -> Plain | None:
    """`row` counts from 1. None is one with a middling radius, among those that have one."""
    if not isinstance(walk.selector, MFNMI):
        return None
    train, radii = walk.data.train, walk.selector.radius_
    middling = np.argsort(radii, kind="stable")[-1 - np.count_nonzero(radii) // 2]
    at = int(middling) if row is None else row - 1
    scaled = scale_all(columns_of(train.values), train.nominal)
    found = margins(scaled, train.nominal, train.Y, np.array([at]))
    by_label = {
        name: [round(v, 3) if np.isfinite(v) else None for v in values[0, frames["labelIds"]]]
        for name, values in zip(("hit", "miss", "margins"), found, strict=True)
    }
    return {
        "row": at + 1,
        "radius": float(radii[at]),
        "viewpoint": walk.selector.viewpoint,
        **by_label,
        "features": {
            feature: _histogram(scaled.dense(feature), at, radii[at], train.nominal[feature])
            for feature in frames["features"]
        },
    }


def _histogram(values: Array, row: int, radius: float, is_nominal: bool) -> Plain:
    gaps = np.abs(values - values[row])
    inside = (np.minimum(gaps, 1) if is_nominal else gaps) <= radius + TIE
    edges = np.histogram_bin_edges(values, _BARS)
    return {
        "inside": np.histogram(values[inside], edges)[0].tolist(),
        "outside": np.histogram(values[~inside], edges)[0].tolist(),
    }
