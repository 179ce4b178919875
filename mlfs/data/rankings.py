"""A ranking of features that was made elsewhere."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.data.words import folded
from mlfs.errors import InputError, MethodError, listed, near_match, quoted


@dataclass(frozen=True)
class Ranking:
    """Features from best to worst, as names or indices; or a mapping of those by data set.

    Indices count from `index_base`. If that is None, the ranking must show it by holding
    0 or the number of features.
    """

    name: str
    features: Sequence[Any] | Mapping[str, Sequence[Any]]
    index_base: int | None = 0
    source: str | None = None

    def __post_init__(self) -> None:
        spelling: dict[str, str] = {}
        for name in self.features if isinstance(self.features, Mapping) else ():
            if (first := spelling.setdefault(folded(name), name)) != name:
                raise InputError(
                    f"{self.name} ranks both {quoted(first)} and {quoted(name)}, which are two "
                    "spellings of one data set. Keep one."
                )

    @property
    def checksum(self) -> str:
        """SHA-256 of the features and of what their indices count from, but not of the name."""
        by_set = self.features if isinstance(self.features, Mapping) else {"": self.features}
        content = {
            name.casefold(): [self.index_base, *map(int, ranked)]
            if _are_indices(ranked)
            else list(map(str, ranked))
            for name, ranked in by_set.items()
        }
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    def check_against(self, datasets: Sequence[Dataset]) -> None:
        """Refuse a ranking that is ambiguous, or that fits none of the data sets."""
        if (
            len(datasets) > 1
            and not isinstance(self.features, Mapping)
            and _are_indices(self.features)
        ):
            raise InputError(
                f"{self.name} gives indices but not their data set. Add a dataset column, "
                "or use feature names."
            )
        misfits = []
        for data in datasets:
            try:
                self.indices_for(data)
            except MethodError as error:
                misfits.append(str(error))
        if misfits and len(misfits) == len(datasets):
            raise InputError(misfits[0])

    def indices_for(self, data: Dataset) -> Array:
        features = self.features
        if isinstance(features, Mapping):
            by_name = {folded(name): ranked for name, ranked in features.items()}
            if folded(data.name) not in by_name:
                raise MethodError(f"{self.name} ranks {listed(features)}, but not {data.name}.")
            features = by_name[folded(data.name)]
        if twice := [feature for feature, count in Counter(features).items() if count > 1]:
            raise InputError(f"{self.name} lists {listed(twice)} twice. List each feature once.")
        indices = (
            self._counted(features, data) if _are_indices(features) else self._named(features, data)
        )
        return np.array(indices, dtype=np.int64)

    def _named(self, names: Sequence[Any], data: Dataset) -> list[int]:
        position = {folded(name): index for index, name in enumerate(data.feature_names)}
        position |= {name: index for index, name in enumerate(data.feature_names)}
        for name in map(str, names):
            if position.setdefault(name, position.get(folded(name), -1)) < 0:
                raise MethodError(
                    f"{self.name} lists {quoted(name)}, which is not a feature of {data.name}."
                    f"{near_match(name, data.feature_names)}"
                )
        return [position[str(name)] for name in names]

    def _counted(self, numbers: Sequence[int], data: Dataset) -> list[int]:
        low, high, base = min(numbers), max(numbers), self.index_base
        if base is None and low > 0 and high < data.n_features:
            raise InputError(
                f"The indices in {self.name} may count from 0 or, as in MATLAB, from 1. Say which "
                "with `index_base=`, or use feature names."
            )
        base = min(low, 1) if base is None else base
        if low < base or high >= data.n_features + base:
            raise MethodError(
                f"{self.name} has the index {low if low < base else high}, but those of "
                f"{data.name} run from {base} to {data.n_features + base - 1}."
            )
        return [number - base for number in numbers]


def _are_indices(features: Sequence[Any]) -> bool:
    return len(features) > 0 and all(isinstance(feature, Integral) for feature in features)
