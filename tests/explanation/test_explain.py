"""`mlfs.explain` and `mlfs explain`."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mlfs
from mlfs.cli import main

PLUGIN = """
import mlfs

class Frugal(mlfs.GreedySelector):
    def terms(self, info, S):
        return {"use": info.total_relevance, "price": -2 * S.sum(info.redundancy)}
"""


def test_the_tables():
    walk = mlfs.explain("teaching", "wfrfs:focus=0", k=3, force=["frost"])
    assert walk.picks["feature"].tolist()[:2] == ["frost", "rain forecast"]
    assert list(walk.weights) == ["step", "label", "ratio", "weight", "left"]
    second = walk.weights.query("step == 1")
    assert second["ratio"].tolist() == pytest.approx([1, 0.8113], abs=1e-4)
    assert second["weight"].tolist() == pytest.approx([0.9056] * 2, abs=1e-4)
    assert walk.too_few_rows == {"umbrella": 3, "coat": 3}


def test_forward_ridge_has_its_own_left_and_no_ratio():
    selector = mlfs.ForwardRidge(3)
    weights = mlfs.explain("teaching", selector).weights
    assert not hasattr(selector, "selected_") and weights["ratio"].isna().all()
    left = selector.fit_rows(mlfs.load("teaching").train).trace_.left
    assert weights["left"].tolist() == [1, 1, *left.ravel()]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--method", "mifs"], "does not pick one feature at a time"),
        (["--method", "wfrs"], "wfrfs"),
        (["--force", "fog"], "No feature is named"),
        (["-k", "6"], "5"),
        (["--method", "forward-ridge", "--bins", "4"], "uses no bins"),
        (["--out", "teaching.csv"], "End it in .html"),
    ],
)
def test_bad_input_writes_nothing(words, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in cli("explain", "teaching", "--out", "walk.html", *words, status=2)
    assert list(tmp_path.iterdir()) == []


def test_a_group_column_is_left_out_unless_it_is_forced():
    random = np.random.default_rng(0)
    Y = random.integers(2, size=(120, 2))
    columns = {"customer_id": np.arange(120) // 4, "a": Y[:, 0] ^ (random.random(120) < 0.2)}
    frame = pd.DataFrame(columns).assign(b=random.integers(2, size=120), x=Y[:, 0], y=Y[:, 1])
    data = mlfs.load(frame, ["x", "y"])
    with pytest.warns(UserWarning, match="customer_id"):
        assert mlfs.explain(data, force=[2]).picks["feature"].tolist() == ["b", "a"]
        left_out = mlfs.explain(data)._notes[-1]
        assert "customer_id" in left_out and left_out.endswith("describing them.")
        assert mlfs.explain(data, force=[0]).picks["feature"][0] == "customer_id"


@pytest.mark.parametrize(("row", "kind"), [("{},1,0,0", "label"), ("1,1,{},1", "feature")])
def test_constant_labels_or_features_are_said(row, kind, write, capsys, tmp_path):
    path = write("flat.csv", "\n".join(["a,b,x,y", *(row.format(i % 2) for i in range(12))]))
    assert main(["explain", str(path), "--labels", "x,y", "--out", str(tmp_path / "w.html")]) == 0
    assert f"Every {kind} has one value" in capsys.readouterr().err


def test_a_plug_in_plays(cli, write, visit, tmp_path):
    out = tmp_path / "walk.html"
    cli(
        "explain", "garden", "--plugin", write("own.py", PLUGIN), "--method", "frugal", "--out", out
    )
    assert "Score = use − price" in visit(f"{out.as_uri()}#step=1").locator(".scores").inner_text()


def test_the_first_screen_and_the_lesson_need_no_compiler():
    program = (
        "import sys, mlfs, mlfs.explanation.lesson as cards;"
        "mlfs.explain('teaching').to_html(); cards.lesson(); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
