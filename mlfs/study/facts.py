"""What results remember of a data set, so that they can be shown without its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.data.suspects.finding import column_warnings
from mlfs.data.suspects.set_aside import without_keys
from mlfs.data.suspects.warning import warning_lines
from mlfs.errors import InputError
from mlfs.io.loading import load_recorded


@dataclass(frozen=True, eq=False, repr=False)
class DataFacts:
    """The attributes mean what a `Dataset`'s do. `warnings` are about its columns.

    `left_out` has the indices of the features that name rows or groups, which no method sees.
    """

    name: str
    checksum: str
    n_rows: int
    feature_names: list[str]
    label_names: list[str]
    cardinality: float
    has_given_split: bool
    description: str = ""
    source: Any = None
    options: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    left_out: Sequence[int] = ()

    def __repr__(self) -> str:
        shape = f"{self.n_rows} rows, {self.n_features} features, {self.n_labels} labels"
        return f"<Facts of {self.name}: {shape}>"

    @property
    def n_features(self) -> int:
        return len(self.feature_names)

    @property
    def candidates(self) -> Array:
        """The indices of the features that methods choose among."""
        return np.delete(np.arange(self.n_features), list(self.left_out))

    @property
    def n_labels(self) -> int:
        return len(self.label_names)

    @property
    def density(self) -> float:
        return self.cardinality / self.n_labels


def facts_of(data: Dataset) -> DataFacts:
    kept = set(without_keys(data).feature_names)
    own: dict[str, Any] = {
        "has_given_split": data.test is not None,
        "left_out": [j for j, name in enumerate(data.feature_names) if name not in kept],
        "warnings": tuple(warning_lines(column_warnings(data))),
    }
    shared = {f.name: getattr(data, f.name) for f in fields(DataFacts) if f.name not in own}
    return DataFacts(**shared, **own)


def read_again(facts: DataFacts) -> Dataset:
    if facts.source is None:
        raise InputError(f"This needs the rows of {facts.name}, which saved results do not hold.")
    found = load_recorded(facts.source, facts.options, facts.checksum)
    if found.checksum != facts.checksum:
        raise InputError(f"{facts.name} has changed since these results were made. Run them again.")
    return found
