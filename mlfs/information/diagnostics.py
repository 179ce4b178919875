"""What a data set looks like once binned, and what in it will mislead."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.errors import listed
from mlfs.information.bin_names import MISSING, interval_names, value_name
from mlfs.information.binning import Binning
from mlfs.information.column_layout import columns_of

CROWDED_SHARE = 0.95
FEW_POSITIVES = 5


@dataclass(frozen=True)
class Caution:
    """`kind` is constant, missing, rare, single or crowded."""

    kind: str
    text: str


class BinnedData:
    """A data set's training rows as the counting methods see them."""

    def __init__(self, data: Dataset, n_bins: int = 3, strategy: str = "width") -> None:
        self.data, self.strategy = data, strategy
        columns = columns_of(data.train.values)
        self.binning = Binning.fit(columns, data.train.nominal, n_bins, strategy)
        self.variables = self.binning.variables(columns)

    def is_cut(self, feature: int) -> bool:
        """Whether a feature is cut into intervals, or keeps its values as they are."""
        return not (self.binning.nominal[feature] or self.binning.is_exact[feature])

    def bin_names(self, feature: int) -> list[str]:
        """A name for each bin that has training rows, in the order of their codes."""
        values, described = self.data.train.column(feature), self.data.features[feature]
        codes, first = np.unique(self.binning.codes(values, feature), return_index=True)
        if not self.is_cut(feature):
            return [value_name(values[row], described) for row in first]
        intervals = interval_names(self.binning.cuts[feature], values, described.is_date)
        return [[*intervals, MISSING][code] for code in codes]

    def count_table(self, feature: int, label: int) -> pd.DataFrame:
        """Training rows by the feature's bin and the label's value, 0 or 1, where it is known."""
        codes = self.binning.codes(self.data.train.column(feature), feature)
        bins, y = np.unique(codes, return_inverse=True)[1], self.data.train.Y[:, label]
        counts = {value: np.bincount(bins, y == value).astype(int) for value in (0, 1)}
        return pd.DataFrame(counts, index=self.bin_names(feature))

    def bin_sizes(self, feature: int) -> pd.Series:
        return self.count_table(feature, 0).sum(axis=1)

    @cached_property
    def cautions(self) -> list[Caution]:
        data, names = self.data, np.array(self.data.feature_names, object)
        is_constant = np.diff(self.variables.start) == 0
        gaps = self._missing_by_feature()
        is_rare = np.nansum(data.train.Y, axis=0) < min(FEW_POSITIVES, len(data.train) / 10)
        is_cut = ~self.binning.nominal & ~self.binning.is_exact
        is_crowded = is_cut & (self._largest_bins() >= CROWDED_SHARE * len(data.train))
        found = {
            "constant": (names[is_constant], "Constant features, which come last"),
            "missing": (
                names[gaps > 0],
                f"Features with missing values, {gaps.sum():,} in all, which get a bin of their "
                "own and are filled in from the training rows for classifiers",
            ),
            "rare": (
                np.array(data.label_names, object)[is_rare],
                f"Labels with under {FEW_POSITIVES} positive training rows, which can hardly be "
                "learnt and pull Macro-F1 down",
            ),
            "single": (
                np.array(data.label_names[: data.n_labels == 1], object),
                "There is only one label, so there is nothing to weigh it against",
            ),
            "crowded": (
                names[is_crowded],
                f"Features with {CROWDED_SHARE:.0%} or more of their rows in one equal-"
                f"{self.strategy} bin, which may hide what they know",
            ),
        }
        return [
            Caution(kind, f"{text}: {listed(which, 4)}.")
            for kind, (which, text) in found.items()
            if len(which)
        ]

    def _missing_by_feature(self) -> Array:
        values = self.data.all_rows().values
        if sparse.issparse(values):
            return np.bincount(values.indices[np.isnan(values.data)], minlength=values.shape[1])
        return np.isnan(values).sum(axis=0)

    def _largest_bins(self) -> Array:
        variables = self.variables
        owner = np.repeat(np.arange(variables.size), np.diff(variables.start))
        largest = variables.n_rows - np.bincount(owner, variables.counts, variables.size)
        np.maximum.at(largest, owner, variables.counts)
        return largest
