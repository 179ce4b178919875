"""The settings of a comparison, checked once."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, count_of_features
from mlfs.errors import InputError, listed, quoted
from mlfs.evaluation.classifiers.refitted import CLASSIFIERS, DEFAULT_CLASSIFIER
from mlfs.evaluation.curves import ks_between
from mlfs.evaluation.protocols import PROTOCOLS, default_share
from mlfs.selection.base import Binned
from mlfs.selection.options import options_of


@dataclass(frozen=True)
class Settings:
    """`mlfs.compare` describes each field."""

    protocol: str = "standard"
    max_k: int | float | None = None
    min_k: int | float = 1
    folds: int | None = None
    seed: int = 0
    classifier: Any = DEFAULT_CLASSIFIER
    n_bins: int = 3
    strategy: str = "width"

    def __post_init__(self) -> None:
        if self.protocol not in PROTOCOLS:
            raise InputError(f"The protocols are {listed(PROTOCOLS)}, not {quoted(self.protocol)}.")
        if not (hasattr(self.classifier, "fit") or self.classifier in CLASSIFIERS):
            raise InputError(
                f"The classifiers are {listed(CLASSIFIERS)} or an estimator, "
                f"not {quoted(self.classifier)}."
            )
        if self.folds is not None and not (isinstance(self.folds, Integral) and self.folds >= 2):
            raise InputError(f"Cross-validation needs 2 folds or more, not {quoted(self.folds)}.")
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}, not {quoted(self.seed)}.")
        for setting in options_of(Binned):
            setting.check(getattr(self, setting.name))

    def ks_for(self, data: Dataset) -> Array:
        max_k = default_share(data.name, self.protocol) if self.max_k is None else self.max_k
        low, high = (count_of_features(k, data.n_features, data.name) for k in (self.min_k, max_k))
        if low > high:
            raise InputError(f"On {data.name}, k would run from {low} to {high}. Lower the start.")
        return ks_between(low, high, self.classifier)

    def step_at(self, k: int | float, data: Dataset) -> int | None:
        """Where k is among a set's ks. A share takes the nearest; a count must be one of them."""
        ks = self.ks_for(data)
        if isinstance(k, float):
            count = count_of_features(k, data.n_features)
            return int(np.abs(ks - count).argmin()) if ks[0] <= count <= ks[-1] else None
        return int(np.searchsorted(ks, k)) if k in ks else None
