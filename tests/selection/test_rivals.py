"""The rivals against their rules written with dense matrices, and on a planted answer."""

import numpy as np
import plain
import plain_rivals
import pytest
from made_up import awkward_rows, planted
from scipy import sparse
from scipy.optimize import minimize

import mlfs
from mlfs.information import scaling
from mlfs.selection import design

ITERATIVE = {
    "rfs:gamma=2:tol=0": lambda X, Y: plain_rivals.rfs(X, Y, 2),
    "mifs:alpha=2:beta=3:gamma=0.5:tol=0": lambda X, Y: plain_rivals.mifs(X, Y, 2, 3, 0.5),
    "mdfs:alpha=2:beta=3:gamma=5:tol=0": lambda X, Y: plain_rivals.mdfs(X, Y, 2, 3, 5),
    "scmfs:alpha=0.2:beta=0.3:gamma=0.5": lambda X, Y: plain_rivals.scmfs(X, Y, 0.2, 0.3, 0.5),
    "ssfs:alpha=0.2:beta=0.3:gamma=0.5": lambda X, Y: plain_rivals.ssfs(X, Y, 0.2, 0.3, 0.5),
    "lrdg:alpha=2:beta=0.3:gamma=0.5": lambda X, Y: plain_rivals.lrdg(X, Y, 2, 0.3, 0.5),
}
BY_CRITERIA = {"mgfs": plain_rivals.mgfs, "mfs-mcdm": plain_rivals.mcdm, "pmfs": plain_rivals.pmfs}


def awkward(shape):
    """Rows with gaps and a nominal feature, or wide sparse ones; and each feature's columns."""
    if shape == "tall":
        rows = awkward_rows(3, 60)
        return rows.X, np.c_[rows.Y, 1 - rows.Y[::-1, :2]], plain.blocks(rows.values, rows.nominal)
    random = np.random.default_rng(0)
    X = random.random((25, 60)) * (random.random((25, 60)) < 0.15)
    Y = (random.random((25, 7)) < 0.4).astype(int)
    return sparse.csr_array(X), Y, plain.blocks(X, np.zeros(60, bool))


def by_feature(values, blocks):
    return np.split(values, np.cumsum([block.shape[1] for block in blocks])[:-1])


@pytest.mark.parametrize("shape", ["tall", "wide"])
@pytest.mark.parametrize("method", ITERATIVE)
def test_iterative_rivals_follow_their_update_rules(method, shape):
    X, Y, blocks = awkward(shape)
    selector = mlfs.make_selector(method, max_iter=6).fit(X, Y)
    rounds = ITERATIVE[method](np.hstack(blocks), Y)
    weights, objective = zip(*(next(rounds) for _ in range(6)), strict=True)
    assert selector.objective_ == pytest.approx(objective, rel=1e-7)
    norms = [np.linalg.norm(rows) for rows in by_feature(weights[-1], blocks)]
    norms = np.where([block.any() for block in blocks], norms, 0)
    assert selector.scores_ == pytest.approx(norms, rel=1e-5, abs=1e-9)


@pytest.mark.parametrize("shape", ["tall", "wide"])
@pytest.mark.parametrize("method", ["rfs", "mdfs:tol=1e-6", "scmfs", "ssfs", "lrdg"])
def test_the_objective_falls(method, shape):
    objective = mlfs.make_selector(method).fit(*awkward(shape)[:2]).objective_
    assert len(objective) > 3
    assert (np.diff(objective) < 0).all()


@pytest.mark.parametrize("method", ["mifs", "rfs", "mdfs", "scmfs", "ssfs", "lrdg"])
def test_rounding_does_not_grow_from_round_to_round(method):
    train = mlfs.load("sensors").train
    is_nudged = np.random.default_rng(0).random(train.values.shape) < 0.5
    nudged = np.where(is_nudged, np.nextafter(train.values, np.inf), train.values)
    first, second = (
        mlfs.make_selector(method, n_features_to_select=1.0).fit(X, train.Y)
        for X in (train.values, nudged)
    )
    assert second.selected_.tolist() == first.selected_.tolist()
    assert second.scores_ == pytest.approx(first.scores_, rel=1e-6)


def test_rfs_reaches_the_minimum_that_a_general_solver_finds():
    X, Y = planted(0, 40, 5, (1, 3))
    Z = plain.scaled(X, [False] * 5)

    def objective(weights):
        W = weights.reshape(5, 2)
        return plain_rivals.l21(Z @ W - Y) + plain_rivals.l21(W)

    lowest = minimize(objective, np.full(10, 0.1)).fun
    assert mlfs.RFS().fit(X, Y).objective_[-1] == pytest.approx(lowest, rel=1e-3)


@pytest.mark.parametrize("shape", ["tall", "wide"])
@pytest.mark.parametrize("method", BY_CRITERIA)
def test_rivals_by_criteria_follow_their_formulas(method, shape):
    X, Y, blocks = awkward(shape)
    varying = [f for f, block in enumerate(blocks) if block.any()]
    blocks = [blocks[f] for f in varying]
    expected = [max(s) for s in by_feature(BY_CRITERIA[method](np.hstack(blocks), Y), blocks)]
    assert mlfs.make_selector(method).fit(X, Y).scores_[varying] == pytest.approx(expected)


# The two factorisations follow the features' own structure unless the labels weigh more.
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "method",
    ["forward-ridge", "rfs", "mdfs", "scmfs:beta=1", "ssfs:alpha=10", "lrdg", *BY_CRITERIA],
)
def test_planted_features_are_recovered(method, seed):
    selector = mlfs.make_selector(method, n_features_to_select=3).fit(*planted(seed))
    assert set(selector.selected_) == {4, 11, 23}


@pytest.mark.parametrize("method", ["grro", "rfs", "lrdg", *BY_CRITERIA])
def test_a_matrix_past_the_limit_is_refused(method, monkeypatch):
    monkeypatch.setattr(design, "LARGEST_SIDE", 29)
    with pytest.raises(mlfs.MethodError, match="takes up to 29 features; this set has 30"):
        mlfs.make_selector(method).fit(*planted(0, 40))


@pytest.mark.parametrize("method", ["scmfs", "ssfs"])
def test_a_factorisation_refuses_signed_data_that_is_too_large_to_shift(method, monkeypatch):
    monkeypatch.setattr(scaling, "_MOST_CELLS_TO_FILL", 0)
    X, Y, _ = awkward("wide")
    with pytest.raises(mlfs.MethodError, match="at or above 0"):
        mlfs.make_selector(method).fit(-X, Y)
