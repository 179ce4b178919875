"""`mlfs choose`, choice.json, the report, and `mlfs apply`."""

import io
import json

import pandas as pd
import pytest
from conftest import ROOT
from made_up import HOSTILE
from made_up_tables import LABELS, accounts

import mlfs
from mlfs.choosing.costs import read_costs
from mlfs.export.choice_report import choice_recipe, choice_report

STORED = ROOT / "tests/stored/choice-1"
NEW = (
    "extra;farewell;tier;minutes;day;Spend;rating;account\n"
    '1;no;student;0500;31.01.2025;1.633,50;n/a;007\n2;yes;"a;b";;01.02.2025;-2e3;600;A1\n'
)


@pytest.fixture
def stored():
    return mlfs.load_choice(STORED)


def holds(new, old):
    """Whether all of `old` is in `new`, which may have gained keys."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return all(holds(*both) for both in zip(new, old, strict=True))
    return new == old


def test_a_version_1_file_opens_whole(stored):
    written = json.loads((STORED / "choice.json").read_text(encoding="utf-8"))
    assert holds(json.loads(stored.to_json()), written)
    assert stored.score == written["score"]
    assert stored.without_leaks.features == written["without_leaks"]["features"]
    table = accounts(5, 40)
    assert stored.pipeline().fit(table, table[LABELS]).predict(table).shape == (len(table), 4)
    assert "Without suspected leaks" in choice_report(stored)


def test_apply_writes_the_identifier_and_the_cells_as_they_were(cli, write, tmp_path):
    cli("apply", STORED / "choice.json", write("new.csv", NEW), "--out", tmp_path / "kept.csv")
    kept = pd.read_csv(tmp_path / "kept.csv", sep=";", dtype=str, keep_default_na=False)
    assert kept.to_dict("list") == {
        "account": ["007", "A1"],
        "day": ["31.01.2025", "01.02.2025"],
        "tier": ["student", "a;b"],
        "farewell": ["no", "yes"],
        "rating": ["n/a", "600"],
        "minutes": ["0500", ""],
        "Spend": ["1.633,50", "-2e3"],
    }
    assert kept.columns[0] == "account"


def test_apply_warns_of_words_among_numbers_and_still_writes_them(stored):
    new = pd.read_csv(io.StringIO(NEW), sep=";", dtype=str).assign(tier="gold", spend=["9", "lots"])
    kept, notes = stored.cut(new.drop(columns="Spend").assign(minutes=["few", "many"]))
    assert kept["spend"].tolist() == ["9", "lots"]
    assert len(notes) == 2
    assert '"minutes" holds "few", "many"' in notes[0]
    assert '"spend" has "lots"' in notes[1]


def test_apply_names_a_missing_column_and_never_overwrites_its_input(cli, write, tmp_path):
    lacking, out = write("new.csv", NEW.replace("tier", "rank")), tmp_path / "kept.csv"
    assert '"tier"' in cli("apply", STORED, lacking, "--out", out, status=2)
    assert not out.exists()
    path = write("new.csv", NEW)
    assert "would lose" in cli("apply", STORED, path, "--out", path, status=2)
    assert ".csv" in cli("apply", STORED, path, "--out", tmp_path / "kept.xlsx", status=2)
    assert path.read_text() == NEW


def test_transform_keeps_values_types_and_index(stored):
    new = accounts(7, 20).drop(columns=LABELS).iloc[::-1, ::-1]
    new["tier"], new["day"] = "unheard of", pd.to_datetime(new["day"])
    with pytest.warns(UserWarning, match='"tier" has "unheard of"'):
        pd.testing.assert_frame_equal(stored.transform(new), new[["account", *stored.features]])
    new["tier"] = "gold"
    with pytest.warns(UserWarning, match='lacks the identifier "account"'):
        assert list(stored.transform(new.drop(columns="account"))) == stored.features
    with pytest.raises(mlfs.InputError, match="DataFrame"):
        stored.transform(new.to_numpy())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stored: "a,b\n1,2", "not a choice"),
        (lambda stored: "[]", "not a choice"),
        (lambda stored: json.dumps(stored)[:-40], "not a choice"),
        (lambda stored: json.dumps(stored | {"version": 2}), "Upgrade"),
        (lambda stored: json.dumps(stored | {"columns": 3}), "damaged"),
        (lambda stored: json.dumps(stored | {"identifiers": [3]}), "damaged"),
        (lambda stored: json.dumps(stored | {"without_leaks": [1]}), "damaged"),
        (lambda stored: json.dumps(stored | {"features": ["tier"]}), "edited"),
    ],
)
def test_a_file_that_is_no_whole_choice_is_refused(cli, write, stored, change, message):
    path = write("choice.json", change(stored.to_dict()))
    assert message in cli("apply", path, write("new.csv", NEW), status=2)


def test_the_command_writes_what_python_finds_and_its_recipe_repeats_it(
    cli, write, tmp_path, run_recipe, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    names = dict(zip(["days", "age", "minutes", "rating"], HOSTILE, strict=True))
    table = accounts(0, 70)[["account", *names, *LABELS]].rename(columns=names)
    path = write("my accounts.csv", table.to_csv(index=False))
    flags = "--groups", "account", f"--keep={HOSTILE[2]}", f"--costs={HOSTILE[0]}=2.5"
    printed = json.loads(
        cli("choose", path, "--labels", ",".join(LABELS), *flags, "--json", "--out", "out")
    )
    choice = mlfs.load_choice("out/choice.json")
    for key in "features", "score", "score_all_features", "stand_ins":
        assert printed[key] == getattr(choice, key)
    assert (choice.features[0], choice.constraints.costs) == (HOSTILE[2], {HOSTILE[0]: 2.5})

    report = (tmp_path / "out/report.html").read_text(encoding="utf-8").split("<body")[1]
    assert "<img" not in report
    marks = "Keep ", "Chosen in splits", "Plotly.newPlot", "No column looks like"
    assert [report.index(mark) for mark in marks] == sorted(map(report.index, marks))

    text, left = run_recipe(choice_recipe(choice, mlfs.load(path, LABELS, groups="account")))
    assert f"at a cost of {choice.cost:g} out of 5.5" in text.splitlines()[0]
    assert left["choice"] == choice == mlfs.load_choice("choice")


@pytest.mark.parametrize(("costs", "message"), [("3", "income=5"), ("rain=1,rain=2", "twice")])
def test_costs_that_cannot_be_read_are_refused(cli, costs, message):
    assert message in cli("choose", "teaching", "--costs", costs, status=2)


@pytest.mark.parametrize(
    "text",
    [
        "column,cost\nrain forecast,1.5\nfrost,20\n",
        "rain forecast,1.5\nfrost,20\n",
        "Preis;Spalte\r\n1,50 €;Rain forecast\r\n20,00 €;frost\r\n",
        "Our prices\n\nsource,column,price each\nradio,rain_forecast,$1.50\nbought,frost,$20\n",
    ],
    ids=["plain", "no header", "continental", "title and notes"],
)
def test_costs_come_from_a_table_as_people_save_it(write, text):
    costs = read_costs(write("costs.csv", text), mlfs.load("teaching"))
    assert costs == {"rain forecast": 1.5, "frost": 20}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("frots,2", 'line 3 names "frots".*Did you mean "frost"'),
        ("frost,dear", 'line 3.*"dear"'),
        ("frost,", 'line 3: give "frost" a cost'),
        ("frost,-1", "line 3.*from 0 up"),
        ("Wet street,2", "line 3.*has a cost already"),
    ],
)
def test_a_bad_row_of_costs_is_named_by_its_line(write, rows, message):
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.choose(mlfs.load("teaching"), costs=write("c.csv", f"name,cost\nwet street,1\n{rows}"))


def test_another_report_is_not_written_over(cli, write):
    report = write("out/report.html", "a comparison")
    assert "another folder" in cli("choose", "teaching", "--out", report.parent, status=2)
    assert report.read_text() == "a comparison"


def test_a_folder_that_cannot_take_the_report_keeps_its_old_choice(cli, write, tmp_path):
    old = write("out/choice.json", "the old choice")
    (tmp_path / "out/report.html").mkdir()
    assert "report.html" in cli("choose", "teaching", "--out", old.parent, status=2)
    assert old.read_text() == "the old choice"
