"""Rows from which no method can learn anything."""

import numpy as np

from mlfs.data.dataset import Rows
from mlfs.selection.base import constant_columns


def constancy_notice(rows: Rows) -> str:
    """A sentence if every label or every feature has one value in these rows; or nothing."""
    is_constant = {
        "label": not np.any((rows.Y == 1).any(axis=0) & (rows.Y == 0).any(axis=0)),
        "feature": constant_columns(rows.values).all(),
    }
    kinds = " and every ".join(kind for kind, found in is_constant.items() if found)
    return kinds and (
        f"Every {kinds} has one value in all the rows that are selected on, so no feature tells "
        "anything, and the order of the features means nothing."
    )
