"""The picture of features against labels: which of them it shows, in what order, and as HTML."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import jinja2
import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import pdist

from mlfs.arrays import Array
from mlfs.data.pixels import grid_of
from mlfs.escaping import short_names
from mlfs.exploration.findings import Findings

MOST_LABELS, MOST_FEATURES = 24, 30
_FEWEST_FEATURES, _COPIES_SHOWN = 16, 3
_SHADE_POWER = 0.7


class Marks(NamedTuple):
    """A set of features to mark, in the order in which they were picked."""

    title: str
    features: list[int]


class Picture:
    """The labels and features that matter most, and any that are selected or marked.

    Labels with alike features stand side by side. A feature stands under the label that it
    serves best, and beside its copies.
    """

    def __init__(
        self,
        found: Findings,
        marks: Sequence[Marks],
        label: int | None = None,
        feature: int | None = None,
    ) -> None:
        self.found, self.marks, self.label, self.feature = found, marks, label, feature
        relevance = found.relevance
        bits = relevance.best_share * relevance.info.label_entropy
        # Those with nothing but chance to show come last, by their size.
        by_bits = np.lexsort((-found.counts, -bits))[:MOST_LABELS].tolist()
        labels, features = self._in_order(by_bits), self._usual_features(by_bits)
        if label is not None and label not in labels:
            labels.append(label)
            features.append(relevance.best_features(label)[0])
        features += [one for mark in marks for one in mark.features]
        features += [] if feature is None else [feature]
        self.labels = labels
        self.features = sorted(map(int, set(features)), key=self._place)
        cells = np.ix_(self.features, labels)
        self.shares, self.beats_chance = relevance.share[cells], relevance.beats_chance[cells]
        darkest = self.shares.max(where=self.beats_chance, initial=0) or self.shares.max()
        self.top = _rounded_up(darkest) or 1
        self.half_shade = self.top * 0.5 ** (1 / _SHADE_POWER)
        self.ratios = [relevance.ratio(mark.features)[labels] for mark in marks]
        self.served = [np.isin(labels, relevance.served_by(mark.features)) for mark in marks]
        # A label's ratio is the size of the set, less the shares that its features explain.
        self.size = max(len(mark.features) for mark in marks)
        varies = relevance.info.label_entropy[labels] > 0
        lowest = min(ratio.min(where=varies, initial=self.size) for ratio in self.ratios)
        self.depth = _rounded_up(self.size - lowest) or 1
        self.pixel_width = (grid_of(found.data) or {}).get("width")

    def _usual_features(self, labels: list[int]) -> list[int]:
        """WFRFS's first picks; then each label's best feature, its second best, and so on."""
        relevance, groups = self.found.relevance, self.found.group_of
        chosen = dict.fromkeys(self.found.wfrfs[: self.found.usual_k])
        by_rank = np.array([relevance.best_features(one) for one in labels]).T
        for one in by_rank[relevance.beats_chance[by_rank, labels]].tolist():
            # Copies of one feature would otherwise fill the picture.
            is_new = sum(copy in chosen for copy in groups.get(one, ())) < _COPIES_SHOWN
            if is_new and len(chosen) < MOST_FEATURES:
                chosen[one] = None
        is_small = self.found.data.n_features <= MOST_FEATURES
        size = MOST_FEATURES if is_small else max(len(chosen), _FEWEST_FEATURES)
        return list(dict.fromkeys([*chosen, *by_rank.ravel().tolist()]))[:size]

    def _in_order(self, labels: list[int]) -> list[int]:
        relevance = self.found.relevance
        told = [label for label in labels if relevance.best_share[label] > 0]
        if len(told) > 2:
            profiles = (relevance.share[:, told] * relevance.beats_chance[:, told]).T
            tree = linkage(pdist(profiles, "cosine").clip(0), "average", optimal_ordering=True)
            told = [told[leaf] for leaf in leaves_list(tree)]
        return list(dict.fromkeys(told + labels))

    def _place(self, feature: int) -> tuple[Any, ...]:
        relevance, leader = self.found.relevance, self.found.group_of.get(feature, [feature])[0]
        shares = relevance.share[leader, self.labels] * relevance.beats_chance[leader, self.labels]
        # Against each label's best in part, or one well explained label would take every feature.
        main = int((shares / np.sqrt(relevance.best_share[self.labels].clip(1e-9))).argmax())
        return not shares.any(), main, -shares[main], leader, feature != leader, feature

    def shade(self, share: Array) -> Array:
        """From 0 to 100. The power lets weak ties show beside strong ones."""
        return np.rint(100 * np.minimum(share / self.top, 1) ** _SHADE_POWER).astype(int)


def _rounded_up(value: float) -> float:
    """To a half of its first digit's place."""
    step = 10 ** np.floor(np.log10(value)) / 2 if value > 1e-9 else np.nan
    return float(np.nan_to_num(np.ceil(value / step - 1e-9) * step))


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0095 or 0.995 <= share < 1 else f"{share:.0%}"


def _fixed(value: float | None, digits: int = 2) -> str:
    return "–" if value is None or np.isnan(value) else f"{value:,.{digits}f}"


def _short(numbers: Iterable[int], names: list[str], limit: int) -> list[str]:
    return short_names([names[number] for number in numbers], limit)


@cache
def templates(*packages: str) -> jinja2.Environment:
    """The templates in these packages' `templates` folders, which may import the picture's."""
    folders = [jinja2.PackageLoader(name) for name in (*packages, "mlfs.exploration")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(folders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"zip": zip, "np": np}
    environment.filters |= {
        "percent": _percent,
        "fixed": _fixed,
        "short": _short,
        "counted": lambda count, noun: f"{count:,} {noun}{'s' * int(count != 1)}",
    }
    return environment
