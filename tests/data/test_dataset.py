"""A data set or a ranking is known by what it holds."""

import copy
import pickle

import numpy as np
import pytest
from scipy import sparse

import mlfs

X = np.arange(12.0).reshape(4, 3)
Y = np.array([[0, 1], [1, 0], [1, 1], [0, 0]])


@pytest.mark.filterwarnings("ignore:A value is being set", "ignore:Changing the sparsity")
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_no_edit_gets_behind_the_checksum(form):
    own, labels = form(X), Y.copy()
    data = mlfs.load(own, labels)
    own[1, 1], labels[0, 0] = -1, 1
    with pytest.raises(ValueError, match="read-only"):
        data.train.X[:] = np.float64(2)
    data.train.to_sklearn().__imul__(2)
    assert data.checksum == mlfs.load(form(X), Y).checksum
    for same in data, copy.deepcopy(data), pickle.loads(pickle.dumps(data)), data.keep([1, 0]):
        for array in same.train.values, same.train.Y:
            with pytest.raises(ValueError, match="read-only"):
                array[1, 1] = 7


def test_features_are_kept_by_name_or_by_index():
    data = mlfs.load(X, Y)
    for choice in ["x2", "x0"], "x2,x0", [2, "X0"], np.array([2, 0]):
        assert data.keep(choice).train.values.tolist() == X[:, [2, 0]].tolist()
    with pytest.raises(mlfs.InputError, match=r'no column "x22". Did you mean "x2"'):
        data.keep(["x22"])


def test_a_ranking_is_known_by_its_features_and_their_base():
    sums = [
        mlfs.Ranking(name, features, base).checksum
        for name, features, base in [
            ("a", [1, 2], 0),
            ("b", np.array([1, 2]), 0),
            ("a", [1, 2], 1),
            ("a", [2, 1], 0),
            ("a", ["1", "2"], 0),
        ]
    ]
    assert sums[0] == sums[1] and len(set(sums)) == 4
