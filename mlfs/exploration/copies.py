"""Groups of features that are near copies, found without a matrix of all pairs."""

import numpy as np
from scipy.stats import spearmanr

from mlfs.arrays import Array
from mlfs.compute.threads import one_blas_thread
from mlfs.evaluation.splits import sample_of
from mlfs.exploration.held_out import MOST_ROWS
from mlfs.exploration.relevance import Relevance
from mlfs.information.column_layout import Columns, columns_of
from mlfs.information.scaling import scale_all
from mlfs.progress import tracked
from mlfs.selection.base import order_by

LEAST_CORRELATION = 0.9
# What two yes/no features that correlate at 0.9 share. Categories have no correlation.
LEAST_SHARED = 0.7
# In 64 random directions, a correlation of 0.9 falls under 0.72 once in 100,000 pairs.
_DIRECTIONS, _LEAST_IN_SKETCH = 64, 0.72
_PAIRS_AT_ONCE = 2**21


@one_blas_thread()
def copy_groups(relevance: Relevance) -> list[list[int]]:
    """Each group starts with its most relevant feature, and the others are near copies of that."""
    binned, info = relevance.binned, relevance.info
    rows, entropy = binned.data.train, info.feature_entropy
    values = rows.values[sample_of(len(rows), MOST_ROWS, 0)]
    columns = scale_all(columns_of(values), rows.nominal)
    # The sketch's rows follow `order`, so that each feature is only held against later ones.
    order = order_by(info.total_relevance, entropy <= 0)[: np.count_nonzero(entropy > 0)]
    sketch, is_free = _sketch(columns)[order], np.ones(len(order), bool)
    groups, stride = [], _PAIRS_AT_ONCE // max(len(order), 1) + 1
    for first in tracked(starts := range(0, len(order), stride), len(starts)):
        is_near = np.abs(sketch[first : first + stride] @ sketch[first:].T) > _LEAST_IN_SKETCH
        for place, near in enumerate(is_near, first):
            if not is_free[place]:
                continue
            feature, is_free[place] = order[place], False
            if rows.nominal[feature]:
                shared = info.redundancy(feature) / np.maximum(entropy, entropy[feature])
                copies = np.flatnonzero(is_free & (shared[order] >= LEAST_SHARED)).tolist()
            else:
                copies = [
                    other
                    for other in (first + np.flatnonzero(near & is_free[first:])).tolist()
                    if not rows.nominal[order[other]]
                    and _agree(columns, feature, order[other], binned.is_cut(feature))
                ]
            if copies:
                is_free[copies] = False
                groups.append(order[[place, *copies]].tolist())
    return groups


def _sketch(columns: Columns) -> Array:
    """A short unit vector for each feature. The product of two estimates their correlation."""
    directions = np.random.default_rng(0).standard_normal((columns.n_rows, _DIRECTIONS))
    # Centring the directions centres the features, which can so stay sparse.
    sketch = columns.by_row().T @ (directions - directions.mean(axis=0))
    return (sketch / np.linalg.norm(sketch, axis=1, keepdims=True).clip(1e-9)).astype(np.float32)


def _agree(columns: Columns, one: int, other: int, has_outliers: bool) -> bool:
    """One outlier in the same row makes any two features correlate, but not their ranks."""
    a, b = columns.dense(one), columns.dense(other)
    if min(np.ptp(a), np.ptp(b)) == 0 or abs(np.corrcoef(a, b)[0, 1]) < LEAST_CORRELATION:
        return False
    return not has_outliers or abs(spearmanr(a, b).statistic) >= LEAST_CORRELATION
