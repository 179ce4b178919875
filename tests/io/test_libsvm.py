"""LIBSVM and extreme-classification text."""

import bz2
import io

import numpy as np
import pytest
from made_up import contents
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

import mlfs

ROWS = [[0.5, 0, 2], [0, 0, 0], [0, -1, 0], [3, 0, 0]], [[1, 1], [0, 1], [0, 0], [1, 0]]


@pytest.mark.parametrize("zero_based", [False, True])
def test_what_scikit_learn_writes(zero_based, write):
    random = np.random.default_rng(0)
    X = random.integers(1, 9, (80, 5)) * (random.random((80, 5)) < 0.3) / 2
    Y = (random.random((80, 3)) < 0.3).astype(int)
    assert not np.hstack([X, Y]).any(axis=1).all(), "some rows are blank lines"
    text = io.BytesIO()
    dump_svmlight_file(X, Y, text, zero_based=zero_based, multilabel=True, comment="Songs")
    data = mlfs.load(write("songs.svm", text.getvalue()))
    assert contents(data)[2:] == (X.tolist(), Y.tolist()) and sparse.issparse(data.train.X)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.svm", "0,1 1:0.5 3:2\n1\n 2:-1\n0 1:3"),
        ("a.txt", "1,2 1:.5 3:2e0\r\n2 \r\n2:-1\r\n1 1:3\r\n"),
        ("a.libsvm", "# Songs\n1,0\t3:2\t1:0.5 # out of order\n1\n 2:-1\n0 1:3\n"),
        ("a.svm", "0, 1 1:0.5 3:2\n\n1\n\n 2:-1\n\n0 1:3\n\n"),
        ("a.txt", "4 3 2\n0,1 0:0.5 2:2\n1\n 1:-1\n0 0:3\n\n"),
        ("a.dat", "0,1 1:0.5 3:2\n1\n 2:-1\n0 1:3\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_however_it_was_saved(name, text, encoding, write):
    data = mlfs.load(write(name, text.encode(encoding)))
    assert contents(data)[2:] == ROWS and not data.notes


def test_an_empty_line_is_a_row_only_where_rows_may_lack_labels(write):
    assert mlfs.load(write("a.svm", "0 1:1\n1 2:1\n\n0 1:2\n1 1:3\n")).n_rows == 4
    data = mlfs.load(write("b.svm", "0 1:1\n 2:1\n\n0 1:2\n1 1:3\n\n\n"))
    assert data.train.column(0).tolist() == [1, 0, 0, 2, 3] and "line 3" in data.notes[0]


def test_declared_counts_keep_what_never_occurs(write):
    data = mlfs.load(write("a.txt", "3 5 4\n2 1:1\n\n1 3:1\n"))
    assert (data.n_rows, data.n_features, data.label_counts.tolist()) == (3, 5, [0, 1, 1, 0])


def test_a_feature_or_label_may_occur_in_one_file_of_a_split(write, tmp_path):
    write("scene_train.bz2", bz2.compress(b"0 1:1\n2 2:1\n"))
    write("scene_test.bz2", bz2.compress(b"1 3:1\n"))
    assert contents(mlfs.load(tmp_path)) == (
        (["x1", "x2", "x3"], ["y0", "y1", "y2"]),
        2,
        np.eye(3).tolist(),
        [[1, 0, 0], [0, 0, 1], [0, 1, 0]],
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1:1\n1 2:fast\n0 1:1\n", 'line 2: cannot read "1 2:fast"'),
        ("0 1:1\n1 2:1 2:3\n", "line 2"),
        ("0 1:1\n0.5 2:1\n", "line 2"),
        ("0 1:1\n1 2:inf\n", 'line 2: "x2" is infinite'),
        ("1:1\n2:1\n", "no labels"),
        ("3 2 2\n0 1:1\n1 0:1\n", "declares 3 rows"),
        ("2 2 2\n0 1:1\n1 5:1\n", "declares 2 features"),
        ("2 2 2\n0 1:1\n7 0:1\n", "declares 2 labels"),
        ("# nothing\n", "no rows"),
    ],
)
def test_a_bad_file_names_its_fault(text, message, write):
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.load(write("a.svm", text))
