"""The Data page, driven without a browser but for the last test."""

import io
import json
import re
from unittest.mock import patch

import pandas as pd
from app_driver import (
    button,
    checked,
    finish,
    go,
    labelled,
    open_page,
    played,
    press,
    restarted,
    text_of,
    upload,
)
from browsing import click
from made_up import awkward_set
from made_up_tables import LABELS, accounts
from playwright.sync_api import expect

import mlfs
from mlfs.io import catalogue
from mlfs.io.writing import files_of
from mlfs.ui.data import reading_view

SONGS = "id;tempo;loud;happy;calm\n" + "".join(
    f"s{i};{i % 7},5;{i % 3};{'yes' if i > 9 else 'no'};{i % 2}\n" for i in range(20)
)


def labels(app):
    return labelled(app.multiselect, "Labels")


def sizes(app):
    """Rows, features and labels."""
    return [int(n) for n in re.findall(r"\*\*(\d+)\*\* (?:rows|feature|label)", text_of(app))]


def table_of(app):
    return json.loads(app.get("bidi_component")[0].proto.json)["table"]


def edit(app, what, value, column=None):
    """What the table reports when a menu in it is changed. The test runner runs no component."""
    edits = [{"what": what, "value": value, "column": column}]
    with patch.object(reading_view, "reading_table", lambda *_: edits.pop() if edits else None):
        return checked(app.run())


def test_a_csv_gets_a_picker_and_nothing_is_lost_unasked():
    app = upload(open_page("data"), {"songs.csv": SONGS})
    assert labels(app).value == ["happy", "calm"] and "--" not in text_of(app)
    assert ">1,5<" in table_of(app)
    labels(app).set_value(["calm"]).run()
    assert labels(go(go(app, "methods"), "data")).value == ["calm"]
    labels(app).set_value(["happy", "calm"])
    assert sizes(press(app, "Load")) == [20, 2, 2] and 'happy (yes is "yes")' in text_of(app)
    press(upload(app, {"songs.csv": "a,b\n1\n"}), "Replace it")
    assert "line 2" in text_of(app) and sizes(press(app, "Discard")) == [20, 2, 2]
    upload(app, {"songs.csv": SONGS + "s20;1,5;1;no;0\n"})
    assert sizes(app)[0] == 20 and sizes(press(app, "Keep both"))[0] == 21
    assert "songs" not in open_page("data").selectbox(key="data").options
    assert press(app, "Remove").selectbox(key="data").options[-1] == "songs (2)"
    assert "songs" not in app.selectbox(key="data").options
    assert press(app, "Undo").selectbox(key="data").value == "songs"
    assert "songs" in restarted(app, "data").selectbox(key="data").options


def test_roles_types_and_rows_change_in_place_and_a_change_that_fails_changes_nothing():
    app = press(upload(open_page("data"), {"songs.csv": SONGS}), "Load")
    assert sizes(edit(app, "role", "dropped", "calm")) == [20, 2, 1]
    assert "Nothing was changed" in text_of(edit(app, "type", "date", "happy"))
    edit(edit(app, "type", "category", "loud"), "skip", "3")
    assert sizes(app)[0] == 19 and "Line 3 is left out" in text_of(app)
    assert "types={'loud': 'category'}" in app.code[1].value
    assert sizes(press(app, "Keep it"))[0] == 20 and "skip" not in app.code[1].value


def test_a_samples_reading_is_the_visitors_own_choice():
    app = edit(open_page("data"), "role", "dropped", "weekend")
    assert sizes(edit(app, "role", "dropped", "coat"))[1:] == [4, 1]
    assert sizes(open_page("data"))[1:] == sizes(press(app, "Start over"))[1:] == [5, 2]


def test_each_question_stands_by_its_cells_and_none_has_a_preset_answer():
    rows = "".join(f"{i % 4 + 1},095;{'oui' if i < 3 else 'non'};{i % 2}\n" for i in range(10))
    rows = rows.replace("oui", "wild").replace("non", "zahm")
    app = upload(open_page("data"), {"say %22a%22.csv": "x;a;b\n" + rows})
    labels(app).set_value(["a", "b"]).run()
    press(app, "Load")
    for _ in range(2):
        assert "is not loaded yet" in text_of(app) and '<td class="marked">' in table_of(app)
        answers = [found for found in app.button if " answer " in str(found.key)]
        checked(next((a for a in answers if "wild" in a.label), answers[0]).click().run())
    assert 'a (yes is "wild")' in text_of(app) and "A row has 0.80" in text_of(app)
    assert "A row has 1.20" in text_of(edit(app, "yes", "yes is zahm", "a"))
    assert """mlfs.load('say "a".csv'""" in app.code[1].value and "decimal=" in app.code[1].value


def test_two_sheets_of_a_book_are_two_sets():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name in "old", "new":
            frame = pd.DataFrame({f"{name} x": [3, 4, 5, 6], f"{name} y": [0, 1, 1, 0]})
            frame.to_excel(writer, sheet_name=name, index=False)
    app = press(upload(open_page("data"), {"book.xlsx": book.getvalue()}), "Each sheet")
    press(press(app, "Load"), "Load")
    assert app.selectbox(key="data").options[-2:] == ["book new", "book old"]
    assert "load('book.xlsx'" in app.code[1].value and "sheet='old'" in app.code[1].value


def test_a_warnings_way_out_is_one_click_away_and_a_group_stays_until_it_is_denied():
    app = upload(open_page("data"), {"accounts.csv": accounts(0).to_csv(index=False)})
    labels(app).set_value(list(LABELS)).run()
    assert '"farewell"' in " ".join(w.value for w in press(app, "Load").warning).replace("\\", "")
    app.button(key="drop leak farewell").click().run()
    assert "Dropped:** farewell" in text_of(app)
    assert not [found for found in app.warning if "farewell" in found.value]
    assert not [found for found in app.button if found.key == "drop group account"]
    assert "Groups:** account" in text_of(app)
    assert re.search(r'Role of account">.*?value="groups" selected', table_of(app), re.S)
    assert "groups=False" in press(app, "It is no group").code[1].value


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
    assert sizes(press(app, "Load"))[0] == 20
    assert played(finish(go(app, "step")))["name"] == "songs" and not app.error


def test_equal_frequency_is_one_click_away():
    app = open_page("data", data="counts")
    assert "in one equal" in text_of(app)
    button(app, "Use equal-frequency").click().run()
    assert "in one equal" not in text_of(checked(app))
    assert "strategy='frequency'" in finish(go(app, "step")).code[1].value


def test_the_table_is_edited_in_a_browser_and_the_cookie_is_the_servers(address, visit, write):
    page = visit(f"{address}/data")
    page.locator("input[type=file]").set_input_files(write("songs.csv", SONGS))
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.get_by_text("Loaded songs")).to_be_visible()
    page.get_by_label("Role of calm").select_option("feature")
    expect(page.get_by_text("20 rows, 3 features")).to_be_visible()
    click(page, "Leave out line 2")
    expect(page.get_by_text("19 rows, 3 features")).to_be_visible()
    for typed in "cancelled", "":
        click(page, "Reading options")
        expect(box := page.get_by_role("textbox", name="Missing")).to_have_value("")
        box.fill(typed)
        page.keyboard.press("Escape")
        expect(box).to_have_count(0)
    page.reload()
    expect(page.get_by_label("Role of calm")).to_have_value("feature")
    (cookie,) = [found for found in page.context.cookies() if found["name"] == "mlfs_visitor"]
    assert cookie["httpOnly"]
