"""I(s;f) among features that are nearly always 0: only those that share a row need counting."""

from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import assume, reordering_kernel
from mlfs.compute.lanes import lowest_bit
from mlfs.information.packed import Variables, n_log_n, sum_by_variable


def are_rare(features: Variables) -> bool:
    """Whether most pairs of features have no masked row in common."""
    mean_rows = features.counts.sum() / features.size
    return not features.is_small and 2 * mean_rows**2 < features.n_rows


class Overlaps(NamedTuple):
    """Row i is in the masks `masks[start[i]:start[i + 1]]`, and mask m belongs to `owner[m]`.

    A feature's masks hold `n_marked` rows in all.
    """

    features: Variables
    start: Array
    masks: Array
    owner: Array
    n_marked: Array

    @classmethod
    def of(cls, features: Variables) -> "Overlaps":
        words, masks = np.nonzero(features.masks)
        as_bytes = features.masks[words, masks].astype("<u8")[:, None].view(np.uint8)
        entries, bits = np.nonzero(np.unpackbits(as_bytes, axis=1, bitorder="little"))
        rows = 64 * words[entries] + bits
        order = np.argsort(rows, kind="stable")
        return cls(
            features,
            np.searchsorted(rows[order], np.arange(features.n_rows + 1)),
            masks[entries[order]],
            np.repeat(np.arange(features.size), np.diff(features.start)),
            sum_by_variable(features, features.counts),
        )

    def shared_with(self, s: int) -> Array:
        """I(s;f) in bits, for every f."""
        n_rows, size = self.features.n_rows, self.features.size
        assume(0 <= s < size, "a feature that exists")
        table, n_rest = n_log_n(n_rows) / n_rows, n_rows - self.n_marked[s]
        # With no row in common, only the number of rows that f marks matters.
        marked = np.arange(self.n_marked.max() + 1)
        neither = table[np.maximum(n_rest - marked, 0)]
        found = (table[n_rows] - table[n_rest] - table[n_rows - marked] + neither)[self.n_marked]
        by_mask, by_feature = (
            np.zeros((2, len(self.owner)), np.int32),
            np.zeros((2, size), np.int32),
        )
        _add_common_rows(self, int(s), table, by_mask, by_feature, np.empty(size + 1, int), found)
        return np.maximum(found, 0.0, out=found)


@reordering_kernel
def _add_common_rows(
    overlaps: Overlaps,
    s: int,
    table: Array,
    by_mask: Array,
    by_feature: Array,
    met: Array,
    found: Array,
) -> None:
    """Move the rows that s shares with a feature to their cells, one value of s at a time."""
    features = overlaps.features
    mask_in_value, mask_in_s = by_mask[0], by_mask[1]
    in_value, in_s = by_feature[0], by_feature[1]
    for value in range(features.start[s], features.start[s + 1]):
        n_met, n_rows = 0, features.counts[value]
        for word in range(len(features.masks)):
            bits = features.masks[word, value]
            while bits:
                row = 64 * word + lowest_bit(bits)
                bits &= bits - np.uint64(1)
                for mask in overlaps.masks[overlaps.start[row] : overlaps.start[row + 1]]:
                    met[n_met] = feature = overlaps.owner[mask]
                    n_met += in_value[feature] == 0
                    in_value[feature] += 1
                    mask_in_value[mask] += 1
        for feature in met[:n_met]:
            neither = features.n_rows - overlaps.n_marked[s] - overlaps.n_marked[feature]
            neither, moved = neither + in_s[feature], in_value[feature]
            change = table[max(neither + moved, 0)] - table[max(neither, 0)]
            change += table[n_rows - moved] - table[n_rows]
            in_s[feature], in_value[feature] = in_s[feature] + moved, 0
            for mask in range(features.start[feature], features.start[feature + 1]):
                left, moved = features.counts[mask] - mask_in_s[mask], mask_in_value[mask]
                change += table[moved] + table[left - moved] - table[left]
                mask_in_s[mask], mask_in_value[mask] = mask_in_s[mask] + moved, 0
            found[feature] += change
