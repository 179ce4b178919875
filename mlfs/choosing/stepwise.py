"""Least squares for all labels at once, one column at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from mlfs.arrays import Array

# Only so that a column that repeats another leaves the equations solvable.
_JITTER = 1e-6
_LEVEL = 0.05
_LEAST_LEFT = 1e-4


@dataclass(frozen=True, eq=False)
class Moments:
    """Centred sums of products of terms and labels. Column j has the terms `spans[j]`."""

    gram: Array
    cross: Array
    label_squares: Array
    means: Array
    spans: list[Array]
    n_rows: int

    @classmethod
    def of(cls, terms: Array, widths: Array, Y: Array) -> "Moments":
        means = terms.mean(axis=0)
        Z, centred = terms - means, Y - Y.mean(axis=0)
        ends = np.cumsum(widths)
        spans = [np.arange(end - width, end) for end, width in zip(ends, widths, strict=True)]
        return cls(Z.T @ Z, Z.T @ centred, (centred**2).sum(axis=0), means, spans, len(Y))


class Gains(NamedTuple):
    """`shares` is columns x labels: the share of a label's variance that a column would add,
    less what as many terms of noise would add. `is_real` marks the columns that beat chance."""

    shares: Array
    is_real: Array


class Stepwise:
    """What each column adds to those added so far."""

    def __init__(self, moments: Moments) -> None:
        self._moments = moments
        self._cross, self._left = moments.cross.copy(), moments.label_squares.copy()
        self._factor, self._rank = np.empty_like(moments.gram), 0
        widths = np.array([len(span) for span in moments.spans])
        # Columns of one width are solved together.
        self._batches = []
        for width in np.unique(widths[widths > 0]):
            columns = np.flatnonzero(widths == width)
            terms = np.array([moments.spans[column] for column in columns])
            blocks = moments.gram[terms[:, :, None], terms[:, None, :]] + _JITTER * np.eye(width)
            self._batches.append((columns, terms, blocks))

    def add(self, column: int) -> None:
        span, factor = self._moments.spans[column], self._factor[: self._rank]
        rows = self._moments.gram[span] - factor[:, span].T @ factor
        whitener = np.linalg.inv(np.linalg.cholesky(rows[:, span] + _JITTER * np.eye(len(span))))
        rows, explained = whitener @ rows, whitener @ self._cross[span]
        self._factor[self._rank : self._rank + len(span)] = rows
        self._rank += len(span)
        self._cross -= rows.T @ explained
        self._left -= (explained**2).sum(axis=0)
        for columns, terms, blocks in self._batches:
            part = rows.T[terms]
            blocks -= part @ part.transpose(0, 2, 1)
            blocks[columns == column] = _JITTER * np.eye(terms.shape[1])
        self._cross[span] = 0

    def gains(self) -> Gains:
        moments = self._moments
        falls = np.zeros((len(moments.spans), len(self._left)))
        freedom = np.zeros(len(moments.spans))
        for columns, terms, blocks in self._batches:
            inverse, cross = np.linalg.inv(blocks), self._cross[terms]
            falls[columns] = (cross * (inverse @ cross)).sum(axis=1)
            freedom[columns] = terms.shape[1] - _JITTER * np.trace(inverse, axis1=1, axis2=2)
        totals = np.maximum(moments.label_squares, _JITTER)
        noise = np.maximum(self._left, _LEAST_LEFT * totals) / max(moments.n_rows - self._rank, 1)
        tested, statistics = np.maximum(freedom, 1), np.maximum(falls, 0) / noise
        for_one = len(noise) * chdtrc(tested, statistics.max(axis=1))
        for_all = chdtrc(len(noise) * tested, statistics.sum(axis=1))
        shares = (falls - freedom[:, None] * noise) / totals
        return Gains(shares, np.minimum(for_one, for_all) < _LEVEL)
