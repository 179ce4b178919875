"""Features that are the pixels of an image."""

import re
from typing import Any

import numpy as np

from mlfs.data.dataset import Dataset

_PIXEL = re.compile(r".*\br(\d{1,2}) c(\d{1,2})")


def grid_of(data: Dataset) -> dict[str, Any] | None:
    """For features that are the pixels of an image, named like "pixel r2 c5": the mean image."""
    found = [_PIXEL.fullmatch(name) for name in data.feature_names]
    places = [(int(match[1]), int(match[2])) for match in found if match]
    width = max((column for _, column in places), default=1)
    if places != [(f // width + 1, f % width + 1) for f in range(data.n_features)]:
        return None
    ink = np.nan_to_num(np.asarray(data.train.values.mean(axis=0))).ravel()
    return {"width": width, "ink": ((ink - ink.min()) / (np.ptp(ink) or 1)).round(2).tolist()}
