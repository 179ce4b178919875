"""What leaves the program: files, tables, reports and recipes."""

import csv
import io
from itertools import product

import pandas as pd
import pytest
from made_up import HOSTILE

import mlfs
from mlfs.cli import main
from mlfs.escaping import for_file_name
from mlfs.export import recipes
from mlfs.export.result_tables import standings_table
from mlfs.export.shell import command_line, flags_of


def test_select_forces_excludes_and_traces(cli, tmp_path):
    printed = cli(
        "select",
        "teaching",
        "-k",
        "60%",
        "--force",
        "frost",
        "--exclude",
        "0",
        "--trace",
        tmp_path / "t.csv",
    )
    assert printed.splitlines()[:2] == ["rank,index,feature,score", "1,3,frost,0.1887218755"]
    trace = pd.read_csv(tmp_path / "t.csv")
    assert trace["index"].tolist() == [3, 1, 2] and trace["R(umbrella)"][0] == 1
    assert (trace["relevancy"] + trace["redundancy"]).tolist() == pytest.approx(
        trace["score"].tolist()
    )


def test_names_stay_text_in_spreadsheets_html_and_file_names(hostile_set):
    results = mlfs.compare([hostile_set], dict.fromkeys(HOSTILE, "wfrfs"), max_k=4)
    text = standings_table(results.standings("coverage")).to_csv()
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert text.startswith("\ufeff") and "'" + HOSTILE[0] in cells
    assert not any(cell.startswith(("=", "-", "+", "@")) for cell in cells)
    assert "<img src=x" not in mlfs.report(results)
    assert for_file_name("../a") != for_file_name("..\\a") and "/" not in for_file_name("../a")


def test_recipes_of_a_comparison_and_its_test(
    hostile_set, run_recipe, tmp_path, monkeypatch, write
):
    monkeypatch.chdir(tmp_path)
    ranked = [("teaching", i) for i in (5, 4, 3, 2, 1)] + [
        (hostile_set.name, i) for i in (2, 1, 3, 4)
    ]
    ranking = mlfs.read_ranking(
        write("mine.csv", "dataset,index\n" + "".join(f"{d},{i}\n" for d, i in ranked)),
        index_base=1,
    )
    results = mlfs.compare(
        [hostile_set, "teaching"],
        ["wfrfs:n_bins=2", "random", ranking],
        "paper",
        max_k=1.0,
        folds=2,
        seed=3,
    )
    result = mlfs.significance(
        results, "coverage", test="bonferroni-dunn", control="mine", alpha=0.1, k=2
    )
    printed, names = run_recipe(recipes.significance_recipe(result, results))
    assert names["results"].curves.equals(results.curves)
    assert pd.read_csv("results/curves.csv")["value"].tolist() == pytest.approx(
        results.curves["value"].tolist()
    )
    assert printed.splitlines()[0] == names["result"].conclusion == result.conclusion
    standings = results.standings("hamming_loss", 0.5)
    printed, names = run_recipe(recipes.standings_recipe(standings))
    assert printed.splitlines()[-1] == names["result"].conclusion == standings.conclusion


def test_the_recipe_of_a_table_keeps_its_k_and_every_option(run_recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = product("pqrstuvw", enumerate(["a", "b", "c"]), [1, 5])
    scores = [(name, method, k, place * (3 - k) + k) for name, (place, method), k in rows]
    pd.DataFrame(scores, columns=["dataset", "method", "k", "score"]).to_csv("t.csv", index=False)
    given = {"rope": 0.5, "methods": ["a", "c"], "datasets": list("pqrstuv")}
    result = mlfs.significance("t.csv", k=5, higher_is_better=False, test="wilcoxon", **given)
    printed, names = run_recipe(recipes.significance_recipe(result, "t.csv", **given))
    assert result.rejects and names["result"].to_dict() == result.to_dict()
    assert result.conclusion in printed and result.practical_conclusion in printed


def test_the_recipe_keeps_each_rankings_own_base(run_recipe, tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    rankings = [
        mlfs.read_ranking(write(f"from{base}.csv", "3,1\n"), index_base=base) for base in (0, 1)
    ]
    results = mlfs.compare("teaching", rankings, max_k=2)
    _, names = run_recipe(recipes.compare_recipe(results))
    for again in names["results"], mlfs.load_results("results"):
        assert again.rankings["index"].tolist() == [3, 1, 2, 0]


def test_what_flags_cannot_say_becomes_a_study_file(run_recipe, tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    methods = {"ours": mlfs.WFRFS(force=[4]), "tuned": mlfs.Tuned("d2f", {"n_bins": [2, 3]})}
    results = mlfs.compare("teaching", methods, max_k=2)
    recipe = recipes.compare_recipe(results)
    write("study.toml", recipe.study)
    _, names = run_recipe(recipe)
    assert names["results"].study == mlfs.load_results("results").study == results.study


def test_flags_say_switches_lines_and_types():
    options = {"split_copies": True, "skip": [2, 3], "types": {"a": "tags"}}
    assert flags_of(options) == ["--split-copies", "--skip", "2,3", "--types", "a=tags"]


def test_a_command_for_powershell():
    words = "select", r"C:\my files\it's $x.csv", "--labels", "a,b", "-k", "3", "--drop=@x"
    assert command_line(*words, windows=True) == (
        r"mlfs select 'C:\my files\it''s $x.csv' --labels 'a,b' -k 3 '--drop=@x'"
    )


def test_output_is_utf_8_where_the_console_is_not(write, monkeypatch):
    table = write("names.csv", "戈,label\n" + "0,0\n1,1\n" * 3)
    out = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr("sys.stdout", out)
    assert main(["select", str(table), "--labels", "label"]) == 0
    assert "1,0,戈" in out.buffer.getvalue().decode()
