"""The share of each label that each feature explains, and how much of that is chance."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from mlfs.arrays import Array
from mlfs.exploration.label_measures import CHANCE
from mlfs.information.diagnostics import BinnedData
from mlfs.information.measures import Information
from mlfs.progress import stage
from mlfs.selection.base import TIE_DECIMALS, order_by

# By chance, a label beats all of 19 shuffles one time in twenty. More give a steadier line, where
# they are quick.
SHUFFLES, _QUICK_CELLS = (19, 99), 10**7
# A feature serves a label if it explains this part of what the label's best feature does.
SERVING = 0.25
_BEST_KEPT = 100


class Relevance:
    """On the binned training rows. Arrays are features x labels."""

    def __init__(self, binned: BinnedData) -> None:
        self.binned = binned
        self.info = Information(binned.variables, binned.data.train.Y)
        self.share = _share(self.info)
        self._best: dict[int, Array] = {}
        # More bins explain more by chance, so a feature is only held against its like.
        n_bins = np.diff(binned.variables.start) + 1
        self._kind = np.unique(np.ceil(np.log2(n_bins.clip(4))), return_inverse=True)[1]

    def chance(self, features: Array | slice) -> Array:
        """The share that the best feature of as many bins passes in one shuffle of twenty."""
        return self._chance_by_kind[self._kind[features]]

    @cached_property
    def beats_chance(self) -> Array:
        return self.share > self.chance(slice(None)) + 10.0**-TIE_DECIMALS

    @cached_property
    def best_share(self) -> Array:
        """For each label, the largest share that beats chance, or 0."""
        return self.share.max(axis=0, where=self.beats_chance, initial=0)

    @cached_property
    def serves(self) -> Array:
        return self.beats_chance & (self.share >= SERVING * self.best_share)

    def best_features(self, label: int) -> Array:
        """The best first. Those that beat chance come before those that do not."""
        if label not in self._best:
            order = order_by(self.share[:, label], ~self.beats_chance[:, label])
            self._best[label] = order[:_BEST_KEPT].copy()
        return self._best[label]

    def best_labels(self, feature: int) -> Array:
        return order_by(self.share[feature], ~self.beats_chance[feature])

    def served_by(self, features: Array | list[int]) -> Array:
        """The labels that these features serve, the best served first."""
        shares = self.share[features].max(axis=0, where=self.serves[features], initial=0)
        return np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]

    def unserved_by(self, features: list[int]) -> Array:
        """The labels that some feature serves, but none of these. The most is lost on the first."""
        lost = self.best_share * self.info.label_entropy * ~self.serves[features].any(axis=0)
        return np.argsort(-lost, kind="stable")[: np.count_nonzero(lost)]

    def ratio(self, features: Iterable[int]) -> Array:
        """R(l,S) of each label."""
        return sum(map(self.info.unexplained, features), np.zeros(self.share.shape[1]))

    @cached_property
    def _chance_by_kind(self) -> Array:
        Y, random = self.binned.data.train.Y, np.random.default_rng(0)
        is_quick = self.share.size * len(Y) <= _QUICK_CELLS
        most = np.zeros((SHUFFLES[is_quick], self._kind.max() + 1, Y.shape[1]))
        for done, by_kind in enumerate(most):
            with stage(done / len(most), (done + 1) / len(most)):
                share = _share(Information(self.binned.variables, random.permutation(Y)))
            for kind in range(len(by_kind)):
                by_kind[kind] = share[self._kind == kind].max(axis=0)
        return np.sort(most, axis=0)[-round(CHANCE * (len(most) + 1))]


def _share(info: Information) -> Array:
    share = info.relevance / np.where(info.label_entropy > 0, info.label_entropy, np.inf)
    return np.minimum(share, 1, out=share)
