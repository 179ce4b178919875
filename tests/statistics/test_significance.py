import json
import re
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, permutations

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from scipy import stats

import mlfs
from mlfs.statistics.hypotheses import friedman
from mlfs.statistics.pairs import groups_of

TESTS = ["nemenyi", "bonferroni-dunn", "wilcoxon"]


def scores(seed=0, n_sets=14, n_methods=6):
    values = np.random.default_rng(seed).normal(size=(n_sets, n_methods)) + 0.6 * np.arange(
        n_methods
    )
    return pd.DataFrame(values).add_prefix("m").rename(index="set {}".format)


def result_of(table, **options):
    return mlfs.significance(table, higher_is_better=True, **options)


@pytest.mark.parametrize(
    ("metric", "statistic", "ranks"),
    [
        ("macro_f1", 19.123, [1.42, 2.92, 2.81, 5.73, 3.96, 5.50, 5.65]),
        ("micro_f1", 11.440, [1.65, 2.88, 2.92, 5.38, 4.46, 5.38, 5.31]),
        ("hamming_loss", 13.636, [1.38, 3.27, 2.81, 4.81, 4.54, 5.77, 5.42]),
        ("coverage", 12.287, [1.77, 4.23, 3.00, 6.38, 3.15, 4.15, 5.31]),
    ],
)
def test_the_papers_figures_come_out(metric, statistic, ranks, cli):
    found = json.loads(cli("significance", "published", "--metric", metric, "--json"))
    order = ["wfrfs", "ppt-mi", "ppt-chi", "mifs", "d2f", "pmu", "scls"]
    assert [round(found["average_ranks"][method], 2) for method in order] == ranks
    figures = [found[name] for name in ("iman_davenport", "critical_value", "critical_difference")]
    assert figures == pytest.approx([statistic, 2.227, 2.498], abs=5e-4)


def test_the_packaged_figures_are_the_reference_ones(shared):
    reference = pd.read_csv(shared / "expected/published.csv")
    pd.testing.assert_frame_equal(mlfs.published(), reference)


@pytest.mark.parametrize("seed", range(3))
def test_against_scipy_and_scikit_posthocs(seed):
    table = scores(seed)
    long = table.melt(var_name="method", value_name="score")
    assert result_of(table).friedman == pytest.approx(
        stats.friedmanchisquare(*table.T.to_numpy()).statistic
    )
    expected = {
        "nemenyi": scikit_posthocs.posthoc_nemenyi_friedman(table),
        "bonferroni-dunn": (scikit_posthocs.posthoc_siegel_friedman(table) * 5).clip(upper=1),
        "wilcoxon": scikit_posthocs.posthoc_wilcoxon(long, "score", "method", p_adjust="holm"),
    }
    for test, oracle in expected.items():
        pairs = result_of(table, test=test, control="m2").pairs
        assert len(pairs) == (5 if test == "bonferroni-dunn" else 15)
        for pair in pairs.itertuples():
            assert pair.p_value == pytest.approx(oracle.loc[pair.better, pair.worse], abs=1e-7)
            assert pair.wins == (table[pair.better] > table[pair.worse]).sum() == 14 - pair.losses


def test_wilcoxon_with_ties_and_zeros_is_scipys_exact_value():
    table = pd.DataFrame({"a": [3, 5, 5, 9, 4, 7, 2, 6], "b": [1, 3, 5, 4, 6, 6, 1, 1]})
    (pair,) = result_of(table, test="wilcoxon").pairs.itertuples()
    assert pair.p_value == pytest.approx(stats.wilcoxon(table["a"], table["b"]).pvalue)
    assert (pair.wins, pair.ties, pair.losses) == (6, 1, 1)


def test_bonferroni_dunn_has_demsars_critical_value():
    found = result_of(scores(), test="bonferroni-dunn").critical_difference
    assert found == pytest.approx(2.576 * np.sqrt(6 * 7 / (6 * 14)), abs=1e-3)


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("n_methods", [2, 6, 20])
def test_bars_table_and_sentence_agree(test, n_methods):
    result = result_of(scores(1, 14, n_methods), test=test)
    traces = mlfs.plots.critical_difference(result).data
    bars = [set(trace.x) for trace in traces if trace.name == "group"]
    assert bars == [set(result.average_ranks[group]) for group in result.groups]
    assert any(trace.name == "ruler" for trace in traces) == (test != "wilcoxon")
    assert not any(set(a) <= set(b) or set(b) <= set(a) for a, b in combinations(result.groups, 2))
    beaten = result.conclusion.partition("better than")[2].partition(", and ")[0]
    n_unnamed = int(re.search(r"(\d+) others|$", beaten)[1] or 0)
    subject = result.control or result.average_ranks.index[0]
    for pair in result.pairs.itertuples():
        assert any({pair.better, pair.worse} <= set(g) for g in result.groups) != pair.significant
    lost = set(result.pairs.query("better == @subject and significant")["worse"])
    named = set(re.findall(r"m\d+", beaten))
    assert named <= lost and len(named) + n_unnamed == len(lost), subject


