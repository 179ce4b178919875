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


@pytest.mark.parametrize("skip_own", [False, True])
def test_one_search_serves_several_subsets_of_the_rows(skip_own):
    random = np.random.default_rng(0)
    X, widths, counts = random.integers(3, size=(200, 9)) * 1.0, [1, 4, 9], [10, 10, 10, 2, 0]
    # The third subset lies far from most queries, so they need a search of their own.
    subsets = np.array(
        [X[:, 0] < 9, random.random(200) < 0.7, X[:, 0] == 2, *np.zeros((2, 200), bool)]
    )
    subsets[3, [5, 50, 150]], columns = True, stack(X.T, 200)
    search = Search.of(columns, np.array(widths), columns)
    found = search.nearest_among(
        columns.row_entries(), np.arange(200), subsets, np.array(counts), skip_own
    )
    for step, width in enumerate(widths):
        distances = ((X[:, None, :width] - X[:, :width]) ** 2).sum(axis=2) + 99 * skip_own * np.eye(
            200
        )
        expected = [
            200 * subset + np.where(rows, distances, np.inf).argsort(kind="stable")[:, :count]
            for subset, (rows, count) in enumerate(zip(subsets, counts, strict=True))
        ]
        assert (found[:, step] == np.hstack(expected)).all()
