import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from conftest import ROOT
from made_up import awkward_set, compared

import mlfs
from mlfs.cli import main
from mlfs.study.runner import Runner
from mlfs.study.settings import Settings
from mlfs.study.store import Store

STORED = ROOT / "tests" / "stored"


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
        {"test_size": 0.2},
        {"sample": 60},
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
        values, Y = data.train.values.copy(), data.train.Y.copy()
        (values if part == "value" else Y)[5, 3] += 1
        data = replace(data, train=replace(data.train, values=values, Y=Y))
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
    assert (
        computed == 1 and again.curves.equals(first.curves) and len(list(tmp_path.iterdir())) == 1
    )
    assert compared(awkward_set(0), store=tmp_path)[1] == 0


def test_a_store_in_format_1_still_serves_its_cells(tmp_path):
    shutil.copytree(STORED / "format-1", tmp_path / "one")
    entry = json.loads(next((tmp_path / "one").iterdir()).read_text())
    results, computed = compared("teaching", store=tmp_path / "one", max_k=2)
    assert computed == 0 and results.rankings["index"].tolist() == [0, 3]
    macro_f1 = results.curves.query("metric == 'macro_f1'")["value"]
    assert macro_f1.tolist() == entry["result"]["metrics"]["macro_f1"]

    shutil.copytree(STORED / "results-1" / "store", tmp_path / "many")
    methods = ["wfrfs", "random", mlfs.Ranking("mine", [1, 0, 4])]
    options = {"store": tmp_path / "many", "folds": 2, "n_bins": 4, "baseline": True}
    assert compared("lopsided", methods, max_k=3, **options)[1] == 0
    assert compared("lopsided", methods, max_k=2, **options)[1] == 0


@pytest.mark.parametrize("release", ["results-1", "results-2"])
def test_a_cell_with_eight_metrics_is_given_the_ninth(release, tmp_path, monkeypatch):
    shutil.copytree(STORED / release / "store", tmp_path / "store")
    options = {"folds": 2, "n_bins": 4, "baseline": True, "max_k": 3}
    anew, _ = compared("lopsided", **options)
    monkeypatch.setattr(mlfs.WFRFS, "fit_rows", None)
    reused, computed = compared("lopsided", store=tmp_path / "store", **options)
    assert computed == 0 and "macro_auc" in reused.metrics
    assert reused.curves["value"].tolist() == pytest.approx(anew.curves["value"].tolist())


def test_the_shared_store_drops_the_cells_that_were_used_longest_ago(tmp_path, monkeypatch):
    def computed(method):
        runner = Runner(mlfs.Study.of("teaching", method, Settings(max_k=2, baseline=False)))
        runner.run(Store(None, tmp_path))
        # File times may be too coarse to tell runs this quick apart.
        for path in tmp_path.iterdir():
            os.utime(path, (0, path.stat().st_mtime - 10))
        return runner.progress.reused == 0

    assert computed("wfrfs") and computed("d2f")
    two_cells = sum(path.stat().st_size for path in tmp_path.iterdir())
    monkeypatch.setattr("mlfs.study.store.MOST_SHARED_BYTES", 1.25 * two_cells)
    assert [computed(m) for m in ("wfrfs", "pmu", "wfrfs", "d2f")] == [False, True, False, True]


@pytest.mark.parametrize(("method", "computed"), [("grro", 0), ("grro:alpha=1e4", 1), ("mifs", 1)])
def test_cells_of_methods_whose_rankings_changed_are_not_reused(method, computed, tmp_path):
    entry = json.loads(next((STORED / "format-1").iterdir()).read_text())
    entry["key"]["method"] = method
    content = json.dumps([entry["key"], entry["result"]], sort_keys=True).encode()
    entry["sha256"] = hashlib.sha256(content).hexdigest()
    (tmp_path / "old.json").write_text(json.dumps(entry))
    assert compared("teaching", [method], store=tmp_path, max_k=2)[1] == computed


def test_a_lower_k_is_cut_from_saved_cells(tmp_path):
    data, methods = awkward_set(0), ["wfrfs", "mifs", "random", mlfs.WFRFS(force=["bit"])]
    compared(data, methods, store=tmp_path, max_k=6)
    cut, computed = compared(data, methods, store=tmp_path, min_k=2, max_k=3)
    anew, _ = compared(data, methods, min_k=2, max_k=3)
    assert computed == 0 and cut.curves.equals(anew.curves) and cut.rankings.equals(anew.rankings)
    assert cut.label_f1("songs", 2).equals(anew.label_f1("songs", 2))


