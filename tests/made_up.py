"""Seeded data sets with the awkward cases built in."""

import numpy as np
from scipy import sparse

import mlfs
from mlfs.data.dataset import Dataset, Rows, dense
from mlfs.data.feature import Feature

HOSTILE = ["=cmd|' /C calc'!A0", "<img src=x onerror=alert(1)>", "-x, $5 & 50%_\\{", "[戈] @a ~^#"]


KEYS = ("c major", "it's odd", "minor", "none, really")


def awkward_rows(seed, n_rows=None):
    """Numbers, a sparse count, a bit, a copy, gaps, a nominal; a constant feature and label."""
    random = np.random.default_rng(seed)
    n = n_rows or int(random.integers(20, 140))
    Y = (random.random((n, 4)) < [0.5, 0.3, 0.15, 0]).astype(np.int32)
    signal = (2 * Y[:, 0] + random.normal(size=n)).round(1)
    columns = {
        "constant": np.full(n, 7.0),
        "signal": signal,
        "noise": random.normal(size=n).round(2),
        "sparse count": (random.random(n) < 0.1 + 0.3 * Y[:, 1]) * random.integers(1, 9, n),
        "bit": (random.random(n) < 0.2 + 0.6 * Y[:, 2]) * 1.0,
        "copy": signal,
        "with gaps": np.where(random.random(n) < 0.2, np.nan, random.integers(-5, 5, n) + Y[:, 1]),
        "key": np.where(random.random(n) < 0.1, np.nan, (random.integers(3, size=n) + Y[:, 0]) % 4),
    }
    features = tuple(Feature(name, KEYS if name == "key" else None) for name in columns)
    return Rows(np.column_stack(list(columns.values())), Y, features)


def partly_known(rows, seed=0):
    """Labels 0 and 2 are known on the same rows, 1 on others, and the rest on all."""
    Y, gaps = rows.Y.astype(float), np.random.default_rng(seed).random((2, len(rows))) < 0.3
    Y[gaps[0], 0] = Y[gaps[0], 2] = Y[gaps[1], 1] = np.nan
    return Rows(rows.values, Y, rows.features)


def awkward_set(seed, n_rows=90, n_test=30, is_sparse=False, name="songs"):
    rows = awkward_rows(seed, n_rows)
    if is_sparse:
        rows = Rows(sparse.csr_array(rows.values), rows.Y, rows.features)
    train, test = np.split(np.arange(n_rows), [n_rows - n_test])
    labels = ["happy", "calm & quiet", "rock'n'roll", "überraschend"]
    return Dataset(name, rows.take(train), rows.take(test) if n_test else None, labels)


def planted(seed, n_rows=300, n_features=30, informative=(4, 11, 23)):
    random = np.random.default_rng(seed)
    X = random.random((n_rows, n_features))
    Y = X[:, informative] + 0.05 * random.normal(size=(n_rows, len(informative))) > 0.5
    return X, Y.astype(int)


def contents(data, names=True):
    """A data set as plain values, with nominal ones spelt out, to compare across formats."""
    rows = data.all_rows()
    cells = [
        [
            None if np.isnan(value) else f.categories[int(value)] if f.is_nominal else value
            for f, value in zip(rows.features, row, strict=True)
        ]
        for row in dense(rows.values).tolist()
    ]
    headings = (data.feature_names, data.label_names) if names else None
    return headings, len(data.train), cells, rows.Y.tolist()


def compared(data, methods=("wfrfs",), **options):
    """The results, and how many cells had to be computed."""
    reports = []
    options = {"max_k": 4, "baseline": False, "progress": reports.append} | options
    return mlfs.compare([data], methods, **options), reports[-1].done - reports[-1].reused
