"""All that exploring finds in one data set, by feature and label number. Each part is made once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.data.suspects.finding import column_warnings
from mlfs.evaluation.metrics import macro
from mlfs.exploration import label_measures
from mlfs.exploration.copies import copy_groups
from mlfs.exploration.held_out import HeldOut
from mlfs.exploration.relevance import Relevance
from mlfs.information.diagnostics import FEW_POSITIVES, BinnedData
from mlfs.progress import stage
from mlfs.selection.greedy.criteria import WFRFS
from mlfs.selection.greedy.loop import Selected, best
from mlfs.selection.registry import with_defaults

USUAL_K, LARGEST_K = 10, 100
PREDICTABLE, AT_CHANCE, TOO_FEW = "predictable", "at chance", "too few rows"


class Suggestion(NamedTuple):
    """WFRFS's next pick, with its two terms, and the labels that give most of its relevancy."""

    feature: int
    relevancy: float
    redundancy: float
    labels: list[int]


class Outcome(NamedTuple):
    """What a set of features does for each label: its Relevancy Ratio and held-out AUC.

    A label with too few rows has no AUC here, since its noise would swamp the others.
    """

    ratio: Array
    auc: Array

    @property
    def mean_auc(self) -> float:
        return float(macro(self.auc))

    def most_changed(self, other: "Outcome", first: int | None) -> Array:
        """The labels: `first`, then by how far their AUC is from the other's."""
        return np.lexsort((-np.abs(self.auc - other.auc), np.arange(len(self.auc)) != first))


def rough_seconds(data: Dataset) -> float:
    """What `Findings.completed` takes: the shuffles, each label's models, and the copies."""
    by_label = len(data.train) * (data.n_features * 2e-10 + 1.5e-6)
    return data.n_labels * by_label + data.n_features**2 * 3e-9


class Findings:
    def __init__(self, data: Dataset, n_bins: int, strategy: str) -> None:
        self.data, self._binning = data, {"n_bins": n_bins, "strategy": strategy}
        self.largest_k = min(LARGEST_K, data.n_features)
        self.usual_k = min(USUAL_K, max(data.n_features // 2, 1))
        # First, since it checks the binning.
        self.wfrfs = self.picks("wfrfs", self.largest_k)
        self.binned = BinnedData(data, n_bins, strategy)
        self.relevance = Relevance(self.binned)
        self._Y = label_measures.all_labels(data)
        self.counts, self.known = (self._Y == 1).sum(axis=0), (self._Y == self._Y).sum(axis=0)
        self.imbalance = label_measures.imbalance(self._Y)

    def completed(self) -> "Findings":
        """Make the slow parts now, with progress."""
        with stage(0, 0.3):
            _ = self.relevance.serves
        with stage(0.3, 0.8):
            _ = self.verdicts
        with stage(0.8, 1):
            _ = self.copies, self.summary, self.strong_pairs, self.leaks
        return self

    def picks(self, method: str, k: int) -> list[int]:
        selector = with_defaults(method, n_features_to_select=k, **self._binning)
        return list(selector.fit_rows(self.data.train).selected_.tolist())

    @cached_property
    def summary(self) -> dict[str, Any]:
        return label_measures.summary_of(self.data)

    @cached_property
    def commonest_sets(self) -> list[tuple[Array, int]]:
        return label_measures.commonest_sets(self._Y, 5)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return label_measures.pairs_of(self._Y)

    @cached_property
    def strong_pairs(self) -> pd.DataFrame:
        return self.pairs[self.pairs.beats_chance]

    @cached_property
    def leaks(self) -> list[str]:
        """The evidence against each column that `choose` would leave out as a leak."""
        return [warning.evidence for warning in column_warnings(self.data) if warning.stands_out]

    @cached_property
    def copies(self) -> list[list[int]]:
        return copy_groups(self.relevance)

    @cached_property
    def group_of(self) -> dict[int, list[int]]:
        return {feature: group for group in self.copies for feature in group}

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut(self.data, self.binned)

    @cached_property
    def verdicts(self) -> Array:
        """Whether each label can be predicted."""
        scores = self.held_out
        too_few = np.isnan(scores.of_best) | (scores.rarer_rows < FEW_POSITIVES)
        beats_chance = scores.of_best > scores.chance
        return np.select([too_few, beats_chance], [TOO_FEW, PREDICTABLE], AT_CHANCE)

    def sorted_labels(self, by: str) -> Array:
        """By "label", "rows" or "auc"; falling, with a "-" in front."""
        scored = np.where(self.verdicts == TOO_FEW, np.nan, self.held_out.of_best)
        names = [name.casefold() for name in self.data.label_names]
        keys = pd.Series({"label": names, "rows": self.counts, "auc": scored}[by.lstrip("-")])
        return keys.sort_values(ascending=by[0] != "-", kind="stable").index.to_numpy()

    def pairs_with(self, label: int) -> pd.DataFrame:
        return self.strong_pairs[(self.strong_pairs[["a", "b"]] == label).any(axis=1)]

    def named_like(self, text: str) -> list[list[int]]:
        """The labels, and the features, whose names hold this text. The shortest come first."""
        text, found = text.strip().casefold(), []
        for names in self.data.label_names, self.data.feature_names:
            hits = [(len(name), i) for i, name in enumerate(names) if text in name.casefold()]
            found.append([number for _, number in sorted(hits)])
        return found

    def outcome(self, features: Sequence[int]) -> Outcome:
        auc = np.where(self.verdicts == TOO_FEW, np.nan, self.held_out.of_set(features))
        return Outcome(self.relevance.ratio(features), auc)

    def suggestion(self, features: Sequence[int], leaving: int | None = None) -> Suggestion | None:
        """What WFRFS would add to a set, or take in place of the one that is `leaving`."""
        info, kept = self.relevance.info, [one for one in features if one != leaving]
        is_open = ~np.isin(np.arange(self.data.n_features), features)
        if not is_open.any():
            return None
        terms = WFRFS().terms(info, Selected(kept))
        relevancy, redundancy = np.broadcast_arrays(terms["relevancy"], terms["redundancy"])
        pick = best(relevancy + redundancy, is_open, info.feature_entropy <= 0)
        gains = info.relevance[pick] * (self.relevance.ratio(kept) if kept else 1)
        labels = [int(one) for one in np.argsort(-gains) if self.relevance.beats_chance[pick, one]]
        return Suggestion(pick, relevancy[pick], abs(redundancy[pick]), labels[:2])
