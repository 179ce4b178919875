import io

import pandas as pd
import pytest
from made_up import contents

import mlfs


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
