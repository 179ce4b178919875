"""What outlives the server, for whom, and for how long."""

import io
import json
import os
import shutil
import time
from threading import Event
from zipfile import ZipFile

import pytest
from app_driver import (
    checked,
    compare_page,
    figures,
    go,
    labelled,
    open_page,
    press,
    reloaded,
    restarted,
    run_comparison,
    text_of,
    upload,
    visit_tabs,
    workspace_of,
)
from conftest import ROOT
from made_up import awkward_set

import mlfs
from mlfs.io.writing import files_of
from mlfs.locations import cache_folder
from mlfs.progress import advance
from mlfs.ui import parts, visitor_folder
from mlfs.ui.visitor_folder import VisitorFolder
from mlfs.ui.workspace import Workspace

STORED_VISITOR = "a-visitor-of-the-first-format-00"


def stored_folder(token=STORED_VISITOR, name="workspace-1"):
    return shutil.copytree(ROOT / "tests/stored" / name, VisitorFolder(token).folder)


def buttons(app, label):
    return [found for found in app.button if found.label == label]


@pytest.fixture
def held_up(monkeypatch):
    """D2F reports progress and gets nowhere, until the event is set."""
    release, fit = Event(), mlfs.D2F.fit_rows

    def fit_later(*arguments, **options):
        while not release.wait(0.01):
            advance(0.5)
        return fit(*arguments, **options)

    monkeypatch.setattr(mlfs.D2F, "fit_rows", fit_later)
    yield release
    release.set()


def test_a_study_outlives_the_server_and_its_upload_for_its_owner_only():
    app = go(upload(open_page("data"), files_of(awkward_set(0), "arff")), "compare")
    app.multiselect(key="compared methods").set_value(["wfrfs"])
    run_comparison(app)
    first = figures(app)
    app.multiselect(key="compared methods").set_value(["d2f"])
    run_comparison(app)
    second = figures(app)

    app = restarted(app, "compare")
    assert figures(app) == second != first and "earlier settings" not in text_of(app)
    assert figures(checked(buttons(app, "Open")[1].click().run())) == first
    assert app.multiselect(key="compared methods").value == ["wfrfs"]
    assert not buttons(open_page("compare"), "Open")
    assert figures(go(press(go(app, "data"), "Remove"), "compare")) == first
    app.multiselect(key="compared sets").set_value(["teaching"])
    visit_tabs(app, "results", ["Table", "Which features?", "Each label"])
    assert "no longer here" in text_of(app)
    buttons(app, "Delete")[1].click().run()
    assert len(buttons(app, "Open")) == 1
    app.button(key="undo study").click().run()
    app = restarted(app, "compare")
    buttons(app, "Delete")[1].click().run()
    assert len(buttons(restarted(app, "compare"), "Open")) == 1


@pytest.mark.parametrize("ending", ["Stopped with", "The server stopped"])
def test_a_study_that_was_cancelled_or_lost_waits_and_goes_on(
    ending, held_up, monkeypatch, tmp_path
):
    app = press(compare_page(["teaching"], ["wfrfs", "d2f"]), "Run comparison")
    ((job, _),) = workspace_of(app).studies.running.values()
    while not (job.result and job.result.progress.done):
        job.wait(0.01)
    app.multiselect(key="compared methods").set_value(["scls"]).run()
    # The disk as a server that is killed now would leave it.
    killed = shutil.copytree(cache_folder(), tmp_path / "left")
    press(app, "Cancel")
    assert job.wait(60) and not held_up.is_set()
    held_up.set()
    if "server" in ending:
        monkeypatch.setenv("MLFS_CACHE", str(killed))

    app = restarted(app, "compare")
    assert ending in text_of(app) and "[Unfinished]" in text_of(app)
    results = run_comparison(press(app, "Open"))
    assert results.is_complete and results.methods == ["wfrfs", "d2f"]
    assert "Finished" in text_of(app) and ", 0 reused" not in text_of(app)
    assert "Unfinished" not in text_of(restarted(app, "compare"))


