import io

import numpy as np
import pandas as pd

import mlfs
from mlfs.cli import main


def visits(write):
    random = np.random.default_rng(0)
    customer, age = np.arange(600) // 6, random.random(600)
    mood = random.random(100)[customer] > 0.5
    frame = pd.DataFrame({"customer_id": [f"C{n}" for n in customer], "age": age})
    frame = frame.assign(noise=random.random(600), a=mood * 1, b=(age > 0.5) * 1)
    return write("visits.csv", frame.to_csv(index=False))


def test_a_group_is_no_feature_and_indices_stay_those_of_load(write, cli, tmp_path):
    path = visits(write)
    assert mlfs.load(path, "a,b").feature_names == ["customer_id", "age", "noise"]
    printed = cli("select", path, "--labels", "a,b", "-k", 2, "--force", 2)
    picks = pd.read_csv(io.StringIO(printed))
    assert picks[["index", "feature"]].to_numpy().tolist() == [[2, "noise"], [1, "age"]]
    ranking = mlfs.read_ranking(write("picks.csv", printed))
    results = mlfs.compare([mlfs.load(path, "a,b")], [ranking], max_k=2, errors="raise")
    assert results.rankings["feature"].tolist() == ["noise", "age"]


def test_constant_labels_are_named_as_the_cause_of_a_meaningless_order(write, capsys):
    path = write("flat.csv", "x,z,a,b\n1,5,1,0\n2,3,1,0\n3,4,1,0\n")
    assert main(["select", str(path), "--labels", "a,b", "-k", "1"]) == 0
    assert "Every label has one value" in capsys.readouterr().err
