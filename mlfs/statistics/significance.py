"""Do the methods differ over data sets? Friedman's test and three post-hoc tests (Demšar 2006)."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from math import factorial
from typing import Any

import networkx
import numpy as np
import pandas as pd
from scipy import stats

from mlfs.errors import InputError, listed, quoted
from mlfs.selection.base import TIE_DECIMALS
from mlfs.selection.registry import title_of
from mlfs.statistics.scores import ScoreTable, score_table

TESTS = {"nemenyi": "Nemenyi", "bonferroni-dunn": "Bonferroni-Dunn", "wilcoxon": "Wilcoxon-Holm"}
FEW_DATASETS = 5


@dataclass(frozen=True, eq=False)
class Significance:
    """One result, from which the diagram, the table and the conclusion are all drawn.

    Attributes
    ----------
    scores : data sets x methods, as ranked
    average_ranks : by method, best first
    friedman, iman_davenport, critical_value, p_value : χ², F, F's threshold at `alpha`, and F's p
    rejects : whether Friedman's test finds any difference
    critical_difference : None for Wilcoxon, which has none
    pairs : better, worse, rank_difference, wins, ties, losses, p_value, significant. The p-values
        are adjusted for the number of pairs.
    groups : the maximal sets of methods that the test does not tell apart
    notes : what was left out, and why to take care
    """

    metric: str
    higher_is_better: bool
    test: str
    alpha: float
    control: str | None
    scores: pd.DataFrame
    average_ranks: pd.Series
    friedman: float
    iman_davenport: float
    critical_value: float
    p_value: float
    rejects: bool
    critical_difference: float | None
    pairs: pd.DataFrame
    groups: list[list[str]]
    notes: list[str]

    @property
    def conclusion(self) -> str:
        ranks, differing = self.average_ranks, self.pairs[self.pairs["significant"]]
        level = f"at the {self.alpha:g} level"
        if ranks.nunique() == 1 and differing.empty:
            return f"All methods have the same average rank, so none differs {level}."
        firsts = list(ranks.index[ranks == ranks.iloc[0]])
        opening = (
            f"{_joined(firsts)} {'ranks' if len(firsts) == 1 else 'rank'} first over "
            f"{len(self.scores)} data sets (average rank {ranks.iloc[0]:.2f})"
        )
        if differing.empty and not self.rejects:
            return (
                f"{opening}, but Friedman's test finds no difference between the methods {level}."
            )
        if differing.empty:
            return (
                f"{opening}. Friedman's test finds a difference {level}, but {TESTS[self.test]} "
                "cannot say which methods differ."
            )
        subject = self.control or firsts[0]
        named = ("the control, {}," if self.control else "{}").format(title_of(subject))
        beaten = list(differing["worse"][differing["better"] == subject])
        beating = list(differing["better"][differing["worse"] == subject])
        rest = [method for method in ranks.index if method not in (subject, *beaten, *beating)]
        parts = [
            f"{relation} {_joined(methods)}"
            for relation, methods in [
                ("is significantly better than", beaten),
                ("is significantly worse than", beating),
                ("cannot be told apart from", rest),
            ]
            if methods
        ]
        return f"{opening}. By {TESTS[self.test]} {level}, {named} {'; it '.join(parts)}."

    @property
    def friedman_line(self) -> str:
        return (
            f"Friedman's χ² = {self.friedman:.3f}; Iman-Davenport F = {self.iman_davenport:.3f} "
            f"against a critical value of {self.critical_value:.3f}; p = {self.p_value:.2g}."
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON. An infinite statistic, from rankings that all agree, is None."""
        plain = {name: value for name, value in vars(self).items() if name != "scores"}
        return plain | {
            "datasets": list(self.scores.index),
            "average_ranks": self.average_ranks.to_dict(),
            "iman_davenport": self.iman_davenport if np.isfinite(self.iman_davenport) else None,
            "pairs": self.pairs.to_dict("records"),
            "conclusion": self.conclusion,
        }


