"""Both solvers against liblinear, run to convergence."""

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from mlfs.evaluation.classifiers.svm import counts
from mlfs.evaluation.protocols import View
from mlfs.information.column_layout import stack
from mlfs.information.known import signs_of

KINDS = ["separable", "repeated rows", "copies and zeros", "wide"]


def made_up(kind, random):
    if kind == "separable":
        X = random.random((240, 12))
        return X, X[:, 2] > 0.5
    if kind == "repeated rows":
        X = (random.random((800, 25)) < 0.05) * random.integers(1, 3, (800, 25)) * 1.0
        return X, random.random(800) < 0.03 + 0.4 * X[:, 1]
    if kind == "copies and zeros":
        X = np.column_stack([np.zeros(100), random.random((100, 3)).repeat(3, axis=1)])
        return X, random.random(100) < X[:, 1]
    return random.normal(size=(12, 15)) * 5, np.arange(12) % 6 < 1


def predicted(train, y, test, widths):
    """Steps x test rows. Each row is the only true one of its own copy of the label."""
    view = View(stack(train.T, len(train)), stack(test.T, len(test)), widths)
    copies = signs_of(np.tile(y[:, None], len(test)))
    svms = counts.Svms(view, copies, signs_of(np.eye(len(test))))
    svms.counts(len(widths) // 2)
    return svms.counts(len(widths))[0].astype(bool)


@pytest.mark.parametrize("most_on_a_path", [0, 99], ids=["batch", "path"])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_predictions_are_linear_svcs_even_next_to_the_boundary(
    kind, seed, most_on_a_path, monkeypatch
):
    monkeypatch.setattr(counts, "MOST_COLUMNS_ON_A_PATH", most_on_a_path)
    X, y = made_up(kind, np.random.default_rng(seed))
    (train, test), y = np.split(X, 2), y[: len(y) // 2]
    widths = np.arange(1, X.shape[1] + 1)
    exact = {"dual": True, "tol": 1e-10, "max_iter": 10**6, "random_state": 0}
    models = [LinearSVC(**exact).fit(train[:, :k], y) for k in widths]
    # Moved along the normal to just either side of the last boundary, rows pin the weights down.
    normal, test = models[-1].coef_[0], test[:20]
    gaps = np.resize([1e-5, -1e-5], len(test)) - models[-1].decision_function(test)
    for rows in test, test + np.outer(gaps / (normal @ normal), normal):
        expected = [
            model.decision_function(rows[:, : model.n_features_in_]) > 1e-6 for model in models
        ]
        assert predicted(train, y, rows, widths).tolist() == np.array(expected).tolist()
