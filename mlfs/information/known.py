"""Which labels are known on which rows. Y holds NaN where a label is unknown."""

import numpy as np

from mlfs.arrays import Array


def signs_of(Y: Array) -> Array:
    """1 for yes, -1 for no and 0 for unknown, as kernels take labels."""
    return np.subtract(Y == 1, Y == 0, dtype=np.int8, order="C")


def known_groups(Y: Array) -> list[tuple[Array, Array]]:
    """Labels that are known on the same rows: a mask of those rows, and the labels' indices."""
    known, groups = ~np.isnan(Y.T), dict[bytes, list[int]]()
    for label, rows in enumerate(np.packbits(known, axis=1)):
        groups.setdefault(rows.tobytes(), []).append(label)
    return [(known[labels[0]].copy(), np.array(labels)) for labels in groups.values()]
