"""Methods within each data set: their means, spreads, and differences across its splits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlfs.errors import InputError
from mlfs.evaluation.metrics import metric_named
from mlfs.statistics.hypotheses import corrected_t
from mlfs.statistics.scores import merit_of
from mlfs.study.results import Results

CORRECTED_TEST = "Nadeau and Bengio's corrected t-test"


@dataclass(frozen=True)
class SplitScores:
    """`scores` is (data set, split) x methods; every other frame is data sets x methods."""

    scores: pd.DataFrame
    datasets: list[str]
    test_to_train: pd.Series
    higher_is_better: bool

    @property
    def means(self) -> pd.DataFrame:
        return self.scores.groupby(level=0).mean().reindex(self.datasets)

    @property
    def spreads(self) -> pd.DataFrame:
        """The standard deviation across splits, and NaN where there is one split."""
        by_set = self.scores.groupby(level=0)
        return by_set.std(ddof=0).where(by_set.count() > 1).reindex(self.datasets)

    def outcomes(self, control: str, alpha: float) -> pd.DataFrame:
        """1 where the control wins, -1 where it loses, 0 for a tie, NaN for a gap.

        With several splits, a difference that is not significant is a tie.
        """
        merit = merit_of(self.scores, self.higher_is_better)
        found = pd.DataFrame(np.nan, self.datasets, merit.columns)
        for name, splits in merit.groupby(level=0):
            leads = splits[[control]].to_numpy() - splits.to_numpy()
            counts = len(leads) == 1 or corrected_t(leads, self.test_to_train[name]) < alpha
            found.loc[name] = np.sign(leads.mean(axis=0)) * counts
        return found


def split_scores(results: Results, metric: str, k: int | float | None = None) -> SplitScores:
    """Each split's mean over k, or its value at `k`."""
    higher_is_better = metric_named(metric).higher_is_better
    if k is None:
        rows = results.by_split.rename(columns={"mean": "value"})
    else:
        counts = {
            facts.name: results.settings.ks_for(facts)[step]
            for facts in results.facts
            if (step := results.settings.step_at(k, facts)) is not None
        }
        if not counts:
            raise InputError(f"No data set was scored at k = {k}. Choose a k within the range.")
        rows = results.curves[results.curves["k"] == results.curves["dataset"].map(counts)]
    scores = rows[rows["metric"] == metric].pivot(
        index=["dataset", "fold"], columns="method", values="value"
    )
    sizes = results.splits.groupby("dataset")[["train_rows", "test_rows"]].sum()
    return SplitScores(
        scores.reindex(columns=results.methods).astype(float),
        [facts.name for facts in results.facts],
        sizes["test_rows"] / sizes["train_rows"],
        higher_is_better,
    )