def test_a_lower_k_is_tuned_anew(tmp_path):
    tuned = [mlfs.Tuned("wfrfs", {"n_bins": [2, 4]})]
    assert [compared(awkward_set(0), tuned, store=tmp_path, max_k=k)[1] for k in (3, 3, 2)] == [
        1,
        0,
        1,
    ]


def test_commands_share_cells_through_the_cache(tmp_path, capsys):
    for out, expected in ("first", "2 of 2 done."), ("second", "2 of 2 done (2 saved earlier)."):
        assert main(["compare", "teaching", "--methods=wfrfs", f"--out={tmp_path / out}"]) == 0
        printed = capsys.readouterr().err
        assert expected in printed and "\r" not in printed
        assert len(list((tmp_path / out / "store").iterdir())) == 2


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path, cli, write, monkeypatch):
    monkeypatch.setenv("MLFS_CACHE", str(write("a file", "")))
    cli("compare", "teaching", "--methods=wfrfs", "--out", tmp_path / "out")
    assert mlfs.load_results(tmp_path / "out").is_complete


def test_cancelling_keeps_what_is_done(tmp_path):
    methods = ["wfrfs", "d2f", "pmu"]
    runner = Runner(mlfs.Study.of([awkward_set(0)], methods, Settings(max_k=4, baseline=False)))
    results = runner.run(Store(tmp_path), 1, report=lambda p: p.done and runner.cancel())
    assert set(results.summary["method"]) == {"wfrfs"} and not results.is_complete
    assert compared(awkward_set(0), methods, store=tmp_path)[1] == 2


def test_progress_moves_and_cancel_acts_within_a_cell():
    shares = []

    class Watched(mlfs.WFRFS):
        def terms(self, info, S):
            shares.append(runner.progress.share)
            if len(S) == 2:
                runner.cancel()
            return super().terms(info, S)

    runner = Runner(mlfs.Study.of([awkward_set(0)], [Watched()], Settings(max_k=8)))
    results = runner.run(n_jobs=1)
    assert len(shares) == 3 and shares[0] < shares[1] < shares[2] < 1
    assert results.summary.empty and results.failures.empty


def test_drafts_of_all_slow_curves_come_first_and_end_the_same(monkeypatch):
    monkeypatch.setattr("mlfs.study.runner._SECONDS_FOR_A_DRAFT", 0)
    study = mlfs.Study.of(awkward_set(0), ["wfrfs", "d2f"], Settings(max_k=8, folds=2))
    runner, seen, turns = Runner(study), [], []
    results = runner.run(
        n_jobs=1,
        report=lambda _: seen.append(runner.results()),
        before_cell=lambda: turns.append(runner.progress.done),
        drafts=True,
    )
    assert turns == [0, 0, 0, 1, 2, 3, 4, 5]
    rough = seen[2].drafts
    assert rough.groupby("method")["k"].agg(set).tolist() == [{1, 3, 8}] * 2
    assert seen[2].summary.empty and results.drafts.empty
    for so_far in seen[1:]:
        assert len(so_far.drafts.merge(results.curves)) == len(so_far.drafts)
    firsts = next(so_far for so_far in seen if len(so_far.drafts) == 2 * 8 * 9)
    assert firsts.summary.empty and set(firsts.drafts["fold"]) == {0}
    assert results.curves.equals(study.run().curves)


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_command_resumes_to_the_same_files(name, tmp_path, cli, monkeypatch):
    monkeypatch.setattr("mlfs.export.bundles.report", lambda results: "")
    words = ["compare", "counts", "--methods=wfrfs,mifs,d2f,br-relieff", "--folds=4"]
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
    assert 2 <= len(saved) < 20
    cli(*words, "--out", stopped)
    monkeypatch.setenv("MLFS_CACHE", str(tmp_path / "another cache"))
    cli(*words, "--out", whole)
    assert all(path.stat().st_mtime_ns == written for path, written in saved.items())
    # The other files hold timings.
    for name in "curves.csv", "summary.csv", "rankings.csv", "all-features.csv", "study.toml":
        assert (stopped / name).read_bytes() == (whole / name).read_bytes()
