"""Comparisons in which no method is better, to count how often a sentence says that one is."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd

from mlfs.statistics.standings import standings_of

TEST_TO_TRAIN = 0.5


@dataclass
class MadeUpResults:
    """As much of `Results` as standings read. `values` is sets x methods x splits; NaN is a gap."""

    values: np.ndarray

    def __post_init__(self):
        n_sets, n_methods, n_splits = self.values.shape
        names = [f"set{number}" for number in range(n_sets)]
        self.methods = [f"m{number}" for number in range(n_methods)]
        self.facts = [SimpleNamespace(name=name) for name in names]
        self.splits = pd.DataFrame({"dataset": names, "train_rows": 1, "test_rows": TEST_TO_TRAIN})
        self.n_splits, self.settings = n_splits, SimpleNamespace(protocol="standard")
        levels = {"dataset": names, "method": self.methods, "fold": range(n_splits)}
        index = pd.MultiIndex.from_product(levels.values(), names=list(levels))
        self._rows = pd.Series(self.values.ravel(), index, name="value").dropna().reset_index()

    def split_scores(self, metric, k, references):
        return self._rows

    def split_words(self, dataset):
        return "made up"


def equal_methods(rng, n_sets, n_methods, n_splits):
    """The splits of a set share their luck as far as the corrected t-test allows for."""
    shared = rng.normal(size=(n_sets, n_methods, 1)) * TEST_TO_TRAIN**0.5
    return MadeUpResults(0.5 + 0.03 * (shared + rng.normal(size=(n_sets, n_methods, n_splits))))


def false_winner_rates(n_trials, n_sets, n_methods, n_splits):
    """For each sentence, and for all of the verdict, the share of trials that name a winner."""
    rng, trials = np.random.default_rng(0), []
    for _ in range(n_trials):
        standings = standings_of(equal_methods(rng, n_sets, n_methods, n_splits))
        result = standings.significance
        across = result is not None and "better than" in result.conclusion
        # Its sampling is slow, and without a significant pair it cannot name a winner.
        is_open = result is not None and result.pairs["significant"].any()
        trials.append(
            {
                "within sets": "clearly better" in standings.conclusion,
                "across sets": across,
                "in practice": is_open and "better than" in result.practical_conclusion,
                "whole verdict": "better than" in standings.conclusion,
            }
        )
    return pd.DataFrame(trials).mean()
