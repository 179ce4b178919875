"""Do the methods differ over data sets, by how much, and does it matter?"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mlfs.errors import InputError, listed, quoted
from mlfs.selection.registry import title_of
from mlfs.statistics import effects, hypotheses, sentences
from mlfs.statistics.pairs import TESTS, groups_of, leads_of, tested_pairs
from mlfs.statistics.scores import ScoreTable, merit_of, method_among, score_table

# Under this many sets, a test that finds nothing has hardly looked.
FEW_DATASETS = 5


@dataclass(frozen=True, eq=False)
class Significance:
    """One result, from which the diagram, the tables and the conclusion are all drawn.

    Attributes
    ----------
    scores : data sets x methods, as ranked
    average_ranks : by method, best first
    friedman, p_value, rejects : χ² corrected for ties, its p, and whether that is under `alpha`
    iman_davenport, critical_value : F with no correction for ties, and its threshold at `alpha`.
        Many papers print these; they decide nothing here.
    critical_difference : None for Wilcoxon, which has none
    pairs : better, worse, rank_difference, wins, ties, losses, p_value, significant. The p-values
        are adjusted for the number of pairs.
    groups : the maximal sets of methods that the test does not tell apart
    notes : what was left out, and why to take care
    k : the count or share of features that the scores are for, if one was given
    rope : the largest difference that does not matter, in the metric's units
    reading : for a table of scores, what was taken as its methods and data sets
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
    rope: float = 0.0
    reading: str = ""
    k: int | float | None = None

    @property
    def _subject(self) -> str:
        return self.control or self.average_ranks.index[0]

    @property
    def has_too_few_sets(self) -> bool:
        """Whether nothing was found, on so few sets that little or nothing could have been."""
        (n_sets, n_methods), cd = self.scores.shape, self.critical_difference
        # The least p of the sign test and of Wilcoxon's, after Holm's correction.
        least_p = 2 * len(self.pairs) / 2**n_sets
        is_blind = least_p >= self.alpha if cd is None or n_methods == 2 else cd > n_methods - 1
        return (is_blind or n_sets < FEW_DATASETS) and not self.pairs["significant"].any()

    @property
    def finding(self) -> str:
        """What the test says of the control or the best-ranked method, as part of a sentence."""
        ranks, level, test = self.average_ranks, f"at the {self.alpha:g} level", TESTS[self.test]
        if self.pairs["significant"].any():
            name = title_of(self._subject)
            name = f"the control, {name}," if self.control else name
            standing = sentences.standing(self._subject, list(ranks.index), self.pairs)
            return f"by {test} {level}, {name} {standing}"
        if self.has_too_few_sets:
            return f"{len(self.scores)} data sets are too few to settle the order across sets"
        if self.rejects:
            return f"Friedman's test finds a difference {level}, but {test} cannot say where"
        return f"Friedman's test finds no difference that holds across the sets {level}"

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The control, or else the best-ranked method, against each of the others.

        method, against; lead, low, high: its typical lead in the metric's units, positive where
        it does better, with an interval at `confidence`; p_better, p_equivalent, p_worse: the
        Bayesian signed-rank test's probabilities, given `rope`.
        """
        others = self.average_ranks.index.drop(self._subject)
        pairs = pd.DataFrame({"better": self._subject, "worse": others})
        leads = leads_of(merit_of(self.scores, self.higher_is_better), pairs)
        found = pairs.set_axis(["method", "against"], axis=1)
        found[["lead", "low", "high"]] = [effects.hodges_lehmann(d, self.alpha) for d in leads.T]
        found[["p_better", "p_equivalent", "p_worse"]] = effects.bayesian_signed_rank(
            leads, self.rope
        )
        return found

    @property
    def confidence(self) -> float:
        """The level of the intervals in `effects`: 1 - `alpha`, if there are sets enough."""
        return effects.confidence(len(self.scores), self.alpha)

    @property
    def conclusion(self) -> str:
        view = sentences.view_words(self.metric, self.k)
        return f"{sentences.who_leads(self.average_ranks, len(self.scores), view)}; {self.finding}."

    @property
    def verdicts(self) -> pd.Series:
        """By method in `effects`: "better", "equivalent", "worse", or "" if that is not shown.

        The Bayesian test alone names a winner among equal methods too often, above all on few
        sets. So better and worse need a significant pair as well.
        """
        chances = self.effects.set_index("against").filter(like="p_")
        likeliest = chances.idxmax(axis=1).str.removeprefix("p_")
        beaten, beating = sentences.told_apart(self._subject, self.pairs)
        is_backed = (
            ((likeliest == "better") & chances.index.isin(beaten))
            | ((likeliest == "worse") & chances.index.isin(beating))
            | ((likeliest == "equivalent") & (not self.has_too_few_sets))
        )
        return likeliest.where(is_backed & (chances.max(axis=1) >= sentences.LIKELY), "")

    @property
    def practical_conclusion(self) -> str:
        """Not significant is not "as good as": this is the sentence that can say so."""
        if self.has_too_few_sets:
            return f"{len(self.scores)} data sets are too few to say whether a difference matters."
        return sentences.in_practice(self._subject, self.verdicts, self.rope)

    @property
    def friedman_line(self) -> str:
        how = " by the sign test" if len(self.average_ranks) == 2 else ""
        return (
            f"Friedman's χ² = {self.friedman:.3f}, corrected for ties; p = {self.p_value:.2g}"
            f"{how}. That decides. Papers also give Iman and Davenport's F, here "
            f"{self.iman_davenport:.3f} against a critical value of {self.critical_value:.3f}."
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON. An infinite statistic, from rankings that all agree, is None."""
        plain = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "scores"}
        return plain | {
            "datasets": list(self.scores.index),
            "average_ranks": self.average_ranks.to_dict(),
            "iman_davenport": self.iman_davenport if np.isfinite(self.iman_davenport) else None,
            "pairs": self.pairs.to_dict("records"),
            "effects": self.effects.to_dict("records"),
            "confidence": self.confidence,
            "conclusion": self.conclusion,
            "practical_conclusion": self.practical_conclusion,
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
    rope: float | None = None,
    methods: Sequence[str] | None = None,
    datasets: Sequence[str] | None = None,
    methods_in: str | None = None,
    datasets_in: str | None = None,
) -> Significance:
    """Compare methods over data sets. Splits and values of k are averaged, never counted as sets.

    Parameters
    ----------
    scores : `Results`, a results folder, a table of scores as a DataFrame or a file, or a list of
        these
    metric : the metric to test, or a table's column of scores; needed when there are several
    test : "nemenyi", "bonferroni-dunn" or "wilcoxon" (with Holm's correction)
    alpha : the level
    control : the method that the sentences and `effects` are about. Bonferroni-Dunn tests only
        its pairs, and takes the first method by default.
    k : test the value at this k, and not the mean over k
    higher_is_better : needed for a metric that is not built in
    decimal : as in `load`
    rope : the region of practical equivalence, ± this much of the metric. By default 1% of the
        median score.
    methods, datasets : test exactly these, whatever a table's reader would have left out
    methods_in, datasets_in : where a table names these: "columns", "rows", or a column's heading.
        `methods_in="files"` takes each file, or each file of a folder, as one method.

    >>> import mlfs
    >>> result = significance(mlfs.published(), "macro_f1")
    >>> round(result.iman_davenport, 3), round(result.critical_difference, 3)
    (19.123, 2.498)
    """
    table = score_table(
        scores,
        metric,
        k=k,
        higher_is_better=higher_is_better,
        decimal=decimal,
        methods=methods,
        datasets=datasets,
        methods_in=methods_in,
        datasets_in=datasets_in,
    )
    return significance_of(table, test, alpha, control, rope)


