"""WFRFS's dial, against its definition written out."""

import numpy as np
import plain
import pytest
from made_up import awkward_set

import mlfs


@pytest.mark.parametrize("focus", [0, 0.5, 1, 8])
def test_each_score_follows_the_definition(focus):
    rows = awkward_set(1).train
    F = [plain.bins(c, 3, n) for c, n in zip(rows.values.T, rows.nominal, strict=True)]
    L = [y for y in rows.Y.T if y.min() < y.max()]
    selector = mlfs.WFRFS(4, focus=focus).fit_rows(rows)
    for step in 1, 2, 3:
        f, S = F[selector.selected_[step]], [F[s] for s in selector.selected_[:step]]
        R = np.array([plain.ratio(y, S) for y in L])
        u = (R / R.mean()) ** focus
        relevancy = (R.mean() * u / u.mean()) @ [plain.mi(f, y) for y in L]
        assert selector.selected_scores_[step] == pytest.approx(relevancy - plain.red(f, S))


def test_equal_weights_pick_the_clouds_and_a_huge_focus_stays_finite():
    rows = mlfs.load("teaching").train
    assert mlfs.WFRFS(2, focus=0).fit_rows(rows).selected_.tolist() == [0, 2]
    assert np.isfinite(mlfs.WFRFS(5, focus=1e6).fit_rows(rows).selected_scores_).all()
    with pytest.raises(mlfs.InputError, match="focus must be"):
        mlfs.WFRFS(focus=-1).fit_rows(rows)


def test_labels_that_are_all_fully_explained_have_no_weight():
    X, Y = [[0, 0], [0, 0], [1, 1], [1, 1]], [[0], [0], [1], [1]]
    assert mlfs.WFRFS(2, focus=3).fit(X, Y).selected_scores_.tolist() == [1, -1]
