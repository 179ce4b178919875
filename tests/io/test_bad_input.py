"""Bad input gets the file, the line, what was found and the way out."""

import gzip

import numpy as np
import pandas as pd
import pytest
import scipy.io
from made_up import awkward_set

import mlfs
from mlfs.io.writing import files_of

HEADER = "@relation 'r: -C -1'\n@attribute x numeric\n@attribute y {0,1}\n@data\n"
LAUGHS = '<!DOCTYPE l [<!ENTITY a "y">]><labels><label name="&a;"/></labels>'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.arff", "", "a.arff is empty"),
        ("a.arff", HEADER, "a.arff has no rows"),
        ("a.arff", HEADER + "1,0\n", "only one row"),
        ("a.arff", HEADER + "1,0\ninf,1\n", 'line 6: "x" is infinite'),
        ("a.arff", HEADER + "{0 1}\n{0 1e999}\n", 'line 6: "x" is infinite'),
        ("a.arff", HEADER + "1,0\n2,2\n", 'line 6: "y" should be one of "0", "1", but is "2"'),
        ("a.csv", "x,y\n1,?\n2,?\n", 'the label "y" has no value in any row'),
        ("a.arff", HEADER + "1,0\n2,1,5\n", "line 6: found 3 values for 2"),
        ("a.arff", HEADER + "{0 1}\n{2 1}\n", 'line 6: found the index "2"'),
        ("a.arff", HEADER + "{0 1}\n{0 1,0 2}\n", "line 6: an index is repeated"),
        ("a.arff", HEADER + "{0 1}\n{0 1,1\n", "line 6: the row has no closing"),
        ("a.arff", HEADER.replace("y {", "x {") + "1,0\n", '"x" is repeated'),
        ("a.arff", HEADER.replace("numeric", "relational"), "line 2"),
        ("a.arff", "x,y\n1,0\n", "is not ARFF"),
        ("a.arff.gz", gzip.compress(HEADER.encode())[:-9], "damaged"),
        ("a.csv", "x,y\n", "no rows"),
        ("a.csv", 'x,y\n1,a\n2,"b\n3,a\n', "line 3: a quote is never closed"),
        ("a.csv", "x,x\n1,0\n", 'line 1: the name "x" is repeated'),
        ("a.csv", "x,y\n1,0\n\n2\n", "line 4: found 1 values for 2"),
        ("a.csv", "x,y\n1,0\n2,1\n3,2\n", 'line 4: the label "y" is "2"'),
        ("a.csv", "x,y\n1,no\n2,yes\n3,maybe\n", 'line 4: the label "y" is "maybe"'),
        ("a.csv", "x,y\n1,0\n2,1\n3,-1\n", 'line 4: the label "y" is "-1"'),
        ("a.csv", "x,y\n" + "1,0\n" * 9 + "fast,1\n", 'line 11: "x" should be a number'),
        ("a.csv", "x;y\n1.234;0\n5;1\n", "--decimal"),
        ("a.csv", "x;y\n1.5;0\n2,5;1\n", 'line 3: "x" should be a number'),
        ("a.csv", "x,y\n01/02/2024,0\n03/04/2024,1\n", "day or the month first"),
        ("a.csv", b"\x89PNG\r\n\0\0", "not text"),
        ("a.xlsx", "x,y\n", "damaged"),
        ("a.xls", "x,y\n", "damaged"),
        ("a.mat", "x,y\n", "damaged"),
        ("a.zip", "x,y\n", "damaged"),
        ("a.pdf", "x,y\n", "not in a known format"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_file_names_its_fault(name, content, message, write, cli):
    assert message in cli("info", write(name, content), "--labels", "-1", status=2)


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (LAUGHS, "not expanded"),
        ("<labels>" + "<label name='y'>" * 101, "100 levels"),
        ("<labels>", "line 1"),
        ("<a/>", "no labels"),
    ],
    ids=["entities", "nesting", "unclosed", "empty"],
)
def test_bad_xml(xml, message, write, cli):
    write("a.xml", xml)
    assert message in cli("info", write("a.arff", HEADER + "1,0\n2,1\n"), status=2)


def test_what_is_ambiguous_loads_once_it_is_settled(write, tmp_path):
    path = write("a.csv", "x;y\n1.234;0\n5;1\n")
    assert [
        mlfs.load(path, -1, decimal=mark).train.column(0)[0] for mark in ("point", "comma")
    ] == [1.234, 1234]
    with pd.ExcelWriter(tmp_path / "b.xlsx") as book:
        for size in 2, 3:
            pd.DataFrame({"x": range(size), "y": 1}).to_excel(
                book, sheet_name=f"n{size}", index=False
            )
    with pytest.raises(mlfs.InputError, match="`sheet=`"):
        mlfs.load(tmp_path / "b.xlsx", -1)
    assert mlfs.load(tmp_path / "b.xlsx", -1, sheet="N3").n_rows == 3


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"data": np.ones((3, 2)), "target": np.eye(3)}, "square"),
        ({"data": np.ones((5, 2)), "target": np.eye(3)}, "do not fit"),
        ({"A": np.ones((3, 2))}, '"A"'),
        ({"X": np.ones((3, 2)), "data": np.ones((3, 2)), "Y": np.ones((3, 1))}, "more than one"),
    ],
)
def test_matlab_files_that_leave_doubt(variables, message, tmp_path, cli):
    scipy.io.savemat(tmp_path / "a.mat", variables)
    assert message in cli("info", tmp_path, status=2)


def test_other_mistakes_on_the_command_line(write, cli):
    assert "only 5" in cli("select", "teaching", "-k", 6, status=2)
    assert 'Did you mean "teaching"' in cli("info", "teachng", status=2)
    assert "several data sets" in cli(
        "info", write("a.csv", "x").with_name(write("b.csv", "x").name).parent, status=2
    )
    assert "is a folder" in cli("select", "teaching", "--trace", ".", status=2)
    assert "--at 9" in cli("compare", "teaching", "--at", 9, "--out", "unused", status=2)
    assert "not a folder" in cli("app", "--data", "nowhere", status=2)
    assert "mlfs:" in cli("compare", "teaching", "--out", write("file", "x"), status=2)


@pytest.mark.parametrize("format", ["arff", "csv"])
def test_randomly_damaged_files_never_crash(format, write, tmp_path):
    random, refused = np.random.default_rng(0), 0
    for trial in range(80):
        for name, content in files_of(awkward_set(0, 12, 4, is_sparse=trial % 2), format).items():
            damaged, at = bytearray(content), random.integers(len(content))
            if "train" in name:
                damaged[at : at + random.integers(4)] = random.choice(
                    list(b"{}'\",;\n ?%@\\-"), 1
                ).tolist()
            write(name, bytes(damaged))
        try:
            assert mlfs.load(tmp_path).n_labels == 4
        except mlfs.InputError:
            refused += 1
    assert 0 < refused < 80