def significance(
    scores: Any,
    metric: str | None = None,
    *,
    test: str = "nemenyi",
    alpha: float = 0.05,
    control: str | None = None,
    k: int | float | None = None,
    higher_is_better: bool | None = None,
    decimal: str | None = None,
) -> Significance:
    """Compare methods over data sets. Folds and values of k are averaged, never counted as sets.

    Parameters
    ----------
    scores : `Results`, or a long or wide table of scores as a DataFrame or a file
    metric : the metric to test; needed when there are several
    test : "nemenyi", "bonferroni-dunn" or "wilcoxon" (with Holm's correction)
    alpha : the level
    control : for Bonferroni-Dunn, the method that the others are held against; by default the first
    k : test the value at this k, and not the mean over k
    higher_is_better : needed for a metric that is not one of the eight
    decimal : as in `load`

    >>> import mlfs
    >>> result = significance(mlfs.published(), "macro_f1")
    >>> round(result.iman_davenport, 3), round(result.critical_difference, 3)
    (19.123, 2.498)
    """
    return significance_of(
        score_table(scores, metric, k, higher_is_better, decimal), test, alpha, control
    )


def significance_of(
    table: ScoreTable, test: str, alpha: float, control: str | None
) -> Significance:
    if test not in TESTS:
        raise InputError(f"The tests are {listed(TESTS)}, not {quoted(test)}.")
    if not 0 < alpha < 1:
        raise InputError(f"The level must be between 0 and 1, such as 0.05, not {alpha}.")
    scores, notes = _complete(table.scores)
    n_sets, n_methods = scores.shape
    control = _control(control, list(scores.columns)) if test == "bonferroni-dunn" else None
    merit = merit_of(scores, table.higher_is_better)
    ranks = merit.rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    chi_square, f, p_value = _friedman(ranks, n_sets)
    rejects = bool(p_value < alpha)
    spread = np.sqrt(n_methods * (n_methods + 1) / (6 * n_sets))
    pairs = _pairs(merit, ranks, control)
    pairs["p_value"], q = _POST_HOC[test](pairs, merit, spread, alpha)
    # Wilcoxon on two methods is a test in its own right; otherwise Friedman's comes first.
    may_differ = rejects or (test == "wilcoxon" and n_methods == 2)
    pairs["significant"] = (pairs["p_value"] < alpha) & may_differ
    critical_difference = None if q is None else float(q * spread)
    return Significance(
        metric=table.metric,
        higher_is_better=table.higher_is_better,
        test=test,
        alpha=alpha,
        control=control,
        scores=scores,
        average_ranks=ranks,
        friedman=chi_square,
        iman_davenport=f,
        critical_value=float(stats.f.isf(alpha, n_methods - 1, (n_methods - 1) * (n_sets - 1))),
        p_value=p_value,
        rejects=rejects,
        critical_difference=critical_difference,
        pairs=pairs,
        groups=_groups(ranks, pairs, control),
        notes=[*table.notes, *notes, *_cautions(scores, critical_difference, len(pairs), alpha)],
    )


def merit_of(scores: pd.DataFrame, higher_is_better: bool) -> pd.DataFrame:
    """Scores turned so that higher is better, and rounded so that near ties are ties."""
    return (scores if higher_is_better else -scores).round(TIE_DECIMALS)


