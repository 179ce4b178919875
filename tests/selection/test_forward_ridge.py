"""Forward ridge against refitting a ridge regression for every candidate."""

import numpy as np
import plain
import pytest
from made_up import awkward_rows

import mlfs


def errors(blocks, Y, features, alpha, balance):
    """Each label's penalised squared error with these features."""
    X = np.hstack([np.zeros((len(Y), 1)), *(blocks[f] for f in features)])
    X, T = X - X.mean(axis=0), Y - Y.mean(axis=0)
    W = np.linalg.solve(X.T @ X + alpha * np.eye(X.shape[1]), X.T @ T)
    weights = [variance**-balance if variance else 0 for variance in Y.var(axis=0)]
    return (((T - X @ W) ** 2).sum(axis=0) + alpha * (W**2).sum(axis=0)) * weights


# Nine rows are fewer than the columns.
@pytest.mark.parametrize(
    ("n_rows", "alpha", "balance", "force"),
    [(80, 1.0, 0.5, []), (50, 10.0, 1.0, [7]), (120, 0.01, 0.0, [5, 1]), (9, 1.0, 0.5, [7])],
)
def test_picks_gains_and_shares_left_are_those_of_refitting(n_rows, alpha, balance, force):
    rows = awkward_rows(n_rows, n_rows)
    blocks = plain.blocks(rows.values, rows.nominal)
    selector = mlfs.ForwardRidge(8, alpha=alpha, balance=balance, force=force).fit(rows.X, rows.Y)
    picks, trace = selector.selected_.tolist(), selector.trace_

    def error(features):
        return errors(blocks, rows.Y, features, alpha, balance)

    for step, gains in enumerate(selector.gains_by_label(rows)):
        S, still_open = picks[:step], picks[step:]
        expected = np.array([error(S) - error([*S, f]) for f in still_open])
        assert gains[still_open] == pytest.approx(expected, abs=1e-8)
        assert trace.scores_at(step)[still_open] == pytest.approx(expected.sum(axis=1), abs=1e-8)
        assert trace.left[step] * error([]) == pytest.approx(error(picks[: step + 1]))
        if step >= len(force):
            assert expected.sum(axis=1).round(9).argmax() == 0
    assert step == 7
    assert picks[: len(force)] == force
    assert trace.to_frame()["left(0)"].tolist() == trace.left[:, 0].tolist()
