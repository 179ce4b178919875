"""The search's statistics against other libraries, and against what chance gives."""

import numpy as np
import pytest
from made_up import awkward_rows
from scipy import sparse, stats
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import roc_auc_score

import mlfs
from mlfs.choosing import interactions, scoring
from mlfs.choosing.chance import beating_chance, p_values
from mlfs.choosing.constraints import Constraints
from mlfs.choosing.levels import Levels
from mlfs.choosing.orders import Candidates
from mlfs.choosing.stepwise import Stepwise
from mlfs.data.dataset import dense
from mlfs.evaluation.ridge import moments_of, predictions


def terms_of(values, nominal, new=None):
    levels, codes = Levels.fit(values, nominal)
    codes = codes if new is None else levels.codes(new)
    return levels.inputs(codes, np.arange(len(nominal)), []).astype(float), levels.terms.feature


def p_of(X, Y, nominal=False, groups=None):
    return p_values(*Levels.fit(X, np.full(X.shape[1], nominal)), 1.0 * Y, groups)


@pytest.fixture(params=["all known", "some unknown"])
def problem(request):
    rows = awkward_rows(0, 200)
    Z, owner = terms_of(rows.values, rows.nominal)
    Y = rows.Y[:, :3].astype(float)
    if request.param == "some unknown":
        Y[Z[:, 0] > 0.2, 1] = np.nan
    return Z, owner, Y, moments_of(Z, Y)


def fitted(model, X, Y):
    """Each label's predictions for all rows, from a fit to those where it is known."""
    return np.column_stack([model.fit(X[~np.isnan(y)], y[~np.isnan(y)]).predict(X) for y in Y.T])


def test_predictions_and_curves_are_those_of_ridge_regressions(problem):
    Z, owner, Y, moments = problem
    steps = [np.flatnonzero(owner == feature) for feature in (7, 1, 0, 6, 5)]
    curve = scoring.Curve(Z, Y, 5).along(moments, steps, 3)
    assert curve[0] == 0.5
    for k in range(1, 6):
        terms = np.concatenate(steps[:k])
        expected = fitted(Ridge(3), Z[:, terms], Y)
        assert np.ptp(predictions(moments, terms, Z, 3) - expected, axis=0).max() < 1e-8
        known = [(y[~np.isnan(y)], p[~np.isnan(y)]) for y, p in zip(Y.T, expected.T, strict=True)]
        assert curve[k] == pytest.approx(np.mean([roc_auc_score(y, p.round(9)) for y, p in known]))
    blocks = [sparse.csr_array(Z[:, :5]), Z[:, 5:]]
    wide = Z @ scoring.wide_weights(blocks, Y, 30)
    assert np.ptp(wide - fitted(Ridge(30), Z, Y), axis=0).max() < 0.01


def test_a_curve_on_sampled_rows_is_near_the_whole_one():
    random = np.random.default_rng(0)
    Z = random.normal(size=(1500, 3))
    Y = 1.0 * (Z @ random.normal(size=(3, 300)) + 2 * random.logistic(size=(1500, 300)) > 6)
    Y[random.random(1500) < 0.3, :100] = np.nan
    along = moments_of(Z, Y), [np.array([term]) for term in range(3)], 3
    whole, sampled = (scoring.Curve(Z, Y, steps).along(*along) for steps in (3, 100))
    assert 0 < abs(whole - sampled).max() < 0.012


def test_a_gain_is_the_rise_in_r2_less_chance_and_a_copy_gains_nothing(problem):
    Z, owner, Y, moments = problem

    def r2(columns):
        predicted = fitted(LinearRegression(), Z[:, np.isin(owner, columns)], Y)
        return 1 - np.nanvar(Y - predicted, axis=0) / np.nanvar(Y, axis=0)

    model = Stepwise(moments, np.searchsorted(owner, range(9))).add([1])
    gains, n_known = model.gains(), np.isfinite(Y).sum(axis=0)
    for column, freedom in (4, 1), (7, 4):
        chance = freedom * (1 - r2([1])) / (n_known - 3)
        assert gains.shares[column] == pytest.approx(r2([1, column]) - r2([1]) - chance, abs=1e-5)
    assert gains.is_real[4]
    assert not gains.is_real[[0, 1, 5]].any()
    assert [model.is_real(column) for column in range(8)] == gains.is_real.tolist()


