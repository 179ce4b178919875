import numpy as np
import pytest
from scipy import sparse

from mlfs.information import column_layout, recoding
from mlfs.information.binning import Binning
from mlfs.information.column_layout import columns_of, stack


def gappy(layout):
    random = np.random.default_rng(0)
    X = random.choice([-2, 0.5, 1, 3, np.nan], (40, 30))
    return columns_of(layout(np.where(random.random(X.shape) < np.linspace(0, 1, 30), X, 0)))


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("entries_at_once", [50, 10**6])
def test_runs_of_columns_come_out_as_single_ones_do(layout, entries_at_once, monkeypatch):
    monkeypatch.setattr(recoding, "_ENTRIES_AT_ONCE", entries_at_once)
    given, keeps_zero = gappy(layout), np.arange(30) % 7 != 3

    def of_entries(values, column):
        return np.where(values > 0, values * column, 0)

    def of_column(values, j):
        return [of_entries(values, j)] if keeps_zero[j] else [values + 1, values]

    found = recoding.recoded(given, keeps_zero, of_entries, of_column)
    expected = stack((out for j in range(30) for out in of_column(given.dense(j), j)), 40)
    np.testing.assert_equal(found, expected)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("n_bins", [2, 3, 6])
def test_the_kernels_bin_as_numpy_does(layout, n_bins, monkeypatch):
    given = gappy(layout)

    def binned():
        binning = Binning.fit(given, np.zeros(30, bool), n_bins)
        codes = np.array([binning.variables(given).codes(j) for j in range(30)])
        return binning.cuts, codes[:, None] == codes[:, :, None]

    plainly = binned()
    monkeypatch.setattr(column_layout, "MOST_PLAIN_CELLS", -1)
    np.testing.assert_equal(binned(), plainly)
