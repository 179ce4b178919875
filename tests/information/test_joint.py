"""NumPy, the kernels and the index of rare values against entropies counted row by row."""

from itertools import combinations

import numpy as np
import plain
import pytest

from mlfs.information import joint, measures, packed
from mlfs.information.measures import Information


@pytest.fixture(params=["plain", "kernels", "overlaps"])
def way(request, monkeypatch):
    if request.param != "plain":
        monkeypatch.setattr(packed, "MOST_PLAIN_CELLS", -1)
        monkeypatch.setattr(joint, "_WORDS_BETWEEN_REPORTS", 100)
    monkeypatch.setattr(measures, "are_rare", lambda _: request.param == "overlaps")


@pytest.mark.parametrize("n_rows", [2, 64, 150])
def test_every_term_is_its_formula(way, n_rows):
    random = np.random.default_rng(n_rows)
    shares = np.array([0, 0.02, 0.05, 0.1, 0.3, 0.6, 1, 1])[:, None]
    codes = random.integers(1, 5, (8, n_rows)) * (random.random((8, n_rows)) < shares)
    L = random.random((6, n_rows)) < np.array([0.02, 0, 0.1, 0.5, 1, 0.9])[:, None]
    info = Information(packed.pack_dense(codes), L.T)

    def is_close(found, term):
        return found == pytest.approx(np.array([term(f) for f in codes]), abs=1e-12)

    def among(labels):
        return lambda f: sum(plain.i3(f, a, b) for a, b in combinations(labels, 2))

    assert is_close(info.relevance, lambda f: [plain.mi(f, label) for label in L])
    assert is_close(info.label_interaction, among(L))
    assert is_close(info.interaction_among([5, 0, 3]), among(L[[5, 0, 3]]))
    for index, s in enumerate(codes):
        assert is_close(info.redundancy(index), lambda f, s=s: plain.mi(f, s))
        assert is_close(info.interaction(index), lambda f, s=s: sum(plain.i3(f, s, y) for y in L))


@pytest.mark.parametrize("n_rows", [5, 64, 700])
def test_variables_among_some_rows_are_those_rows_packed(n_rows):
    random = np.random.default_rng(n_rows)
    codes, rows = random.integers(4, size=(5, n_rows)), np.arange(n_rows) % 3 > 0
    kept = packed.pack_dense(codes).among(rows)
    expected = [[plain.H(a[rows], b[rows]) for b in codes] for a in codes]
    assert joint.joint_entropy(kept, kept) == pytest.approx(np.array(expected))
