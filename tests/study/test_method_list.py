"""Whatever enters a comparison is run as given, under a name that tells it apart."""

import numpy as np
import pytest
from made_up import awkward_set, compared, planted
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import SelectFromModel, SelectKBest, chi2, f_classif

import mlfs
from mlfs.selection.registry import title_of
from mlfs.study.method_list import methods_of


class Mine(mlfs.GreedySelector):
    def __init__(self, beta=1, **inherited):
        super().__init__(**inherited)
        self.beta = beta

    def terms(self, info, S):
        return {"relevancy": info.total_relevance, "cost": -self.beta * S.sum(info.redundancy)}


def picks(results):
    by_method = results.rankings.groupby(["method", "fold"], sort=False)["index"]
    return [rows.tolist() for _, rows in by_method]


@pytest.mark.parametrize("name", ["MIFS", "D2F", "d2f", "PPT+MI"])
def test_a_ranking_named_like_a_method_keeps_its_own_scores(name):
    results, _ = compared(awkward_set(0), ["d2f", mlfs.Ranking(name, [7, 0, 2, 6])])
    assert [title_of(method) for method in results.methods] == ["D2F", f"{name} (ranking)"]
    assert picks(results)[1] == [7, 0, 2, 6]


def test_different_rankings_of_one_name_are_numbered():
    rankings = [mlfs.Ranking(name, [i]) for i, name in enumerate(["a", "a", "a (2)"])]
    assert [method.name for method in methods_of(rankings)] == ["a", "a (3)", "a (2)"]


def test_objects_take_the_comparisons_bins_unless_they_set_their_own():
    methods = {"name": "wfrfs", "object": mlfs.WFRFS(), "own": mlfs.WFRFS(n_bins=2)}
    results, _ = compared(mlfs.load("counts"), methods, n_bins=10, max_k=8)
    train = results.study.datasets[0].train
    ten, two = (mlfs.WFRFS(8, n_bins=n).fit(train.X, train.Y).selected_.tolist() for n in (10, 2))
    assert picks(results) == [ten, ten, two] and ten != two
    assert len(results.notes) == 1 and '"n_bins=10"' in results.notes[0]


def test_forced_picks_are_part_of_the_name():
    methods = ["wfrfs", mlfs.WFRFS(force=[2, 0]), mlfs.WFRFS(force={2: "key"}, exclude=1)]
    results, _ = compared(awkward_set(0), methods)
    assert results.methods == ["wfrfs", "wfrfs:force=2+0", "wfrfs:exclude=1:force=key@2"]
    assert picks(results)[1][:2] == [2, 0] and picks(results)[2][1] == 7


def test_a_subclass_keeps_its_parameters():
    data, changed_later = awkward_set(0), Mine()
    changed_later.beta = -3
    given = [Mine(beta=0), Mine(beta=5), changed_later]
    results, _ = compared(data, given)
    assert results.methods == ["Mine:beta=0", "Mine:beta=5", "Mine:beta=-3"]
    alone = [Mine(m.beta, n_features_to_select=4).fit_rows(data.train).selected_ for m in given]
    assert picks(results) == [found.tolist() for found in alone]
    assert picks(results)[0] != picks(results)[1]
    assert compared(data, [Mine(beta=5)])[0].methods == ["Mine"]


def test_a_wrapper_sees_nominal_features_and_one_for_arrays_still_runs():
    class Wrapper(BaseEstimator):
        def fit(self, X, y):
            self.selected_ = mlfs.WFRFS(4).fit(X, y).selected_
            return self

    class ForArrays(BaseEstimator):
        def fit(self, X, y):
            self.scores_ = np.array([X[:, j].var() for j in range(X.shape[1])])
            return self

    data = mlfs.load("survey")
    rows = data.train
    whole = np.flatnonzero(~np.isnan(rows.values).any(axis=1))
    data = mlfs.Dataset("survey", rows.take(whole[::2]), rows.take(whole[1::2]), data.label_names)
    results, _ = compared(data, ["wfrfs", Wrapper(), ForArrays()])
    as_numbers = mlfs.WFRFS(4).fit(data.train.values, data.train.Y).selected_.tolist()
    assert results.failures.empty
    assert picks(results)[0] == picks(results)[1] != as_numbers


@pytest.mark.parametrize("seed", [0, 7, None])
def test_a_random_selection_differs_in_every_fold_and_can_be_repeated(seed):
    first, again = (
        picks(compared(awkward_set(0), [mlfs.RandomSelector(random_state=seed)], folds=3)[0])
        for _ in range(2)
    )
    assert first == again and len(set(map(tuple, first))) == 3


def test_scikit_learn_objects_are_told_apart_and_seeded():
    methods = [SelectKBest(chi2), SelectKBest(f_classif)]
    names = ["SelectKBest:score_func=chi2", "SelectKBest:score_func=f_classif"]
    assert [method.name for method in methods_of(methods)] == names
    data, trees = mlfs.load(*planted(0)), [SelectFromModel(ExtraTreesClassifier(2))]
    first, again = (picks(compared(data, trees, max_k=9)[0]) for _ in range(2))
    assert first == again


def test_a_failure_is_recorded_or_raised_with_its_traceback():
    class Broken(mlfs.GreedySelector):
        def terms(self, info, S):
            return {"oops": 1 / len(S)}

    results, _ = compared(awkward_set(0), [Broken(), "wfrfs"])
    assert results.failures["reason"].tolist() == ["ZeroDivisionError: division by zero"]
    with pytest.raises(ZeroDivisionError) as caught:
        compared(awkward_set(0), [Broken(), "wfrfs"], errors="raise", n_jobs=1)
    assert caught.traceback[-1].name == "terms"
    assert caught.value.__notes__ == ["In Broken on songs, fold 0."]
