"""Types come from the training rows alone, and other rows are read in their terms."""

import json

import numpy as np
import pandas as pd
import pytest

import mlfs
from mlfs.data.schema import Schema
from mlfs.io.loading import read_cells

TRAIN = "rooms,plan,y\n1,pro,1\n2,basic,0\n3,free,1\n10,pro,0\n"


def test_a_word_in_the_test_file_does_not_retype_a_column(write, tmp_path):
    alone = mlfs.load(write("alone/s.csv", TRAIN), "y")
    write("s-train.csv", TRAIN)
    write("s-test.csv", "y,plan,rooms\n1,Pro,7+\n0,gold,7+\n0,free,2\n")
    data = mlfs.load([tmp_path / "s-train.csv", tmp_path / "s-test.csv"], "y")
    assert data.train.values.tolist() == alone.train.values.tolist()
    np.testing.assert_array_equal(data.test.values, [[np.nan, 2], [np.nan, 3], [2, 1]])
    assert 's-test.csv, line 2: "rooms" has "7+"' in data.notes[0]
    assert mlfs.load(data.source, **data.options).checksum == data.checksum


def test_a_stored_schema_reads_a_new_file_as_it_read_the_first(write):
    text = "day;size;plan;ok;y\n13/01/2024;1,5 GB;b;yes;1\n02/01/2024;2 GB;a;no;0\n"
    data = mlfs.load(write("first.csv", text), "y")
    schema = Schema.from_dict(json.loads(json.dumps(data.schema.to_dict())))
    cells = read_cells(write("new.csv", "OK;plan;size;day\nno;c;1.000 GB;03/01/2024\n"))
    assert cells.to_numpy().tolist() == [["no", "c", "1.000 GB", "03/01/2024"]]
    values, notes = schema.apply(cells)
    np.testing.assert_array_equal(
        values, [[pd.Timestamp("2024-01-03").timestamp(), 2, 1000, np.nan, 0]]
    )
    assert notes[0].startswith('new.csv, line 2: "plan" has "c"')
    with pytest.raises(mlfs.InputError, match=r'new.csv has no column "size"'):
        schema.apply(cells.drop(columns="size"))