def test_twenty_names_do_not_overlap():
    names = mlfs.plots.critical_difference(result_of(scores(0, 14, 20))).layout.annotations
    for side in "left", "right":
        depths = sorted(name.y for name in names if name.xanchor == side)
        assert len(depths) == 10 and min(np.diff(depths)) >= 20


@pytest.mark.parametrize("test", TESTS)
def test_all_tied(test):
    result = result_of(scores() * 0, test=test)
    assert not result.rejects and result.groups == [list(scores().columns)]
    assert "same average rank" in result.conclusion


def test_no_pair_differs_unless_friedman_rejects():
    result = result_of(scores(3, 5, 3))
    assert not result.rejects and not result.pairs["significant"].any()
    assert "Friedman's test finds no difference" in result.conclusion


def test_two_agreeing_data_sets_prove_nothing():
    result = result_of(pd.DataFrame({"a": [2, 2], "b": [1, 1]}))
    assert result.p_value == 0.5 and "too few" in result.notes[0]
    assert "too few" in result.conclusion and "too few" in result.practical_conclusion
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["iman_davenport"] is None


def test_folds_and_ks_are_never_data_sets(tmp_path):
    results = mlfs.compare(["sensors", "counts"], ["wfrfs", "random"], folds=2, max_k=4)
    results.curves.to_csv(tmp_path / "curves.csv", index=False)
    for k in None, 3:
        from_file, direct = (
            mlfs.significance(s, "coverage", k=k) for s in (tmp_path / "curves.csv", results)
        )
        assert from_file.scores.shape == (2, 2)
        assert from_file.scores.to_numpy() == pytest.approx(direct.scores.to_numpy())
    with pytest.raises(mlfs.InputError, match="cannot stand in for data sets"):
        mlfs.significance(results.curves.query("dataset == 'counts'"), "coverage")


def test_gaps_cost_the_data_set_or_the_method_whichever_keeps_more():
    table = scores()
    table.iloc[0, 1] = np.nan
    assert result_of(table).scores.shape == (13, 6)
    table.iloc[:9, 1] = np.nan
    assert result_of(table).scores.shape == (14, 5) and '"m1"' in result_of(table).notes[0]


def test_a_method_that_is_asked_for_costs_its_data_sets():
    table = scores()
    table.iloc[:9, 1] = np.nan
    assert result_of(table, methods=list(table.columns)).scores.shape == (5, 6)
    chosen = result_of(table, methods=["M3", "m0"], datasets=["set 2", "set 0", "set 5"])
    assert chosen.scores.equals(table.loc[["set 2", "set 0", "set 5"], ["m3", "m0"]])
    for options in {"methods": ["m0", "m9"]}, {"datasets": ["set 0", "set 99"]}, {"control": "m9"}:
        with pytest.raises(mlfs.InputError, match="9"):
            result_of(table, **options)


def tied(seed, n_sets, n_methods):
    values = np.random.default_rng(seed).binomial(
        3, np.linspace(0.1, 0.4, n_methods), (n_sets, n_methods)
    )
    return pd.DataFrame(values / 10).add_prefix("m")


def test_ties_are_corrected_for_as_scipy_does():
    table = pd.DataFrame([[1, 1, 1, 2]] * 5 + [[1, 1, 1, 1]] * 3, columns=list("abcd"))
    result = result_of(table)
    # Average ranks 2.1875 three times and 3.4375, so the uncorrected χ² is 5.625.
    assert result.iman_davenport == pytest.approx(7 * 5.625 / (8 * 3 - 5.625))
    assert result.iman_davenport < result.critical_value and result.rejects
    for one in table, *(tied(seed, 9, 4) for seed in range(5)):
        found, expected = result_of(one), stats.friedmanchisquare(*one.T.to_numpy())
        assert (found.friedman, found.p_value) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("n_sets", [7, 14, 30, 50, 51, 250])
@pytest.mark.parametrize("has_ties", [False, True])
def test_wilcoxon_is_scipys_at_every_size(n_sets, has_ties):
    table = tied(n_sets, n_sets, 2) if has_ties else scores(1, n_sets, 2)
    expected = stats.wilcoxon((table["m0"] - table["m1"]).round(10)).pvalue
    assert result_of(table, test="wilcoxon").pairs["p_value"][0] == pytest.approx(expected)


@pytest.mark.parametrize(("n_sets", "n_methods"), [(3, 3), (2, 3), (2, 4), (5, 2)])
def test_p_falls_as_the_statistic_grows(n_sets, n_methods):
    tables = combinations_with_replacement(permutations(range(n_methods)), n_sets)
    found = {(round(chi, 9), round(p, 9)) for chi, p in (friedman(np.array(t)) for t in tables)}
    p_values = [p for _, p in sorted(found)]
    assert len(p_values) > 2 and all(np.diff(p_values) < 0)


