"""MATLAB and NumPy files under any variable names."""

import io

import numpy as np
import pytest
import scipy.io
from made_up import contents
from scipy import sparse

import mlfs
from mlfs.io.writing import zipped

X = np.arange(24).reshape(6, 4) / 2
Y = np.eye(6, 3, dtype=int)
ROWS = X.tolist(), Y.tolist()
SAVERS = {"mat": scipy.io.savemat, "npz": lambda path, arrays: np.savez_compressed(path, **arrays)}
formats = pytest.mark.parametrize("suffix", SAVERS)


@pytest.fixture
def saved(tmp_path, suffix):
    def saved(arrays):
        SAVERS[suffix](path := tmp_path / f"songs.{suffix}", arrays)
        return path

    return saved


@formats
@pytest.mark.parametrize(
    "arrays",
    [
        {"arr_0": X, "arr_1": Y},
        {"A": 2 * Y.T - 1, "B": X},
        {"A": X.T, "B": Y.T.astype(bool)},
        {"A": X, "B": Y, "order": np.arange(6), "seen": np.ones(6), "k": 3, "about": "songs"},
    ],
    ids=["unnamed", "signs", "turned", "with extras"],
)
def test_shapes_and_values_tell_features_from_labels(arrays, saved):
    data = mlfs.load(saved(arrays))
    assert contents(data)[2:] == ROWS and "as the labels" in data.notes[0]


@formats
@pytest.mark.parametrize(
    "names", ["x_train y_train x_test y_test", "trainA trainB testA testB", "Xtr Ytr Xte Yte"]
)
def test_a_split_by_its_variables_names(names, saved):
    arrays = dict(zip(names.split(), [X[:4], Y[:4], X[4:], Y[4:]], strict=True))
    assert contents(mlfs.load(saved(arrays)))[1:] == (4, *ROWS)


@formats
def test_rows_that_are_left_out_get_a_note(saved):
    data = mlfs.load(saved({"X_train": X, "y_train": Y, "X_val": X[:2], "y_val": Y[:2]}))
    assert len(data.train) == 6 and "X_val" in data.notes[0]
    data = mlfs.load(saved({"X_train": X, "y_train": Y, "X_test": X[:2]}))
    assert data.test is None and "X_test" in data.notes[0]


@formats
@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"A": np.eye(6, 4), "B": Y}, "more than one way"),
        ({"A": X, "B": X + 1, "C": Y}, "more than one way"),
        ({"A": X, "B": X[:, :3]}, r'"A" \(6 x 4\), "B" \(6 x 3\)'),
    ],
)
def test_two_readings_or_none(arrays, message, saved):
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.load(saved(arrays))


def test_a_matrix_to_a_file(tmp_path):
    sparse.save_npz(tmp_path / "X.npz", sparse.coo_array(X))
    np.save(tmp_path / "y.npy", Y)
    data = mlfs.load(tmp_path)
    assert contents(data)[2:] == ROWS and sparse.issparse(data.train.X)
    first, second = (tmp_path / "X.npz").rename(tmp_path / "a.npz"), tmp_path / "y.npy"
    assert contents(mlfs.load(first, labels=second))[2:] == ROWS


@pytest.mark.parametrize(
    ("whole", "broken"), [([3, 4, 5], [3, 4, 2**30]), ([9, 184], [99, 184])], ids=["index", "type"]
)
def test_damage_that_would_crash_scipy_is_refused(whole, broken, write):
    scipy.io.savemat(buffer := io.BytesIO(), {"X": sparse.csc_array(X), "Y": Y})
    content = buffer.getvalue().replace(np.int32(whole).tobytes(), np.int32(broken).tobytes(), 1)
    with pytest.raises(mlfs.InputError, match="damaged"):
        mlfs.load(write("a.mat", content))


def test_a_pickle_is_never_read(tmp_path):
    np.savez(tmp_path / "a.npz", X=X.astype(object), y=Y)
    with pytest.raises(mlfs.InputError, match="pickled"):
        mlfs.load(tmp_path)


def test_a_matrix_file_in_a_zip(write):
    np.savez(buffer := io.BytesIO(), X=X, y=Y)
    assert contents(mlfs.load(write("a.zip", zipped({"a.npz": buffer.getvalue()}))))[2:] == ROWS


def test_octave_text_is_named(write):
    text = "# Created by Octave 9.2.0\n# name: X\n# type: matrix\n# rows: 1\n# columns: 2\n 1 2\n"
    with pytest.raises(mlfs.InputError, match=r"Octave.*save -v7"):
        mlfs.load(write("a.mat", text))


def test_a_matlab_file_may_hold_an_object_but_not_be_cut_short(write):
    scipy.io.savemat(buffer := io.BytesIO(), {"X": X, "Y": Y})
    whole = buffer.getvalue()
    # A matrix of the opaque class 17, with the three names that MATLAB gives a string.
    names = b"".join(np.int16([1, 4]).tobytes() + name for name in (b"note", b"MCOS", b"text"))
    inner = whole[128 : 136 + np.frombuffer(whole, np.int32, 1, 132)[0]]
    body = np.int32([6, 8, 17, 0]).tobytes() + names + inner
    sound = write("a.mat", whole + np.int32([14, len(body)]).tobytes() + body)
    assert contents(mlfs.load(sound))[2:] == ROWS
    for end in 128, 300, -20:
        with pytest.raises(mlfs.InputError, match=r"damaged.*(cut short|ends before)"):
            mlfs.load(write("b.mat", whole[:end]))