def _complete(scores: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The table without its gaps, which must never be ranked."""
    present = scores.dropna(axis=1, how="all").dropna(how="all")
    options = [present.dropna(), present.dropna(axis=1)]
    usable = [option for option in options if min(option.shape) >= 2]
    if not usable:
        raise InputError(
            "A test over data sets needs two or more methods, each scored on the same two or more "
            f"data sets; here are {present.shape[1]} method(s) on {len(present)} data set(s)"
            f"{' with gaps' if present.isna().to_numpy().any() else ''}. Add data sets or methods. "
            "Folds and values of k cannot stand in for data sets."
        )
    kept = max(usable, key=lambda option: option.size)
    left_out = [
        *scores.index.difference(kept.index),
        *map(title_of, scores.columns.difference(kept.columns)),
    ]
    return kept, [f"Left out for missing scores: {listed(left_out, 20)}."] if left_out else []


def _control(wanted: str | None, methods: list[str]) -> str:
    known = {name.casefold(): m for m in methods for name in (title_of(m), m)}
    if wanted is not None and wanted.casefold() not in known:
        raise InputError(f"The control must be one of {listed(methods, 25)}, not {quoted(wanted)}.")
    return methods[0] if wanted is None else known[wanted.casefold()]


def _friedman(ranks: pd.Series, n_sets: int) -> tuple[float, float, float]:
    m = len(ranks)
    chi_square = float(12 * n_sets / (m * (m + 1)) * ((ranks - (m + 1) / 2) ** 2).sum())
    disagreement = n_sets * (m - 1) - chi_square
    if disagreement < 1e-9:
        # F is infinite when all rankings agree, but the chance of that is known exactly.
        return chi_square, np.inf, 1 / factorial(m) ** (n_sets - 1)
    f = (n_sets - 1) * chi_square / disagreement
    return chi_square, f, float(stats.f.sf(f, m - 1, (m - 1) * (n_sets - 1)))


def _pairs(merit: pd.DataFrame, ranks: pd.Series, control: str | None) -> pd.DataFrame:
    rows = [
        (a, b, ranks[b] - ranks[a], (lead > 0).sum(), (lead == 0).sum(), (lead < 0).sum())
        for a, b in combinations(ranks.index, 2)
        if control in (None, a, b)
        for lead in [merit[a] - merit[b]]
    ]
    return pd.DataFrame(
        rows, columns=["better", "worse", "rank_difference", "wins", "ties", "losses"]
    )


PostHoc = tuple[Any, float | None]


def _nemenyi(pairs: pd.DataFrame, merit: pd.DataFrame, spread: float, alpha: float) -> PostHoc:
    widest = stats.studentized_range(merit.shape[1], np.inf)
    return widest.sf(pairs["rank_difference"] / spread * 2**0.5), widest.isf(alpha) / 2**0.5


def _bonferroni_dunn(pairs: pd.DataFrame, _: pd.DataFrame, spread: float, alpha: float) -> PostHoc:
    p_values = 2 * stats.norm.sf(pairs["rank_difference"] / spread) * len(pairs)
    return np.minimum(p_values, 1), stats.norm.isf(alpha / (2 * len(pairs)))


def _wilcoxon_holm(pairs: pd.DataFrame, merit: pd.DataFrame, _: float, __: float) -> PostHoc:
    both = zip(pairs["better"], pairs["worse"], strict=True)
    raw = np.array(
        [_wilcoxon((merit[a] - merit[b]).round(TIE_DECIMALS).to_numpy()) for a, b in both]
    )
    order, adjusted = np.argsort(raw), np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1), None


def _wilcoxon(leads: Any) -> float:
    """The exact two-sided p, ties included. SciPy permutes for these, at a second per pair."""
    leads = leads[leads != 0]
    if len(leads) > 200:
        return float(stats.wilcoxon(leads).pvalue)
    doubled = np.rint(2 * stats.rankdata(np.abs(leads))).astype(int)
    chances = np.ones(1)
    for rank in doubled:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller = min(doubled[leads > 0].sum(), doubled[leads < 0].sum())
    return min(2 * float(chances[: smaller + 1].sum()), 1.0)


_POST_HOC: dict[str, Callable[..., PostHoc]] = {
    "nemenyi": _nemenyi,
    "bonferroni-dunn": _bonferroni_dunn,
    "wilcoxon": _wilcoxon_holm,
}


def _groups(ranks: pd.Series, pairs: pd.DataFrame, control: str | None) -> list[list[str]]:
    alike = networkx.Graph(
        pairs.loc[~pairs["significant"], ["better", "worse"]].to_numpy().tolist()
    )
    sets = [set(alike)] if control else networkx.find_cliques(alike)
    order = list(ranks.index)
    positions = sorted(sorted(map(order.index, group)) for group in sets if group)
    return [[order[position] for position in group] for group in positions]


def _cautions(scores: pd.DataFrame, cd: float | None, n_pairs: int, alpha: float) -> list[str]:
    n_sets, n_methods = scores.shape
    is_hopeless = 2 * n_pairs / 2**n_sets >= alpha if cd is None else cd > n_methods - 1
    if is_hopeless:
        return [
            f"{n_sets} data sets are too few for this test to tell "
            f"any of {n_methods} methods apart."
        ]
    if n_sets < FEW_DATASETS:
        return [
            f"{n_sets} data sets are too few to trust these p-values. Use {FEW_DATASETS} or more."
        ]
    return []


def _joined(methods: list[str]) -> str:
    *others, last = map(title_of, methods)
    return f"{', '.join(others)} and {last}" if others else last
