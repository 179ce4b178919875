"""A greedy selection laid out for stepping through. "Step t" means that t features are selected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, Rows, count_of_features
from mlfs.information.columns import Columns, columns_of
from mlfs.information.diagnostics import BinnedData
from mlfs.information.distances import TIE
from mlfs.information.measures import Information
from mlfs.information.neighbourhood import margins
from mlfs.information.scaling import scale_all
from mlfs.selection.base import order_by
from mlfs.selection.greedy.criteria import WFRFS
from mlfs.selection.greedy.loop import TRACE_CELLS, Greedy, best
from mlfs.selection.registry import with_defaults

FEWEST_STEPS = 20
MOST_STEPS = 400


@dataclass(frozen=True)
class RatioView:
    """One way to look at the ratios. `values` is (steps + 1) x labels."""

    values: Array
    axis_title: str
    baseline: float
    number_format: str


@dataclass(frozen=True)
class Breakdown:
    """One candidate's score at one step.

    `by_label` has label, ratio, information and product; `by_selected` has feature and information.
    """

    terms: Mapping[str, float]
    score: float
    by_label: pd.DataFrame
    by_selected: pd.DataFrame


class Walk:
    """Everything that the stepper shows, read from one stored trace."""

    def __init__(
        self,
        data: Dataset,
        method: str = "wfrfs",
        n_bins: int = 3,
        strategy: str = "width",
        force: Mapping[int, int] | None = None,
    ) -> None:
        self.data, self.method, self.force = data, method, dict(force or {})
        self.n_bins, self.strategy, self.n_steps = n_bins, strategy, steps_for(data)
        self.selector = self.fitted_on(data.train)
        self.trace = self.selector.trace_
        self.is_weighted = isinstance(self.selector, WFRFS)

    def fitted_on(self, rows: Rows) -> Greedy:
        selector = with_defaults(
            self.method,
            n_features_to_select=self.n_steps,
            n_bins=self.n_bins,
            strategy=self.strategy,
            force=self.force,
        )
        assert isinstance(selector, Greedy)
        return selector.fit_rows(rows)

    @cached_property
    def binned(self) -> BinnedData:
        n_bins = getattr(self.selector, "n_bins", self.n_bins)
        return BinnedData(self.data, n_bins, getattr(self.selector, "strategy", self.strategy))

    @cached_property
    def ratios(self) -> Array:
        """R(l,S) at each step, from the empty S on."""
        return np.vstack([np.zeros(self.data.n_labels), self.trace.relevancy_ratio])

    def weights(self, step: int) -> Array:
        """What multiplies I(f;l): the ratios, or 1 for the first pick."""
        return self.ratios[step] if step else np.ones(self.data.n_labels)

    @cached_property
    def views(self) -> dict[str, RatioView]:
        varies = self.trace.label_entropy > 0
        shares = np.vstack([varies, self.ratios[1:] / np.arange(1, self.n_steps + 1)[:, None]])
        mean = shares.sum(axis=1, keepdims=True) / max(varies.sum(), 1)
        relative = np.divide(shares, mean, out=np.ones_like(shares), where=mean > 0)
        latest = np.vstack([np.zeros(len(varies)), (1 - self.trace.unexplained) * varies])
        return {
            "relative": RatioView(relative, "Weight ÷ mean weight", 1, ".2f"),
            "share": RatioView(shares, "R ÷ |S|: mean share left unexplained", 1, ".2f"),
            "latest": RatioView(
                latest, "Share of the label that the latest pick explains", 0, ".0%"
            ),
            "raw": RatioView(self.ratios, "Relevancy Ratio R(l, S), Eq. 14", 0, ".2f"),
        }

    def leading_labels(self, count: int, pinned: Sequence[int] = ()) -> list[int]:
        """The pinned labels and those that matter, in one order for all steps: neglected first."""
        others = [label for label in self.labels_by_interest if label not in pinned]
        chosen = [*pinned, *others[: max(count - len(pinned), 0)]]
        early = self.views["share"].values[1:6].mean(axis=0)
        return sorted(chosen, key=lambda label: (-early[label].round(10), label))

    @cached_property
    def labels_by_interest(self) -> list[int]:
        """Turn about: those that picks explain most, and those with the most entropy left."""
        entropy, shares = self.trace.label_entropy, self.views["share"].values[1:]
        served = np.argsort(-(1 - shares).max(axis=0) * np.sqrt(entropy), kind="stable")
        neglected = np.argsort(-entropy * shares[:5].min(axis=0) ** 8, kind="stable")
        turns = dict.fromkeys(np.column_stack([served, neglected]).ravel().tolist())
        return [label for label in turns if entropy[label] > 0] or list(turns)

    def is_open(self, step: int) -> Array:
        is_open = ~self.trace.is_excluded
        is_open[self.trace.selected[:step]] = False
        return is_open

    def candidates(self, step: int, count: int | None = None) -> list[int]:
        """The best features still open at a step, and the actual pick if it is not among them."""
        order = order_by(self.trace.scores_at(step), self.trace.is_constant)
        leading, pick = order[self.is_open(step)[order]][:count].tolist(), self.pick(step)
        return leading if pick in leading else [*leading[:-1], pick]

    def pick(self, step: int) -> int:
        """The feature that joins S when leaving this step."""
        return int(self.trace.selected[step])

    def own_choice(self, step: int) -> int:
        """What the method picks here when nothing is forced."""
        return best(self.trace.scores_at(step), self.is_open(step), self.trace.is_constant)

    def equal_weight_scores(self, step: int) -> Array:
        """WFRFS's scores if every label had the mean ratio."""
        varies = self.trace.label_entropy > 0
        mean = self.weights(step)[varies].mean() if varies.any() else 0.0
        return mean * self._total_relevance + self.trace.terms["redundancy"][step]

    @cached_property
    def _total_relevance(self) -> Array:
        return self.trace.relevance.sum(axis=1)

    @cached_property
    def equal_weight_picks(self) -> list[int]:
        return [
            best(self.equal_weight_scores(step), self.is_open(step), self.trace.is_constant)
            for step in range(self.n_steps if self.is_weighted else 0)
        ]

    @cached_property
    def changed_steps(self) -> list[int]:
        """The steps at which equal weights would choose another feature."""
        return [t for t, pick in enumerate(self.equal_weight_picks) if pick != self.own_choice(t)]

    def breakdown(self, step: int, feature: int) -> Breakdown:
        terms = {name: float(values[step, feature]) for name, values in self.trace.terms.items()}
        weights = self.weights(step) if self.is_weighted else np.ones(self.data.n_labels)
        information, selected = self.trace.relevance[feature], self.trace.selected[:step]
        by_label = pd.DataFrame(
            {
                "label": self.data.label_names,
                "ratio": weights,
                "information": information,
                "product": weights * information,
            }
        )
        names = [self.data.feature_names[index] for index in selected]
        shared = self._information.redundancy(feature)[selected]
        by_selected = pd.DataFrame({"feature": names, "information": shared}, index=selected)
        return Breakdown(
            terms,
            sum(terms.values()),
            by_label.sort_values("product", ascending=False, kind="stable"),
            by_selected.sort_values("information", ascending=False, kind="stable"),
        )

    @cached_property
    def _information(self) -> Information:
        return Information(self.binned.variables, self.data.train.Y)

    @property
    def typical_row(self) -> int:
        """For MFNMI: a training row with a middling radius, among those that have one."""
        order = np.argsort(self.selector.radius_, kind="stable")
        return int(order[-1 - np.count_nonzero(self.selector.radius_) // 2])

    def neighbourhood(self, row: int, feature: int) -> "Neighbourhood":
        """For MFNMI: one training row's margins, and the rows within its radius on a feature."""
        train = self.data.train
        hit, miss, margin = margins(self._scaled, train.nominal, train.Y, np.array([row]))
        values, radius = self._scaled.dense(feature), float(self.selector.radius_[row])
        gaps = np.abs(values - values[row])
        inside = (np.minimum(gaps, 1) if train.nominal[feature] else gaps) <= radius + TIE
        return Neighbourhood(row, hit[0], miss[0], margin[0], radius, values, inside)

    @cached_property
    def _scaled(self) -> Columns:
        return scale_all(columns_of(self.data.train.values), self.data.train.nominal)


@dataclass(frozen=True)
class Neighbourhood:
    """`hit`, `miss` and `margins` are by label; `values` and `inside` are by row."""

    row: int
    hit: Array
    miss: Array
    margins: Array
    radius: float
    values: Array
    inside: Array


def steps_for(data: Dataset) -> int:
    wanted = max(FEWEST_STEPS, count_of_features(None, data.n_features))
    return min(wanted, data.n_features, MOST_STEPS, max(TRACE_CELLS // data.n_features, 1))
