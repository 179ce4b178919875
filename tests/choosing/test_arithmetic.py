"""The search's statistics against other libraries, and against what chance gives."""

import numpy as np
import pytest
from made_up import awkward_rows
from scipy import sparse, stats
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import roc_auc_score

from mlfs.choosing import scoring
from mlfs.choosing.chance import beating_chance, p_values
from mlfs.choosing.levels import Levels
from mlfs.choosing.stepwise import Moments, Stepwise


def terms_of(values, nominal, new=None):
    levels = Levels.fit(values, nominal)
    table, owner = levels.terms
    return (levels.marked(values if new is None else new) @ table).toarray(), owner


def p_of(X, Y, nominal=False, groups=None):
    levels = Levels.fit(X, np.full(X.shape[1], nominal))
    return p_values(levels, levels.marked(X), Y.astype(int), groups)


@pytest.fixture
def problem():
    rows = awkward_rows(0, 200)
    Z, owner = terms_of(rows.values, rows.nominal)
    Y = rows.Y[:, :3]
    return Z, owner, Y, Moments.of(Z, np.bincount(owner, minlength=8), Y)


def test_mean_auc_is_scikit_learns_with_ties_and_skips_a_constant_label():
    random = np.random.default_rng(0)
    Y = (random.random((80, 4)) < [0.5, 0.2, 0.9, 0]).astype(int)
    predicted = (0.3 * Y + random.normal(size=Y.shape)).round()
    assert scoring.mean_auc(predicted, Y) == pytest.approx(
        roc_auc_score(Y[:, :3], predicted[:, :3])
    )
    assert scoring.mean_auc(0 * predicted, Y) == 0.5


def test_predictions_are_ridge_regressions(problem):
    Z, owner, Y, moments = problem
    order = [7, 1, 0, 6, 5]
    along = list(scoring.predictions_along(moments, order, Z[:30], 3))
    for k in range(1, 6):
        used = Z[:, np.isin(owner, order[:k])]
        expected = Ridge(3).fit(used, Y).predict(used[:30])
        assert along[k] + Y.mean(axis=0) == pytest.approx(expected)
    from_all = scoring.predictions_from_all(sparse.csr_array(Z), Y, sparse.csr_array(Z[:30]), 30)
    assert from_all + Y.mean(axis=0) == pytest.approx(Ridge(30).fit(Z, Y).predict(Z[:30]), abs=0.01)


def test_a_gain_is_the_rise_in_r2_less_chance_and_a_copy_gains_nothing(problem):
    Z, owner, Y, moments = problem

    def r2(columns):
        used = Z[:, np.isin(owner, columns)]
        return 1 - (Y - LinearRegression().fit(used, Y).predict(used)).var(axis=0) / Y.var(axis=0)

    model = Stepwise(moments)
    model.add(1)
    gains = model.gains()
    for column, freedom in (4, 1), (7, 4):
        chance = freedom * (1 - r2([1])) / (200 - 3)
        assert gains.shares[column] == pytest.approx(r2([1, column]) - r2([1]) - chance, abs=1e-5)
    assert gains.is_real[4]
    assert not gains.is_real[[0, 1, 5]].any()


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
    y = random.random(300) < 0.2 + 0.06 * x
    table = stats.contingency.crosstab(x, y).count
    expected = max(stats.chi2_contingency(table, lambda_=kind).pvalue for kind in (0, 1))
    assert p_of(1.0 * x[:, None], y[:, None], nominal=True)[0, 0] == pytest.approx(expected)


def test_the_columns_that_pass_are_benjamini_and_hochbergs():
    p = np.random.default_rng(0).random((60, 2)) ** 4
    expected = stats.false_discovery_control(np.minimum(2 * p.min(axis=1), 1)) <= 0.05
    assert 0 < expected.sum() < 60
    assert (beating_chance(p) == expected).all()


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
