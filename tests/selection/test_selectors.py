"""What every selector promises as a scikit-learn estimator."""

import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
from made_up import awkward_rows, planted
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import mlfs
from mlfs import progress
from mlfs.data.dataset import Rows
from mlfs.selection.greedy import loop
from mlfs.selection.options import options_of
from mlfs.selection.registry import METHODS, with_defaults
from mlfs.selection.selection_time import quadratic_seconds

every_method = pytest.mark.parametrize("method", METHODS)


# The checks use a handful of rows, which the default pruning would rightly refuse.
@parametrize_with_checks([with_defaults(name, min_rows=1, max_iter=3) for name in METHODS])
def test_estimator_checks(estimator, check):
    check(estimator)


@every_method
def test_dense_sparse_and_frames_agree_and_constants_come_last(method):
    rows = awkward_rows(1, 80)
    selector = mlfs.make_selector(method, n_features_to_select=8)
    expected = selector.fit_rows(rows).selected_.tolist()
    as_sparse = Rows(sparse.csr_array(rows.values), rows.Y, rows.features)
    assert selector.fit(rows.X, pd.DataFrame(rows.Y)).selected_.tolist() == expected
    assert selector.fit(as_sparse.X, sparse.csr_matrix(rows.Y)).selected_.tolist() == expected
    assert selector.fit_rows(as_sparse).selected_.tolist() == expected
    assert expected[-1] == 0


@every_method
def test_constant_labels_and_two_rows_do_not_break_a_method(method):
    selector = with_defaults(method, n_features_to_select=3, min_rows=1)
    selector.fit([[0, 1, 5], [1, 0, 5]], [[0, 1, 0], [1, 1, 0]])
    assert selector.selected_[-1] == 2
    assert np.isfinite(selector.selected_scores_).all()


def test_grid_search_over_a_pipeline():
    X, Y = planted(0)
    pipeline = Pipeline([("select", mlfs.WFRFS()), ("classify", KNeighborsClassifier())])
    grid = {"select__n_features_to_select": [1, 3, 20], "select__n_bins": [2, 3]}
    search = GridSearchCV(pipeline, grid, scoring="f1_micro", cv=3).fit(
        pd.DataFrame(X).add_prefix("f"), Y
    )
    assert search.best_estimator_[0].get_feature_names_out().tolist() == ["f4", "f11", "f23"]


def test_an_identifier_in_a_frame_is_left_out_with_a_warning():
    X, Y = planted(0)
    frame = pd.DataFrame(X).add_prefix("f").assign(title=[f"song {i}" for i in range(300)])
    with pytest.warns(UserWarning, match="title"):
        assert mlfs.WFRFS(31).fit(frame, Y).selected_[-1] == 30


def test_forced_features_steer_the_ratios_and_all_later_picks():
    train = mlfs.load("teaching").train
    selector = mlfs.WFRFS(3, force=["frost"], exclude=[0]).fit(train.X, train.Y)
    assert selector.selected_.tolist() == [3, 1, 2]
    assert selector.trace_.forced.tolist() == [True, False, False]
    assert selector.trace_.relevancy_ratio[0] == pytest.approx([1, 0.811278])
    assert mlfs.WFRFS(3, force={2: "weekend"}).fit(train.X, train.Y).selected_.tolist() == [0, 4, 3]


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        (mlfs.WFRFS(6), "k is 6, but the data has only 5"),
        (mlfs.WFRFS(0), "count from 1"),
        (mlfs.WFRFS(n_bins=1), "n_bins must be a whole number from 2"),
        (mlfs.WFRFS(strategy="kmeans"), "width"),
        (mlfs.WFRFS(2, force=["frosty"]), 'Did you mean "frost"'),
        (mlfs.WFRFS(2, force=[9]), "from 0 to 4"),
        (mlfs.WFRFS(1, force=[1, 2]), "Raise k"),
        (mlfs.WFRFS(2, force=[1], exclude=[1]), "both forced and excluded"),
        (mlfs.WFRFS(5, exclude=[1]), "only 4 features"),
        (mlfs.PPTMI(), "leaves no rows"),
    ],
)
def test_bad_settings_name_the_way_out(selector, message):
    train = mlfs.load("teaching").train
    with pytest.raises(mlfs.InputError, match=message):
        selector.fit(train.X, train.Y)


def test_labels_may_be_minus_and_plus_one_but_not_counts():
    X, Y = planted(0)
    assert set(mlfs.WFRFS(3).fit(X, 2 * Y - 1).selected_) == {4, 11, 23}
    with pytest.raises(mlfs.InputError, match="A label holds 0/1"):
        mlfs.WFRFS(3).fit(X, 2 * Y)