def test_the_order_called_forward_ridge_is_that_methods():
    rows = mlfs.load("sensors").train
    levels, codes = Levels.fit(rows.values, rows.nominal)
    candidates = Candidates(levels, codes, rows, {}, Constraints(max_k=6))
    ranks = levels.position[np.arange(codes.shape[1]), dense(codes) + levels.zero]
    picks = mlfs.ForwardRidge(6).fit(ranks[:, candidates.features], rows.Y).selected_
    assert [step.candidates[0] for step in candidates.orders["forward-ridge"]] == picks.tolist()


def pairs_of(X, Y, nominal=False, groups=None):
    levels, codes = Levels.fit(1.0 * X, np.full(X.shape[1], nominal))
    reach = interactions.reach_of(levels, 1.0 * Y, np.arange(X.shape[1]))
    return list(interactions.find_pairs(levels, codes, 1.0 * Y, groups, reach))


def test_pairs_of_every_form_are_found_and_no_others():
    random = np.random.default_rng(0)
    X, noise = random.normal(size=(800, 40)), random.random((800, 4)) < 0.15
    middle = abs(X) < 0.67
    forms = [X[:, 1] * X[:, 2] > 0, middle[:, 3] ^ middle[:, 4], X[:, 5] * (X[:, 6] > 0) > 0.3]
    Y = 1.0 * (np.column_stack([*forms, X[:, 7] + X[:, 8] > 0]) ^ noise)
    Y[:300, 0] = np.nan
    assert set(pairs_of(X, Y)) - {(5, 6)} == {(1, 2), (3, 4)}
    categories = random.integers(4, size=(800, 30))
    y = (categories[:, [9]] == categories[:, [20]]) ^ noise[:, :1]
    assert pairs_of(categories, y, nominal=True) == [(9, 20)]


def test_traits_of_a_group_make_pairs_only_when_the_groups_are_unknown():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 12)
    traits, Y = random.normal(size=(100, 30))[groups], random.random((100, 2))[groups] < 0.5
    assert pairs_of(traits, Y)
    assert not pairs_of(traits, Y, groups=groups)


def test_terms_ignore_skew_and_sparse_storage_and_take_unseen_values():
    rows = awkward_rows(1, 150)
    Z, _ = terms_of(rows.values, rows.nominal)
    skewed = np.where(rows.nominal, rows.values, rows.values**5)
    assert terms_of(sparse.csr_array(skewed), rows.nominal)[0] == pytest.approx(Z)
    beyond, edge = np.full((1, 8), 1e9), np.nanmax(rows.values, axis=0, keepdims=True)
    edge[:, 7] = np.nan
    assert np.array_equal(*(terms_of(rows.values, rows.nominal, new)[0] for new in (beyond, edge)))


def test_a_p_value_is_the_larger_of_scipys_two():
    random = np.random.default_rng(0)
    x = random.integers(4, size=300)
    y = random.random(300) < 0.2 + 0.09 * x
    table = stats.contingency.crosstab(x, y).count
    expected = max(stats.chi2_contingency(table, lambda_=kind).pvalue for kind in (0, 1))
    assert p_of(1.0 * x[:, None], y[:, None], nominal=True)[0, 0] == pytest.approx(expected)
    unknown = np.r_[y, np.full(50, np.nan)][:, None]
    assert p_of(np.r_[x, [3.0] * 50][:, None], unknown, True)[0, 0] == pytest.approx(expected)


def test_a_column_passes_by_its_best_label_at_a_false_discovery_rate():
    # Doubled for the two labels, the best are 0.01, 0.03, 0.036 and 0.6, against 0.05 i / 4.
    p = np.array([[0.005, 0.9], [0.5, 0.015], [0.018, 0.02], [0.3, 0.3]])
    assert beating_chance(p).tolist() == [True, True, True, False]
    assert beating_chance(p[[0, 1, 3, 3]]).tolist() == [True, False, False, False]


@pytest.mark.parametrize("n_categories", [3, 60, 150])
def test_noise_passes_no_more_often_for_having_many_categories(n_categories):
    random = np.random.default_rng(0)
    X, Y = (
        random.integers(n_categories, size=(600, 300)),
        random.random((600, 3)) < [0.5, 0.2, 0.03],
    )
    assert (p_of(1.0 * X, Y, nominal=True) < 0.01).mean() < 0.02


def test_traits_of_a_group_pass_only_when_the_groups_are_unknown():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), random.integers(2, 20, 100))
    traits = random.normal(size=(100, 300))[groups]
    Y = 1.5 * random.normal(size=(100, 2))[groups] + random.normal(size=(len(groups), 2)) > 0
    assert (p_of(traits, Y) < 0.05).mean() > 0.6
    assert 0.02 < (p_of(traits, Y, groups=groups) < 0.05).mean() < 0.08
