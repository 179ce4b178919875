"""The columns that beat chance on some training rows, and the methods that put them in order."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.choosing.chance import beating_chance, p_values
from mlfs.choosing.constraints import Constraints
from mlfs.choosing.levels import Levels
from mlfs.choosing.stepwise import Moments, Stepwise
from mlfs.compute.threads import each
from mlfs.data.dataset import Feature, Rows
from mlfs.progress import advance, stage, tracked
from mlfs.selection.greedy.criteria import WFRFS
from mlfs.selection.greedy.forward_ridge import ForwardRidge

MOST_TERMS = 1_200
_NOMINAL = ("", "", "")


@dataclass(frozen=True, eq=False)
class Pool:
    """The candidates on some training rows. Orders count positions in `columns`."""

    levels: Levels
    marked: Any
    Y: Array
    columns: Array
    names: list[str]
    p: Array
    n_beating_chance: int
    wishes: Constraints

    @classmethod
    def of(cls, levels: Levels, marked: Any, rows: Rows, wishes: Constraints) -> "Pool":
        """`rows` gives the labels, groups and names; `marked` stands for its values."""
        names = [feature.name for feature in rows.features]
        index, forbidden = {name: at for at, name in enumerate(names)}, set(wishes.forbid)
        insisted = np.array([index[name] for name in wishes.keep], int)
        allowed = np.flatnonzero([name not in forbidden for name in names])
        p = p_values(levels, marked, rows.Y, rows.groups)
        passed = allowed[beating_chance(p[allowed])]
        others = _strongest(np.setdiff1d(passed, insisted), p, _widths(levels))
        columns = np.r_[insisted, others]
        kept_names = [names[column] for column in columns]
        return cls(levels, marked, rows.Y, columns, kept_names, p[columns], len(passed), wishes)

    def terms_of(self, marked: Any) -> Array:
        return (marked @ self._table).toarray()

    @cached_property
    def moments(self) -> Moments:
        return Moments.of(self.terms_of(self.marked), _widths(self.levels)[self.columns], self.Y)

    @cached_property
    def orders(self) -> dict[str, list[int]]:
        """By method. Each starts with the columns insisted on, and skips any that adds nothing."""
        values = self.levels.of_columns(self.marked, self.columns)
        methods: dict[str, Callable[[], list[int]]] = {
            "stepwise": lambda: self._stepwise(np.ones(len(self.columns))),
            "forward-ridge": lambda: self._pruned(ForwardRidge, *self._linear(values)),
            "wfrfs": lambda: self._pruned(WFRFS, self.levels.bin[values], True),
        }
        if self.wishes.costs:
            costs = np.array([self.wishes.cost_of([name]) for name in self.names])
            # A free column must not divide by zero.
            costs += 1e-9 * (costs.max(initial=0) or 1)
            methods["stepwise per cost"] = lambda: self._stepwise(costs)
        return dict(zip(methods, each(lambda order: order(), list(methods.values())), strict=True))

    @property
    def named_orders(self) -> dict[str, list[str]]:
        return {method: [self.names[at] for at in order] for method, order in self.orders.items()}

    @cached_property
    def _table(self) -> Any:
        table, owner = self.levels.terms
        starts, ends = (np.searchsorted(owner, self.columns, side) for side in ("left", "right"))
        return table[:, np.concatenate([starts[:0], *map(np.arange, starts, ends)])]

    def _linear(self, values: Array) -> tuple[Array, Array]:
        nominal = np.array([self.levels.scales[column].is_nominal for column in self.columns], bool)
        codes = values - self.levels.start[self.columns]
        return np.where(nominal, codes, self.levels.position[values]), nominal

    def _ranked(self, method: Any, values: Array, nominal: Any) -> list[int]:
        if len(self.columns) < 2:
            return list(range(len(self.columns)))
        features = tuple(
            Feature(name, _NOMINAL if is_nominal else None)
            for name, is_nominal in zip(
                self.names, np.resize(nominal, len(self.names)), strict=True
            )
        )
        # Twice as many as may be kept, since pruning will skip some.
        selector = method(min(len(features), 2 * self.wishes.max_k))
        return selector.fit_rows(Rows(values.astype(float), self.Y, features)).selected_.tolist()

    def _begun(self) -> tuple[Stepwise, list[int]]:
        model, order = Stepwise(self.moments), list(range(len(self.wishes.keep)))
        for column in order:
            model.add(column)
        return model, order

    def _stepwise(self, costs: Array) -> list[int]:
        model, order = self._begun()
        while len(order) < self.wishes.max_k and (gains := model.gains()).is_real.any():
            worth = np.where(gains.is_real, gains.shares.clip(0).sum(axis=1) / costs, -1)
            # Of exact copies, whose worth differs by rounding alone, the first is taken.
            order.append(int(np.argmax(worth >= worth.max() * (1 - 1e-6))))
            model.add(order[-1])
            advance(len(order) / min(self.wishes.max_k, len(self.columns)))
        return order

    def _pruned(self, method: Any, values: Array, nominal: Any) -> list[int]:
        with stage(0, 0.5):
            ranking = self._ranked(method, values, nominal)
        model, order = self._begun()
        is_real = model.gains().is_real
        with stage(0.5, 1):
            for column in tracked(ranking, len(ranking)):
                if is_real[column] and len(order) < self.wishes.max_k:
                    order.append(column)
                    model.add(column)
                    is_real = model.gains().is_real
        return order


def _widths(levels: Levels) -> Array:
    return np.bincount(levels.terms[1], minlength=len(levels.scales))


def _strongest(columns: Array, p: Array, widths: Array) -> Array:
    """As many of `columns` as MOST_TERMS allows. Labels take turns, so that none is starved."""
    if widths[columns].sum() <= MOST_TERMS:
        return columns
    turns = p[columns].argsort(axis=0, kind="stable").argsort(axis=0).min(axis=1)
    by_turn = columns[np.lexsort((p[columns].min(axis=1), turns))]
    return np.sort(by_turn[np.cumsum(widths[by_turn]) <= MOST_TERMS])
