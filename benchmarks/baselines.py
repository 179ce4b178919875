"""The usual ways to do the same work."""

import warnings

import numpy as np
from joblib import Parallel, delayed
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import LinearSVC

from mlfs.arrays import Array
from mlfs.evaluation.protocols import View


def refit_at_every_k(view: View, Y: Array) -> None:
    """Only the fits and searches, on all cores: no counting of votes and no metrics."""
    train, test = (columns.by_row().toarray() for columns in (view.train, view.test))

    def refit(width: int) -> None:
        seen, unseen = np.ascontiguousarray(train[:, :width]), np.ascontiguousarray(test[:, :width])
        with warnings.catch_warnings(action="ignore"):
            for y in Y.T:
                if y.min() < y.max():
                    LinearSVC().fit(seen, y).predict(unseen)
        search = NearestNeighbors(n_neighbors=10).fit(seen)
        search.kneighbors(seen)
        search.kneighbors(unseen)

    Parallel(-1)(delayed(refit)(width) for width in view.widths)


def numpy_mfnmi(X: Array, Y: Array, k: int) -> list[int]:
    """MFNMI's mean viewpoint, with a rows x rows matrix for each neighbourhood relation."""
    n = len(X)
    Z = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    distance = np.array([np.sqrt(((Z - row) ** 2).sum(axis=1)) for row in Z])
    np.fill_diagonal(distance, np.inf)
    labels = [y[:, None] == y for y in Y.T]
    margins = [
        np.where(same, np.inf, distance).min(axis=1) - np.where(same, distance, np.inf).min(axis=1)
        for same in labels
    ]
    radius = np.maximum(margins, 0).mean(axis=0)[:, None]
    features = [np.abs(z[:, None] - z) <= radius + 1e-12 for z in Z.T]
    sizes = [near.sum(axis=1) for near in features]

    def shared_with(other: Array) -> Array:
        theirs = other.sum(axis=1)
        pairs = zip(features, sizes, strict=True)
        return np.array(
            [np.log2(n * (f & other).sum(axis=1) / size / theirs).mean() for f, size in pairs]
        )

    relevancy, redundancy = sum(map(shared_with, labels)), np.zeros(len(features))
    picks: list[int] = []
    for step in range(k):
        scores = relevancy - redundancy / max(step, 1)
        scores[picks] = -np.inf
        picks.append(int(scores.argmax()))
        redundancy += shared_with(features[picks[-1]])
    return picks
