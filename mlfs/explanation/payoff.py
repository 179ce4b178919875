"""What each step of a walk buys on test rows, beside the walk that it is compared with."""

from collections.abc import Sequence

import numpy as np

from mlfs.arrays import Array
from mlfs.evaluation.curve_time import curve_cost
from mlfs.evaluation.curves import Curve, curve_of
from mlfs.evaluation.floor import floor_of
from mlfs.evaluation.metrics import METRICS, SVM_METRICS
from mlfs.evaluation.splits import split
from mlfs.explanation.player_data import Plain, carried_labels
from mlfs.explanation.walk import Walk
from mlfs.progress import stage

# A limit on an estimate, so that every run agrees.
_SECONDS_FOR_NEIGHBOURS = 30
_RESELECTED = (
    " This set has no given split, so a curve repeats the selection without the test rows, and its "
    "picks may differ from those shown."
)


class Payoff:
    """Test scores under the standard protocol. A lone walk is compared with equal weights."""

    def __init__(self, walks: Sequence[Walk]) -> None:
        self.first = first = walks[0]
        self.walks = [first, first.equal] if len(walks) == 1 and first.equal else walks
        self.train, self.test = split(first.data)
        self.ks = np.arange(1, first.n_steps + 1)
        values = self.train.values
        density = values.size / (values.shape[0] * values.shape[1])
        cost = curve_cost(len(self.train), len(self.test), self.ks, first.data.n_labels, density)
        is_quick = cost.neighbours < _SECONDS_FOR_NEIGHBOURS
        self.metrics = tuple(METRICS if is_quick else SVM_METRICS)
        self.seconds = len(self.walks) * float(cost.seconds if is_quick else cost.svm)

    def plain(self, threads: int = 1) -> Plain:
        is_reselected, labels = self.first.data.test is None, carried_labels(self.first)
        by_picks: dict[bytes, Curve] = {}
        curves = []
        for place, walk in enumerate(self.walks):
            with stage(0, 0):
                picks = walk.picks_on(self.train) if is_reselected else walk.trace.selected
            if picks.tobytes() not in by_picks:
                with stage(place / len(self.walks), (place + 1) / len(self.walks)):
                    by_picks[picks.tobytes()] = curve_of(
                        self.train, self.test, picks, self.ks, threads=threads, metrics=self.metrics
                    )
            curves.append(self._written(by_picks[picks.tobytes()], labels))
        note = f"Scored on {len(self.test):,} test rows under the standard protocol."
        return {
            "metrics": [_metric(name) for name in self.metrics],
            "curves": curves,
            "floor": self._written(floor_of(self.test.Y), labels),
            "note": note + _RESELECTED * is_reselected,
        }

    def _written(self, curve: Curve, labels: Array) -> Plain:
        scores = {name: curve.metrics[name] for name in self.metrics}
        return {
            name: np.where(np.isnan(values), np.array(None), values.round(6)).tolist()
            for name, values in (scores | {"labelF1": curve.label_f1[:, labels].round(2)}).items()
        }


def _metric(name: str) -> Plain:
    return {
        "name": name,
        "title": METRICS[name].title,
        "axis": METRICS[name].axis_title,
        "classifier": "a linear SVM" if name in SVM_METRICS else "ML-kNN",
    }
