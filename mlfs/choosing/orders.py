"""The features and pairs that beat chance on some rows, and the methods that order them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlfs.arrays import Array, Matrix
from mlfs.choosing.chance import beating_chance, p_values
from mlfs.choosing.constraints import Constraints
from mlfs.choosing.levels import Levels, Pair, Terms
from mlfs.choosing.scoring import PENALTIES, aucs
from mlfs.choosing.stepwise import Stepwise
from mlfs.compute.threads import each
from mlfs.data.dataset import Feature, Rows
from mlfs.evaluation.ridge import Moments, moments_of, predictions
from mlfs.information.known import known_groups
from mlfs.progress import advance, stage
from mlfs.selection.greedy.criteria import WFRFS
from mlfs.selection.greedy.forward_ridge import ForwardRidge
from mlfs.selection.regression import RegressionOnGram

LEAST_GAIN_OF_A_PAIR = 0.025
_MOST_TERMS = 1_200
_MOST_GRAMS = 4
_NOMINAL = ("", "", "")


class Step(NamedTuple):
    """One more of the user's columns, and the candidates that came into the model with it."""

    column: str
    candidates: list[int]


def most_terms(Y: Array) -> int:
    """Labels known on different rows each need a terms x terms matrix, so they get fewer terms."""
    return int(_MOST_TERMS * min(_MOST_GRAMS / len(known_groups(Y)), 1) ** 0.5)


def allowed_features(features: Sequence[Feature], constraints: Constraints) -> Array:
    forbidden = set(constraints.forbid)
    return np.flatnonzero([feature.column not in forbidden for feature in features])


class Candidates:
    """`features`, then `pairs`. Candidate c is made of the candidates `members[c]`, which come from
    the `columns` numbered `needs[c]`. A feature is both members of itself."""

    def __init__(
        self,
        levels: Levels,
        codes: Matrix,
        rows: Rows,
        pairs: dict[Pair, Array],
        constraints: Constraints,
    ) -> None:
        """`rows` gives the labels, groups and features; `codes` stands for its values."""
        self.levels, self.constraints, self._codes, self._Y = levels, constraints, codes, rows.Y
        p = p_values(levels, codes, rows.Y, rows.groups)
        names: Array = np.array([feature.column for feature in rows.features], np.object_)
        insisted = [
            np.where(names == name, p.min(axis=1), np.inf).argmin() for name in constraints.keep
        ]
        allowed = allowed_features(rows.features, constraints)
        passed = np.setdiff1d(allowed[beating_chance(p[allowed])], insisted)
        strongest = _strongest(passed, p[passed], levels.widths(passed), most_terms(rows.Y))
        self.n_cut, self.pairs = len(passed) - len(strongest), list(pairs)
        self.features = pd.unique(np.r_[insisted, strongest, np.ravel(self.pairs)].astype(int))
        self.p = np.vstack([p[self.features], *pairs.values()])
        place = {feature: at for at, feature in enumerate(self.features.tolist())}
        members = [(at, at) for at in place.values()] + [(place[a], place[b]) for a, b in pairs]
        self.members = np.array(members, int).reshape(-1, 2)
        owners, self.columns = pd.factorize(names[self.features])
        self.needs = owners[self.members]
        self._bounds = np.r_[0, np.cumsum(levels.widths(self.features, self.pairs))]

    def inputs(self, codes: Matrix) -> Array:
        return self.levels.inputs(codes, self.features, self.pairs)

    def terms_of(self, candidates: list[int]) -> Array:
        """Which of the `inputs` these candidates are."""
        spans = [range(*self._bounds[c : c + 2]) for c in candidates]
        return np.array([term for span in spans for term in span], int)

    def model(self) -> Stepwise:
        return Stepwise(self.moments, self._bounds)

    @cached_property
    def moments(self) -> list[Moments]:
        return moments_of(self.inputs(self._codes), self._Y)

    @cached_property
    def orders(self) -> dict[str, list[Step]]:
        """By method. Each starts with the columns insisted on, and skips any that adds nothing."""
        methods: dict[str, Callable[[], list[Step]]] = {
            "stepwise": lambda: _Order(self).by_gain(np.ones(len(self.columns))),
            "forward-ridge": lambda: _Order(self).by_ranking(self._forward_ridge()),
            "wfrfs": lambda: _Order(self).by_ranking(self._wfrfs()),
        }
        if self.constraints.costs:
            costs = np.array([self.constraints.cost_of([name]) for name in self.columns])
            methods["stepwise per cost"] = lambda: _Order(self).by_gain(costs)
        return dict(zip(methods, each(lambda order: order(), list(methods.values())), strict=True))

    def useful_pairs(self) -> list[Pair]:
        """Those that clearly raise a label's AUC over what the columns' own effects reach."""
        n, inputs = len(self.features), self.inputs(self._codes)
        steps = _Order(self).by_gain(np.ones(len(self.columns)))
        alone = {c for step in steps for c in step.candidates if c < n}
        alone |= set(self.members[n:].ravel().tolist())

        def scores(candidates: list[int]) -> Array:
            predicted = predictions(self.moments, self.terms_of(candidates), inputs, PENALTIES[0])
            return aucs(predicted, self._Y)

        before = scores([*alone])
        return [
            pair
            for c, pair in enumerate(self.pairs, n)
            if ((scores([*alone, c]) - before)[self.p[c] < 1] >= LEAST_GAIN_OF_A_PAIR).any()
        ]

    def _forward_ridge(self) -> Iterator[int]:
        """The picks of `ForwardRidge` on ranks and categories, from the products at hand."""
        method, n = ForwardRidge(), len(self.features)
        widths = np.where(self.levels.binning.nominal[self.features], np.diff(self._bounds)[:n], 1)
        terms = np.array([t for f in range(n) for t in self._bounds[f] + np.arange(widths[f])], int)
        bounds, fits, picks = np.r_[0, np.cumsum(widths)], [], list[int]()
        for part in self.moments:
            scale = np.where(part.errors > 0, part.errors / part.n_rows, 1) ** (-method.balance / 2)
            products = part.gram[np.ix_(terms, terms)], part.cross[terms] * scale
            fits.append(RegressionOnGram(*products, part.errors * scale**2, bounds, method.alpha))
        while len(picks) < self._n_ranked:
            gains = np.sum([fit.given(picks).gains().sum(axis=1) for fit in fits], axis=0)
            gains[picks] = -1
            picks.append(_first_best(gains))
            yield picks[-1]

    def _wfrfs(self) -> list[int]:
        if len(self.features) < 2:
            return list(range(len(self.features)))
        bins = Terms(self.features, self.levels.bin[self.features].astype(np.uint8))
        features = (Feature("", _NOMINAL),) * len(self.features)
        rows = Rows(self.levels.look_up(self._codes, bins).astype(float), self._Y, features)
        with stage(0, 0.5):
            return WFRFS(self._n_ranked).fit_rows(rows).selected_.tolist()

    @property
    def _n_ranked(self) -> int:
        """Twice as many as may be kept, since some will be skipped."""
        return min(len(self.features), 2 * self.constraints.max_k)


