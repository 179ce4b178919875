"""The pages, driven without a browser."""

import pandas as pd
import pytest
from app_driver import (
    button,
    checked,
    figures,
    go,
    open_page,
    run_comparison,
    text_of,
    upload,
    visit_tabs,
)
from made_up import awkward_set

import mlfs
from mlfs.export.recipes import Recipe
from mlfs.io.writing import files_of, zipped

RESULTS = ["Curves", "Table", "How many features?", "Which features?", "Gain by label", "Export"]
SONGS = "id;tempo;loud;happy;calm\n" + "".join(
    f"s{i};{i},5;{i % 3};{'yes' if i > 9 else 'no'};{i % 2}\n" for i in range(20)
)


def test_a_csv_gets_a_picker_and_a_bad_upload_loses_nothing():
    app = upload(open_page("data"), {"songs.csv": SONGS})
    assert app.multiselect[0].value == ["happy", "calm"]
    assert app.dataframe[0].value.iloc[1].tolist() == ["s1", "1.5", "1", "0", "1"]
    app.multiselect[0].set_value(["loud", "calm"])
    button(app, "Load").click().run()
    assert 'the label "loud" is "2"' in text_of(checked(app))
    app.multiselect[0].set_value(["happy", "calm"])
    button(app, "Load").click().run()
    assert [metric.value for metric in checked(app).metric[:3]] == ["20", "2", "2"]
    assert 'Left out "id"' in text_of(app)
    upload(app, {"songs.csv": "a,b\n1\n"})
    assert "line 2" in text_of(app) and app.selectbox(key="data").value == "songs"
    upload(app, files_of(awkward_set(0), "arff"))
    assert app.selectbox(key="data").options[-2:] == ["songs", "songs (2)"]
    assert "songs" not in open_page("data").selectbox(key="data").options


def test_an_uploads_labels_can_be_changed_later():
    rows = "".join(
        f'{i % 5},{i % 2},"{tags}"\n' for i, tags in enumerate(["a, b", "a", "b", "b, c"] * 3)
    )
    app = upload(open_page("data"), {"notes.csv": "x,smoker,illness\n" + rows})
    assert app.multiselect[0].value == ["illness"]
    button(app, "Load").click().run()
    go(go(app, "step"), "data").multiselect[0].set_value(["smoker"])
    button(app, "Load").click().run()
    assert "only one label" in text_of(checked(app))
    assert go(app, "compare").slider(key="k share").value == (0, 100)


def test_a_data_folder_is_listed_and_no_other_path_can_be_named(write, tmp_path, monkeypatch):
    write("served/deep/songs.csv", SONGS)
    mlfs.save(awkward_set(0, name="secret"), tmp_path / "secret")
    monkeypatch.setenv("MLFS_DATA", str(tmp_path / "served"))
    app = open_page("data", data=tmp_path / "secret")
    assert app.selectbox(key="data").value == "teaching" and not app.text_input
    app.selectbox(key="data").set_value("songs").run()
    button(app, "Load").click().run()
    assert checked(app).metric[0].value == "20"
    assert go(app, "step").slider(key="step").max == 2


def test_equal_frequency_is_one_click_away():
    app = open_page("data")
    app.selectbox(key="data").set_value("counts").run()
    button(app, "Use equal-frequency").click().run()
    assert "in one equal" not in text_of(checked(app))
    assert "strategy='frequency'" in go(app, "step").code[1].value


def test_a_comparison_from_form_to_diagram_gives_pythons_numbers():
    app = open_page("compare")
    app.multiselect(key="compared sets").set_value(["sensors", "counts", "teaching"])
    app.multiselect(key="compared methods").set_value(["wfrfs", "ppt-mi"])
    app.selectbox(key="folds").set_value(3)
    app.number_input(key="option wfrfs n_bins 3").set_value(5)
    app.button(key="add variant").click().run()
    results = run_comparison(app)
    names = {"print": lambda *_: None}
    exec(app.code[1].value, names)
    assert results.methods == ["wfrfs", "ppt-mi", "wfrfs:n_bins=5"]
    assert names["results"].curves.equals(results.curves)
    assert "ppt-mi has no result on teaching" in text_of(app)
    visit_tabs(app, "results", RESULTS)
    assert "earlier settings" not in text_of(app)
    assert "earlier settings" in text_of(app.number_input(key="seed").set_value(1).run())
    go(app, "significance")
    assert mlfs.significance(results, "macro_f1").conclusion in text_of(app)
    for way in app.selectbox(key="tested score").options:
        assert figures(checked(app.selectbox(key="tested score").set_value(way).run()))
    assert go(app, "compare").multiselect(key="compared sets").value == [
        "sensors",
        "counts",
        "teaching",
    ]


def test_the_recipe_tells_uploads_apart(run_recipe, write, tmp_path, monkeypatch):
    def archive(**seeds):
        sets = [awkward_set(seed, name=name) for name, seed in seeds.items()]
        return zipped({k: v for data in sets for k, v in files_of(data, "arff").items()})

    first = {"one.zip": archive(digits=0), "many.zip": archive(jazz=1, rock=2)}
    second = {"one.zip": archive(digits=3)}
    app = upload(upload(open_page("data"), first), second)
    for name, content in (first | {"digits (3)/one.zip": second["one.zip"]}).items():
        write(name, content)
    monkeypatch.chdir(tmp_path)
    names = ["digits", "digits (2)", "digits (3)", "jazz", "rock"]
    go(app, "compare").multiselect(key="compared sets").set_value(names)
    app.multiselect(key="compared methods").set_value(["wfrfs"])
    results = run_comparison(app)
    _, left = run_recipe(Recipe(app.code[0].value, app.code[1].value))
    assert left["results"].curves.equals(results.curves)
    pd.testing.assert_frame_equal(pd.read_csv("results/curves.csv"), results.curves)
    with pytest.raises(mlfs.InputError, match=r"Choose one as many\.zip/jazz"):
        mlfs.load("many.zip")


def test_an_uploaded_ranking_enters_the_comparison():
    app = upload(open_page("compare"), {"d2f.csv": "frost\nweekend\n"}, "ranking file")
    app.multiselect(key="compared sets").set_value(["teaching"])
    app.button(key="add ranking").click().run()
    rankings = run_comparison(app).rankings
    assert rankings["feature"][rankings["method"] == "d2f (ranking)"].tolist() == ["frost"]
