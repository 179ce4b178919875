"""What is left of each label given all the picks together: H(l|S)/H(l)."""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from mlfs.arrays import Array
from mlfs.information.diagnostics import BinnedData

MOST_IN_LONE_ROWS = 0.1


class Left(NamedTuple):
    """`share` is (steps + 1) x labels. From step `too_few_from[label]` on, it is too low."""

    share: Array
    too_few_from: Array


def left_of(binned: BinnedData, picks: Array) -> Left:
    """Counts the rows that agree on the bins of every pick so far, where a label is known.

    A row that agrees with no other seems explained whatever its labels, so rows are too few
    once such rows hold over a tenth of a label's entropy.
    """
    rows = binned.data.train
    n_rows, n_labels = rows.Y.shape
    has, unknown = np.nonzero(rows.Y == 1), np.nonzero(np.isnan(rows.Y))
    positives, known = (rows.Y == 1).sum(axis=0), (~np.isnan(rows.Y)).sum(axis=0)
    surprise = -np.log(np.maximum([known - positives, positives], 1) / np.maximum(known, 1))
    whole = (known - positives) * surprise[0] + positives * surprise[1]
    doubt, in_lone_rows, group = [whole], [0 * whole], np.zeros(n_rows, np.int64)
    for pick in picks.tolist():
        codes = binned.binning.codes(rows.column(pick), pick)
        _, group, sizes = np.unique(
            group * (int(codes.max()) + 1) + codes, return_inverse=True, return_counts=True
        )
        # A cell is a group and a label, as one number.
        (cells, yes), (gap_cells, gaps) = (
            np.unique(group[row] * n_labels + label, return_counts=True)
            for row, label in (has, unknown)
        )
        size = sizes[cells // n_labels]
        _, at, gap_at = np.intersect1d(cells, gap_cells, assume_unique=True, return_indices=True)
        size[at] -= gaps[gap_at]
        mixed = -xlogy(yes, yes / size) - xlogy(size - yes, 1 - yes / size)
        doubt.append(np.bincount(cells % n_labels, mixed, n_labels))
        # Unknown labels empty some groups of one row, and leave one row of some larger ones.
        before = sizes[gap_cells // n_labels]
        change = (before - gaps == 1) * 1 - (before == 1)
        lone = (sizes == 1).sum() + np.bincount(gap_cells % n_labels, change, n_labels)
        lone_yes = np.bincount(cells % n_labels, size == 1, n_labels)
        in_lone_rows.append((lone - lone_yes) * surprise[0] + lone_yes * surprise[1])
    share = np.array(doubt) / np.where(whole > 0, whole, np.inf)
    return Left(share, (np.array(in_lone_rows) <= MOST_IN_LONE_ROWS * whole).sum(axis=0))
