"""The information terms that criteria are written in, each for all features at once."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from mlfs.arrays import Array
from mlfs.information.packed import Variables, class_table, entropy, joint_entropy, pack_dense


class Information:
    """Plug-in information, in bits, between binned features f and labels l.

    Attributes
    ----------
    feature_entropy : H(f), shape (features,)
    label_entropy : H(l), shape (labels,)
    relevance : I(f;l), shape (features, labels)
    total_relevance : Rel(f) = Σ_l I(f;l), shape (features,)
    """

    def __init__(self, features: Variables, Y: Array) -> None:
        self._features = features
        self._label_codes = np.array(Y.T, dtype=np.int32, order="C")
        self._labels = pack_dense(self._label_codes)
        self.feature_entropy = entropy(features)
        self.label_entropy = entropy(self._labels)

    @cached_property
    def relevance(self) -> Array:
        return np.ascontiguousarray(self._shared_with(self._labels, self.label_entropy).T)

    @cached_property
    def total_relevance(self) -> Array:
        return self.relevance.sum(axis=1)

    def redundancy(self, s: int) -> Array:
        """I(f;s) for every f."""
        return self._shared_with(self._features.one(s), self.feature_entropy[s : s + 1])[0]

    def unexplained(self, s: int) -> Array:
        """H(l|s)/H(l) for every l, and 0 for a constant label."""
        return unexplained_share(self.relevance[s], self.label_entropy)

    def interaction(self, s: int) -> Array:
        """Σ_l I3(f;s;l) for every f."""
        pairs = pack_dense(2 * self._features.codes(s) + self._label_codes)
        # I3(f;a;b) = I(f;a) + I(f;b) - I(f;a,b)
        apart = self._labels.size * self.redundancy(s) + self.total_relevance
        return apart - self._total_shared_with(pairs)

    def conditional_relevance(self, s: int) -> Array:
        """Σ_l I(f;l|s) for every f."""
        return self.total_relevance - self.interaction(s)

    @cached_property
    def label_interaction(self) -> Array:
        """Σ_{i<j} I3(f;l_i;l_j) for every f."""
        return self.interaction_among(range(self._labels.size))

    def interaction_among(self, labels: Sequence[int] | Array) -> Array:
        """Σ_{i<j} I3(f;l_i;l_j) over the given labels only."""
        codes = self._label_codes[list(labels)]
        total = (len(codes) - 1) * self.relevance[:, list(labels)].sum(axis=1)
        for first in range(len(codes) - 1):
            total -= self._total_shared_with(pack_dense(2 * codes[first] + codes[first + 1 :]))
        return total

    def _shared_with(self, others: Variables, their_entropy: Array) -> Array:
        joint = joint_entropy(others, self._features)
        return np.maximum(their_entropy[:, None] + self.feature_entropy - joint, 0.0)

    def _total_shared_with(self, others: Variables) -> Array:
        joint = joint_entropy(others, self._features).sum(axis=0)
        return entropy(others).sum() + others.size * self.feature_entropy - joint


def unexplained_share(relevance: Array, label_entropy: Array) -> Array:
    """H(l|s)/H(l) from I(s;l) and H(l); a constant label has nothing left to explain."""
    left = np.maximum(label_entropy - relevance, 0.0)
    return np.divide(left, label_entropy, out=np.zeros_like(left), where=label_entropy > 0)


def label_sets(Y: Array) -> Array:
    """Each row's label set as one class."""
    packed = np.ascontiguousarray(np.packbits(Y.astype(bool), axis=1))
    return np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]


def against_classes(
    statistic: Callable[[Array], float], features: Variables, classes: Array
) -> Array:
    """A statistic of each feature's counts of values by class. Rows of class -1 are left out."""
    sizes = np.bincount(classes[classes >= 0])
    tables = (class_table(features, feature, classes, sizes) for feature in range(features.size))
    return np.array([statistic(table) for table in tables])


def entropy_of_counts(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return abs(float(shares @ np.log2(shares)))


def mutual_information_of(table: Array) -> float:
    margins = entropy_of_counts(table.sum(axis=0)) + entropy_of_counts(table.sum(axis=1))
    return max(margins - entropy_of_counts(table), 0.0)


def chi_square_of(table: Array) -> float:
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    possible = expected > 0
    return float(((table - expected)[possible] ** 2 / expected[possible]).sum())
