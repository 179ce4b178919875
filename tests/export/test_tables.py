"""A comparison's tables, its answer in a sentence, and its report."""

import html
import shutil
import subprocess

import pandas as pd
import pytest
from conftest import require
from made_up import HOSTILE
from made_up_tables import LABELS, accounts

import mlfs
from mlfs.export import reproduction, result_tables, significance_tables
from mlfs.export.latex import table_files
from mlfs.export.result_tables import standings_table
from mlfs.export.tables import TextTable
from mlfs.study import paper

SETS, METHODS = ["sensors", "topics"], ["wfrfs", "d2f", "random"]


@pytest.fixture(scope="module")
def repeated():
    return mlfs.compare(SETS, METHODS, repeats=4, test_size=0.25, max_k=4, n_jobs=1)


@pytest.fixture(scope="module")
def single():
    return mlfs.compare(SETS, METHODS, max_k=4, n_jobs=1)


def test_the_table_marks_the_best_and_loads_back_as_scores(write, repeated):
    table = reproduction.published_table("coverage")
    assert table.marked.loc["birds"].idxmax() == "d2f"
    assert table.cells.loc["Average rank", "WFRFS"] == "1.77"
    found = mlfs.significance(write("t.csv", table.to_csv()), "coverage")
    assert found.iman_davenport == pytest.approx(12.287, abs=1e-3)
    signed = write("u.csv", standings_table(repeated.standings()).to_csv())
    found, expected = (mlfs.significance(one, "macro_f1").scores for one in (signed, repeated))
    assert found.to_numpy() == pytest.approx(expected.to_numpy(), abs=5e-5)


@pytest.mark.parametrize(("metric", "k"), [("macro_f1", None), ("hamming_loss", 2)])
def test_the_table_prints_the_standings(repeated, metric, k):
    standings = repeated.standings(metric, k)
    table, rows = standings_table(standings), standings.table
    assert "across splits" in table.caption and standings.view_words in table.caption
    cells, signs = (part.iloc[:2, :3].to_numpy().ravel() for part in (table.cells, table.signs))
    assert list(cells) == [f"{row.mean:.4f} ± {row.spread:.4f}" for row in rows.itertuples()]
    assert list(signs == "▼") == list(rows["versus_best"] == "worse")
    floor = repeated.no_features.query("metric == @metric and dataset == 'topics'")["value"]
    assert table.cells.loc["topics", "Constant answer"].startswith(f"{floor.mean():.4f}")
    for name, own in rows.groupby("dataset"):
        best = own["method"][own["versus_best"] == "best"].iloc[0]
        against = standings_table(standings, best)
        marks = against.signs.iloc[SETS.index(name), :3]
        assert list(marks == "•") == list(own["versus_best"] == "worse")
        tally = "/".join(str((against.signs.iloc[:2, 2] == s).sum()) for s in ("•", "", "◦"))
        assert against.cells.loc["Win/tie/loss", "Random"] == tally


def test_one_split_has_no_error_bar_and_tests_nothing(single):
    table = standings_table(single.standings(), "random")
    assert table.cells.iloc[0, 0] == f"{single.summary['mean'][0]:.4f}"
    assert "unmeasured" in table.caption and "Nadeau" not in table.caption and table.signs is None
    assert table.cells.loc["Win/tie/loss", "WFRFS"] == "0/0/2"


def test_python_and_the_folder_give_the_same_tables(repeated):
    files = table_files(repeated)
    assert mlfs.to_latex(repeated, "coverage") == files["tables/coverage.tex"]
    assert files["tables/coverage.tex"] in files["summary.tex"]
    for name in "datasets", "timings":
        assert mlfs.to_latex(repeated, name) == files[f"{name}.tex"]
    seconds = repeated.timings.query("dataset == 'topics' and method == 'd2f'")["select_seconds"]
    shown = result_tables.timings_table(repeated).cells.loc["topics", "D2F"]
    assert float(shown) == pytest.approx(seconds.mean(), abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "macrof1"}, "Did you mean"),
        ({"control": "pmu"}, "The control must be"),
        ({"k": 50}, "k = 50"),
        ({"metric": "tuned"}, "was tuned"),
        ({"metric": "timings", "k": 2}, "no k"),
    ],
)
def test_a_table_that_cannot_be_made_says_why(single, options, message):
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.to_latex(single, **options)