def test_the_trace_stays_small_on_wide_data(monkeypatch):
    X, Y = planted(0)
    whole = mlfs.WFRFS(20).fit(X, Y).trace_
    monkeypatch.setattr(loop, "TRACE_CELLS", 5 * 30)
    capped = mlfs.WFRFS(20).fit(X, Y).trace_
    assert capped.terms["relevancy"].shape == (5, 30)
    assert capped.to_frame().equals(whole.to_frame())
    arrays = [
        *whole.terms.values(),
        *(v for v in vars(whole).values() if isinstance(v, np.ndarray)),
    ]
    assert max(array.ndim for array in arrays) == 2


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_a_frame_with_dates_is_transformed(zone):
    X, Y = planted(0, 60)
    days = pd.date_range("2024-03-01", periods=60, tz=zone)
    frame = pd.DataFrame({"a": X[:, 4], "day": days, "wait": days - days[0], "b": X[:, 11]})
    assert mlfs.WFRFS(2).fit_transform(frame, Y).tolist() == X[:, [4, 11]].tolist()
    selector = mlfs.WFRFS(2, force=["day", "a"]).fit(frame, Y)
    assert selector.transform(frame)[5].tolist() == [X[5, 4], days[5]]
    assert selector.set_output(transform="pandas").transform(frame).equals(frame[["a", "day"]])


@pytest.mark.parametrize(
    "use",
    [
        lambda selector: selector.transform(pd.DataFrame({"a": [1.0]})),
        lambda selector: selector.inverse_transform([[1.0]]),
        lambda selector: selector.get_support(),
        lambda selector: selector.get_feature_names_out(),
        lambda selector: selector.selected_,
        lambda selector: selector.selected_scores_,
        lambda selector: selector.trace_ if isinstance(selector, loop.Greedy) else selector.scores_,
    ],
)
def test_an_unfitted_selector_says_so_also_after_a_fit_that_failed(use):
    failed = mlfs.WFRFS(99)
    with pytest.raises(mlfs.InputError):
        failed.fit(*planted(0, 20))
    for selector in mlfs.ForwardRidge(), mlfs.MIFS(), failed:
        with pytest.raises(NotFittedError):
            use(selector)


@pytest.mark.parametrize("method", ["mifs", "mdfs", "scmfs", "ssfs", "lrdg", "random"])
def test_a_seed_repeats_a_fit_and_none_draws_a_new_one(method):
    def scores(seed):
        return with_defaults(method, random_state=seed, max_iter=2).fit(*planted(0, 20)).scores_

    assert scores(3).tolist() == scores(3).tolist()
    assert scores(None).tolist() != scores(None).tolist()


@pytest.mark.parametrize(
    "method", ["mifs:gamma=1e4", "mifs:gamma=1e6", "rfs:gamma=1e6", "mdfs:gamma=1e6:tol=0"]
)
def test_tiny_weights_keep_their_order(method):
    selector = mlfs.make_selector(method, n_features_to_select=30).fit(*planted(0, 60))
    assert np.ptp(selector.scores_) < 1e-8
    assert selector.selected_.tolist() == np.argsort(-selector.scores_).tolist()


def test_grro_keeps_the_order_of_tiny_weights():
    selector = mlfs.GRRO(400, alpha=1e6).fit(*planted(0, 200, 400))
    assert len(set(selector.scores_.round(10))) < 400
    assert selector.selected_.tolist() == np.argsort(-selector.scores_).tolist()


@every_method
def test_what_a_method_declares_holds(method):
    rows, shares = awkward_rows(2, 40), []
    with progress.watching(shares.append):
        long = with_defaults(method, n_features_to_select=6, min_rows=1).fit_rows(rows)
    short = with_defaults(method, n_features_to_select=3, min_rows=1).fit_rows(rows)
    assert long.is_nested
    assert short.selected_.tolist() == long.selected_[:3].tolist()
    assert (np.diff([0, *shares, 1]) > -1e-12).all()
    if isinstance(long, loop.Greedy) or long.is_quadratic or hasattr(long, "n_iter_"):
        assert len(set(shares)) > 5
    assert (quadratic_seconds(long, rows) > 0) == long.is_quadratic


@every_method
def test_a_method_with_options_has_a_modest_grid_around_its_defaults(method):
    options = [option for option in options_of(METHODS[method]) if option.name != "random_state"]
    tuned = [option for option in options if option.grid]
    assert bool(tuned) == bool(options)
    assert np.prod([len(option.grid) for option in tuned]) <= 27
    for option in tuned:
        assert option.default in option.grid
        for value in option.grid:
            option.check(value)


class Mine(mlfs.GreedySelector):
    def __init__(self, beta=1):
        self.beta = beta

    def terms(self, info, S):
        return {"relevancy": info.total_relevance, "cost": -self.beta * S.sum(info.redundancy)}


def test_a_subclass_has_its_own_parameters_and_those_that_it_inherits():
    twin = clone(Mine(5, n_features_to_select=2).set_params(n_bins=4))
    assert repr(twin) == "Mine(beta=5, n_bins=4, n_features_to_select=2)"
    pipeline = Pipeline([("select", Mine()), ("classify", KNeighborsClassifier())])
    grid = {"select__n_features_to_select": [1, 3], "select__beta": [0, 1]}
    search = GridSearchCV(pipeline, grid, scoring="f1_micro", cv=2).fit(*planted(0))
    assert set(search.best_estimator_[0].selected_) == {4, 11, 23}
    with pytest.raises(TypeError, match="gamma"):
        Mine(gamma=1)


