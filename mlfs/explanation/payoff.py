"""What each step of a walk buys on test rows, and what its rival would have bought."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mlfs.evaluation.curve_time import curve_cost
from mlfs.evaluation.curves import curve_of
from mlfs.evaluation.metrics import METRICS
from mlfs.evaluation.splits import split
from mlfs.explanation.walk import Walk
from mlfs.progress import stage, tracked

# Each rival needs classifiers of its own. Both limits are on estimates, so every run agrees.
_SECONDS_FOR_RIVALS = 4
_SECONDS_FOR_NEIGHBOURS = 30
_SVM_METRICS = ("macro_f1", "micro_f1")
_RESELECTED = (
    "This set has no given split, so the curve repeats the selection without its test rows, and "
    "its picks may differ. Two rivals are scored with the picks shown, which have seen those rows."
)


class Payoff:
    """Test scores under the standard protocol."""

    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self.train, self.test = split(walk.data)

    @property
    def seconds(self) -> float:
        """Roughly what `plain` takes for its curves."""
        cost = self._cost(np.arange(1, self.walk.n_steps + 1))
        return float(cost.seconds if cost.neighbours < _SECONDS_FOR_NEIGHBOURS else cost.svm)

    def plain(self, frames: dict[str, Any], threads: int = 1) -> dict[str, Any]:
        """The curves, and Macro-F1 for both sides of as many contests as are quick to score."""
        walk, ks = self.walk, np.arange(1, self.walk.n_steps + 1)
        is_reselected = walk.data.test is None
        is_quick = self._cost(ks).neighbours < _SECONDS_FOR_NEIGHBOURS
        metrics = tuple(METRICS) if is_quick else _SVM_METRICS
        with stage(0, 0.1):
            ranking = walk.picks_on(self.train) if is_reselected else walk.trace.selected
        with stage(0.1, 0.7):
            curve = curve_of(self.train, self.test, ranking, ks, threads=threads, metrics=metrics)
        pairs: dict[str, float] = {}
        if not is_reselected:
            own = zip(walk.trace.selected, curve.metrics["macro_f1"].tolist(), strict=True)
            pairs = {f"{step}:{pick}": round(f1, 4) for step, (pick, f1) in enumerate(own)}
        wanted = [(t, f) for t, f in self._affordable(frames) if f"{t}:{f}" not in pairs]
        with stage(0.7, 1):
            pairs |= self.of_picks(tracked(wanted, len(wanted)))
        note = f"Scored on {len(self.test):,} test rows under the standard protocol."
        return {
            "metrics": [_metric(name, curve.metrics[name]) for name in metrics],
            "labelF1": curve.label_f1[:, frames["labelIds"]].round(3).tolist(),
            "pairs": pairs,
            "testRows": len(self.test),
            "isReselected": is_reselected,
            "note": f"{note} {_RESELECTED}" if is_reselected else note,
        }

    def of_picks(self, picks: Iterable[tuple[int, int]]) -> dict[str, float]:
        """By "step:feature", Macro-F1 if that feature joined the picks made before that step."""
        found = {}
        for step, feature in picks:
            ranking = np.r_[self.walk.trace.selected[:step], feature]
            with stage(0, 0):
                ks = np.array([step + 1])
                curve = curve_of(self.train, self.test, ranking, ks, metrics=("macro_f1",))
            found[f"{step}:{feature}"] = round(float(curve.metrics["macro_f1"][0]), 4)
        return found

    def _affordable(self, frames: dict[str, Any]) -> list[tuple[int, int]]:
        """Forced picks first, then those that the weights changed, then the rest."""
        own = [step["standings"][frames["own"]] for step in frames["steps"]]
        order = sorted(
            range(len(own)), key=lambda t: (not frames["forced"][t], not own[t]["changed"])
        )
        spent = np.cumsum([0.02 + self._cost([step + 1]).svm for step in order])
        steps = order[: max(int((spent < _SECONDS_FOR_RIVALS).sum()), 1)]
        return [(step, feature) for step in steps for feature in own[step]["pair"]]

    def _cost(self, ks: Any) -> Any:
        values = self.train.values
        density = values.size / (values.shape[0] * values.shape[1])
        return curve_cost(len(self.train), len(self.test), ks, self.walk.data.n_labels, density)


def _metric(name: str, values: Any) -> dict[str, Any]:
    return {
        "name": name,
        "title": METRICS[name].title,
        "axis": METRICS[name].axis_title,
        "classifier": "a linear SVM" if name in _SVM_METRICS else "ML-kNN",
        "values": [None if np.isnan(value) else round(value, 4) for value in values.tolist()],
    }
