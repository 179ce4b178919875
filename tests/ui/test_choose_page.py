import re
from itertools import compress

from app_driver import finish, go, labelled, open_page, press, reloaded, text_of, upload
from conftest import ROOT
from made_up_tables import LABELS, accounts

import mlfs

FEW = ["account", "months", "days", "age", "minutes", "farewell"]


def with_accounts():
    table = accounts(0, 80)
    tags = [";".join(compress(LABELS, row)) for row in table[LABELS].to_numpy()]
    app = upload(
        open_page("data"), {"accounts.csv": table[FEW].assign(tags=tags).to_csv(index=False)}
    )
    return finish(go(press(app, "Load"), "choose"))


def rows_of(app):
    """The columns in the first table."""
    table = next(item.proto.body for item in app.get("html") if "<table" in item.proto.body)
    return [re.split(r"\s*<", part)[0] for part in table.split('<th scope="row">')[1:]]


def test_a_leak_is_left_out_until_one_click_and_constraints_outlive_a_reload():
    app = with_accounts()
    assert '"farewell" may give a label away, and was left out' in text_of(app)
    assert "farewell" not in rows_of(app)
    assert "of the 4 columns" in text_of(app)
    app = finish(app.button(key="keep leaks").click().run())
    assert 'That relies on "farewell"' in text_of(app)
    assert rows_of(app)[0] == "farewell"
    labelled(app.multiselect, "Keep").set_value(["months"]).run()
    assert rows_of(finish(reloaded(finish(app), "choose", data="accounts")))[0] == "months"
    app = finish(labelled(app.multiselect, "Forbid").set_value(["months"]).run())
    assert "is in both “Keep” and “Forbid”" in text_of(app)


def test_a_first_visit_is_led_from_the_teaching_set_to_an_example():
    app = open_page("choose")
    assert "too few rows" in text_of(app)
    assert (
        rows_of(finish(press(app, "See it on")))[0] == mlfs.choose(mlfs.load("survey")).features[0]
    )


def test_a_saved_choice_cuts_a_new_file_or_names_what_it_lacks():
    saved = {"choice.json": (ROOT / "tests/stored/choice-1/choice.json").read_bytes()}
    app = upload(finish(open_page("choose")), saved, "saved choice")
    new = accounts(1, 20).assign(tier="student")
    app = upload(app, {"new.csv": new.to_csv(index=False)}, "new file")
    assert list(app.dataframe[0].value)[:3] == ["account", "day", "tier"]
    assert '"tier" has "student"' in text_of(app)
    app = upload(app, {"new.csv": new.drop(columns="spend").to_csv(index=False)}, "new file")
    assert 'new.csv has no column "spend"' in text_of(app)
