from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_up import awkward_set, compared, planted
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import RFE, SelectFromModel, SelectKBest, VarianceThreshold, chi2

import mlfs
from mlfs.evaluation.splits import splits_of_set
from mlfs.study.settings import Settings


@pytest.fixture(scope="module")
def folded():
    return mlfs.compare(["sensors", "survey"], ["wfrfs", "ppt-mi", "random"], folds=3, max_k=12)


def test_a_summary_is_over_k_after_averaging_the_folds(folded):
    by_k = folded.curves.groupby(["dataset", "method", "metric", "k"])["value"].mean()
    cells, summary = (
        by_k.groupby(level=[0, 1, 2]),
        folded.summary.set_index(["dataset", "method", "metric"]).sort_index(),
    )
    assert summary["mean"].tolist() == pytest.approx(cells.mean().tolist())
    assert summary["std"].tolist() == pytest.approx(cells.std(ddof=0).tolist())
    at = folded.at(5).set_index(["dataset", "method", "metric"]).sort_index()
    assert at["mean"].tolist() == pytest.approx(by_k.xs(5, level="k").tolist())
    assert (
        folded.at(0.1)
        .query("dataset == 'survey'")
        .equals(folded.at(5).query("dataset == 'survey'"))
    )


def test_each_fold_selects_on_its_own_training_rows_and_all_methods_share_the_folds(folded):
    data = folded.study.rows("survey")
    folds = [split.test for split in splits_of_set(data, 3)]
    assert sorted(np.concatenate(folds)) == list(range(data.n_rows))
    for fold, test_rows in enumerate(folds):
        train = data.train.take(np.setdiff1d(range(data.n_rows), test_rows))
        for method in "wfrfs", "ppt-mi":
            picks = (
                mlfs.make_selector(method, n_features_to_select=12).fit(train.X, train.Y).selected_
            )
            rows = folded.rankings.query(
                f"dataset == 'survey' and method == '{method}' and fold == {fold}"
            )
            assert rows["index"].tolist() == picks.tolist()


@pytest.mark.parametrize("block_rows", [5000, 300])
def test_a_seeded_split_really_is_stratified(block_rows, monkeypatch):
    monkeypatch.setattr("mlfs.evaluation.stratification._BLOCK_ROWS", block_rows)
    Y = np.zeros((600, 20), int)
    Y[np.arange(180), np.arange(180) % 20] = 1
    data = mlfs.load(np.arange(600.0)[:, None], labels=Y)
    first, again, other = (mlfs.split(data, seed)[1] for seed in (0, 0, 1))
    assert first.Y.sum(axis=0).tolist() == [3] * 20
    assert first.values.tolist() == again.values.tolist() != other.values.tolist()


def test_smallest_k_agreement_stability_and_label_gain(folded):
    where = "dataset == 'sensors' and metric == 'hamming_loss'"
    curves = folded.curves.query(f"{where} and method == 'wfrfs'")
    losses, whole = (
        curves.pivot(index="fold", columns="k", values="value"),
        folded.baseline.query(where),
    )
    ks = []
    for fold in range(3):
        others, goal = losses.drop(fold).mean(), whole.query(f"fold != {fold}")["value"].mean()
        ks.append(others.index[others <= 1.5 * goal][0])
    found = folded.smallest_k("hamming_loss", 0.5).iloc[0]
    assert found["k"] == np.median(ks)
    assert found["held_out"] == pytest.approx(np.mean([losses.loc[f, k] for f, k in enumerate(ks)]))
    assert pd.isna(folded.smallest_k("hamming_loss", 0)["k"][0])
    assert losses.mean().min() > found["all_features"] == pytest.approx(whole["value"].mean())
    alone = mlfs.compare("teaching", "wfrfs").smallest_k("macro_f1", 1)
    assert alone["held_out"].isna().all()

    picks = folded.rankings.query("dataset == 'sensors' and method == 'wfrfs' and rank <= 6")
    shares = folded.agreement("sensors", 6)["wfrfs"]
    assert shares[shares > 0].to_dict() == (picks["feature"].value_counts() / 3).to_dict()
    a, b, c = (set(rows["index"]) for _, rows in picks.groupby("fold"))
    overlap = (len(a & b) + len(a & c) + len(b & c)) / 3
    stability = folded.stability("sensors", 6)
    assert stability["wfrfs"] == pytest.approx((overlap * 70 - 36) / (6 * 64))
    assert stability["random"] < 0.3

    macro = folded.at(6).query("dataset == 'sensors' and metric == 'macro_f1'")["mean"]
    assert folded.label_f1("sensors", 6).mean()[:3].tolist() == pytest.approx(macro.tolist())


