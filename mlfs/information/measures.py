"""The information terms that criteria are written in, each for all features at once."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from mlfs.arrays import Array
from mlfs.information.joint import LabelledCounts, joint_entropy
from mlfs.information.overlaps import Overlaps, are_rare
from mlfs.information.packed import Variables, class_table, entropy, pack_dense
from mlfs.progress import tracked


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
        self._labels = pack_dense(np.array(Y.T, dtype=np.uint8, order="C"))
        self.feature_entropy = entropy(features)
        self.label_entropy = entropy(self._labels)

    @cached_property
    def relevance(self) -> Array:
        joint = joint_entropy(self._labels, self._features)
        return self._shared(self.label_entropy[:, None], joint).T

    @cached_property
    def total_relevance(self) -> Array:
        return self.relevance.sum(axis=1)

    def redundancy(self, s: int) -> Array:
        """I(f;s) for every f."""
        if self._overlaps:
            return self._overlaps.shared_with(s)
        joint = joint_entropy(self._features.one(s), self._features)[0]
        return self._shared(self.feature_entropy[s], joint)

    def unexplained(self, s: int) -> Array:
        """H(l|s)/H(l) for every l, and 0 for a constant label."""
        return unexplained_share(self.relevance[s], self.label_entropy)

    def interaction(self, s: int) -> Array:
        """Σ_l I3(f;s;l) for every f."""
        every = np.arange(self._labels.size)
        # I3(f;a;b) = I(f;a) + I(f;b) - I(f;a,b)
        apart = len(every) * self.redundancy(s) + self.total_relevance
        return apart - self._shared_with_pairs(self._features.one(s), every)

    def conditional_relevance(self, s: int) -> Array:
        """Σ_l I(f;l|s) for every f."""
        return self.total_relevance - self.interaction(s)

    @cached_property
    def label_interaction(self) -> Array:
        """Σ_{i<j} I3(f;l_i;l_j) for every f."""
        return self.interaction_among(range(self._labels.size))

    def interaction_among(self, labels: Sequence[int] | Array) -> Array:
        """Σ_{i<j} I3(f;l_i;l_j) over the given labels only."""
        labels = np.array(labels, np.int64)
        total = (len(labels) - 1) * self.relevance[:, labels].sum(axis=1)
        for first in tracked(range(len(labels) - 1), len(labels) - 1):
            total -= self._shared_with_pairs(self._labels.one(labels[first]), labels[first + 1 :])
        return total

    @cached_property
    def _overlaps(self) -> Overlaps | None:
        return Overlaps.of(self._features) if are_rare(self._features) else None

    @cached_property
    def _labelled(self) -> LabelledCounts:
        return LabelledCounts(self._features, self._labels)

    def _shared(self, their_entropy: Array, joint: Array) -> Array:
        return np.maximum(their_entropy + self.feature_entropy - joint, 0.0)

    def _shared_with_pairs(self, given: Variables, labels: Array) -> Array:
        """Σ_l I(f; given, l)."""
        return len(labels) * self.feature_entropy - self._labelled.entropy_given(given, labels)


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
