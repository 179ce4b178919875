"""The Data page, driven without a browser."""

import io

import pandas as pd
from app_driver import (
    button,
    checked,
    go,
    labelled,
    open_page,
    played,
    press,
    restarted,
    text_of,
    upload,
)
from made_up import awkward_set
from made_up_tables import LABELS, accounts

import mlfs
from mlfs.io import catalogue
from mlfs.io.writing import files_of

SONGS = "id;tempo;loud;happy;calm\n" + "".join(
    f"s{i};{i},5;{i % 3};{'yes' if i > 9 else 'no'};{i % 2}\n" for i in range(20)
)


def labels(app):
    return labelled(app.multiselect, "Labels")


def sizes(app):
    return [metric.value for metric in app.metric[:3]]


def test_a_csv_gets_a_picker_and_a_bad_upload_loses_nothing():
    app = upload(open_page("data"), {"songs.csv": SONGS})
    assert labels(app).value == ["happy", "calm"] and "--" not in text_of(app)
    assert app.dataframe[0].value.iloc[1].tolist() == ["s1", "1,5", "1", "no", "1"]
    labels(app).set_value(["loud", "calm"])
    assert 'the label "loud" is "2"' in text_of(press(app, "Load"))
    assert labels(go(go(app, "methods"), "data")).value == ["loud", "calm"]
    labels(app).set_value(["happy", "calm"])
    assert sizes(press(app, "Load")) == ["20", "2", "2"]
    assert 'Left out "id"' in text_of(app)
    upload(app, {"songs.csv": "a,b\n1\n"})
    assert "line 2" in text_of(app) and app.selectbox(key="data").value == "songs"
    assert "Replaced **songs**" in text_of(upload(app, files_of(awkward_set(0), "arff")))
    assert press(app, "Keep both").selectbox(key="data").options[-2:] == ["songs", "songs (2)"]
    assert "songs" not in open_page("data").selectbox(key="data").options
    assert press(app, "Remove").selectbox(key="data").options[-2:] == ["garden", "songs (2)"]
    assert press(app, "Undo").selectbox(key="data").value == "songs"
    assert "songs" in restarted(app, "data").selectbox(key="data").options


def test_an_uploads_labels_can_be_changed_later():
    rows = "".join(
        f'{i % 5},{i % 2},"{tags}"\n' for i, tags in enumerate(["a, b", "a", "b", "b, c"] * 3)
    )
    app = upload(open_page("data"), {"notes.csv": "x,smoker,illness\n" + rows})
    assert labels(app).value == ["illness"]
    go(go(press(app, "Load"), "methods"), "data")
    labels(press(app, "Columns")).set_value(["smoker"])
    assert "only one label" in text_of(press(app, "Load"))
    assert go(app, "compare").slider(key="k share").value == (0, 100)


def test_another_sheet_brings_its_own_columns():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name in "old", "new":
            frame = pd.DataFrame({f"{name} x": [3, 4, 5, 6], f"{name} y": [0, 1, 1, 0]})
            frame.to_excel(writer, sheet_name=name, index=False)
    app = upload(open_page("data"), {"book.xlsx": book.getvalue()})
    assert labels(app).value == ["old y"]
    labelled(app.selectbox, "Sheet").set_value("new").run()
    assert list(app.dataframe[0].value) == labels(app).options == ["new x", "new y"]
    assert "sheet='new'" in press(app, "Load").code[1].value


def test_the_value_that_means_yes_is_asked_for_and_a_quote_stays_in_the_name():
    rows = "".join(f"{i},{'wild' if i < 3 else 'zahm'}\n" for i in range(10))
    rows = "".join(f"{row},{row.split(',')[1]}\n" for row in rows.split())
    app = upload(open_page("data"), {"say %22a%22.csv": "x,a,b\n" + rows})
    labels(app).set_value(["a", "b"]).run()
    labelled(app.selectbox, "Positive").set_value("wild")
    assert press(app, "Load").metric[3].value == "0.600"
    assert """mlfs.load('say "a".csv'""" in app.code[1].value


def test_a_warnings_way_out_is_one_click_away():
    app = upload(open_page("data"), {"accounts.csv": accounts(0).to_csv(index=False)})
    labels(app).set_value(list(LABELS)).run()
    assert '"farewell"' in " ".join(w.value for w in press(app, "Load").warning).replace("\\", "")
    app.button(key="drop leak farewell").click().run()
    checked(app.button(key="group by account").click().run())
    labelled(press(app, "Columns").selectbox, "Time").set_value("day")
    recipe = press(app, "Load").code[1].value
    assert all(o in recipe for o in ["groups='account'", "time='day'", "drop=['farewell']"])
    assert 'Groups: "account"' in text_of(app) and 'Dropped: "farewell"' in text_of(app)
    assert not [found for found in app.warning if "farewell" in found.value]


def test_a_samples_columns_are_the_visitors_own_choice():
    app = press(open_page("data"), "Columns")
    labelled(app.multiselect, "Drop").set_value(["weekend"])
    assert sizes(press(app, "Load"))[1] == "4"
    assert sizes(open_page("data"))[1] == "5"


def test_an_upload_hides_no_catalogue_set(write):
    app = upload(open_page("data"), files_of(awkward_set(0, name="flags"), "arff"))
    entry = catalogue.entries()["flags"]
    for file in entry.files:
        write(entry.folder / file.name, "downloaded later")
    picker = checked(app.run()).selectbox(key="data")
    assert (picker.options[-2:], picker.value) == (["flags (catalogue)", "flags"], "flags")


def test_a_data_folder_is_listed_and_no_other_path_can_be_named(write, tmp_path, monkeypatch):
    write("served/deep/songs.csv", SONGS)
    mlfs.save(awkward_set(0, name="secret"), tmp_path / "secret")
    monkeypatch.setenv("MLFS_DATA", str(tmp_path / "served"))
    app = open_page("data", data=tmp_path / "secret")
    assert app.selectbox(key="data").value == "teaching" and not app.text_input
    app.selectbox(key="data").set_value("songs").run()
    assert sizes(press(app, "Load"))[0] == "20"
    assert played(go(app, "step"))["name"] == "songs" and not app.error


def test_equal_frequency_is_one_click_away():
    app = open_page("data", data="counts")
    assert "in one equal" in text_of(app)
    button(app, "Use equal-frequency").click().run()
    assert "in one equal" not in text_of(checked(app))
    assert "strategy='frequency'" in go(app, "step").code[1].value
