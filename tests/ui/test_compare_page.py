"""The Compare page, driven without a browser."""

import pandas as pd
import pytest
from app_driver import (
    button,
    checked,
    compare_page,
    figures,
    finish,
    go,
    labelled,
    open_page,
    press,
    recipe_of,
    reloaded,
    run_comparison,
    text_of,
    upload,
    visit_tabs,
    workspace_of,
)
from made_up import awkward_set

import mlfs
from mlfs.export.result_tables import feature_lists
from mlfs.io.writing import files_of, zipped
from mlfs.selection.built_in import PRESETS
from mlfs.selection.plugins import load_plugins_of_app
from mlfs.selection.registry import METHODS
from mlfs.ui.studies.example import worked_example

TABS = ["Each label", "Which features?", "How many features?", "Other metrics", "Data and times"]
STALE = "from earlier settings"


def add_ranking(app, name, content):
    return upload(press(app, "Your own ranking"), {name: content}, "ranking files")


def first_picks(results):
    rankings = results.rankings[results.rankings["rank"] == 1]
    return dict(zip(rankings["method"], rankings["feature"], strict=True))


def test_it_opens_on_a_marked_example_that_python_agrees_with():
    job = worked_example()
    job.wait(120)
    example = job.result
    app = open_page("compare")
    standings = example.results.standings(k=app.select_slider(key="at").value)
    assert f"[Worked example] **{standings.headline}**" in text_of(app) and len(figures(app)) == 7
    assert "chance is unmeasured" in text_of(app) and button(app, "Repeat the splits")
    ours = example.results.summary.query("dataset == 'counts' and method == 'wfrfs'")
    assert ours["mean"].tolist() == mlfs.compare("counts", "wfrfs").summary["mean"].tolist()


