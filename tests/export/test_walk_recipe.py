import io
from pathlib import Path

import pandas as pd
import pytest

import mlfs
from mlfs.explanation.small_table import cells_of, edited
from mlfs.explanation.walk import Walk
from mlfs.export.recipes import info_recipe
from mlfs.export.walk_recipe import walk_recipe


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_recipes_of_a_walk_and_a_data_set(hostile_set, run_recipe):
    walk = Walk(hostile_set, "d2f", 4, "frequency", {2: 1})
    printed, names = run_recipe(walk_recipe(walk, Walk(hostile_set, "scls", 4, "frequency")))
    assert pd.read_csv(io.StringIO(printed))["score"].tolist() == pytest.approx(
        walk.trace.scores.tolist()
    )
    assert names["walk"].picks["score"].tolist() == walk.trace.scores.tolist()
    assert "D2F and SCLS" in Path("walk.html").read_text(encoding="utf-8")
    printed, names = run_recipe(info_recipe(hostile_set))
    assert "b,c" in printed and names["data"].checksum == hostile_set.checksum


def test_an_edited_table_is_reproduced_from_its_file(run_recipe):
    data = edited(mlfs.load("teaching"), [(0, 3), (4, 3), (1, 6)])
    cells_of(data).to_csv("teaching-edited.csv", index=False)
    _, names = run_recipe(walk_recipe(Walk(data)))
    assert names["walk"].picks["score"].tolist() == pytest.approx(Walk(data).trace.scores)
