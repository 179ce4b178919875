"""The score of a set of columns: ridge regression on their terms, judged by mean AUC."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular
from scipy.sparse.linalg import LinearOperator, cg

from mlfs.arrays import Array
from mlfs.choosing.stepwise import Moments
from mlfs.progress import advance

# A few strong columns want a light penalty, and many weak ones a heavy one.
PENALTIES = (3.0, 30.0)
# All columns together hold much noise, and would be too easy to beat at the penalty of a few.
PENALTIES_FOR_ALL = (*PENALTIES, 300.0)
_RESOLUTION = 2**24
_MOST_ROUNDS = 200


def mean_auc(predicted: Array, Y: Array) -> float:
    """The area under the ROC curve, averaged over the labels that have both values, or NaN."""
    positives = Y.sum(axis=0)
    pairs = positives * (len(Y) - positives)
    if not pairs.any():
        return np.nan
    # With the label as the last bit, one sort puts ties in its favour and another against it.
    truth = np.ascontiguousarray(Y.T, np.int32)
    keys = np.ascontiguousarray(np.rint(predicted.T.clip(-30, 30) * _RESOLUTION), np.int32) << 1
    places = np.arange(len(Y), dtype=float)
    favoured = (np.sort(keys | truth) & 1) @ places
    opposed = (~np.sort(keys | (1 - truth)) & 1) @ places
    wins = (favoured + opposed) / 2 - positives * (positives - 1) / 2
    return float(np.mean(wins[pairs > 0] / pairs[pairs > 0]))


def predictions_along(
    moments: Moments, order: list[int], test_terms: Array, penalty: float
) -> Iterator[Array]:
    """Test rows x labels, from the first 0, 1, 2, ... columns of `order`, by one factorisation."""
    predicted = np.zeros((len(test_terms), moments.cross.shape[1]))
    yield predicted
    if not order:
        return
    terms = np.concatenate([moments.spans[column] for column in order])
    factor = np.linalg.cholesky(moments.gram[np.ix_(terms, terms)] + penalty * np.eye(len(terms)))
    weights = solve_triangular(factor, moments.cross[terms], lower=True)
    inputs = solve_triangular(factor, (test_terms[:, terms] - moments.means[terms]).T, lower=True)
    end = 0
    for column in order:
        start, end = end, end + len(moments.spans[column])
        predicted = predicted + inputs[start:end].T @ weights[start:end]
        yield predicted


def predictions_from_all(train: Any, Y: Array, test: Any, penalty: float) -> Array:
    """The same model on sparse terms of any width, by conjugate gradients."""
    shape, means = (train.shape[1], Y.shape[1]), train.mean(axis=0)
    if not train.shape[1]:
        return np.zeros((test.shape[0], Y.shape[1]))
    squares = train.power(2).sum(axis=0) - len(Y) * means**2
    if train.nnz > np.prod(train.shape) / 4:
        train = train.toarray()

    def normal_equations(flat: Array) -> Array:
        weights = flat.reshape(shape)
        return (train.T @ (train @ weights - means @ weights) + penalty * weights).ravel()

    rounds = count(1)
    size, diagonal = (np.prod(shape),) * 2, np.repeat(squares + penalty, shape[1])
    weights, _ = cg(
        LinearOperator(size, normal_equations, dtype=float),
        (train.T @ (Y - Y.mean(axis=0))).ravel(),
        M=LinearOperator(size, lambda flat: flat / diagonal, dtype=float),
        rtol=1e-3,
        maxiter=_MOST_ROUNDS,
        callback=lambda _: advance(next(rounds) / _MOST_ROUNDS),
    )
    return test @ weights.reshape(shape) - means @ weights.reshape(shape)
