"""The record of a greedy selection, from which any step can be replayed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.information.measures import unexplained_share


@dataclass(frozen=True, eq=False)
class Trace:
    """Every step's terms. Step t, counted from 0, is the choice made with t features selected.

    Attributes
    ----------
    selected, scores, forced : each step's pick, its score, and whether it was forced; (steps,)
    pick_terms : the signed terms that add up to each pick's score, by name; each (steps,)
    terms : the same for every feature; each (steps, features). Only the first
        5,000,000 / features steps are kept, so that a wide data set stays within memory.
    relevance : I(f;l), shape (features, labels)
    label_entropy : H(l), shape (labels,)
    is_constant, is_excluded : the features that come last, and never; (features,)
    left : for forward-ridge, the share of each label's squared error that is left after each
        pick, shape (steps, labels); else None. Its `relevance` and `label_entropy` are in squared
        error too: what a feature gains alone, and what there is to gain.
    """

    selected: Array
    scores: Array
    forced: Array
    pick_terms: Mapping[str, Array]
    terms: Mapping[str, Array]
    relevance: Array
    label_entropy: Array
    is_constant: Array
    is_excluded: Array
    left: Array | None = None

    def __len__(self) -> int:
        return len(self.selected)

    @cached_property
    def unexplained(self) -> Array:
        """H(l|s)/H(l) of each pick s, shape (steps, labels)."""
        return unexplained_share(self.relevance[self.selected], self.label_entropy)

    @cached_property
    def relevancy_ratio(self) -> Array:
        """R(l,S) of Eq. 14 after each pick, shape (steps, labels)."""
        return np.cumsum(self.unexplained, axis=0)

    def scores_at(self, step: int) -> Array:
        """Every feature's score at one step."""
        return np.sum([term[step] for term in self.terms.values()], axis=0)

    def to_frame(
        self, feature_names: Sequence[str] | None = None, label_names: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """One row per pick: its score, its terms, and each label's ratio or share left."""
        names = [f"x{i}" if feature_names is None else feature_names[i] for i in self.selected]
        labels = range(len(self.label_entropy)) if label_names is None else label_names
        title, state = ("R", self.relevancy_ratio) if self.left is None else ("left", self.left)
        return pd.DataFrame(
            {
                "rank": np.arange(1, len(self) + 1),
                "index": self.selected,
                "feature": names,
                "score": self.scores,
                **self.pick_terms,
                "forced": self.forced,
                **{f"{title}({label})": state[:, i] for i, label in enumerate(labels)},
            }
        )
