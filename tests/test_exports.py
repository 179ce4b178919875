"""What leaves the program: files, tables, reports and recipes."""

import csv
import io
import json
import shutil
import subprocess

import pandas as pd
import pytest
from conftest import require
from made_up import awkward_set, contents

import mlfs
from mlfs.escaping import for_file_name
from mlfs.evaluation import paper
from mlfs.export import recipes, report, tables
from mlfs.selection.walk import Walk

HOSTILE = ["=cmd|' /C calc'!A0", "<img src=x onerror=alert(1)>", "-x, $5 & 50%_\\{", "[戈] @a ~^#"]
BEST_THREE = ["frost", "rain forecast", "weekend"]


@pytest.fixture
def hostile_set(write):
    rows = awkward_set(0, n_test=0).train
    frame = pd.DataFrame(rows.values[:, 1:5], columns=HOSTILE).assign(
        **{"+a": rows.Y[:, 0], "b,c": rows.Y[:, 1]}
    )
    return mlfs.load(write("-=x $(y).csv", frame.to_csv(index=False)), ["+a", "b,c"])


def test_info_as_json(cli):
    found = json.loads(cli("info", "teaching", "--json"))
    assert [found[key] for key in ("rows", "features", "labels", "label_names", "cardinality")] == [
        32,
        5,
        2,
        ["umbrella", "coat"],
        1,
    ]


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


@pytest.mark.parametrize("format", ["arff", "csv"])
def test_a_reduced_set_loads_back_the_same(format, cli, tmp_path, hostile_set):
    picks = pd.read_csv(
        io.StringIO(cli("select", "survey", "-k", 9, "--save", tmp_path / "a", "--format", format))
    )
    assert contents(mlfs.load(tmp_path / "a")) == contents(mlfs.load("survey").keep(picks["index"]))
    assert "exists already" in cli(
        "select", "survey", "-k", 2, "--save", tmp_path / "a", "--format", format, status=2
    )
    assert mlfs.load(tmp_path / "a").checksum == mlfs.load("survey").keep(picks["index"]).checksum
    mlfs.save(hostile_set, tmp_path / "b", format)
    assert contents(mlfs.load(tmp_path / "b")) == contents(hostile_set)


def test_names_stay_text_in_spreadsheets_html_and_file_names(hostile_set):
    results = mlfs.compare([hostile_set], dict.fromkeys(HOSTILE, "wfrfs"), max_k=4)
    for text in tables.csv_of(results.rankings), report.table_of(results, "coverage").to_csv():
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert "'" + HOSTILE[0] in cells and not any(
            cell.startswith(("=", "-", "+", "@")) for cell in cells
        )
    assert "<img src=x" not in mlfs.report(results)
    assert for_file_name("../a") != for_file_name("..\\a") and "/" not in for_file_name("../a")


def test_the_table_marks_the_best_and_loads_back_as_scores(write):
    summary = mlfs.published()
    table = tables.summary_table(
        summary, "coverage", paper.paper_datasets(), list(pd.unique(summary["method"]))
    )
    assert (
        table.marked.loc["birds"].idxmax() == "d2f"
        and table.cells.loc["Average rank", "WFRFS"] == "1.77"
    )
    assert mlfs.significance(
        write("t.csv", table.to_csv()), "coverage"
    ).iman_davenport == pytest.approx(12.287, abs=1e-3)


def test_latex_compiles(hostile_set, tmp_path):
    require(shutil.which("pdflatex"), "pdflatex is not installed")
    results = mlfs.compare(
        [hostile_set, "sensors"],
        dict(zip(HOSTILE, ["wfrfs", "d2f", "scls", "random"], strict=True)),
        max_k=3,
    )
    result = mlfs.significance(results, "macro_f1")
    made = [
        report.table_of(results, "macro_f1"),
        tables.pairs_table(result),
        tables.scores_table(result),
    ]
    made.append(tables.beside_published_table(paper.beside_published(mlfs.published()), "coverage"))
    body = "".join(table.to_latex() for table in made)
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{body}\end{{document}}",
        encoding="utf-8",
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout[-900:]


def test_recipes_of_a_walk_and_a_data_set(hostile_set, run_recipe):
    walk = Walk(hostile_set, "d2f", 4, "frequency", {2: 1})
    printed, names = run_recipe(recipes.walk_recipe(walk))
    assert pd.read_csv(io.StringIO(printed))["score"].tolist() == pytest.approx(
        walk.trace.scores.tolist()
    )
    assert names["selector"].selected_scores_.tolist() == walk.trace.scores.tolist()
    printed, names = run_recipe(recipes.info_recipe(hostile_set))
    assert "b,c" in printed and names["data"].checksum == hostile_set.checksum


@pytest.mark.parametrize("k", [None, 2, 0.5])
def test_recipes_of_a_comparison_and_its_test(
    k, hostile_set, run_recipe, tmp_path, monkeypatch, write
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
        results, "coverage", test="bonferroni-dunn", control="mine", alpha=0.1, k=k
    )
    printed, names = run_recipe(recipes.significance_recipe(result, results, k))
    assert names["results"].curves.equals(results.curves)
    assert pd.read_csv("results/curves.csv")["value"].tolist() == pytest.approx(
        results.curves["value"].tolist()
    )
    assert printed.splitlines()[0] == names["result"].conclusion == result.conclusion


@pytest.mark.parametrize(
    "text",
    [
        "frost\nRain Forecast\nweekend\n",
        "feature\nfrost\nrain forecast\nweekend\n",
        "3,0,4\n",
        "4\n1\n5\n",
        "4.0000000e+00 1.0000000e+00 5.0000000e+00\n",
        "My ranking\n\nindex\n3\n0\n4\n",
        "rank;feature;score\n2;rain forecast;0,2\n1;frost;0,5\n3;weekend;0,1\n",
        "feature,ranking\nrain forecast,2\nweekend,3\nfrost,1\n",
        pd.Series([3, 0, 4]).to_csv(),
        pd.Series([3, 0, 4]).to_csv(index=False),
        pd.Series(BEST_THREE).to_csv(),
        pd.Series(BEST_THREE, [7, 2, 5], name="feature").to_csv(),
        pd.Series(BEST_THREE).to_csv(index=False),
        pd.Series([0.5, 0.2, 0.1], BEST_THREE).to_csv(),
        pd.Series([1, 2, 3], BEST_THREE, name="rank").iloc[::-1].to_csv(),
        "dataset,index\nother,1\nteaching,3\nteaching,0\nteaching,4\n",
    ],
)
def test_a_ranking_made_elsewhere(text, write):
    assert mlfs.read_ranking(write("mine.csv", text)).indices_for(
        mlfs.load("teaching")
    ).tolist() == [3, 0, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2\n1\n3\n", "--index-base"),
        ("0\n9\n", "from 0 to 4"),
        ("0\n2\n2\n", "twice"),
        (pd.Series([0.1, 0.5, 0.2], BEST_THREE).to_csv(), "Add a rank column"),
        ("feature,score\nfrost,1\nweekend,2\n", "Add a rank column"),
        ("frosty\n", "Did you mean"),
        ("rank\n1\n2\n", "no features"),
    ],
)
def test_a_doubtful_ranking_is_refused(text, message, write, cli, tmp_path):
    assert message in cli(
        "compare", "teaching", "--ranking", write("mine.csv", text), "--out", tmp_path, status=2
    )