def test_a_method_that_cannot_run_says_why_and_is_never_ranked():
    results = mlfs.compare(["teaching", "sensors", "counts"], ["wfrfs", "ppt-mi", "d2f"])
    assert results.failures[["dataset", "method"]].to_numpy().tolist() == [["teaching", "ppt-mi"]]
    assert "leaves no rows" in results.failures["reason"][0]
    assert len(results.summary) == 8 * len(results.metrics)
    tested = mlfs.significance(results, "macro_f1")
    assert list(tested.scores.index) == ["sensors", "counts"]
    assert "teaching" in tested.notes[0]


def test_a_method_enters_twice_with_different_options():
    results, _ = compared(
        mlfs.load("counts"), ["wfrfs", "WFRFS:strategy=frequency", mlfs.WFRFS(n_bins=5)]
    )
    assert results.methods == ["wfrfs", "wfrfs:strategy=frequency", "wfrfs:n_bins=5"]
    assert results.rankings.groupby("method")["index"].agg(tuple).nunique() == 3


def test_scikit_learn_selectors_join_if_they_rank():
    X, Y = planted(0)
    trees = ExtraTreesClassifier(30, random_state=0)
    methods = [SelectKBest(chi2), SelectFromModel(trees), RFE(trees, step=5), VarianceThreshold()]
    results, _ = compared(mlfs.load(X, Y), methods, max_k=3)
    assert results.rankings.groupby("method")["index"].agg(set).tolist() == [{4, 11, 23}] * 3
    assert "VarianceThreshold does not rank" in results.failures["reason"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["wfrs"]}, 'Did you mean "wfrfs"'),
        ({"methods": ["mifs:delta=1"]}, "no option"),
        ({"methods": ["d2f", "D2F"]}, "enters twice"),
        ({"methods": []}, "at least one method"),
        ({"protocol": "strict"}, "standard"),
        ({"max_k": 9}, "songs has only 8"),
        ({"min_k": 5}, "from 5 to 4"),
        ({"folds": 1}, "2 folds or more"),
        ({"folds": 200}, "too few"),
        ({"repeats": 0}, "from 1 to"),
        ({"test_size": 1.0}, "share below 1"),
        ({"test_size": 90}, "only 90 rows"),
        ({"folds": 3, "test_size": 0.2}, "their own test size"),
        ({"folds": "five"}, "2 folds or more"),
        ({"sample": 3}, "10 rows or more"),
        ({"errors": "ignore"}, "record"),
        ({"n_jobs": 0}, "n_jobs cannot be 0"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(mlfs.InputError, match=message):
        compared(awkward_set(0), **options)


def test_repeats_give_a_spread_across_splits():
    results, _ = compared(awkward_set(0), repeats=3, test_size=0.2)
    assert results.n_splits == 3 and results.split_words("songs") == "3 stratified splits"
    assert results.splits["test_rows"].between(16, 20).all()
    assert "pooled" in results.notes[0]
    by_hand = results.curves.groupby(["metric", "fold"])["value"].mean()
    found = results.by_split.set_index(["metric", "fold"])["mean"].sort_index()
    assert found.tolist() == pytest.approx(by_hand.tolist()) and found["macro_f1"].nunique() == 3
    assert results.timings["fold"].tolist() == [0, 1, 2]
    assert (results.timings[["select_seconds", "evaluate_seconds"]] > 0).all().all()


def test_a_seed_that_leaves_the_split_alone_says_so():
    with pytest.warns(UserWarning, match='not change the given split of "songs".*repeats='):
        results, _ = compared(awkward_set(0), seed=4)
    assert "given split" in results.notes[0]
    assert compared(awkward_set(0, n_test=0), seed=4)[0].notes == []


def test_a_sample_is_seeded_and_noted():
    data = awkward_set(0, n_test=0)
    first, again, other = (compared(data, sample=45, seed=seed)[0] for seed in (0, 0, 1))
    assert first.splits[["train_rows", "test_rows"]].sum().sum() == 45
    assert first.curves.equals(again.curves) and not first.curves.equals(other.curves)
    assert first.notes == ["songs: a seeded sample of 45 of its 90 rows."]
    assert "sample of 45" in mlfs.report(first)


def test_a_long_neighbour_search_is_announced_with_a_sample_that_ends_it():
    random = np.random.default_rng(0)
    data = mlfs.load(random.random((200_000, 10)), random.random((200_000, 3)) < 0.4, name="long")
    study = mlfs.Study.of(data, ["br-relieff"], Settings(folds=5))
    assert f"`sample={study.suggested_sample}`" in study.cost_notice
    sampled = Settings(folds=5, sample=study.suggested_sample)
    assert mlfs.Study.of(data, ["br-relieff"], sampled).suggested_sample is None


def test_many_cells_are_announced():
    study = mlfs.Study.of("teaching", ["wfrfs", "d2f"], Settings(folds=2, repeats=100))
    assert study.cost_notice.startswith("This study has 600 cells")
    assert mlfs.Study.of("teaching", ["wfrfs", "d2f"], Settings(folds=2)).cost_notice == ""


def test_the_floor_is_that_of_each_splits_test_rows(folded):
    data = folded.study.rows("survey")
    shares = np.array([data.train.Y[split.test].mean(axis=0) for split in splits_of_set(data, 3)])
    always_yes = 2 * shares / (1 + shares)
    assert folded.label_floor("survey").tolist() == pytest.approx(always_yes.mean(axis=0).tolist())
    floors = folded.no_features.query("dataset == 'survey' and metric == 'macro_f1'")["value"]
    assert floors.tolist() == pytest.approx(always_yes.mean(axis=1).tolist())
    scores = folded.split_scores("macro_f1", 5, references=True).query("dataset == 'survey'")
    assert scores.query("method == 'no features'")["value"].tolist() == floors.tolist()
    at = folded.curves.query("dataset == 'survey' and metric == 'macro_f1' and k == 5")
    assert scores["value"][:9].tolist() == at["value"].tolist()


def test_a_count_of_k_beyond_one_set_ends_at_all_its_features():
    results = mlfs.compare([awkward_set(0), "lopsided"], "wfrfs", max_k=9, baseline=False)
    assert results.curves.groupby("dataset")["k"].max().to_dict() == {"songs": 8, "lopsided": 9}
    assert results.notes == ["On songs, k ends at 8, which is all its features."]


def test_a_group_is_no_feature_and_indices_stay_those_of_the_users_set():
    X, Y = planted(0, 240, 4, (1, 3))
    frame = pd.DataFrame(X).add_prefix("x")
    frame.insert(0, "customer_id", [f"c{row // 4}" for row in range(240)])
    data = mlfs.load(frame, Y)
    methods = ["wfrfs", mlfs.Ranking("mine", [0, 4, 1]), mlfs.WFRFS(force=[3])]
    results, _ = compared(data, methods, max_k=2, folds=2)
    assert results.split_words(data.name) == "2 folds by group"
    assert any('Left out "customer_id"' in note for note in results.notes)
    picked = results.rankings.groupby("method", sort=False)["feature"].agg(set).tolist()
    assert picked[:2] == [{"x1", "x3"}, {"x3", "x0"}] and "x2" in picked[2]
    assert sorted(results.selected(data.name, "wfrfs", 2)) == [2, 4]


def test_unknown_labels_are_compared_saved_and_refused_by_those_that_need_all(tmp_path):
    data = awkward_set(0, n_test=0)
    Y = np.where(np.random.default_rng(0).random((90, 4)) < 0.3, np.nan, data.train.Y)
    data = replace(data, train=replace(data.train, Y=Y))
    methods = ["wfrfs", mlfs.Tuned("wfrfs", {"focus": [0, 8]}), SelectKBest(chi2)]
    results, _ = compared(data, methods, folds=2, store=tmp_path)
    assert set(results.failures["method"]) == {"SelectKBest"}
    assert "unknown" in results.failures["reason"][0] and results.summary["mean"].notna().all()
    assert compared(data, methods[:2], folds=2, store=tmp_path)[0].curves.equals(results.curves)


@pytest.mark.parametrize("kind", ["label", "feature"])
def test_constant_labels_or_features_are_said(kind):
    X, Y = planted(0, 30)
    data = mlfs.load(X * (kind == "label"), Y * (kind == "feature"))
    with pytest.warns(UserWarning, match=f"Every {kind} has one value"):
        assert f"Every {kind}" in compared(data)[0].notes[0]


def test_when_every_method_fails_the_command_says_why(cli, tmp_path):
    said = cli(
        "compare", "teaching", "--methods=ppt-mi", "--figures=pdf", "--out", tmp_path, status=2
    )
    assert "leaves no rows" in said and "No method could run" in said
    assert "leaves no rows" in (tmp_path / "failures.csv").read_text()
    assert len(mlfs.load_results(tmp_path).failures) == 1


def test_a_study_is_known_by_its_content():
    def study(seed=0, order=(1, 2), **settings):
        methods = ["wfrfs", mlfs.Ranking("mine", list(order))]
        return mlfs.Study.of(awkward_set(seed), methods, Settings(**settings))

    assert study() == study() and len({study(), study()}) == 1
    others = [study(seed=1), study(order=(2, 1)), study(max_k=1), study(max_k=1.0)]
    assert len({study(), *others}) == 5


def test_a_lambda_is_known_by_its_code_and_the_values_that_it_uses():
    def study(score):
        return mlfs.Study.of("teaching", SelectKBest(score), Settings())

    def to_the(power):
        return lambda X, y: X.var(axis=0) ** power

    assert study(to_the(1)) == study(to_the(1)) != study(to_the(-1))
    assert study(lambda X, y: X.min(axis=0)) != study(lambda X, y: X.max(axis=0))


def test_a_sweeps_default_enters_once():
    def names(*methods, **settings):
        return [m.name for m in mlfs.Study.of("teaching", methods, Settings(**settings)).methods]

    swept = mlfs.sweep("wfrfs", n_bins=[3, 4])
    assert names("wfrfs", swept) == ["wfrfs", "wfrfs:n_bins=4"]
    assert names("wfrfs", swept, n_bins=4) == ["wfrfs", "wfrfs:n_bins=3"]
    assert names("random", "random:random_state=0") == ["random", "random:random_state=0"]
    assert len(names(SelectKBest(chi2), mlfs.sweep(SelectKBest(chi2), k=[5, 10]))) == 2
    notes = mlfs.Study.of("teaching", ["wfrfs", "wfrfs:focus=1"], Settings()).notes
    assert notes == ["wfrfs:focus=1 is the same method as wfrfs, and enters as that."]


def test_tuned_variants_are_named_by_what_differs():
    grids = [{"focus": [0, 1]}, {"focus": [1, 8]}, {"n_bins": [2, 4]}]
    study = mlfs.Study.of("teaching", [mlfs.Tuned("wfrfs", grid) for grid in grids], Settings())
    assert [method.title for method in study.methods] == [
        "WFRFS (tuned, over=focus, focus=0+1)",
        "WFRFS (tuned, over=focus, focus=1+8)",
        "WFRFS (tuned, over=n_bins)",
    ]