def test_each_tab_shows_the_study_in_its_address_and_the_form_is_that_study():
    def add_ranking(content):
        upload(press(app, "Your own ranking"), {"mine.csv": content}, "ranking files")

    app = compare_page(["teaching"], ["d2f"])
    add_ranking("weekend\nfrost\n")
    first = run_comparison(app).study.fingerprint[:12]
    add_ranking("frost\nweekend\n")
    app.number_input(key="seed").set_value(7)
    second = run_comparison(app).study.fingerprint[:12]
    assert "seed 7 · mine version" in text_of(app) and "seed 0 · mine version" in text_of(app)

    other = reloaded(app, "compare", study=first)
    assert other.multiselect(key="compared methods").value == ["d2f", "mine.csv (earlier)"]
    assert "earlier settings" not in text_of(other) + text_of(app.run())
    assert second in app.query_params["study"] and first in other.query_params["study"]
    workspace_of(app).own_methods.clear()
    assert "earlier settings" not in text_of(press(restarted(app, "compare"), "Open"))
    assert "not saved for this browser" in text_of(open_page("compare", study=first))


def test_a_reopened_study_has_its_own_methods_and_every_file_at_the_k_on_screen(monkeypatch):
    app = compare_page(["teaching"], ["wfrfs"], {"k unit": "count", "k to": 3})
    press(app, "Set or tune").segmented_control(key="variant way").set_value("Sweep").run()
    app.multiselect(key="Sweep wfrfs").set_value(["focus"]).run()
    labelled(app.text_input, "Values of focus").set_value("1, 8").run()
    results = run_comparison(checked(app.button(key="add variant").click().run()))
    workspace_of(app).own_methods.clear()
    app = press(restarted(app, "compare"), "Open")
    assert app.multiselect(key="compared methods").value == ["wfrfs", "wfrfs:focus=8"]

    makers = {}
    monkeypatch.setattr(
        parts, "download", lambda label, make, *_, **__: makers.update({label: make})
    )
    app.selectbox(key="metric").set_value("coverage").run()
    checked(app.select_slider(key="at").set_value(1).run())
    del makers["All figures"]  # Slow, and tested with the other figures.
    files = {label: make() for label, make in makers.items()}
    folder, reduced = (
        ZipFile(io.BytesIO(files[n])) for n in ("Results folder", "Reduced set, CSV")
    )
    standings = results.standings("coverage", 1)
    assert standings.headline in files["Report"] == folder.read("report.html").decode()
    assert "Coverage at k = 1" in folder.read("tables/coverage.tex").decode()
    heading = reduced.read(reduced.namelist()[0]).decode("utf-8-sig").splitlines()[0]
    assert heading == f"{results.rankings['feature'][0]},umbrella,coat"


def test_the_command_lines_folder_opens_and_its_cells_are_reused(cli, tmp_path, monkeypatch):
    cli("compare", "teaching", "counts", "--methods", "d2f,random", "--max-k", 2, "--out", tmp_path)
    monkeypatch.setenv("MLFS_RESULTS", str(tmp_path))
    app = compare_page(["teaching"], ["d2f"], {"k unit": "count", "k to": 2})
    assert "[Results folder]" in text_of(app) and "D2F" in str(figures(app))
    conclusion = mlfs.significance(mlfs.load_results(tmp_path), "macro_f1", k=2).conclusion
    assert conclusion in text_of(go(app, "significance"))
    run_comparison(go(app, "compare"))
    assert "Finished: 0 computed, 2 reused" in text_of(app)


def test_the_app_works_where_no_cache_can_be_written(write, monkeypatch):
    monkeypatch.setenv("MLFS_CACHE", str(write("a file", "") / "cache"))
    app = upload(open_page("data"), files_of(awkward_set(0), "arff"))
    assert "last only until the server stops" in text_of(app)
    go(app, "compare").multiselect(key="compared methods").set_value(["wfrfs"])
    assert run_comparison(app).is_complete and not app.error and buttons(app, "Open")


