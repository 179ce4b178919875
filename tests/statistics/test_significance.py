import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from scipy import stats

import mlfs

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
    beaten = result.conclusion.partition("better than")[2].partition(";")[0]
    subject = result.control or result.average_ranks.index[0]
    for pair in result.pairs.itertuples():
        assert any({pair.better, pair.worse} <= set(g) for g in result.groups) != pair.significant
        if pair.better == subject:
            assert (
                pair.worse in beaten.replace(",", " ").replace(".", " ").split()
            ) == pair.significant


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


@pytest.mark.parametrize(
    "text",
    [
        "dataset,A,B\nx,0.5,0.25\ny,0.125,0.75\n",
        "Table 2\n\n;A;B\nx;0,5;0,25\ny;0,125;0,75\nAvg. rank;1,5;1,5\n",
        "Data set,A,B,Remarks\nx,0.5 ± 0.1,0.25+/-0.2,fine\ny,0.125 (0.01),75%,\n",
        "Method,x,y\nA,0.5,0.125\nB,0.25,0.75\n",
        "Dataset\tAlgorithm\tAccuracy\nx\tA\t.5\nx\tB\t.25\ny\ta\t.125\nY\tB\t.75\n",
        "dataset,method,fold,score\nx,A,1,.4\nx,A,2,.6\nx,B,1,.25\nx,B,2,.25\ny,A,1,.125\ny,B,1,.75\n",
    ],
)
def test_a_users_table_wide_or_long(text, write):
    assert result_of(write("scores.csv", text)).scores.to_dict() == {
        "A": {"x": 0.5, "y": 0.125},
        "B": {"x": 0.25, "y": 0.75},
    }


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("dataset,A,B\nx,1,2\ny,2,1\n", [], "--lower-is-better"),
        ("dataset,A,B\nx,1,2\ny,2,high\n", ["--metric", "coverage"], "line 3"),
        ("dataset,A,B\nx,1,2\nx,2,1\n", ["--metric", "coverage"], "more than once"),
        ("dataset,method,metric,mean\nx,A,coverage,1\n", ["--metric", "covrage"], "Did you mean"),
        (
            "dataset,A,B\nx,1,2\ny,2,1\n",
            ["--metric", "coverage", "--alpha", "5"],
            "between 0 and 1",
        ),
    ],
)
def test_bad_tables_are_refused(text, words, message, write, cli):
    assert message in cli("significance", write("scores.csv", text), *words, status=2)


def test_only_methods_and_data_sets_are_ranked(write):
    table = scores(n_sets=4, n_methods=3).rename_axis(index="dataset", columns="method")
    padded = table.assign(Average=1.0, m0_std=0.1)
    padded.loc["Median"] = padded.loc["Avg. rank"] = 2.0
    files = [
        padded.reset_index().to_csv(),
        padded.to_csv(index_label=""),
        table.T.assign(Average=1).to_csv(),
    ]
    long = table.stack().rename("score")
    frames = [
        padded,
        table.T,
        long,
        long.reset_index().assign(classifier="svm", value=long.to_numpy()),
        table.to_dict(),
    ]
    for source in [*(write(f"{i}.csv", text) for i, text in enumerate(files)), *frames]:
        assert result_of(source).scores.to_numpy() == pytest.approx(table.to_numpy())