def test_the_smallest_k_is_offered_only_with_other_splits_to_choose_it_on(single):
    assert result_tables.smallest_k_table(single, "macro_f1", 0.05) is None
    results = mlfs.compare(["digits"], ["random"], max_k=2, folds=2, n_jobs=1)
    table = result_tables.smallest_k_table(results, "macro_f1", 0.05)
    assert table.cells.iloc[0, 0] == "over 2" and "past the largest k" in table.caption
    assert "past" not in result_tables.smallest_k_table(results, "macro_f1", 1).caption


def test_the_report_answers_first_and_lists_features_choices_times_and_warnings():
    data = mlfs.load(accounts(0, n_accounts=60), LABELS)
    methods = [mlfs.Tuned("wfrfs", {"focus": [1, 8]}), *mlfs.sweep("d2f", n_bins=[2, 4])]
    results = mlfs.compare([data], methods, folds=2, max_k=3, sample=200, n_jobs=1)
    text = html.unescape(mlfs.report(results).partition("<body>")[2])
    assert text.index(results.standings().conclusion) < text.index("<h2")
    first = results.rankings.query("method == 'd2f:n_bins=2' and rank == 1")["feature"].iloc[0]
    for part in f"<td>{first} (", "What tuning chose", "Run times", "sample of 200", "to n_bins":
        assert part in text
    assert '"farewell"' in text.partition("Bear in mind</h2>")[2].partition("<h2")[0]


def test_table_6_on_some_sets_says_so_and_compares_like_with_like():
    published = mlfs.published()
    some = published[published["dataset"].isin(paper.paper_datasets()[:6])]
    table = reproduction.friedman_table(some, "standard")
    assert "on 6 data sets" in table.caption and "not corrected for ties" in table.caption
    assert "standard protocol" in table.caption
    assert table.cells["Ours"].equals(table.cells["Published cells, same sets"])
    whole = reproduction.friedman_table(published, "paper")
    assert "rests on" not in whole.caption and whole.cells.loc["Macro-F1", "Ours"] == "19.123"


def test_a_very_wide_table_continues_and_loses_no_column():
    cells = pd.DataFrame("0.1234 ± 0.0100", ["a"], [f"m{number}x" for number in range(30)])
    text = TextTable("Scores: many.", cells).to_latex()
    assert text.count(r"\begin{table*}") == 4 and all(text.count(name) == 1 for name in cells)


def test_latex_compiles(hostile_set, tmp_path):
    require(shutil.which("pdflatex"), "pdflatex is not installed")
    methods = ["wfrfs", "d2f", mlfs.Tuned("wfrfs", {"n_bins": [2, 3]}), "random"]
    named = dict(zip(HOSTILE, methods, strict=True))
    results = mlfs.compare([hostile_set, "sensors"], named, max_k=3, folds=2, n_jobs=1)
    result = mlfs.significance(results, "macro_f1")
    made = [
        significance_tables.pairs_table(result),
        significance_tables.scores_table(result),
        significance_tables.effects_table(result),
        reproduction.beside_published_table(
            paper.beside_published(mlfs.published()), "coverage", "paper"
        ),
        standings_table(results.standings()),
    ]
    body = "".join(table.to_latex() for table in made)
    body += "".join(mlfs.to_latex(results, n) for n in ("macro_f1", "datasets", "timings", "tuned"))
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "t.tex").write_text(rf"{start}{body}\end{{document}}", encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout[-900:]
