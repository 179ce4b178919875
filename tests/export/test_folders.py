"""A results folder holds one whole study, and opens again."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT
from made_up import awkward_set
from sklearn.feature_selection import SelectKBest
from sklearn.neighbors import KNeighborsClassifier

import mlfs
from mlfs.cli import main

FRAMES = [
    "curves",
    "summary",
    "by_split",
    "rankings",
    "baseline",
    "no_features",
    "failures",
    "timings",
    "tuned",
    "splits",
]


@pytest.fixture(autouse=True)
def no_figures_in_the_report(monkeypatch):
    """Drawing them is most of the time that a folder takes, and is tested elsewhere."""
    monkeypatch.setattr("mlfs.export.bundles.report", lambda results: repr(results.methods))


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "store" not in path.parts
    }


def test_saved_results_open_whole_and_run_again(tmp_path):
    methods = ["wfrfs", "ppt-mi:min_rows=99", "d2f:tuned", mlfs.Ranking("=mine", ["key", "bit"])]
    results = mlfs.compare([awkward_set(0), awkward_set(1, name="b/c")], methods, max_k=2, folds=2)
    mlfs.save_results(results, tmp_path / "out")
    shutil.move(tmp_path / "out", tmp_path / "moved")
    opened = mlfs.load_results(tmp_path / "moved")
    for name in FRAMES:
        pd.testing.assert_frame_equal(getattr(opened, name), getattr(results, name))
    assert opened.study == results.study and opened.notes == results.notes != []
    assert opened.label_f1("songs", 2).equals(results.label_f1("songs", 2))
    assert opened.agreement("b/c", 2).equals(results.agreement("b/c", 2))
    assert mlfs.Study.read(tmp_path / "moved/study.toml").run().curves.equals(results.curves)


def test_a_frame_with_groups_and_time_runs_again_from_its_copy(tmp_path):
    rows = awkward_set(0, n_test=0).train
    frame = pd.DataFrame(rows.values[:, 1:5]).add_prefix("x").assign(a=rows.Y[:, 0], b=rows.Y[:, 1])
    frame["customer"] = [f"c{row // 2}" for row in range(len(frame))]
    frame["day"] = pd.date_range("2025-01-01", periods=len(frame))
    data = mlfs.load(frame, ["a", "b"], groups="customer", time="day")
    results = mlfs.compare([data], ["wfrfs"], max_k=2, repeats=2)
    mlfs.save_results(results, tmp_path)
    again = mlfs.Study.read(tmp_path / "study.toml")
    assert again == results.study and again.run().curves.equals(results.curves)


def test_a_column_that_the_user_kept_is_kept_when_the_copy_runs(tmp_path):
    rows = awkward_set(0, 240, n_test=0).train
    frame = pd.DataFrame({"x": rows.values[:, 1], "shop_id": [f"s{r // 4}" for r in range(240)]})
    data = mlfs.load(frame, rows.Y, types={"shop_id": "category"}, groups=False)
    results = mlfs.compare([data], ["wfrfs"], max_k=2)
    mlfs.save_results(results, tmp_path)
    assert set(results.rankings["feature"]) == {"x", "shop_id"}
    assert mlfs.Study.read(tmp_path / "study.toml").run().curves.equals(results.curves)


def test_results_of_python_objects_open_but_do_not_run_from_the_file(tmp_path):
    selector = SelectKBest(lambda X, y: X.var(axis=0), k=1)
    results = mlfs.compare("teaching", [selector], classifier=KNeighborsClassifier(3))
    mlfs.save_results(results, tmp_path)
    opened = mlfs.load_results(tmp_path)
    assert opened.curves.equals(results.curves) and opened.study == results.study
    with pytest.raises(mlfs.InputError, match="SelectKBest was an object made in Python"):
        mlfs.Study.read(tmp_path / "study.toml")


def test_results_that_differ_only_in_the_users_code_are_both_kept(tmp_path):
    class Own(mlfs.WFRFS):
        def fit_rows(self, rows):
            super().fit_rows(rows)
            self.selected_ = self.selected_[::direction]
            return self

    direction = 1
    first = mlfs.compare("teaching", [Own()], max_k=3)
    mlfs.save_results(first, tmp_path)
    direction = -1
    with pytest.warns(UserWarning, match="are now in"):
        mlfs.save_results(mlfs.compare("teaching", [Own()], max_k=3), tmp_path)
    assert mlfs.load_results(tmp_path / "earlier/1").rankings.equals(first.rankings)


def test_opened_results_read_their_data_again_only_if_it_is_unchanged(tmp_path):
    mlfs.save(awkward_set(0, n_test=0), tmp_path / "songs")
    results = mlfs.compare(tmp_path / "songs", "wfrfs", max_k=3)
    mlfs.save_results(results, tmp_path / "out")
    opened = mlfs.load_results(tmp_path / "out")
    assert list(opened.selected("songs", "wfrfs", 3)) == list(results.selected("songs", "wfrfs", 3))
    mlfs.save(awkward_set(1, n_test=0), tmp_path / "songs")
    with pytest.raises(mlfs.InputError, match="has changed"):
        opened.selected("songs", "wfrfs", 3)


def test_a_second_study_moves_the_first_aside_whole_and_says_so(tmp_path, capsys):
    mlfs.save(awkward_set(0), tmp_path / "songs")
    out = tmp_path / "out"

    def run(*words):
        assert main(["compare", str(tmp_path / "songs"), f"--out={out}", *words]) == 0
        return capsys.readouterr().err

    assert "earlier/" not in run("--methods=wfrfs", "--at=1") + run("--methods=wfrfs", "--at=1")
    (out / "my notes.txt").write_text("stay")
    first = contents(out)
    assert f"are now in {out / 'earlier' / '1'}" in run("--methods=d2f")
    kept = contents(out / "earlier/1")
    assert kept["at-k.csv"] == first["at-k.csv"] and set(first) - set(kept) == {"my notes.txt"}
    assert not (out / "at-k.csv").exists() and mlfs.load_results(out).methods == ["d2f"]
    earlier = mlfs.load_results(out / "earlier/1")
    assert mlfs.Study.read(out / "earlier/1/study.toml") == earlier.study


@pytest.mark.parametrize("step", ["write_bytes", "replace"])
def test_a_failed_write_names_the_file_and_changes_nothing(step, tmp_path, monkeypatch):
    first, second = (mlfs.compare("teaching", method) for method in ("wfrfs", "d2f"))
    mlfs.save_results(first, tmp_path)
    before, working = contents(tmp_path), getattr(Path, step)

    def failing(path, *arguments):
        if path.name == "report.html" and path.parent != tmp_path:
            raise OSError(28, "No space left on device")
        return working(path, *arguments)

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(mlfs.InputError, match=r"report\.html cannot be written: No space"):
        mlfs.save_results(second, tmp_path)
    assert contents(tmp_path) == before


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(ROOT / "tests/stored/results-1", tmp_path / "released")


def test_a_folder_of_format_1_opens_whole(released):
    opened = mlfs.load_results(released)
    files = {"curves": "curves", "summary": "summary", "rankings": "rankings"}
    for attribute, name in (files | {"baseline": "all-features", "failures": "failures"}).items():
        pd.testing.assert_frame_equal(
            getattr(opened, attribute), pd.read_csv(released / f"{name}.csv")
        )
    pd.testing.assert_frame_equal(opened.at(2), pd.read_csv(released / "at-k.csv"))
    assert opened.methods == ["wfrfs", "ppt-mi:min_rows=20", "random", "mine"]
    assert opened.settings.changed == {"max_k": 3, "folds": 2, "n_bins": 4}
    assert opened.versions["mlfs-dashboard"] == "0.1.0" and opened.is_complete
    anew = mlfs.compare("lopsided", "wfrfs", max_k=3, folds=2, n_bins=4).label_f1("lopsided", 3)
    pd.testing.assert_frame_equal(opened.label_f1("lopsided", 3)[list(anew)], anew)


def test_a_folder_of_format_2_opens_with_the_eight_metrics_that_it_has(tmp_path):
    released = ROOT / "tests/stored/results-2"
    opened = mlfs.load_results(released)
    for name in "curves", "summary", "rankings", "failures":
        pd.testing.assert_frame_equal(getattr(opened, name), pd.read_csv(released / f"{name}.csv"))
    assert len(opened.metrics) == 8 and opened.no_features.empty and opened.is_complete
    assert mlfs.Study.read(released / "study.toml") == opened.study
    with pytest.raises(mlfs.InputError, match="saved before Macro-AUC"):
        opened.split_scores("macro_auc")
    mlfs.save_results(opened, tmp_path)
    assert mlfs.load_results(tmp_path).curves.equals(opened.curves)


def test_a_table_has_excels_mark_if_it_has_accents(tmp_path):
    mlfs.save_results(mlfs.compare("teaching", {"Müller": "wfrfs"}), tmp_path)
    assert (tmp_path / "summary.csv").read_text("utf-8").startswith("\ufeffdataset,")
    assert (tmp_path / "all-features.csv").read_text("utf-8").startswith("dataset,")


def test_a_folder_of_format_1_opens_without_its_data_and_saves_as_format_2(released, tmp_path):
    report = released / "report.html"
    report.write_text(report.read_text().replace("load(&#39;lopsided", "load(&#39;gone.csv"))
    opened = mlfs.load_results(released)
    assert opened.rankings.equals(pd.read_csv(released / "rankings.csv"))
    mlfs.save_results(opened, tmp_path / "new")
    assert mlfs.load_results(tmp_path / "new").curves.equals(opened.curves)


def test_a_new_study_keeps_a_folder_of_format_1_whole(released):
    before = mlfs.load_results(released)
    with pytest.warns(UserWarning, match="are now in"):
        mlfs.save_results(mlfs.compare("teaching", "d2f"), released)
    kept = mlfs.load_results(released / "earlier/1")
    assert kept.curves.equals(before.curves) and (released / "earlier/1/at-k.csv").exists()
    assert kept.label_f1("teaching", 2).equals(before.label_f1("teaching", 2))


@pytest.mark.parametrize(
    ("record", "message"),
    [(None, "no results folder"), ("{", "damaged"), ("[]", "damaged"), ('{"format": 3}', "later")],
)
def test_a_folder_that_cannot_be_opened_says_why(record, message, tmp_path):
    if record:
        (tmp_path / "results.json").write_text(record)
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.load_results(tmp_path)