@pytest.mark.parametrize("seed", range(20))
def test_groups_are_all_the_maximal_ones(seed):
    order = list("abcdefg")
    pairs = pd.DataFrame(combinations(order, 2), columns=["better", "worse"])
    pairs["significant"] = np.random.default_rng(seed).random(len(pairs)) < seed / 20
    alike = set(zip(*pairs[~pairs["significant"]].T.to_numpy()[:2], strict=True))
    subsets = (group for size in range(2, 8) for group in combinations(order, size))
    whole = [set(group) for group in subsets if set(combinations(group, 2)) <= alike]
    expected = sorted(sorted(group) for group in whole if not any(group < other for other in whole))
    assert groups_of(order, pairs, None) == expected


def test_the_control_is_the_subject_under_any_test():
    result = result_of(scores(), control="m0")
    assert len(result.pairs) == 15 and set(result.effects["method"]) == {"m0"}
    assert "the control, m0, is significantly worse than m5" in result.conclusion
    assert ". " not in result.conclusion


def compared(sets, methods, **options):
    return mlfs.compare(sets, methods, max_k=3, n_jobs=1, **options)


def test_several_comparisons_are_tested_as_one():
    whole = mlfs.significance(compared(["sensors", "topics"], ["wfrfs", "random"]), "coverage")
    by_set = [compared([name], ["wfrfs", "random"]) for name in ("sensors", "topics")]
    by_method = [compared(["sensors", "topics"], [name]) for name in ("wfrfs", "random")]
    renamed = compared([replace(mlfs.load("topics"), name="again")], ["wfrfs"])
    for parts in by_set, by_method, [*by_set, renamed], [by_set[0], by_set[1].summary]:
        found = mlfs.significance(parts, "coverage")
        pd.testing.assert_frame_equal(found.scores, whole.scores)
    namesake = compared([replace(mlfs.load("topics"), name="sensors")], ["wfrfs", "random"])
    found = mlfs.significance([by_set[0], namesake], "coverage")
    assert list(found.scores.index) == ["sensors", "sensors (2)"]


def test_repeated_comparisons_are_averaged_and_unlike_ones_refused():
    first, second = scores(0, 5, 3), scores(1, 5, 3)
    found = result_of([first, second])
    assert found.scores.to_numpy() == pytest.approx((first + second).to_numpy() / 2)
    assert "averaged" in found.notes[0]
    with pytest.raises(mlfs.InputError, match='"m1" scored differently on "set 0"'):
        result_of([first[["m0", "m1"]], second[["m1", "m2"]]])


def test_a_results_folder_is_a_source(cli, tmp_path):
    results = compared(["sensors", "topics"], ["wfrfs", "random"])
    mlfs.save_results(results, tmp_path / "out")
    for k, words in (None, []), (2, ["-k", 2]):
        expected = mlfs.significance(results, "coverage", k=k)
        found = mlfs.significance(tmp_path / "out", "coverage", k=k)
        pd.testing.assert_frame_equal(found.scores, expected.scores)
        printed = cli("significance", tmp_path / "out", "--metric", "coverage", *words)
        assert printed.startswith(expected.conclusion)
    assert "no results folder" in cli("significance", tmp_path, status=2)


def test_folders_know_their_sets_by_content_and_their_protocol(tmp_path):
    for protocol, ending in ("standard", ""), ("paper", " again"):
        sets = [replace(mlfs.load(name), name=name + ending) for name in ("teaching", "garden")]
        mlfs.save_results(
            compared(sets, ["wfrfs", "random"], protocol=protocol), tmp_path / protocol
        )
    found = mlfs.significance([tmp_path / "standard", str(tmp_path / "paper")], "coverage")
    assert len(found.scores) == 2 and any('differ in "protocol"' in note for note in found.notes)


def test_a_file_for_each_method_and_a_named_column_of_data_sets(cli, write, tmp_path):
    table = scores(0, 6, 3).rename_axis("set")
    files = [write(f"logs/{name}.csv", table[[name, name]].to_csv(header=[0, 1])) for name in table]
    words = "--methods-in", "files", "--higher-is-better", "--json"
    for given in files, [tmp_path / "logs"]:
        found = json.loads(cli("significance", *given, *words))
        assert found["average_ranks"] == result_of(table).average_ranks.to_dict()
    numbered = write("folds.csv", table.reset_index(drop=True).rename_axis("fold").to_csv())
    assert "--datasets-in" in cli("significance", numbered, "--higher-is-better", status=2)
    found = json.loads(cli("significance", numbered, "--datasets-in", "fold", *words[2:]))
    assert found["average_ranks"] == result_of(table).average_ranks.to_dict()
