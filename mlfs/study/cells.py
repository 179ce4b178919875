"""A cell: one method on one split of one data set."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import nan
from typing import Any, NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.evaluation.curves import Curve
from mlfs.evaluation.metrics import METRICS

# The reference lines, which stand where a method's name does.
ALL_FEATURES, NO_FEATURES = "all features", "no features"


class CellId(NamedTuple):
    dataset: str
    method: str
    fold: int


@dataclass(frozen=True, eq=False)
class Cell:
    """Its ranking and curve, or else the reason that it has none."""

    ranking: Array | None = None
    curve: Curve | None = None
    failure: str = ""
    tuned: Mapping[str, Any] = field(default_factory=dict)
    select_seconds: float = nan
    evaluate_seconds: float = nan

    def at(self, ks: Array) -> "Cell | None":
        """The part of this cell at these values of k, if it has them all."""
        if self.curve is None or self.ranking is None or not np.isin(ks, self.curve.ks).all():
            return None
        return replace(self, ranking=self.ranking[: ks[-1]], curve=self.curve.at(ks))

    @property
    def lacking(self) -> list[str]:
        """The metrics that it does not have, as a cell of an earlier release may not."""
        return [name for name in METRICS if not self.curve or name not in self.curve.metrics]

    def to_dict(self) -> dict[str, Any]:
        if self.curve is None or self.ranking is None:
            return {"failure": self.failure}
        return {
            "ranking": self.ranking.tolist(),
            "k": self.curve.ks.tolist(),
            "metrics": {name: _numbers(values) for name, values in self.curve.metrics.items()},
            "label_f1": _numbers(self.curve.label_f1),
            "tuned": dict(self.tuned),
            "seconds": _numbers(np.array([self.select_seconds, self.evaluate_seconds])),
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Cell":
        if "failure" in saved:
            return cls(failure=saved["failure"])
        metrics = {name: np.array(values, float) for name, values in saved["metrics"].items()}
        curve = Curve(np.array(saved["k"]), metrics, np.array(saved["label_f1"], float))
        # Format 1 has neither of the last two.
        seconds = np.array(saved.get("seconds", [None, None]), float).tolist()
        return cls(
            np.array(saved["ranking"], np.int64), curve, "", saved.get("tuned", {}), *seconds
        )


def _numbers(values: Array) -> list[Any]:
    """JSON has no NaN, so that is written as null."""
    is_missing = np.isnan(values)
    return (np.where(is_missing, np.array(None), values) if is_missing.any() else values).tolist()
