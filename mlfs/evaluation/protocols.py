"""What the classifiers see under each protocol. docs/evaluation.md has the full table."""

from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import DEFAULT_SHARE, Rows
from mlfs.information.binning import equal_width_codes
from mlfs.information.columns import Columns, columns_of, stack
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
    ranks = range(len(ranking))
    if protocol == "standard":
        scaling = Scaling.fit(fitted, train.nominal[ranking], ranks, one_hot=True)
        return View(scaling.apply(fitted), scaling.apply(held_out), scaling.widths)
    return View(_paper_codes(fitted, held_out), _paper_codes(held_out, fitted), np.array(ranks) + 1)


def _paper_codes(columns: Columns, other_rows: Columns) -> Columns:
    def codes(values: Array, others: Array) -> Array:
        both = np.concatenate([values, others])
        distinct = np.unique(both[~np.isnan(both)])
        if len(distinct) > _PAPER_BINS:
            return equal_width_codes(values, _PAPER_BINS)
        kept = values if set(distinct) <= {0, 1} else np.searchsorted(distinct, values)
        return np.where(np.isnan(values), float(_PAPER_BINS), kept)

    coded = (codes(columns.dense(j), other_rows.dense(j)) for j in range(columns.n_columns))
    return stack(coded, columns.n_rows)
