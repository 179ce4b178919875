"""Made-up data with the shapes of the field's largest sets."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlfs.arrays import Array, Matrix


class Shape(NamedTuple):
    n_rows: int
    n_features: int
    n_labels: int
    words_per_row: float
    labels_per_row: float
    is_binary: bool


SHAPES = {
    "28,000 x 500 binary, 22 labels": Shape(28_000, 500, 22, 45, 2.2, True),
    "16,000 x 500 binary, 1,000 labels": Shape(16_000, 500, 1000, 18, 19, True),
    "5,000 x 50,000 sparse, 20 labels": Shape(5000, 50_000, 20, 100, 2, False),
}


def texts(shape: Shape) -> tuple[Matrix, Array]:
    """Words and labels of falling frequency. A third of a row's words come from its labels."""
    random = np.random.default_rng(0)

    def falling(size: int) -> Array:
        shares = 1 / (np.arange(size) + size / 20)
        return shares / shares.sum()

    Y = random.random((shape.n_rows, shape.n_labels)) < shape.labels_per_row * falling(
        shape.n_labels
    )
    topics = random.choice(shape.n_features, (shape.n_labels, 30))
    rows, labels = np.nonzero(Y)
    told = random.integers(len(rows), size=int(shape.n_rows * shape.words_per_row / 3))
    common = random.choice(shape.n_features, 2 * len(told), p=falling(shape.n_features))
    rows = np.r_[rows[told], random.integers(shape.n_rows, size=len(common))]
    words = np.r_[topics[labels[told], random.integers(30, size=len(told))], common]
    places = rows.astype(np.int32), words.astype(np.int32)
    X = sparse.csr_array((random.random(len(rows)), places), shape[:2])
    if shape.is_binary:
        X.data[:] = 1
    return X, Y.astype(np.int8)
