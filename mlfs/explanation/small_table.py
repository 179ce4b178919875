"""A data set that is small enough to show whole, and to edit."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.dataset import Dataset, dense

_MOST_ROWS, _MOST_COLUMNS = 40, 12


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