def test_a_comparison_from_form_to_diagram_gives_pythons_numbers(run_recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sets = ["sensors", "counts", "teaching"]
    app = compare_page(sets, ["wfrfs", "ppt-mi"], {"folds": 3, "k unit": "count", "k to": 2})
    press(app, "Set or tune").number_input(key="option wfrfs n_bins 3").set_value(5).run()
    app.button(key="add variant").click().run()
    results = run_comparison(app)
    app.selectbox(key="metric").set_value("hamming_loss")
    app.select_slider(key="at").set_value(1).run()
    printed, names = run_recipe(recipe_of(app))
    standings = results.standings("hamming_loss", 1)
    assert printed.splitlines()[-1] == names["result"].conclusion == standings.conclusion
    assert all(part in text_of(app) for part in [standings.headline, *standings.remarks])
    assert results.methods == ["wfrfs", "ppt-mi", "wfrfs:n_bins=5"]
    assert names["results"].curves.equals(results.curves)
    assert "PPT+MI has no result on teaching" in text_of(app)
    visit_tabs(app, "results", TABS)
    assert STALE not in text_of(app)
    assert STALE in text_of(app.number_input(key="seed").set_value(1).run())
    go(app, "significance")
    assert all(
        s in text_of(app) for s in [standings.significance.conclusion, *standings.within_sets]
    )
    app.selectbox(key="score").set_value("Mean over k").run()
    assert mlfs.significance(results, "hamming_loss").conclusion in text_of(checked(app))
    assert figures(checked(app.selectbox(key="score").set_value("At a share").run()))
    for back in go(app, "compare"), reloaded(app, "compare"):
        assert back.multiselect(key="compared sets").value == sets
        assert back.number_input(key="k to").value == 2


def test_k_and_the_repeats_follow_the_sets_and_one_split_can_be_repeated():
    app = compare_page(["teaching"], ["d2f", "random"], {"k unit": "auto", "repeats": 0})
    results = run_comparison(app)
    assert (results.curves["k"].max(), results.n_splits) == (5, 5)
    results = run_comparison(add_ranking(app, "mine.csv", "weekend\nfrost\n"))
    assert (results.curves["k"].max(), results.n_splits) == (2, 1) and results.failures.empty
    app.multiselect(key="compared methods").unselect("mine.csv")
    app.multiselect(key="compared sets").set_value(["survey"])
    app.selectbox(key="repeats").set_value(1)
    assert run_comparison(app).curves["k"].max() == 50 and "chance is unmeasured" in text_of(app)
    assert app.select_slider(key="at").value == 25
    app.selectbox(key="k unit").set_value("count")
    assert "D2F is clearly better than Random" in text_of(finish(press(app, "Repeat the splits")))


def test_a_long_study_says_its_cost_before_it_starts():
    app = compare_page(["teaching"], ["wfrfs", "d2f"], {"repeats": 100, "folds": 3})
    assert "This study has 900 cells" in app.warning[0].value
    assert not workspace_of(app).studies.saved


def test_repeating_waits_for_a_press_where_it_is_long(monkeypatch):
    app = compare_page(["teaching"], ["wfrfs", "d2f"])
    monkeypatch.setattr("mlfs.study.waits._MANY_CELLS", 3)
    assert "has 3 cells" in text_of(app.run())
    run_comparison(app)
    assert "has 3 cells" not in text_of(app)
    assert "has 15 cells" in text_of(press(app, "Repeat the splits"))
    assert len(workspace_of(app).studies.saved) == 1


def test_the_feature_lists_are_those_of_the_view():
    results = mlfs.compare(["teaching"], ["d2f", "wfrfs"], max_k=3, folds=2, n_jobs=1)
    data, standings = mlfs.load("teaching"), results.standings(k=2)
    found = feature_lists(standings, {"teaching": data}).query("method == 'wfrfs'")
    assert found["index"].tolist() == results.selected("teaching", "wfrfs", 2).tolist()
    without_rows = feature_lists(standings, {"teaching": None})
    first = results.rankings.query("fold == 0 and rank <= 2")
    assert without_rows["feature"].tolist() == first["feature"].tolist()


def test_repeats_tuning_and_a_sweep_give_pythons_numbers():
    app = compare_page(["teaching"], ["d2f"], {"folds": 1, "test size": 25, "repeats": 2})
    for way, values in ("Tune", "1 8"), ("Sweep", "0, 8"):
        press(app, "Set or tune").segmented_control(key="variant way").set_value(way).run()
        app.multiselect(key=f"{way} wfrfs").set_value(["focus"]).run()
        labelled(app.text_input, "Values of focus").set_value(values).run()
        app.button(key="add variant").click().run()
    results = run_comparison(app)
    methods = ["d2f", mlfs.Tuned("wfrfs", {"focus": [1, 8]}), *mlfs.sweep("wfrfs", focus=[0, 8])]
    expected = mlfs.compare("teaching", methods, repeats=2, test_size=0.25)
    assert results.curves.equals(expected.curves) and results.tuned.equals(expected.tuned)
    visit_tabs(app, "results", ["Tuning", "Sensitivity"])
    assert "focus" in str(figures(app)[-1]["layout"])
    press(app, "Set or tune").segmented_control(key="variant way").set_value("Sweep").run()
    app.multiselect(key="Sweep wfrfs").set_value(["focus"]).run()
    labelled(app.text_input, "Values of focus").set_value("0, lots").run()
    assert 'not "lots"' in text_of(checked(app))


def test_presets_and_families_fill_the_picker():
    app = press(press(compare_page(["teaching"], ["d2f"]), "Browse"), "The WFRFS paper")
    assert app.multiselect(key="compared methods").value == list(PRESETS["The WFRFS paper"])
    family = next(pills for pills in app.pills if "mifs" in pills.value)
    family.set_value(["grro"]).run()
    chosen = app.multiselect(key="compared methods").value
    assert set(chosen) ^ set(PRESETS["The WFRFS paper"]) == {"mifs", "grro"}


def test_the_recipe_tells_uploads_apart(run_recipe, write, tmp_path, monkeypatch):
    def archive(**seeds):
        sets = [awkward_set(seed, name=name) for name, seed in seeds.items()]
        return zipped({k: v for data in sets for k, v in files_of(data, "arff").items()})

    first = {"one.zip": archive(digits=0), "many.zip": archive(jazz=1, rock=2)}
    second = {"one.zip": archive(digits=3)}
    app = press(upload(upload(open_page("data"), first), second), "Keep both")
    for name, content in (first | {"digits (3)/one.zip": second["one.zip"]}).items():
        write(name, content)
    monkeypatch.chdir(tmp_path)
    names = ["digits", "digits (2)", "digits (3)", "jazz", "rock"]
    go(app, "compare").multiselect(key="compared sets").set_value(names)
    app.multiselect(key="compared methods").set_value(["wfrfs"])
    app.selectbox(key="repeats").set_value(1)
    app.selectbox(key="k unit").set_value("share").run().slider(key="k share").set_value((0, 10))
    results = run_comparison(app)
    _, left = run_recipe(recipe_of(app))
    assert left["results"].curves.equals(results.curves)
    pd.testing.assert_frame_equal(pd.read_csv("results/curves.csv"), results.curves)
    with pytest.raises(mlfs.InputError, match=r"Choose one as many\.zip/jazz"):
        mlfs.load("many.zip")


def test_a_ranking_is_known_by_its_content_and_never_taken_for_a_method():
    app = compare_page(["teaching"], ["d2f"])
    add_ranking(add_ranking(app, "MIFS.csv", "weekend\nfrost\n"), "d2f.csv", "frost\nweekend\n")
    picks = first_picks(run_comparison(app))
    assert (picks["MIFS (ranking)"], picks["d2f (ranking)"]) == ("weekend", "frost")
    assert "d2f" in picks and STALE not in text_of(app)
    assert STALE in text_of(add_ranking(app, "MIFS.csv", "frost\nweekend\n"))
    app.multiselect(key="compared methods").unselect("d2f.csv").run()
    picks = first_picks(run_comparison(add_ranking(app, "d2f.tsv", "weekend\nfrost\n")))
    assert (picks["MIFS (ranking)"], picks["d2f (ranking)"]) == ("frost", "weekend")
    press(press(app, "Browse"), "Delete the 1 of yours")
    assert labelled(app.pills, "Added by you").options == ["MIFS\\.csv", "d2f\\.tsv"]


def test_rankings_counted_from_0_and_from_1_keep_their_bases(run_recipe, write, monkeypatch):
    app = add_ranking(compare_page(["teaching"], ["d2f"]), "a.csv", "2\n3\n")
    assert "“Index base”" in text_of(app) and "--" not in text_of(app)
    app.selectbox(key="index base").set_value("0, as in Python").run()
    press(app, "Your own").selectbox(key="index base").set_value("1, as in MATLAB and R").run()
    upload(app, {"b.csv": "2\n3\n"}, "ranking files")
    for name in "a.csv", "b.csv":
        monkeypatch.chdir(write(name, "2\n3\n").parent)
    app.multiselect(key="compared methods").unselect("d2f")
    results = run_comparison(app)
    assert results.rankings["index"].tolist() == [2, 1]
    recipe = recipe_of(app)
    write("study.toml", recipe.study or "")
    run_recipe(recipe)
    assert pd.read_csv("results/rankings.csv")["index"].tolist() == [2, 1]


def test_results_are_stale_exactly_while_a_sets_content_differs():
    def table(flip):
        return "x,y,a,b\n" + "".join(
            f"{i // 2},{i % 4},{int(i > 9) ^ flip},{i % 2}\n" for i in range(20)
        )

    def with_table(flip):
        return go(
            press(upload(go(app, "data"), {"mine.csv": table(flip)}), "Replace it"), "compare"
        )

    app = press(upload(open_page("data"), {"mine.csv": table(0)}), "Load")
    go(app, "compare").multiselect(key="compared methods").set_value(["wfrfs"])
    assert [facts.name for facts in run_comparison(app).facts] == ["mine"]
    assert STALE in text_of(with_table(1))
    assert STALE not in text_of(with_table(0))


def test_a_plug_in_is_in_the_picker(write, monkeypatch):
    source = "import mlfs\n\nclass Mine(mlfs.D2F):\n    pass\n"
    monkeypatch.setenv("MLFS_PLUGINS", str(write("mine.py", source)))
    load_plugins_of_app.cache_clear()
    try:
        app = compare_page(["teaching"], ["mine"])
        assert labelled(press(app, "Browse").pills, "Plug-ins").value == ["mine"]
        assert run_comparison(app).summary["method"].unique().tolist() == ["mine"]
    finally:
        METHODS.pop("mine", None)
