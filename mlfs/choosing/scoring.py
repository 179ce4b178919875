"""The score of a set of columns: ridge regression on their terms, judged by mean AUC."""

from functools import reduce
from itertools import count, pairwise
from operator import matmul

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, cg

from mlfs.arrays import Array, Matrix
from mlfs.evaluation.metrics import label_aucs, macro
from mlfs.evaluation.ridge import Moments
from mlfs.progress import advance

# A few strong columns want a light penalty, and many weak ones a heavy one.
PENALTIES = (3.0, 30.0)
# All columns together hold much noise, and would be too easy to beat at the penalty of a few.
PENALTIES_FOR_ALL = (*PENALTIES, 300.0)
# Rows x labels x steps on one curve: up to the first all are scored, and past it the second.
_MOST_SCORED_WHOLE, _SCORED_IN_A_SAMPLE = 2_500_000, 1_500_000
_FEWEST_ROWS_SCORED = 16
_MOST_ROUNDS = 200


def aucs(predicted: Array, Y: Array) -> Array:
    """By label. Rows alike in their terms must tie, though rounding may have parted them."""
    return label_aucs(predicted.astype(np.float32, copy=False), Y)


class Curve:
    """Scores on some test rows, as the steps of an order bring more terms.

    With many labels and steps, each label is scored on a sample of the rows that is its own, and
    that has the label in half of them where it can.
    """

    def __init__(self, inputs: Array, Y: Array, n_steps: int) -> None:
        self._inputs, self._Y, self._rows = inputs, Y, None
        size = max(_SCORED_IN_A_SAMPLE // max(n_steps * Y.shape[1], 1), _FEWEST_ROWS_SCORED)
        if size < len(Y) and Y.size * n_steps > _MOST_SCORED_WHOLE:
            turns = np.random.default_rng(0).random(Y.T.shape, np.float32)
            has, lacks = Y.T == 1, Y.T == 0
            turns *= np.where(has, has.sum(axis=1)[:, None], lacks.sum(axis=1)[:, None])
            turns[~has & ~lacks] = np.inf
            self._rows = turns.argpartition(size, axis=1)[:, :size].copy()
            self._Y = np.take_along_axis(Y.T, self._rows, axis=1).T

    def along(self, moments: list[Moments], steps: list[Array], penalty: float) -> Array:
        """The mean AUC with the first 0, 1, 2, ... steps. One factorisation serves them all."""
        terms = np.concatenate([np.zeros(0, int), *steps])
        ends = np.cumsum([0, 0, *map(len, steps)])
        scores = np.empty((len(steps) + 1, self._Y.shape[1]))
        for part in moments:
            factor, Y = part.factor(terms, penalty), self._Y.T[part.labels].T
            weights = linalg.solve_triangular(factor, part.cross[terms], lower=True)
            inputs = linalg.solve_triangular(factor, self._inputs[:, terms].T, lower=True).copy()
            rows = slice(None) if self._rows is None else self._rows[part.labels]
            predicted = np.zeros(Y.T.shape)
            for k, (start, end) in enumerate(pairwise(ends)):
                for term in range(start, end):
                    predicted += weights[term, :, None] * inputs[term][rows]
                scores[k, part.labels] = aucs(predicted.T, Y)
        return macro(scores)


def times(blocks: list[Matrix], weights: Array) -> Array:
    """The blocks, side by side, times the weights."""
    edges = np.cumsum([block.shape[1] for block in blocks])[:-1]
    return reduce(np.add, map(matmul, blocks, np.split(weights.astype(np.float32), edges)))


def wide_weights(blocks: list[Matrix], Y: Array, penalty: float) -> Array:
    """The same model's weights for terms of any number, by conjugate gradients."""
    is_known = ~np.isnan(Y)
    n_known = np.maximum(is_known.sum(axis=0), 1)
    shape, rounds = (sum(block.shape[1] for block in blocks), Y.shape[1]), count(1)

    def products(targets: Array) -> Array:
        """Xᵀ times the targets, each centred on the rows where its label is known."""
        centred = (targets - (targets * is_known).sum(axis=0) / n_known) * is_known
        return np.vstack([block.T @ centred.astype(np.float32) for block in blocks]).ravel()

    def normal_equations(flat: Array) -> Array:
        return products(times(blocks, flat.reshape(shape))) + penalty * flat

    squares = np.hstack([(b**2).sum(axis=0) - b.sum(axis=0) ** 2 / len(Y) for b in blocks])
    size, diagonal = (np.prod(shape),) * 2, np.repeat(squares.clip(0) + penalty, shape[1])
    weights, _ = cg(
        LinearOperator(size, normal_equations, dtype=float),
        products(Y == 1).astype(float),
        M=LinearOperator(size, lambda flat: flat / diagonal, dtype=float),
        rtol=1e-3,
        maxiter=_MOST_ROUNDS,
        callback=lambda _: advance(next(rounds) / _MOST_ROUNDS),
    )
    return weights.reshape(shape)
