"""Features on a common scale, learnt from training rows alone, for distances and classifiers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from mlfs.arrays import Array
from mlfs.information.columns import Columns, stack

# Shifting a negative minimum to 0 fills a sparse column. Past this size, sparse data is only
# divided by its range, which leaves all distances as they are.
_MOST_CELLS_TO_FILL = 50_000_000

Encoder = Callable[[Array], list[Array]]


@dataclass(frozen=True)
class Scaling:
    """Numeric features go to their training range, with missing values at the training mean."""

    features: Array
    encoders: list[Encoder]
    # The number of output columns that the first 1, 2, ... features take.
    widths: Array

    @classmethod
    def fit(
        cls, train: Columns, nominal: Array, features: Iterable[int], *, one_hot: bool
    ) -> "Scaling":
        """Without `one_hot`, a nominal feature keeps its codes and gets one more for missing."""
        chosen = np.fromiter(features, dtype=np.int64)
        is_sparse = len(train.values) < train.n_rows * train.n_columns
        shift = not is_sparse or train.n_rows * len(chosen) <= _MOST_CELLS_TO_FILL
        categories = _one_hot if one_hot else _own_codes
        encoders = [
            categories(train.dense(feature))
            if nominal[feature]
            else _unit_range(train.dense(feature), shift)
            for feature in chosen
        ]
        widths = np.cumsum([len(encode(np.empty(0))) for encode in encoders], dtype=np.int64)
        return cls(chosen, encoders, widths)

    def apply(self, columns: Columns) -> Columns:
        pairs = zip(self.features, self.encoders, strict=True)
        encoded = (out for feature, encode in pairs for out in encode(columns.dense(feature)))
        return stack(encoded, columns.n_rows)


def scale_all(columns: Columns, nominal: Array) -> Columns:
    """One column per feature, for methods that count a nominal difference as 0 or 1."""
    return Scaling.fit(columns, nominal, range(columns.n_columns), one_hot=False).apply(columns)


def _unit_range(train: Array, shift: bool) -> Encoder:
    present = train[~np.isnan(train)]
    if present.size == 0 or present.min() == present.max():
        return lambda values: [np.zeros(len(values))]
    mean, span = present.mean(), np.ptp(present)
    origin = present.min() if shift else 0.0
    return lambda values: [(np.where(np.isnan(values), mean, values) - origin) / span]


def _one_hot(train: Array) -> Encoder:
    seen, counts = np.unique(train[~np.isnan(train)], return_counts=True)
    if len(seen) < 2:
        return lambda values: [np.zeros(len(values))]
    commonest = seen[counts.argmax()]
    # One column serves two categories, so a 0/1 feature means the same in every file format.
    shown = seen[1:] if len(seen) == 2 else seen
    return lambda values: [
        (np.where(np.isnan(values), commonest, values) == code).astype(float) for code in shown
    ]


def _own_codes(train: Array) -> Encoder:
    missing = np.nanmax(train, initial=0) + 1
    return lambda values: [np.where(np.isnan(values), missing, values)]
