"""What each candidate would add to a least-squares fit of the labels, and whether by chance."""

import copy
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from mlfs.arrays import Array
from mlfs.evaluation.ridge import Moments
from mlfs.selection.regression import RegressionOnGram

# Only so that a candidate that repeats another leaves the equations solvable.
_JITTER = 1e-6
_LEVEL = 0.05
_LEAST_LEFT = 1e-4


class Gains(NamedTuple):
    """`shares` is candidates x labels: the share of a label's variance that a candidate would add,
    less what as many terms of noise would add. `is_real` marks those that beat chance."""

    shares: Array
    is_real: Array


class Stepwise:
    """Candidate c has the terms from `bounds[c]` up to `bounds[c + 1]`."""

    def __init__(self, moments: list[Moments], bounds: Array) -> None:
        self._moments = moments
        self._gains: Gains | None = None
        self._fits = [RegressionOnGram(m.gram, m.cross, m.errors, bounds, _JITTER) for m in moments]
        self.added: list[int] = []

    def add(self, candidates: list[int]) -> "Stepwise":
        if new := [c for c in dict.fromkeys(candidates) if c not in self.added]:
            self.added, self._gains = self.added + new, None
        return self

    def copy(self) -> "Stepwise":
        twin = copy.copy(self)
        twin._fits = [fit.given(self.added).copy() for fit in self._fits]
        return twin

    def gains(self) -> Gains:
        if self._gains is None:
            self._gains = self._tested()
            self._gains.is_real[self.added] = False
        return self._gains

    def is_real(self, candidate: int) -> bool:
        return bool(self._tested(candidate).is_real[0])

    def _tested(self, only: int | None = None) -> Gains:
        n_labels = sum(len(part.labels) for part in self._moments)
        shares, for_one, total, total_freedom = [], 1.0, 0.0, 0.0
        for part, fit in zip(self._moments, self._fits, strict=True):
            fit.given(self.added)
            statistics, freedom = (
                (fit.gains(), fit.freedom()) if only is None else fit.gain_of(only)
            )
            errors, tested = np.maximum(part.errors, _JITTER), np.maximum(freedom, 1)
            left = np.maximum(fit.left, _LEAST_LEFT * errors)
            noise = left / max(part.n_rows - fit.n_columns, 1)
            statistics /= noise
            for_one = np.minimum(for_one, chdtrc(tested, statistics.max(axis=1).clip(0)))
            total, total_freedom = (
                total + statistics.sum(axis=1),
                total_freedom + len(noise) * tested,
            )
            statistics -= freedom[:, None]
            statistics *= noise / errors
            shares.append(statistics)
        p = np.minimum(n_labels * for_one, chdtrc(total_freedom, np.maximum(total, 0)))
        if len(shares) == 1:
            return Gains(shares[0], p < _LEVEL)
        by_label = np.argsort(np.concatenate([part.labels for part in self._moments]))
        return Gains(np.hstack(shares)[:, by_label], p < _LEVEL)
