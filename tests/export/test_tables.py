import shutil
import subprocess

import pandas as pd
import pytest
from conftest import require
from made_up import HOSTILE

import mlfs
from mlfs.export import report, tables
from mlfs.study import paper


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
