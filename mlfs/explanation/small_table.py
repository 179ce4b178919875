"""A data set that is small enough to show whole, and to edit."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.dataset import Dataset, dense

_MOST_ROWS, _MOST_COLUMNS = 40, 12
_PIXEL = re.compile(r".*\br(\d{1,2}) c(\d{1,2})")


def table_of(data: Dataset) -> dict[str, Any] | None:
    """The training rows by column, features before labels, if they are few and all yes or no."""
    if len(data.train) > _MOST_ROWS or data.n_features + data.n_labels > _MOST_COLUMNS:
        return None
    cells = np.hstack([dense(data.train.values), data.train.Y])
    if not np.isin(cells, (0, 1)).all():
        return None
    return {
        "names": [*data.feature_names, *data.label_names],
        "features": data.n_features,
        "columns": cells.T.astype(int).tolist(),
    }


def edited(data: Dataset, flips: Iterable[tuple[int, int]]) -> Dataset:
    """The set with these cells of its table, each (row, column) from 0, turned over."""
    cells = np.hstack([dense(data.train.values), data.train.Y])
    for row, column in flips:
        cells[row, column] = 1 - cells[row, column]
    values, Y = cells[:, : data.n_features].copy(), cells[:, data.n_features :]
    train = replace(data.train, values=values, Y=Y.astype(data.train.Y.dtype))
    labels = {"labels": -data.n_labels}
    return replace(data, train=train, source=f"{data.name}-edited.csv", options=labels)


def cells_of(data: Dataset) -> pd.DataFrame:
    """The training rows of an edited set, as the file that its `source` names."""
    cells = np.hstack([dense(data.train.values), data.train.Y]).astype(int)
    return pd.DataFrame(cells, columns=[*data.feature_names, *data.label_names])


def grid_of(data: Dataset) -> dict[str, Any] | None:
    """For features that are the pixels of an image, named like "pixel r2 c5": the mean image."""
    found = [_PIXEL.fullmatch(name) for name in data.feature_names]
    places = [(int(match[1]), int(match[2])) for match in found if match]
    width = max((column for _, column in places), default=1)
    if places != [(f // width + 1, f % width + 1) for f in range(data.n_features)]:
        return None
    ink = np.nan_to_num(np.asarray(data.train.values.mean(axis=0))).ravel()
    return {"width": width, "ink": ((ink - ink.min()) / (np.ptp(ink) or 1)).round(2).tolist()}
