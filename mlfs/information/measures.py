"""The information terms that criteria are written in, each for all features at once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from mlfs.arrays import Array
from mlfs.information.joint import LabelledCounts, joint_entropy
from mlfs.information.known import known_groups
from mlfs.information.overlaps import Overlaps, are_rare
from mlfs.information.packed import Variables, class_table, entropy, pack_dense
from mlfs.progress import stage, tracked


class Information:
    """Plug-in information, in bits, between binned features f and labels l.

    NaN in Y is an unknown label. Each term is counted on the rows where its labels are known.

    Attributes
    ----------
    feature_entropy : H(f), shape (features,)
    label_entropy : H(l), shape (labels,)
    relevance : I(f;l), shape (features, labels)
    total_relevance : Rel(f) = Σ_l I(f;l), shape (features,)
    """

    def __init__(self, features: Variables, Y: Array) -> None:
        self._features, self._Y = features, Y
        self._groups = [(rows, labels) for rows, labels in known_groups(Y) if rows.any()]
        self.feature_entropy = entropy(features)
        self.label_entropy = np.zeros(Y.shape[1])
        for rows, labels in self._groups:
            self.label_entropy[labels] = entropy(self._packed(rows, labels))

    @cached_property
    def relevance(self) -> Array:
        by_label = np.zeros((self._Y.shape[1], self._features.size))
        for rows, labels in self._groups:
            by_label[labels] = self._counted(rows, labels).relevance()
        return by_label.T

    @cached_property
    def total_relevance(self) -> Array:
        return self.relevance.sum(axis=1)

    def redundancy(self, s: int) -> Array:
        """I(f;s) for every f."""
        return self._on_all_rows.redundancy(s)

    def unexplained(self, s: int) -> Array:
        """H(l|s)/H(l) for every l, and 0 for a constant label."""
        return unexplained_share(self.relevance[s], self.label_entropy)

    def interaction(self, s: int) -> Array:
        """Σ_l I3(f;s;l) for every f."""
        # I3(f;a;b) = I(f;a) + I(f;b) - I(f;a,b)
        total = self.total_relevance.copy()
        for counts in self._counted_groups:
            every = np.arange(counts.labels.size)
            total += len(every) * counts.features.redundancy(s)
            total -= counts.shared_with_pairs(counts.features.variables.one(s), every)
        return total

    def conditional_relevance(self, s: int) -> Array:
        """Σ_l I(f;l|s) for every f."""
        return self.total_relevance - self.interaction(s)

    @cached_property
    def label_interaction(self) -> Array:
        """Σ_{i<j} I3(f;l_i;l_j) for every f."""
        return self.interaction_among(range(self._Y.shape[1]))

    @cached_property
    def relevance_given_labels(self) -> Array:
        """Σ_{i≠j} I(f;l_i|l_j) for every f."""
        # I(f;a|b) + I(f;b|a) = 2 I(f;a,b) - I(f;a) - I(f;b)
        apart, together = self._over_pairs(range(self._Y.shape[1]))
        return 2 * together - apart

    def interaction_among(self, labels: Sequence[int] | Array) -> Array:
        """Σ_{i<j} I3(f;l_i;l_j) over the given labels only."""
        apart, together = self._over_pairs(labels)
        return apart - together

    def _over_pairs(self, labels: Sequence[int] | Array) -> tuple[Array, Array]:
        """I(f;a) + I(f;b), and I(f;a,b), each summed over the pairs among these labels."""
        groups = [(rows, own[np.isin(own, labels)]) for rows, own in self._groups]
        pairs = list(combinations_with_replacement([g for g in groups if g[1].size], 2))
        apart, together = np.zeros((2, self._features.size))
        for done, ((rows, firsts), (other_rows, seconds)) in enumerate(pairs):
            if not (both := rows & other_rows).any():
                continue
            is_within = firsts is seconds
            counts = self._counted(both, firsts if is_within else np.r_[firsts, seconds])
            size, n_partners = counts.labels.size, np.zeros(counts.labels.size)
            with stage(done / len(pairs), (done + 1) / len(pairs)):
                for first in tracked(range(len(firsts) - is_within), len(firsts)):
                    later = np.arange(first + 1 if is_within else len(firsts), size)
                    together += counts.shared_with_pairs(counts.labels.one(first), later)
                    n_partners[later] += 1
                    n_partners[first] += len(later)
            apart += (n_partners[:, None] * counts.relevance()).sum(axis=0)
        return apart, together

    @cached_property
    def _on_all_rows(self) -> "_Features":
        return _Features(self._features)

    @cached_property
    def _counted_groups(self) -> list["_Counts"]:
        return [self._counted(rows, labels) for rows, labels in self._groups]

    def _counted(self, rows: Array, labels: Array) -> "_Counts":
        features = self._on_all_rows if rows.all() else _Features(self._features.among(rows))
        return _Counts(features, self._packed(rows, labels))

    def _packed(self, rows: Array, labels: Array) -> Variables:
        return pack_dense((self._Y.T[labels] == 1).compress(rows, axis=1).view(np.uint8))


class _Features:
    """The features on some rows."""

    def __init__(self, variables: Variables) -> None:
        self.variables, self.entropy = variables, entropy(variables)

    def redundancy(self, s: int) -> Array:
        if self._overlaps:
            return self._overlaps.shared_with(s)
        joint = joint_entropy(self.variables.one(s), self.variables)[0]
        return np.maximum(self.entropy[s] + self.entropy - joint, 0.0)

    @cached_property
    def _overlaps(self) -> Overlaps | None:
        return Overlaps.of(self.variables) if are_rare(self.variables) else None


class _Counts:
    """Features and labels on rows where all those labels are known."""

    def __init__(self, features: _Features, labels: Variables) -> None:
        self.features, self.labels = features, labels
        self._labelled = LabelledCounts(features.variables, labels)

    def relevance(self) -> Array:
        """I(f;l), of shape labels x features."""
        joint = joint_entropy(self.labels, self.features.variables)
        return np.maximum(entropy(self.labels)[:, None] + self.features.entropy - joint, 0.0)

    def shared_with_pairs(self, given: Variables, labels: Array) -> Array:
        """Σ_l I(f; given, l)."""
        return len(labels) * self.features.entropy - self._labelled.entropy_given(given, labels)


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