def test_a_workspace_of_the_first_format_opens_whole():
    stored_folder()
    own = Workspace(STORED_VISITOR)
    songs = own.uploads.loaded["songs"]
    data = songs.source.read(**songs.options)
    (saved,) = own.studies.saved.values()
    assert (data.n_rows, data.label_names, data.feature_names) == (24, ["a", "b"], ["x", "y"])
    # As that release read it: x numbers the rows, and is a feature all the same.
    data = songs.source.read(**songs.options, types={"x": "number"})
    fresh = mlfs.compare(data, "wfrfs", max_k=1.0).curves.query("metric != 'macro_auc'")
    assert saved.results().curves.equals(fresh.reset_index(drop=True))
    assert list(own.uploads.waiting) == ["open"] and own.score_files[0].name == "scores.csv"
    assert not own.folder.unreadable
    app = open_page("compare", STORED_VISITOR)
    assert app.slider(key="k share").value == (0, 100) and "[Your comparison]" in text_of(app)
    assert "mine.csv" in app.multiselect(key="compared methods").options


def test_a_full_workspace_of_ed2c5df_shows_what_that_release_showed():
    token = "f" * 32
    stored_folder(token, "workspace-1-full")
    app = open_page("compare", token)
    own = workspace_of(app)
    read = {name: it.source.read(**it.options) for name, it in own.uploads.loaded.items()}
    assert {name: data.checksum[:8] for name, data in read.items()} == {
        "clients": "e2b39574",
        "songs": "d664f3ad",
    }
    scores = {
        saved.heading.id: saved.results().summary.query("metric == 'macro_f1'")["mean"].tolist()
        for saved in own.studies.saved.values()
    }
    assert scores["3dc2199acd18"] == pytest.approx([0.787879] * 2, abs=1e-6)
    assert scores["932884771974"][2:5] == pytest.approx([0.180986, 0.197652, 0.627959], abs=1e-6)
    assert "9328" in str(app.query_params["study"]) and not app.error
    visit_tabs(app, "results", ["Each label", "How many features?", "Tuning", "Sensitivity"])
    assert len(own.own_methods) == 4 and run_comparison(app).tuned["value"].isin([1, 8]).all()

    first = reloaded(app, "compare", study="3dc2199acd18")
    assert first.multiselect(key="compared methods").value == ["wfrfs", "mine.csv"]
    assert "earlier settings" not in text_of(first)
    tested = reloaded(app, "significance", scores="Your own table")
    assert "mine ranks first" in text_of(tested) and "--decimal comma" in tested.code[0].value
    keep = labelled(reloaded(app, "choose", data="teaching").multiselect, "Keep")
    assert keep.value == ["frost"] and "weekend" not in keep.options


def test_a_study_that_an_earlier_release_lost_waits_until_it_is_deleted():
    shutil.rmtree(stored_folder() / "studies")
    app = open_page("compare", STORED_VISITOR)
    assert "[Unfinished]" in text_of(restarted(app, "compare"))
    assert not buttons(restarted(press(restarted(app, "compare"), "Delete"), "compare"), "Open")


def test_what_is_damaged_or_from_a_later_release_is_reported_and_left():
    folder = stored_folder("x" * 32)
    next(folder.glob("uploads/*/" + "?" * 32)).write_text("x,y,z,a,b\n1,2,3,0,1\n2,3,4,1,0\n")
    entry = next(folder.glob("studies/*/entry.json"))
    entry.write_text(json.dumps(json.loads(entry.read_text()) | {"format": 2}))
    app = open_page("data", "x" * 32)
    assert len(app.error) == 2 and "songs" not in app.selectbox(key="data").options
    assert entry.exists()


def test_a_folder_is_private_and_goes_after_the_stated_time():
    for token, days in (
        ("recent", visitor_folder.KEPT_DAYS - 1),
        ("gone", visitor_folder.KEPT_DAYS + 1),
    ):
        VisitorFolder(token).put("settings", "choices", {})
        os.utime(VisitorFolder(token).folder / "last-visit", (time.time() - days * 86_400,) * 2)
    visitor_folder.sweep()
    assert list((cache_folder() / "visitors").iterdir()) == [VisitorFolder("recent").folder]
    assert "recent" not in str(VisitorFolder("recent").folder)
    assert os.name != "posix" or VisitorFolder("recent").folder.stat().st_mode & 0o077 == 0