def significance_of(
    table: ScoreTable,
    test: str = "nemenyi",
    alpha: float = 0.05,
    control: str | None = None,
    rope: float | None = None,
) -> Significance:
    if test not in TESTS:
        raise InputError(f"The tests are {listed(TESTS)}, not {quoted(test)}.")
    check_level(alpha)
    if rope is not None and not 0 <= rope < np.inf:
        raise InputError(f"`rope=` must be 0 or more, in the metric's units, not {rope}.")
    scores = table.scores
    n_sets, n_methods = scores.shape
    if min(n_sets, n_methods) < 2:
        refusal = (
            "A test over data sets needs two or more methods, each scored on the same two or more "
            f"data sets; here are {n_methods} method(s) on {n_sets} data set(s). Add data sets or "
            "methods. Folds and values of k cannot stand in for data sets."
        )
        raise InputError(" ".join([*table.notes, refusal]))
    if control is not None:
        control = method_among(control, list(scores.columns), "The control")
    against = None
    if test == "bonferroni-dunn":
        against = control = control or scores.columns[0]
    merit, ranks = merit_of(scores, table.higher_is_better), table.average_ranks
    chi_square, p_value = hypotheses.friedman(merit.to_numpy())
    pairs, critical_difference = tested_pairs(merit, ranks, test, alpha, against)
    # Wilcoxon on two methods is a test in its own right; otherwise Friedman's comes first.
    may_differ = p_value < alpha or (test == "wilcoxon" and n_methods == 2)
    pairs["significant"] = (pairs["p_value"] < alpha) & may_differ
    found = Significance(
        metric=table.metric,
        higher_is_better=table.higher_is_better,
        test=test,
        alpha=alpha,
        control=control,
        scores=scores,
        average_ranks=ranks,
        friedman=chi_square,
        iman_davenport=hypotheses.iman_davenport(ranks.to_numpy(), n_sets),
        critical_value=hypotheses.f_threshold(n_sets, n_methods, alpha),
        p_value=p_value,
        rejects=p_value < alpha,
        critical_difference=critical_difference,
        pairs=pairs,
        groups=groups_of(list(ranks.index), pairs, against),
        notes=table.notes,
        rope=effects.usual_rope(scores.to_numpy()) if rope is None else float(rope),
        reading=table.reading,
        k=table.k,
    )
    caution = "The data sets are too few for this test. Add some: more splits do not help it."
    return replace(found, notes=[*table.notes, caution]) if found.has_too_few_sets else found


def check_level(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"The level must be between 0 and 1, such as 0.05, not {alpha}.")
