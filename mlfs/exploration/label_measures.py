"""How uneven the labels are, and which go together. Every measure is over all rows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri, entr, rel_entr

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.information.measures import label_sets

# Two labels of one row each may agree perfectly by accident, so rarer ones count as this common.
FEWEST_ROWS_OF_A_PAIR = 20
CHANCE = 0.05


def all_labels(data: Dataset) -> Array:
    return np.vstack([rows.Y for rows in (data.train, data.test) if rows])


def summary_of(data: Dataset) -> dict[str, Any]:
    """The sizes and the measures of Charte et al. 2015 and 2019, as plain numbers.

    Label sets and SCUMBLE need every label of a row, so they are over the `complete_rows`.
    A measure is None where no row or label is left for it.
    """
    Y = all_labels(data)
    complete, ratios = _complete(Y), imbalance(Y)
    sizes, present = _label_sets(complete)[1], ~np.isnan(ratios)
    return {
        "rows": data.n_rows,
        "features": data.n_features,
        "labels": data.n_labels,
        "cardinality": data.cardinality,
        "density": data.density,
        "complete_rows": len(complete),
        "label_sets": len(sizes),
        "single_label_sets": int((sizes == 1).sum()),
        "mean_ir": float(ratios[present].mean()) if present.any() else None,
        "scumble": _scumble(complete, ratios) if len(complete) else None,
    }


def imbalance(Y: Array) -> Array:
    """IRLbl: the commonest label's share of its known rows over each label's; NaN if it is 0."""
    shares = (Y == 1).sum(axis=0) / np.maximum((Y == Y).sum(axis=0), 1)
    return shares.max() / np.where(shares > 0, shares, np.nan)


def commonest_sets(Y: Array, count: int) -> list[tuple[Array, int]]:
    """The labels and the number of rows of the commonest label sets."""
    complete = _complete(Y)
    first, sizes = _label_sets(complete)
    largest = np.argsort(-sizes, kind="stable")[:count]
    return [(np.flatnonzero(complete[first[one]]), int(sizes[one])) for one in largest]


def pairs_of(Y: Array) -> pd.DataFrame:
    """Each pair of label numbers, the strongest first, counted on the rows where both are known.

    `shared` is I(a;b) over the mean of H(a) and H(b). `beats_chance` is the G-test, with
    Bonferroni's correction for the number of pairs.
    """
    has, known = (Y == 1).astype(np.float32), (Y == Y).astype(np.float32)
    a, b = np.triu_indices(Y.shape[1], 1)
    both, has_and_known, n = (
        (left.T @ right).astype(float) for left, right in [(has, has), (has, known), (known, known)]
    )
    both, n = both[a, b], np.maximum(n[a, b], 1)
    p, q, pq = has_and_known[a, b] / n, has_and_known[b, a] / n, both / n
    cells = [(pq, p * q), (p - pq, p * (1 - q)), (q - pq, (1 - p) * q)]
    cells.append((1 - p - q + pq, (1 - p) * (1 - q)))
    terms = (rel_entr(seen.clip(0), apart.clip(1e-300)) for seen, apart in cells)
    nats = np.maximum(sum(terms), 0)
    least = _entropy(np.minimum(FEWEST_ROWS_OF_A_PAIR / n, 0.2))
    pairs = {
        "a": a,
        "b": b,
        "together": both.astype(int),
        "lift": pq / np.where(p * q > 0, p * q, np.nan),
        "shared": (nats / np.maximum((_entropy(p) + _entropy(q)) / 2, least)).clip(0, 1),
        "expected": n * p * q,
        "beats_chance": 2 * n * nats > chdtri(1, CHANCE / max(len(a), 1)),
    }
    return pd.DataFrame(pairs).sort_values(
        "shared", ascending=False, kind="stable", ignore_index=True
    )


def _entropy(share: Array) -> Array:
    return entr(share) + entr(1 - share)


def _complete(Y: Array) -> Array:
    return Y[(Y == Y).all(axis=1)] == 1


def _label_sets(Y: Array) -> tuple[Array, Array]:
    """The first row of each label set, and how many rows have it."""
    _, first, sizes = np.unique(label_sets(Y), return_index=True, return_counts=True)
    return first, sizes


def _scumble(Y: Array, ratios: Array) -> float:
    rows, labels = np.nonzero(Y)
    _, rows, counts = np.unique(rows, return_inverse=True, return_counts=True)
    geometric = np.exp(np.bincount(rows, np.log(ratios[labels])) / counts)
    arithmetic = np.bincount(rows, ratios[labels]) / counts
    return float((1 - geometric / arithmetic).clip(0).sum() / len(Y))
