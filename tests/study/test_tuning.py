from dataclasses import replace

import numpy as np
import pytest
from made_up import awkward_set, compared, planted
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import mlfs
from mlfs.selection.options import options_of
from mlfs.selection.registry import METHODS
from mlfs.study.tuning import usual_grid

GRID = {"n_bins": [2, 3, 8], "strategy": ["width", "frequency"]}


@pytest.mark.parametrize(("metric", "best"), [("macro_f1", "idxmax"), ("coverage", "idxmin")])
def test_the_choice_is_the_best_of_a_comparison_on_the_training_rows(metric, best):
    data = mlfs.load("counts")
    results, _ = compared(data, [mlfs.Tuned("wfrfs", GRID, metric=metric)])
    inner, _ = compared(replace(data, test=None), mlfs.sweep("wfrfs", **GRID), folds=3)
    means = inner.summary.query("metric == @metric").set_index("method")["mean"]
    winner = inner.method(getattr(means, best)())
    assert means.nunique() > 2
    assert dict(results.tuned[["parameter", "value"]].to_numpy()) == winner.options
    assert results.curves["value"].equals(compared(data, [winner])[0].curves["value"])


def test_changing_test_rows_changes_no_choice():
    data, methods = awkward_set(0), [mlfs.Tuned("wfrfs", GRID), search()]
    other = replace(data, test=awkward_set(1).test)
    first, second = (compared(one, methods)[0] for one in (data, other))
    assert len(first.tuned) == 3 and first.tuned.equals(second.tuned)
    assert first.rankings.equals(second.rankings) and not first.curves.equals(second.curves)


def search(selector=None):
    steps = MinMaxScaler(), selector or mlfs.WFRFS(2), KNeighborsClassifier(3)
    pipeline = make_pipeline(*steps)
    return GridSearchCV(pipeline, {f"{pipeline.steps[1][0]}__n_bins": [2, 5]}, cv=2)


def test_a_grid_search_ranks_with_its_best_parameters():
    X, Y = planted(0)
    data = mlfs.load(X, Y)
    results, _ = compared(data, [search()], max_k=5)
    train = mlfs.split(data)[0]
    best = search().fit(train.values, train.Y).best_params_
    assert dict(results.tuned[["parameter", "value"]].to_numpy()) == best
    alone = mlfs.WFRFS(5, n_bins=best["wfrfs__n_bins"]).fit(train.values, train.Y)
    assert results.rankings["index"].tolist() == alone.selected_.tolist()


@pytest.mark.parametrize("key", ["groups", "time"])
@pytest.mark.parametrize("tuned", [lambda spy: mlfs.Tuned(spy, {"n_bins": [2]}), search])
def test_inner_splits_keep_groups_and_time(key, tuned):
    seen = []

    class Spy(mlfs.WFRFS):
        def _select(self, problem, k):
            column = problem.columns.dense(0)
            seen.append(np.unique(column, return_counts=True)[1].tolist())
            return super()._select(problem, k)

    # The first feature tells a row's group or moment, each of which has 5 + its number of rows.
    keys = np.random.default_rng(0).permutation(np.repeat(np.arange(12), 5 + np.arange(12)))
    X, Y = planted(0, len(keys))
    data = mlfs.load(np.c_[keys, X], Y)
    data = replace(data, train=replace(data.train, **{key: keys}))
    assert compared(data, [tuned(Spy(2))], max_k=2, errors="raise")[0].is_complete
    assert len(seen) > 2 and len(seen[0]) < len(seen[-1])
    for counts in seen:
        assert counts == sorted(set(counts) & set(range(5, 17)))
        assert key == "groups" or counts == list(range(5, 5 + len(counts)))


def test_a_setting_that_cannot_run_loses():
    results, _ = compared(mlfs.load("counts"), [mlfs.Tuned("ppt-mi", {"min_rows": [9999, 2]})])
    assert results.tuned["value"].tolist() == [2]
    results, _ = compared(mlfs.load("counts"), [mlfs.Tuned("ppt-mi", {"min_rows": [9999]})])
    assert "leaves no rows" in results.failures["reason"][0]


@pytest.mark.parametrize("name", [name for name in METHODS if name != "random"])
def test_every_method_with_parameters_has_a_usual_grid(name):
    if options_of(METHODS[name]):
        assert mlfs.Tuned(name).grid == usual_grid(name) != {}
    else:
        with pytest.raises(mlfs.InputError, match="no usual grid"):
            mlfs.Tuned(name)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mlfs.Tuned("mifs", {"delta": [1]}), "no option"),
        (lambda: mlfs.Tuned("mifs", {"gamma": [-1]}), "gamma must be"),
        (lambda: mlfs.Tuned("mifs", {"gamma": []}), "at least one value"),
        (lambda: mlfs.Tuned("mifs", metric="f2"), "no metric"),
        (lambda: mlfs.Tuned(mlfs.Ranking("mine", [0])), "no parameters"),
        (lambda: mlfs.sweep("mifs", gamma=range(99), beta=range(99)), "9,801 settings"),
    ],
)
def test_a_bad_grid_is_refused_at_once(call, message):
    with pytest.raises(mlfs.InputError, match=message):
        call()


def test_a_sweep_names_every_combination_and_may_stand_in_a_list():
    methods = ["d2f", mlfs.sweep("wfrfs:n_bins=4", focus=np.array([0, 1]))]
    results, _ = compared(awkward_set(0), methods, max_k=1)
    assert results.methods == ["d2f", "wfrfs:focus=0:n_bins=4", "wfrfs:focus=1:n_bins=4"]