class _Order:
    """Columns come in one at a time. Once a column is paid for, its other words or tags are free,
    and so is a pair of columns that are both in."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates, self._max_k = candidates, candidates.constraints.max_k
        self._model, self._is_in = candidates.model(), np.zeros(len(candidates.columns), bool)
        self._steps: list[Step] = []
        for feature in range(len(candidates.constraints.keep)):
            self._bring(feature)

    def by_ranking(self, ranking: Iterable[int]) -> list[Step]:
        for feature in ranking:
            if len(self._steps) == self._max_k:
                break
            if self._model.is_real(feature):
                self._bring(feature)
                advance(0.5 + len(self._steps) / self._max_k / 2)
        return self._steps

    def by_gain(self, costs: Array) -> list[Step]:
        """A column counts with all its features, and a pair is priced at the columns it lacks."""
        needs, n_features = self._candidates.needs, len(self._candidates.features)
        # A free column must not divide by zero.
        least, owners = 1e-9 * (costs.max(initial=0) or 1), needs[:n_features, 0]
        while room := self._max_k - len(self._steps):
            is_new = ~self._is_in[needs]
            is_new[:, 1] &= needs[:, 0] != needs[:, 1]
            worth = self._worth(is_new.sum(axis=1) <= room)
            if worth.max(initial=-1) < 0:
                break
            value = worth.clip(0)
            value[:n_features] = np.bincount(owners, value[:n_features])[owners]
            value = np.where(worth < 0, -1, value / ((costs[needs] * is_new).sum(axis=1) + least))
            is_alike = (needs == needs[_first_best(value)]).all(axis=1)
            for feature in self._candidates.members[_first_best(np.where(is_alike, worth, -1))]:
                self._bring(int(feature))
            advance(len(self._steps) / min(self._max_k, len(costs)))
        return self._steps

    def _bring(self, feature: int) -> None:
        """The column of this feature, if it is not in yet, and what is then free and of use."""
        candidates, model = self._candidates, self._model
        if self._is_in[column := candidates.needs[feature, 0]]:
            return
        self._is_in[column], before = True, len(model.added)
        model.add([feature])
        is_free = self._is_in[candidates.needs].all(axis=1)
        while is_free.sum() > len(model.added) and (worth := self._worth(is_free)).max() >= 0:
            best = _first_best(worth)
            model.add([*candidates.members[best].tolist(), best])
        self._steps.append(Step(candidates.columns[column], model.added[before:]))

    def _worth(self, is_open: Array) -> Array:
        """What each candidate adds over all labels, or -1 if it is not open or adds only noise."""
        gains = self._model.gains()
        return np.where(gains.is_real & is_open, gains.shares.clip(0).sum(axis=1), -1)


def _first_best(values: Array) -> int:
    """Of exact copies, whose values differ by rounding alone, the first is taken."""
    return int(np.argmax(values >= values.max() * (1 - 1e-6)))


def _strongest(features: Array, p: Array, widths: Array, room: int) -> Array:
    """As many as there is room for. Labels take turns, so that none is starved."""
    if widths.sum() <= room:
        return features
    turns = p.argsort(axis=0, kind="stable").argsort(axis=0).min(axis=1)
    by_turn = np.lexsort((p.min(axis=1), turns))
    return np.sort(features[by_turn[np.cumsum(widths[by_turn]) <= room]])
