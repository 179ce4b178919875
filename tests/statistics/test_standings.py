from itertools import combinations

import numpy as np
import pytest
from no_difference import TEST_TO_TRAIN, MadeUpResults, equal_methods, false_winner_rates
from scipy import stats

import mlfs
from mlfs.export.result_tables import standings_table
from mlfs.statistics.standings import standings_of


def made_up(leads, n_splits=5, seed=0):
    """`leads` is sets x methods, in units of 0.1 against noise of 0.01."""
    noise = np.random.default_rng(seed).normal(size=(*np.shape(leads), n_splits))
    return MadeUpResults(0.3 + 0.1 * np.array(leads, float)[:, :, None] + 0.01 * noise)


@pytest.mark.parametrize("metric", ["macro_f1", "hamming_loss"])
def test_the_table_is_the_corrected_t_test_with_holms_correction(metric):
    results = made_up([[0, 0.3, 0.6, 2], [1, 0.9, 0.2, 0]], 6)
    table, sign = standings_of(results, metric).table, 1 if metric == "macro_f1" else -1
    for values, (_, rows) in zip(results.values, table.groupby("dataset"), strict=True):
        raw = {}
        for a, b in combinations(range(4), 2):
            leads = values[a] - values[b]
            t = leads.mean() / np.sqrt(leads.var(ddof=1) * (1 / 6 + TEST_TO_TRAIN))
            raw[a, b] = 2 * stats.t.sf(abs(t), 5)
        adjusted, most = {}, 0
        for place, pair in enumerate(sorted(raw, key=raw.get)):
            most = adjusted[frozenset(pair)] = min(1, max(most, raw[pair] * (6 - place)))
        best = (sign * values.mean(axis=1)).argmax()
        p = [adjusted.get(frozenset([best, other]), np.nan) for other in range(4)]
        assert rows["p_value"].tolist() == pytest.approx(p, nan_ok=True)
        assert rows["versus_best"].tolist() == [
            "best" if np.isnan(one) else "worse" if one < 0.05 else "not told apart" for one in p
        ]
        assert rows["spread"].tolist() == pytest.approx(values.std(axis=1))
    assert set(table["versus_best"]) == {"best", "worse", "not told apart"}


def test_a_clear_lead_on_one_of_few_sets_is_in_the_verdict():
    conclusion = standings_of(made_up([[0, 0, 0, 3], [0, 0, 0, 0], [0, 0, 0, 0]])).conclusion
    assert "m3 is clearly better than" in conclusion and "on set0." in conclusion
    assert "The lead on set1 and set2 could be chance" in conclusion
    assert "3 data sets are too few" in conclusion and "no difference" not in conclusion


def test_sets_with_the_same_winner_and_losers_are_named_together():
    conclusion = standings_of(made_up([[0, 1, 4], [1, 0, 4], [0, 0, 0]])).conclusion
    assert "m2 is clearly better than m0 and m1 on set0 and set1." in conclusion


def test_methods_that_tie_share_the_verdict():
    results = made_up([[3, 3, 0]] * 8)
    results.values[:, 1] = results.values[:, 0]
    across, within = standings_of(MadeUpResults(results.values)).remarks
    assert across.startswith("Across sets, m0 and m1 are significantly better than m2 (")
    assert within == "m0 and m1 are clearly better than m2 on each set."


def test_one_split_tests_nothing_and_says_so():
    standings = standings_of(made_up([[0, 3]], 1))
    assert standings.table["versus_best"].tolist() == ["untested", "best"]
    assert standings.table["spread"].isna().all() and standings.significance is None
    assert "chance is unmeasured" in standings.conclusion


@pytest.mark.parametrize(
    ("gaps", "left_out", "shape"),
    [([(0, 2)], "m2", (2, 2)), ([(0, 2), (1, 0)], "set1", (1, 2))],
)
def test_a_gap_costs_the_same_in_sentence_table_and_ranks(gaps, left_out, shape):
    leads = np.array([[0, 1, 2], [0, 1, 2.0]])
    leads[tuple(zip(*gaps, strict=True))] = np.nan
    standings = standings_of(made_up(leads))
    table = standings_table(standings)
    assert standings.view.scores.shape == shape and "m1" in standings.headline
    assert f'"{left_out}"' in standings.conclusion and f'"{left_out}"' in table.caption
    assert list(table.marked.columns[table.marked.any()]) == ["m1"]
    assert table.cells.loc["set1", "m2"].startswith("(0.")


def test_the_verdict_on_real_results_names_its_view_and_is_that_of_significance():
    sets = ["lopsided", "topics"]
    results = mlfs.compare(sets, ["wfrfs", "random"], folds=3, max_k=0.1, n_jobs=1)
    standings = results.standings("hamming_loss", 1)
    assert "Hamming loss at k = 1" in standings.headline
    assert (
        standings.significance.to_dict()
        == mlfs.significance(results, "hamming_loss", k=1).to_dict()
    )
    beyond = results.standings(k=int(results.curves["k"].max()))
    assert 'not scored at this k: "lopsided"' in beyond.conclusion
    alone = results.standings(methods=["wfrfs"], datasets=["topics"]).conclusion
    assert "as a mean over k" in alone and "constant answer scores" in alone
    hopeless = results.standings(k=1, datasets=["topics"])
    floor = results.no_features.query("dataset == 'topics' and metric == 'macro_f1'")["value"]
    assert hopeless.table["mean"].max() < floor.mean()
    assert "No method beats a constant answer." in hopeless.conclusion


@pytest.mark.parametrize("n_sets", [2, 4])
def test_among_equal_methods_the_verdict_seldom_names_a_winner(n_sets):
    # A rate of 5% passes 5 of 40 in one run of 70. benchmarks/false_winners.py has more trials.
    assert false_winner_rates(40, n_sets, 4, 5).max() <= 5 / 40


def test_the_bayesian_sentence_needs_a_significant_pair():
    rng = np.random.default_rng(0)
    trials = [standings_of(equal_methods(rng, 5, 4, 1)).significance for _ in range(12)]
    sure = [t for t in trials if t.effects["p_better"].max() > 0.95 and not t.rejects]
    assert sure and not any("better than" in trial.practical_conclusion for trial in sure)
