"""What the classifiers see under each protocol. docs/evaluation.md has the full table."""

from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import DEFAULT_SHARE, Rows
from mlfs.information.binning import distinct_values, equal_width_cuts, survey
from mlfs.information.column_layout import Columns, columns_of
from mlfs.information.recoding import recoded
from mlfs.information.scaling import Scaling

PROTOCOLS = {
    "standard": "Classifiers see the original values, and nothing is learnt from test rows.",
    "paper": "Classifiers see bin codes, and test rows are binned on their own range, "
    "as the paper's tables imply.",
}
_PAPER_BINS = 3
_PAPER_SHARES = {"medical": 0.17}


class View(NamedTuple):
    """Ranked features as columns. The first k features take `widths[k - 1]` columns."""

    train: Columns
    test: Columns
    widths: Array


def default_share(dataset: str, protocol: str) -> float:
    # The app calls a second copy "medical (2)".
    name = dataset.casefold().partition(" (")[0]
    return _PAPER_SHARES.get(name, DEFAULT_SHARE) if protocol == "paper" else DEFAULT_SHARE


def view_of(train: Rows, test: Rows, ranking: Array, protocol: str) -> View:
    fitted, held_out = (columns_of(rows.values[:, ranking]) for rows in (train, test))
    if protocol == "standard":
        scaling = Scaling.fit(fitted, train.nominal[ranking], one_hot=True)
        return View(scaling.apply(fitted), scaling.apply(held_out), scaling.widths)
    surveys = [survey(columns, _PAPER_BINS + 1) for columns in (fitted, held_out)]
    distinct = distinct_values(np.hstack([found[0] for found in surveys]), _PAPER_BINS + 1)
    return View(
        _paper_codes(fitted, distinct, *surveys[0][1:]),
        _paper_codes(held_out, distinct, *surveys[1][1:]),
        np.arange(len(ranking)) + 1,
    )


def _paper_codes(columns: Columns, distinct: Array, low: Array, high: Array) -> Columns:
    """`distinct` holds values of training and test rows, and the range is that of these rows."""
    cuts = distinct[:, 1:-1].copy()
    cuts[(distinct[:, 0] == 1) & np.isinf(distinct[:, 1]), 0] = 1
    cuts[has_many := np.isfinite(distinct[:, -1])] = np.inf
    is_cut = has_many & (low < high)
    cuts[is_cut] = equal_width_cuts(low[is_cut, None], high[is_cut, None], _PAPER_BINS)

    def codes(values: Array, column: Array | int) -> Array:
        reached = sum(values >= edges[column] for edges in cuts.T)
        return np.where(np.isnan(values), float(_PAPER_BINS), reached)

    return recoded(columns, cuts[:, 0] > 0, codes, lambda values, j: [codes(values, j)])
