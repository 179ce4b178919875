import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from made_up import awkward_set, planted
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import RFE, SelectFromModel, SelectKBest, VarianceThreshold, chi2

import mlfs
from mlfs.evaluation.splits import held_out_rows
from mlfs.study import paper, runner
from mlfs.study.settings import Settings
from mlfs.study.store import Store


def compared(data, methods=("wfrfs",), **options):
    """The results, and how many cells had to be computed."""
    reports = []
    options = {"max_k": 4, "baseline": False, "progress": reports.append} | options
    return mlfs.compare([data], methods, **options), reports[-1].done - reports[-1].reused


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
    data = folded.datasets[1]
    folds = held_out_rows(data, 3, seed=0)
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
    curve = folded.curves.query(
        "dataset == 'sensors' and method == 'wfrfs' and metric == 'hamming_loss'"
    )
    goal = folded.baseline.query("dataset == 'sensors' and metric == 'hamming_loss'")[
        "value"
    ].mean()
    means = curve.groupby("k")["value"].mean()
    assert folded.smallest_k("hamming_loss", 0.5)["k"][0] == means.index[means <= 1.5 * goal][0]
    assert pd.isna(folded.smallest_k("hamming_loss", 0)["k"][0]) and means.min() > goal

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
    assert len(results.summary) == 8 * 8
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
        ({"n_jobs": 0}, "n_jobs cannot be 0"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(mlfs.InputError, match=message):
        compared(awkward_set(0), **options)


def test_only_what_is_new_is_computed(tmp_path):
    data = awkward_set(0)
    first, _ = compared(data, store=tmp_path)
    again, computed = compared(replace(data, name="songs"), store=tmp_path)
    assert computed == 0 and again.curves.equals(first.curves)
    assert compared(data, ["wfrfs", "d2f"], store=tmp_path)[1] == 1


@pytest.mark.parametrize(
    "change",
    [
        {"protocol": "paper"},
        {"max_k": 5},
        {"seed": 1},
        {"n_bins": 4},
        {"strategy": "frequency"},
        {"classifier": "chain"},
        {"methods": ["wfrfs:n_bins=2"]},
        {"methods": [mlfs.WFRFS(force=[2])]},
        {"data": "value"},
        {"data": "label"},
    ],
)
def test_changed_data_or_settings_are_never_served_stale(change, tmp_path):
    data, change = awkward_set(0, n_test=0), dict(change)
    compared(data, store=tmp_path)
    if part := change.pop("data", None):
        data = awkward_set(0, n_test=0)
        (data.train.values if part == "value" else data.train.Y)[5, 3] += 1
    assert compared(data, store=tmp_path, **change)[1] == 1


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:99], lambda text: "[]", lambda text: text.replace('f1":[0.', 'f1":[1.')],
)
def test_a_damaged_entry_is_recomputed(damage, tmp_path):
    first, _ = compared(awkward_set(0), store=tmp_path)
    (entry,) = tmp_path.iterdir()
    whole = entry.read_text()
    entry.write_text(damage(whole))
    again, computed = compared(awkward_set(0), store=tmp_path)
    assert computed == 1 and again.curves.equals(first.curves) and entry.read_text() == whole


def test_a_store_in_format_1_still_opens():
    folder = ROOT / "tests" / "stored" / "format-1"
    entry = json.loads(next(folder.iterdir()).read_text())
    cell = Store(folder).load(entry["key"])
    assert entry["format"] == 1 and entry["key"]["data"] == mlfs.load("teaching").checksum
    assert cell.ranking.tolist() == [0, 3]
    assert cell.curve.metrics["macro_f1"].tolist() == entry["result"]["metrics"]["macro_f1"]


def test_cancelling_keeps_what_is_done(tmp_path):
    experiment = runner.Experiment(
        [awkward_set(0)], ["wfrfs", "d2f", "pmu"], Settings(max_k=4), False
    )
    results = experiment.run(Store(tmp_path), 1, report=lambda p: p.done and experiment.cancel())
    assert set(results.summary["method"]) == {"wfrfs"}
    assert compared(awkward_set(0), ["wfrfs", "d2f", "pmu"], store=tmp_path)[1] == 2


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_command_resumes_to_the_same_files(name, tmp_path, cli):
    words = [
        "compare",
        "sensors",
        "counts",
        "--methods",
        "wfrfs,mifs,d2f,br-relieff",
        "--folds",
        "4",
    ]
    stopped, whole = tmp_path / "stopped", tmp_path / "whole"
    process = subprocess.Popen(
        [sys.executable, "-m", "mlfs", *words, "--jobs", "2", "--out", stopped],
        stderr=subprocess.PIPE,
        # A shell's background jobs ignore Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(list(stopped.glob("store/*.json"))) < 2 and process.poll() is None:
        time.sleep(0.005)
    process.send_signal(getattr(signal, name))
    assert b"Traceback" not in process.communicate()[1]
    saved = {path: path.stat().st_mtime_ns for path in stopped.glob("store/*.json")}
    assert 2 <= len(saved) < 40
    cli(*words, "--out", stopped)
    cli(*words, "--out", whole)
    assert all(path.stat().st_mtime_ns == written for path, written in saved.items())
    files = [
        {p.relative_to(out): p.read_bytes() for p in out.rglob("*.*")} for out in (stopped, whole)
    ]
    assert files[0] == files[1]


def test_a_dask_cluster_gives_the_same_results(tmp_path, cli):
    from distributed import LocalCluster

    words = [
        "compare",
        "survey",
        "topics",
        "--methods",
        "wfrfs,mifs,ppt-mi:min_rows=999",
        "--folds",
        "2",
    ]
    with LocalCluster(
        host="127.0.0.1",
        n_workers=1,
        threads_per_worker=2,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    ) as cluster:
        cli(*words, "--out", tmp_path / "dask", "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 16
    cli(*words, "--out", tmp_path / "local")
    for name in "curves.csv", "failures.csv":
        assert (tmp_path / "dask" / name).read_text() == (tmp_path / "local" / name).read_text()


def test_the_paper_is_reproduced(shared, tmp_path, cli):
    printed = cli("reproduce", "--data", shared / "data", "--out", tmp_path)
    both = pd.read_csv(tmp_path / "beside-published.csv")
    checked = both[both["method"].isin(paper.CHECKED_METHODS)]
    gap = (checked["mean"] - checked["published_mean"]).abs()
    agreeing = ((gap <= checked["published_std"]) | (gap <= 0.05 * checked["published_mean"])).sum()
    assert len(both) == 13 * 7 * 4 and agreeing >= 230
    assert printed.startswith(f"{agreeing} of 260 cells")
    largest_k = pd.read_csv(tmp_path / "curves.csv").groupby("dataset")["k"].max()
    assert (largest_k["medical"], largest_k["social"]) == (246, 209)
    assert {f"table-{n}.{kind}" for n in range(2, 7) for kind in ("csv", "tex")} <= {
        p.name for p in tmp_path.iterdir()
    }
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(
        f'id="{figure}"' in report for figure in ("fig-3", "fig-4", "fig-5", "fig-6-ours-coverage")
    )
