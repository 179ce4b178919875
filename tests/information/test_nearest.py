"""The one-pass search against a stable sort of all distances."""

import numpy as np
import pytest

from mlfs.information.column_layout import stack
from mlfs.information.nearest import Search

VALUES = {
    "bits": lambda random, shape: np.ones(shape),
    "codes": lambda random, shape: random.integers(1, 4, shape),
    "too long for 16 bits": lambda random, shape: random.integers(1, 90, shape),
    "tenths": lambda random, shape: random.integers(-5, 6, shape) / 10,
    "fractions": lambda random, shape: random.random(shape),
}


@pytest.mark.parametrize("skip_own", [False, True])
@pytest.mark.parametrize("widths", [range(1, 41), [3, 4, 20, 40], [40]], ids=["all", "few", "one"])
@pytest.mark.parametrize("kind", VALUES)
def test_the_nearest_rows_are_those_of_a_stable_sort(kind, widths, skip_own):
    random, shape = np.random.default_rng(0), (333, 40)
    X = VALUES[kind](random, shape) * (random.random(shape) < np.resize([0.02, 0.1, 0.9, 0.01], 40))
    X = X.astype(float)
    train, queries = X[:233], X[:233] if skip_own else X[200:]
    columns = stack(queries.T, len(queries))
    search = Search.of(stack(train.T, len(train)), np.array(widths), columns)
    found = search.nearest(columns.row_entries(), np.arange(len(queries)), 10, skip_own)
    for step, width in enumerate(widths):
        distances = ((queries[:, None, :width] - train[:, :width]) ** 2).sum(axis=2).round(11)
        if skip_own:
            np.fill_diagonal(distances, np.inf)
        assert (found[:, step] == distances.argsort(kind="stable")[:, :10]).all()
