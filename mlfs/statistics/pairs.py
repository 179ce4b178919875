"""Which methods differ: three post-hoc tests (Demšar 2006), and the groups that they leave."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from mlfs.arrays import Array
from mlfs.statistics.hypotheses import holm, wilcoxon
from mlfs.statistics.scores import TIE_DECIMALS

TESTS = {"nemenyi": "Nemenyi", "bonferroni-dunn": "Bonferroni-Dunn", "wilcoxon": "Wilcoxon-Holm"}
PostHoc = tuple[Any, float | None]


def tested_pairs(
    merit: pd.DataFrame, ranks: pd.Series, test: str, alpha: float, against: str | None
) -> tuple[pd.DataFrame, float | None]:
    """All pairs, or those `against` one method, with adjusted p; and the critical difference."""
    both = [pair for pair in combinations(ranks.index, 2) if against in (None, *pair)]
    pairs = pd.DataFrame(both, columns=["better", "worse"])
    leads, (n_sets, n_methods) = leads_of(merit, pairs), merit.shape
    gaps = ranks[pairs["worse"]].to_numpy() - ranks[pairs["better"]].to_numpy()
    spread = np.sqrt(n_methods * (n_methods + 1) / (6 * n_sets))
    p_values, q = _POST_HOC[test](gaps / spread, leads, n_methods, alpha)
    pairs = pairs.assign(
        rank_difference=gaps,
        wins=(leads > 0).sum(axis=0),
        ties=(leads == 0).sum(axis=0),
        losses=(leads < 0).sum(axis=0),
        p_value=p_values,
    )
    return pairs, None if q is None else float(q * spread)


def leads_of(merit: pd.DataFrame, pairs: pd.DataFrame) -> Array:
    """Sets x pairs. Rounded, since 0.3 - 0.2 and 0.2 - 0.1 are one lead but two floats."""
    return (merit[pairs["better"]].to_numpy() - merit[pairs["worse"]].to_numpy()).round(
        TIE_DECIMALS
    )


def _nemenyi(z: Array, _: Array, n_methods: int, alpha: float) -> PostHoc:
    distinct, place = np.unique(z.round(12), return_inverse=True)
    p_values = stats.studentized_range.sf(distinct * 2**0.5, n_methods, np.inf)
    return p_values[place], _widest_range(n_methods, alpha) / 2**0.5


@lru_cache(maxsize=32)
def _widest_range(n_methods: int, alpha: float) -> float:
    return stats.studentized_range.isf(alpha, n_methods, np.inf)


def _bonferroni_dunn(z: Array, _: Array, __: int, alpha: float) -> PostHoc:
    return np.minimum(2 * stats.norm.sf(z) * len(z), 1), stats.norm.isf(alpha / (2 * len(z)))


def _wilcoxon_holm(_: Array, leads: Array, __: int, ___: float) -> PostHoc:
    return holm(np.array([wilcoxon(column) for column in leads.T])), None


_POST_HOC: dict[str, Callable[[Array, Array, int, float], PostHoc]] = {
    "nemenyi": _nemenyi,
    "bonferroni-dunn": _bonferroni_dunn,
    "wilcoxon": _wilcoxon_holm,
}


def groups_of(order: list[str], pairs: pd.DataFrame, against: str | None) -> list[list[str]]:
    """The maximal groups with no significant pair, or the one group around `against`."""
    place = {method: position for position, method in enumerate(order)}
    alike: dict[int, set[int]] = {}
    for a, b in pairs.loc[~pairs["significant"], ["better", "worse"]].to_numpy():
        alike.setdefault(place[a], set()).add(place[b])
        alike.setdefault(place[b], set()).add(place[a])
    if not alike:
        return []
    found = [set(alike)] if against else _cliques(alike, set(), set(alike), set())
    return [[order[position] for position in group] for group in sorted(map(sorted, found))]


def _cliques(
    alike: dict[int, set[int]], members: set[int], untried: set[int], tried: set[int]
) -> Iterator[set[int]]:
    """Bron and Kerbosch's search, with a pivot."""
    if not untried | tried:
        yield members
        return
    pivot = max(untried | tried, key=lambda method: len(alike[method] & untried))
    for method in untried - alike[pivot]:
        near = alike[method]
        yield from _cliques(alike, members | {method}, untried & near, tried & near)
        untried, tried = untried - {method}, tried | {method}
