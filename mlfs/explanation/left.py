"""What is left of each label given all the picks together: H(l|S)/H(l)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from mlfs.arrays import Array
from mlfs.information.diagnostics import BinnedData

MOST_IN_LONE_ROWS = 0.1


class Left(NamedTuple):
    """`share` is (steps + 1) x labels. From step `too_few_from[label]` on, it is too low."""

    share: Array
    too_few_from: Array


def left_of(binned: BinnedData, picks: Array) -> Left:
    """Counts the rows that agree on the bins of every pick so far.

    A row that agrees with no other seems explained whatever its labels, so rows are too few
    once such rows hold over a tenth of a label's entropy.
    """
    rows = binned.data.train
    Y, n_rows = sparse.csr_array(rows.Y.astype(float)), len(rows)
    positives = rows.Y.sum(axis=0)
    surprise = -np.log(np.maximum([n_rows - positives, positives], 1) / n_rows)
    whole = (n_rows - positives) * surprise[0] + positives * surprise[1]
    doubt, in_lone_rows, cell = [whole], [0 * whole], np.zeros(n_rows, np.int64)
    for pick in picks.tolist():
        codes = binned.binning.codes(rows.column(pick), pick)
        _, cell, sizes = np.unique(
            cell * (int(codes.max()) + 1) + codes, return_inverse=True, return_counts=True
        )
        with_label = (sparse.csr_array((np.ones(n_rows), (cell, np.arange(n_rows)))) @ Y).tocoo()
        yes, size = with_label.data, sizes[with_label.row]
        mixed = -xlogy(yes, yes / size) - xlogy(size - yes, 1 - yes / size)
        doubt.append(np.bincount(with_label.col, mixed, len(whole)))
        lone = np.bincount(with_label.col, size == 1, len(whole))
        in_lone_rows.append(((sizes == 1).sum() - lone) * surprise[0] + lone * surprise[1])
    share = np.array(doubt) / np.where(whole > 0, whole, np.inf)
    return Left(share, (np.array(in_lone_rows) <= MOST_IN_LONE_ROWS * whole).sum(axis=0))
