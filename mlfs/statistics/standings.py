"""`Standings`: results under one metric and one k, tested within and across data sets."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.evaluation.metrics import metric_named
from mlfs.statistics.across import Significance, check_level, significance_of
from mlfs.statistics.hypotheses import corrected_t, holm
from mlfs.statistics.pairs import TESTS
from mlfs.statistics.scores import (
    TIE_DECIMALS,
    Names,
    ScoreTable,
    by_split_of,
    merit_of,
    table_of_results,
    without_gaps,
)
from mlfs.statistics.sentences import (
    MOST_NAMED,
    joined,
    named,
    named_are,
    told_apart,
    view_words,
    who_leads,
)
from mlfs.study.results import ALL_FEATURES, NO_FEATURES, Results

BEST, WORSE, NOT_TOLD_APART, UNTESTED = "best", "worse", "not told apart", "untested"
REFERENCES = {ALL_FEATURES: "All features", NO_FEATURES: "Constant answer"}
_MOST_CLAUSES = 3


@dataclass(frozen=True, eq=False, repr=False)
class Standings:
    """One view of a comparison, which its headline, table, diagram and exports all print.

    The view holds only methods that have a score on every one of its data sets.

    Attributes
    ----------
    table : dataset, method, mean, spread, rank, versus_best, p_value
    conclusion : the verdict, which names the metric, k and whatever was left out
    significance : the test across data sets; None with one set or one method
    """

    results: Results
    view: ScoreTable
    by_split: pd.DataFrame
    alpha: float
    test: str = "nemenyi"
    control: str | None = None

    def __repr__(self) -> str:
        return f"<Standings: {self.conclusion}>"

    @property
    def metric(self) -> str:
        return self.view.metric

    @property
    def k(self) -> int | float | None:
        return self.view.k

    @property
    def view_words(self) -> str:
        return view_words(self.metric, self.k, ", as a mean over k")

    @cached_property
    def results_at_k(self) -> Results:
        """The results with this k as their `at`, which a folder's tables and report are for."""
        study = self.results.study
        at_k = replace(study, settings=replace(study.settings, at=self.k))
        return replace(self.results, study=at_k)

    def k_on(self, dataset: str) -> int:
        """k as a count on this set. For a mean over k, or a k out of range, its largest k."""
        settings, facts = self.results.settings, self.results.study.facts_of(dataset)
        step = None if self.k is None else settings.step_at(self.k, facts)
        return int(settings.ks_for(facts)[-1 if step is None else step])

    @cached_property
    def means(self) -> pd.DataFrame:
        """Data sets x methods, with what the view leaves out and the two references."""
        return self._over_splits(self.by_split.groupby(level=0).mean())

    @cached_property
    def spreads(self) -> pd.DataFrame:
        """Like `means`: the standard deviation across splits, and NaN for one split."""
        by_set = self.by_split.groupby(level=0)
        return self._over_splits(by_set.std(ddof=0).where(by_set.count() > 1))

    def _over_splits(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.reindex([facts.name for facts in self.results.facts])

    @cached_property
    def _merit(self) -> pd.DataFrame:
        return merit_of(self.view.scores, self.view.higher_is_better)

    @cached_property
    def _p_values(self) -> Array:
        """Data sets x methods x methods, and NaN for a set with one split.

        Holm's correction covers all pairs of a set, since the best method is known only afterwards.
        """
        n_sets, n_methods = self._merit.shape
        found = np.full((n_sets, n_methods, n_methods), np.nan)
        first, second = np.triu_indices(n_methods, 1)
        splits = self.results.splits
        names, train, test = (splits[c].to_numpy() for c in ("dataset", "train_rows", "test_rows"))
        every = self.by_split[self._merit.columns].dropna()
        for place, name in enumerate(self._merit.index):
            if len(scores := every.to_numpy()[every.index == name]) > 1:
                ratio = test[names == name].sum() / train[names == name].sum()
                leads = (scores[:, first] - scores[:, second]).round(TIE_DECIMALS)
                found[place] = 1
                found[place, first, second] = holm(corrected_t(leads, ratio))
                found[place, second, first] = found[place, first, second]
        return found

    @cached_property
    def table(self) -> pd.DataFrame:
        """`versus_best` is "best", "worse", "not told apart", or "untested" on one split."""
        scores, merit = self.view.scores, self._merit.to_numpy()
        is_best = merit == merit.max(axis=1, keepdims=True, initial=-np.inf)
        # Against each of several methods that share the first place.
        p_values = self._p_values.max(axis=1, where=is_best[:, :, None], initial=0)
        cases = [is_best, np.isnan(p_values), p_values < self.alpha]
        columns = {
            "mean": scores,
            "spread": self.spreads.loc[scores.index, scores.columns],
            "rank": self._merit.rank(axis=1, ascending=False),
            "versus_best": np.select(cases, [BEST, UNTESTED, WORSE], NOT_TOLD_APART),
            "p_value": np.where(is_best, np.nan, p_values),
        }
        names = np.meshgrid(*(np.array(axis, object) for axis in scores.axes), indexing="ij")
        columns = dict(zip(["dataset", "method"], names, strict=True)) | columns
        return pd.DataFrame({name: np.ravel(values) for name, values in columns.items()})

    def outcomes(self, control: str) -> pd.DataFrame:
        """Data sets x methods: 1 where the control wins, -1 where it loses, and 0 for a tie.

        With several splits, a difference that is not significant is a tie.
        """
        merit, place = self._merit.to_numpy(), self._merit.columns.get_loc(control)
        is_tie = self._p_values[:, place] >= self.alpha
        return pd.DataFrame(np.sign(merit[:, [place]] - merit) * ~is_tie, *self._merit.axes)

    @property
    def is_untested(self) -> bool:
        """Whether some lead or tie rests on one split."""
        return self._merit.shape[1] > 1 and bool(np.isnan(self._p_values).any())

    @cached_property
    def significance(self) -> Significance | None:
        if min(self.view.scores.shape) < 2:
            return None
        return significance_of(self.view, self.test, self.alpha, self.control)

    @property
    def conclusion(self) -> str:
        return " ".join([self.headline, *self.remarks])

    @property
    def headline(self) -> str:
        """The first sentence of the conclusion: who is ahead, and in what."""
        scores, view = self.view.scores, self.view_words
        if scores.empty:
            return f"There is no score yet in {view}."
        if self.significance:
            return f"{who_leads(self.significance.average_ranks, len(scores), view)}."
        best = self.methods_on(scores.index[0], BEST)
        where = scores.index[0] if len(scores) == 1 else f"average over {len(scores)} data sets"
        score = f"{scores[best[0]].mean():.3f}"
        if scores.shape[1] == 1:
            return f"On {where}, {named(best)} scores {score} in {view}."
        verb = "has" if len(best) == 1 else "share"
        return f"On {where}, {named(best)} {verb} the best {view} ({score})."

    @cached_property
    def remarks(self) -> list[str]:
        """The rest of the conclusion: what chance could explain, the floor, what was left out."""
        if self.view.scores.empty:
            return []
        if self.view.scores.shape[1] == 1:
            means = self.means.loc[self.view.scores.index].mean(skipna=False)
            names = {ALL_FEATURES: "all features score", NO_FEATURES: "a constant answer scores"}
            parts = [f"{text} {means[n]:.3f}" for n, text in names.items() if pd.notna(means[n])]
            return [*([f"{joined(parts).capitalize()}."] if parts else []), *self.view.notes]
        tests = [self.within_sets, self._across()]
        # With sets enough, the test across them is the answer.
        if self.significance and not self.significance.has_too_few_sets:
            tests.reverse()
        return [*tests[0], *tests[1], *self._floor(), *self.view.notes]

    def methods_on(self, dataset: str, verdict: str) -> list[str]:
        """Those with this `versus_best`, in the study's order."""
        return [row.method for row in self._rows[dataset] if row.versus_best == verdict]

    @cached_property
    def _rows(self) -> dict[str, list[Any]]:
        rows = list(self.table.itertuples())
        return {name: [row for row in rows if row.dataset == name] for name in self._merit.index}

    @property
    def within_sets(self) -> list[str]:
        """What the splits say. Each set is a chance of a false winner, so they share the level."""
        names = list(self.view.scores.index)
        tested = [n for n, p in zip(names, self._p_values, strict=True) if not np.isnan(p).any()]
        wins: dict[str, dict[str, list[str]]] = {}
        weak, unclear = list[str](), list[str]()
        for name in tested:
            beaten = self.methods_on(name, WORSE)
            if any(row.p_value < self.alpha / len(tested) for row in self._rows[name]):
                winner = named_are(self.methods_on(name, BEST))
                wins.setdefault(winner, {}).setdefault(named(beaten), []).append(name)
            else:
                (weak if beaten else unclear).append(name)
        found = [self._clear_leads(wins)] if wins else []
        if weak:
            found.append(
                f"The lead{self._on(weak)} is borderline: among {len(tested)} sets, such a lead "
                "can be chance."
            )
        if unclear:
            found.append(f"The lead{self._on(unclear)} could be chance.")
        elif len(names) == 1 and wins and (close := self.methods_on(names[0], NOT_TOLD_APART)):
            found.append(f"Its lead over {named(close)} could be chance.")
        if untested := [name for name in names if name not in tested]:
            where = self._on(untested) if tested else " within a set" * (len(names) > 1)
            found.append(f"With one split, chance is unmeasured{where}: repeat the splits.")
        return found

    def _clear_leads(self, wins: dict[str, dict[str, list[str]]]) -> str:
        """`wins` holds the data sets by winner and by the methods beaten."""
        is_brief, clauses = sum(map(len, wins.values())) <= _MOST_CLAUSES, []
        for winner, by_rivals in wins.items():
            parts = [f"{rivals}{self._on(sets)}" for rivals, sets in by_rivals.items()]
            if len(parts) > 1 and not is_brief:
                parts = [f"some rivals{self._on([n for ns in by_rivals.values() for n in ns])}"]
            clauses.append(f"{winner} clearly better than {', and than '.join(parts)}")
        return f"{'; '.join(clauses)}."

    def _across(self) -> list[str]:
        if (result := self.significance) is None:
            return []
        if result.has_too_few_sets:
            return [f"{result.finding}."]
        ranks, test = result.average_ranks, TESTS[result.test]
        if beaten := told_apart(ranks.index[0], result.pairs)[0]:
            firsts = ranks.index[ranks == ranks.iloc[0]]
            alike = [m for m in firsts if told_apart(m, result.pairs)[0] == beaten]
            lead = f"{named_are(alike)} significantly better than {named(beaten)}"
            return [f"Across sets, {lead} ({test}, at the {self.alpha:g} level)."]
        if result.rejects or result.pairs["significant"].any():
            return [f"Across sets, {result.finding}."]
        return ["Across sets, Friedman's test does not tell the methods apart."]

    def _floor(self) -> list[str]:
        floor = merit_of(self.means, self.view.higher_is_better)[NO_FEATURES]
        under = [name for name, best in self._merit.max(axis=1).items() if best <= floor[name]]
        return [f"No method beats a constant answer{self._on(under, 'any')}."] if under else []

    def _on(self, datasets: list[str], for_all: str = "each") -> str:
        """Nothing in a view of one set, which the headline has named."""
        if len(datasets) == len(self._merit):
            return f" on {for_all} set" * (len(datasets) > 1)
        return f" on {joined(datasets, MOST_NAMED)}"


def standings_of(
    results: Results,
    metric: str = "macro_f1",
    k: int | float | None = None,
    *,
    alpha: float = 0.05,
    methods: Names = None,
    datasets: Names = None,
    test: str = "nemenyi",
    control: str | None = None,
) -> Standings:
    """`mlfs.significance` describes the arguments."""
    check_level(alpha)
    metric_named(metric)
    by_split = by_split_of(results, metric, k)
    view = without_gaps(table_of_results(results, by_split, metric, k), methods, datasets)
    return Standings(results, view, by_split, alpha, test, control)