def test_a_subclass_may_hand_parameters_on():
    class Finer(Mine):
        def __init__(self, **rest):
            super().__init__(2, n_bins=8, **rest)

    twin = clone(Finer(strategy="frequency"))
    assert (twin.beta, twin.n_bins, twin.strategy) == (2, 8, "frequency")


def typed_like(training, new):
    """The column `new` as a selector hands it on that was fitted on the column `training`."""
    frame = pd.DataFrame({"x": pd.concat([pd.Series(training)] * 4), "other": 0})
    selector = mlfs.WFRFS(1).set_output(transform="pandas").fit(frame, np.arange(len(frame)) % 2)
    assert selector.transform(frame).equals(frame[["x"]])
    given = pd.DataFrame({"x": new, "other": "anything"}, index=range(10, 10 + len(new)))
    before, result = given.copy(), selector.transform(given)
    assert given.equals(before)
    assert result.index.equals(given.index)
    return result["x"]


def test_new_rows_get_the_training_rows_types():
    with pytest.warns(UserWarning, match='row 2: "x" has "7\\+"'):
        assert typed_like([1, 2], ["3", "7+"]).tolist() == pytest.approx([3, np.nan], nan_ok=True)
    assert typed_like([1.5, 2], ["2,5", "3"]).tolist() == [2.5, 3]
    assert typed_like(["1", "2", "few", "many"], [2.0, 9.0]).tolist() == ["2", "9"]
    days = pd.to_datetime(["2024-03-01", "2024-03-02"])
    assert typed_like(days, ["2024-03-02", "2024-03-01"]).tolist() == days[::-1].tolist()
    with pytest.raises(mlfs.InputError, match="but numbers in the training rows"):
        typed_like([1, 2], ["red", "blue"])


def test_codes_stay_when_a_category_is_absent_or_new():
    plans = typed_like(pd.Categorical(["basic", "pro", "team"]), pd.Categorical(["team", "free"]))
    assert (plans.tolist(), plans.cat.codes.tolist()) == (["team", "free"], [2, 3])
    floors = typed_like(pd.Categorical([1, 2, 3]), [3, 0])
    assert (floors.tolist(), floors.cat.codes.tolist()) == ([3, 0], [2, 3])


def test_a_frame_with_other_columns_is_refused():
    selector = mlfs.WFRFS(1).fit(pd.DataFrame({"a": [0, 0], "b": [0, 1]}), [0, 1])
    with pytest.raises(ValueError, match="missing:\n- b"):
        selector.transform(pd.DataFrame({"a": ["x"]}))


@pytest.mark.parametrize("method", ["random", "mifs"])
def test_a_random_state_object_is_a_seed_that_moves_on(method):
    X, Y = planted(0, 40)
    first, twin = (
        mlfs.make_selector(method, random_state=np.random.RandomState(1)) for _ in range(2)
    )
    scores = first.fit(X, Y).scores_.tolist()
    assert twin.fit(X, Y).scores_.tolist() == scores != first.fit(X, Y).scores_.tolist()


def test_a_failed_refit_keeps_no_picks():
    X, Y = planted(0, 40)
    selector = mlfs.WFRFS(5).fit(X, Y)
    with pytest.raises(mlfs.InputError, match="only 3 feature"):
        selector.fit(X[:, :3], Y)
    assert not hasattr(selector, "selected_") and not hasattr(selector, "trace_")
    with pytest.raises(NotFittedError):
        selector.transform(X[:, :3])


def test_fit_matches_rows_by_index_or_refuses():
    X, Y = map(pd.DataFrame, planted(0))
    assert set(mlfs.WFRFS(3).fit(X, Y.sample(frac=1, random_state=0)).selected_) == {4, 11, 23}
    with pytest.raises(mlfs.InputError, match="each have an index"):
        mlfs.WFRFS(3).fit(X, Y.set_axis(Y.index + 1))


@pytest.mark.parametrize("convert", [polars.from_pandas, pyarrow.Table.from_pandas])
def test_polars_and_arrow_tables_keep_their_names_and_categories(convert):
    X, Y = planted(0, 100, 3, (0, 1))
    frame = pd.DataFrame({"noise": X[:, 2], "gene": np.where(Y[:, 0], "Aa", "AA"), "age": X[:, 1]})
    selector = mlfs.WFRFS(2).fit(convert(frame), convert(pd.DataFrame(Y, columns=["a", "b"])))
    assert selector.get_feature_names_out().tolist() == ["gene", "age"]
    assert selector.transform(convert(frame)).tolist() == frame[["gene", "age"]].values.tolist()


def test_fit_warns_of_a_column_that_names_groups_and_takes_unknown_labels():
    customer = np.arange(600) // 6
    frame = pd.DataFrame({"customer_id": customer.astype(str), "age": np.arange(600) % 7})
    Y = np.c_[customer % 2, np.where(customer % 3, frame["age"] > 3, np.nan)]
    with pytest.warns(UserWarning, match="customer_id"):
        selector = mlfs.WFRFS(2).fit(frame, Y)
    assert selector.trace_.relevance[1, 1] > 0.5
