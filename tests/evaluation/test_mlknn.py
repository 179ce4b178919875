import numpy as np
import pytest
from made_up import planted
from skmultilearn.adapt import MLkNN

from mlfs.evaluation.classifiers import mlknn
from mlfs.information.column_layout import stack
from mlfs.information.nearest import Search


def test_mlknn_is_scikit_multilearns_on_data_without_ties():
    X, Y = planted(0, n_rows=150)
    train, test, widths = X[:100], X[100:], np.array([5, 12, 30])
    queries = stack(test.T, 50)
    search = Search.of(stack(train.T, 100), widths, queries)
    model = mlknn.fit(search, Y[:100], as_skmultilearn=True)
    votes = Y[search.nearest(queries.row_entries(), np.arange(50), 10)].sum(axis=2)
    for step, k in enumerate(widths):
        oracle = MLkNN(k=10).fit(train[:, :k], Y[:100])
        ours = model.predictions[step, np.arange(3), votes[:, step]]
        assert (ours == oracle.predict(test[:, :k]).toarray()).all()
    # Told to skip each row's first neighbour, it fits Zhang and Zhou's counts and normalises.
    standard = mlknn.fit(search, Y[:100], as_skmultilearn=False)
    oracle = MLkNN(k=10, ignore_first_neighbours=1).fit(train, Y[:100])
    oracle.ignore_first_neighbours = 0
    posterior = standard.scores[-1, np.arange(3), votes[:, -1]]
    assert posterior == pytest.approx(oracle.predict_proba(test).toarray())
