"""The pages, driven without a browser."""

from concurrent.futures import Future, wait

import pandas as pd
import pytest
from app_driver import (
    button,
    checked,
    figures,
    go,
    labelled,
    open_page,
    run_comparison,
    text_of,
    upload,
)
from made_up import awkward_set

import mlfs
from mlfs.data.samples import samples
from mlfs.data.writing import files_of, zipped
from mlfs.export.recipes import Recipe
from mlfs.selection.registry import GREEDY_METHODS

DETAILS = ["Why this feature?", "Did the weight matter?", "History", "What did it buy?"]
RESULTS = ["Curves", "Table", "How many features?", "Which features?", "Gain by label", "Export"]
SONGS = "id;tempo;loud;happy;calm\n" + "".join(
    f"s{i};{i},5;{i % 3};{'yes' if i > 9 else 'no'};{i % 2}\n" for i in range(20)
)


def visit_tabs(app, key, names):
    for name in names:
        app.session_state[key] = name
        assert not checked(app.run()).error, name
        wait([job for job in app.session_state["memo"].values() if isinstance(job, Future)])
        app.session_state[key] = name
        assert not checked(app.run()).error, name


def stepper(data="teaching", **state):
    app = open_page("data")
    app.selectbox(key="data").set_value(data).run()
    go(app, "step")
    for key, value in state.items():
        app.session_state[key] = value
    return checked(app.run())


@pytest.mark.parametrize("name", samples())
def test_every_sample_shows_and_steps(name):
    app = stepper(name, step=2)
    assert app.selectbox(key="data").value == name
    visit_tabs(app, "details", DETAILS)
    scored = mlfs.compare([name], ["wfrfs"], max_k=2, baseline=False).at(2)
    assert app.metric[0].value == f"{scored['mean'][0]:.4f}"


@pytest.mark.parametrize("method", GREEDY_METHODS)
def test_every_greedy_method_steps_to_the_end(method):
    app = stepper(method=method, step=3)
    visit_tabs(app, "details", DETAILS)
    for _ in range(3):
        checked(button(app, "Next").click().run())
    assert app.slider(key="step").value == 5 and "completes the selection" in text_of(app)


def test_a_guess_reveals_the_pick():
    app = stepper(step=1, guessing=True)
    assert "next comes" not in text_of(app)
    button(app, "dark clouds").click().run()
    assert "came number 2" in text_of(app) and "next comes **frost**" in text_of(app)


def test_where_the_weight_never_matters_the_page_points_elsewhere():
    app = stepper("survey", details=DETAILS[1])
    assert "**No.**" in text_of(app)
    button(app, "See it matter on teaching").click().run()
    button(app, "Where the weight matters").click().run()
    assert app.slider(key="step").value == 1


def test_the_lesson_has_live_numbers_and_feedback():
    app, seen = open_page("lesson"), ""
    while True:
        for answer in app.radio[0].options if app.radio else []:
            seen += text_of(checked(app.radio[0].set_value(answer).run()))
        if not any(found.label == "Next" for found in app.button):
            break
        checked(button(app, "Next").click().run())
    assert seen.count("Right.") == seen.count("Not quite.") == 5
    assert all(number in seen for number in ("0.456", "0.544", "0.189", "0.717", "0.143"))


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


def test_published_and_uploaded_scores_are_marked_as_such():
    app = open_page("significance")
    assert "Published, not recomputed" in text_of(app) and "19.123" in text_of(app)
    app.session_state["score source"] = "upload"
    scores = pd.DataFrame({"set": list("abcdef"), "mine": 2, "theirs": 1})
    upload(app.run(), {"scores.csv": scores.to_csv(index=False)}, "score file")
    app.session_state["better scores.csv score"] = "lower"
    assert "theirs is significantly better than mine" in text_of(checked(app.run()))


def test_the_paper_page_recomputes_the_sets_at_hand(shared, monkeypatch):
    assert "0 of its 13" in text_of(open_page("paper"))
    monkeypatch.setenv("MLFS_DATA", str(shared / "data"))
    app = open_page("paper")
    labelled(app.multiselect, "Data sets").set_value(["emotions", "birds"])
    run_comparison(app, "Recompute", "paper")
    assert "of 40 cells" in text_of(app)
