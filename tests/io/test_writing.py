import io
from dataclasses import replace

import pandas as pd
import pytest
from made_up import contents
from scipy import sparse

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


KEYED = """order id;who?>;when;born;size;tags
007;=A1;13/01/2024;1999-12-31 23:59:58;1,5;a|b
008;b c;02/01/2024;;2;b
009;=A1;02/02/2024;1970-01-01 00:00:00;0;a
010;;03/02/2024;1650-05-01 10:00:00;3,25;
"""


@pytest.mark.parametrize("format", ["arff", "csv"])
@pytest.mark.parametrize("form", ["one file", "split", "sparse"])
def test_identifiers_groups_time_and_dates_are_saved(format, form, write, tmp_path):
    paths = [write("in/s-train.csv", KEYED), write("in/s-test.csv", KEYED.replace("00", "10", 3))]
    data = mlfs.load(paths[: 1 + (form == "split")], "tags", groups="who?>", time="when")
    dense = data
    if form == "sparse":
        data = replace(data, train=replace(data.train, values=sparse.csr_array(data.train.values)))
    text = mlfs.save(data, tmp_path / "out", format)[0].read_text()
    assert all(cell in text for cell in ["007", "13/01/2024", "1999-12-31T23:59:58"])
    again = mlfs.load(tmp_path / "out")
    assert again.aside.equals(data.aside) and again.schema == data.schema
    assert contents(again) == contents(data) and again.features[0].is_date
    assert again.checksum == (dense if format == "csv" else data).checksum
    assert mlfs.load(tmp_path / "out", drop="when").train.time is None
