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
    """Counts the rows that agree on the bins of every pick so far, where a label is known.

    A row that agrees with no other seems explained whatever its labels, so rows are too few
    once such rows hold over a tenth of a label's entropy.
    """
    rows = binned.data.train
    n_rows, n_labels = rows.Y.shape
    has, unknown = (
        sparse.csr_array(cells, dtype=float) for cells in (rows.Y == 1, np.isnan(rows.Y))
    )
    positives, known = has.sum(axis=0), n_rows - unknown.sum(axis=0)
    surprise = -np.log(np.maximum([known - positives, positives], 1) / np.maximum(known, 1))
    whole = (known - positives) * surprise[0] + positives * surprise[1]
    doubt, in_lone_rows, group = [whole], [0 * whole], np.zeros(n_rows, np.int64)
    for pick in picks.tolist():
        codes = binned.binning.codes(rows.column(pick), pick)
        _, group, sizes = np.unique(
            group * (int(codes.max()) + 1) + codes, return_inverse=True, return_counts=True
        )
        members = sparse.csr_array((np.ones(n_rows), (group, np.arange(n_rows))))
        with_label, without_answer = (members @ has).tocoo(), (members @ unknown).tocoo()
        yes, size = with_label.data, sizes[with_label.row]
        if without_answer.nnz and with_label.nnz:
            size = size - without_answer.tocsr()[with_label.row, with_label.col]
        mixed = -xlogy(yes, yes / size) - xlogy(size - yes, 1 - yes / size)
        doubt.append(np.bincount(with_label.col, mixed, n_labels))
        # Unknown labels empty some groups of one row, and leave one row of some larger ones.
        before = sizes[without_answer.row]
        change = (before - without_answer.data == 1) * 1 - (before == 1)
        lone = (sizes == 1).sum() + np.bincount(without_answer.col, change, n_labels)
        lone_yes = np.bincount(with_label.col, size == 1, n_labels)
        in_lone_rows.append((lone - lone_yes) * surprise[0] + lone_yes * surprise[1])
    share = np.array(doubt) / np.where(whole > 0, whole, np.inf)
    return Left(share, (np.array(in_lone_rows) <= MOST_IN_LONE_ROWS * whole).sum(axis=0))
