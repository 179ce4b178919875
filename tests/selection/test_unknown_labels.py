"""Each label counts on the rows where it is known. test_criteria.py has the greedy criteria."""

from dataclasses import replace

import numpy as np
import plain
import plain_rivals
import pytest
from made_up import awkward_rows, partly_known

import mlfs
from mlfs.data.dataset import Rows
from mlfs.data.feature import Feature
from mlfs.selection.registry import METHODS

BY_LABEL = [name for name, selector in METHODS.items() if selector.takes_unknown_labels]


def fitted(method, rows, k=3):
    return mlfs.make_selector(method, n_features_to_select=k).fit_rows(rows)


def unit_rows(seed=0, n_rows=80):
    """Every feature spans 0 to 1 on any label's known rows, so that no subset is scaled anew."""
    random = np.random.default_rng(seed)
    X = np.r_[np.zeros((1, 6)), np.ones((1, 6)), random.random((n_rows - 2, 6))]
    Y = (X[:, :4] + 0.3 * random.normal(size=(n_rows, 4)) > 0.5).astype(int)
    rows = partly_known(Rows(X, Y, tuple(Feature(f"x{j}") for j in range(6))), seed)
    rows.Y[:2] = Y[:2]
    return rows


def each_label(rows):
    for y in rows.Y.T:
        known = ~np.isnan(y)
        yield Rows(rows.values[known], y[known, None].astype(int), rows.features)


@pytest.mark.parametrize("method", ["br-mi", "br-relieff"])
def test_a_mean_over_labels_is_the_mean_of_each_on_its_rows(method):
    rows = unit_rows()
    alone = [fitted(method, known).scores_ for known in each_label(rows)]
    assert fitted(method, rows).scores_ == pytest.approx(np.mean(alone, axis=0))


def test_forward_ridge_gains_what_a_regression_of_each_label_on_its_rows_gains():
    rows = unit_rows()

    def error(picks):
        total = 0
        for known in each_label(rows):
            X, y = known.values[:, picks], known.Y[:, 0] - known.Y.mean()
            X = X - X.mean(axis=0)
            w = np.linalg.solve(X.T @ X + np.eye(len(picks)), X.T @ y)
            total += (((y - X @ w) ** 2).sum() + w @ w) / y.std()
        return total

    picks, gains = plain.greedy(lambda f, S: error(S) - error([*S, f]), [False] * 6, 5)
    selector = fitted("forward-ridge", rows, 5)
    assert selector.selected_.tolist() == picks
    assert selector.selected_scores_ == pytest.approx(gains)
    assert selector.trace_.relevance.argmax(axis=0).tolist() == [0, 1, 2, 3]


def test_tables_by_label_take_each_column_from_its_rows():
    rows = unit_rows()
    parts = [(known.values, known.Y[:, 0]) for known in each_label(rows)]
    B = np.column_stack([np.linalg.solve(X.T @ X + 10 * np.eye(6), X.T @ y) for X, y in parts])
    V = B / np.linalg.norm(B, axis=0) * [plain.H(y) for _, y in parts]
    best, worst = (np.linalg.norm(V - end, axis=1) for end in (V.max(axis=0), V.min(axis=0)))
    assert fitted("mfs-mcdm", rows).scores_ == pytest.approx(worst / (best + worst))
    C = np.column_stack([np.corrcoef(X.T, y)[-1, :-1] for X, y in parts])
    links = plain_rivals.norm(C[:, None] - C, axis=2)
    rank = np.linalg.solve(np.eye(6) - 0.85 * links / links.sum(axis=0), np.full(6, 0.15 / 6))
    assert fitted("mgfs", rows).scores_ == pytest.approx(rank)


@pytest.mark.parametrize("method", BY_LABEL)
def test_who_was_tested_is_no_evidence_and_a_label_never_known_changes_nothing(method):
    random = np.random.default_rng(0)
    X = random.random((400, 4))
    X[:, 0] = X[:, 0] > 0.6
    Y = np.where(X[:, [0]] == 1, X[:, [2]] + 0.2 * random.normal(size=(400, 2)) > 0.2, np.nan)
    features = tuple(Feature(f"x{j}") for j in range(4))
    rows = Rows(X, Y, features)
    wider = fitted(method, replace(rows, Y=np.c_[Y, np.full(400, np.nan)]))
    assert np.isfinite(wider.selected_scores_).all()
    if method not in ("random", "pmfs"):
        assert fitted(method, rows).selected_[0] == wider.selected_[0] == 2


@pytest.mark.parametrize("method", [name for name in METHODS if name not in BY_LABEL])
def test_a_method_that_needs_whole_label_sets_says_so(method):
    rows = partly_known(awkward_rows(0, 50))
    n_incomplete = np.isnan(rows.Y).any(axis=1).sum()
    with pytest.raises(mlfs.MethodError, match=f"{n_incomplete} of the 50 rows have an unknown"):
        fitted(method, rows)
