import numpy as np
import plain
import pytest
from made_up import awkward_rows
from scipy import sparse
from sklearn.metrics import mutual_info_score

import mlfs
from mlfs.information.binning import Binning
from mlfs.information.column_layout import columns_of
from mlfs.information.measures import Information


def codes(train, values=None, nominal=False, **options):
    column = np.array(train, float)
    binning = Binning.fit(columns_of(column[:, None]), [nominal], **options)
    return binning.codes(column if values is None else np.array(values, float), 0).tolist()


def test_a_value_on_an_edge_goes_to_the_upper_bin():
    assert codes([0, 1, 2, 3]) == [0, 1, 2, 2]
    assert codes([0.1, 0.3, 0.5, 0.7]) == [0, 1, 2, 2]


def test_values_outside_the_range_go_to_the_end_bins():
    assert codes([0, 1, 2, 3], [-9, 9]) == [0, 2]


def test_few_values_and_nominal_features_keep_their_categories():
    assert codes([0, 1, 100]) == [0, 1, 2]
    assert codes([0, 1, 2, 3, 4], nominal=True) == [0, 1, 2, 3, 4]


def test_missing_is_a_category_of_its_own():
    assert codes([0, 1, 2, 3, np.nan]) == [0, 1, 2, 2, 3]


def test_equal_frequency_bins_survive_one_very_common_value():
    assert codes([1, 2, 3, 4, 5, 600], strategy="frequency") == [0, 0, 1, 1, 2, 2]
    assert codes([0] * 20 + [1, 2, 3, 40], strategy="frequency") == [0] * 20 + [1, 1, 2, 2]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_packed_counts_give_scikit_learns_mutual_information(seed, layout):
    rows, n_bins = awkward_rows(seed, n_rows=(63, 64, 65, 128, 129, 200)[seed]), 2 + seed
    columns = columns_of(layout(rows.values))
    info = Information(Binning.fit(columns, rows.nominal, n_bins).variables(columns), rows.Y)
    binned = [plain.bins(c, n_bins, n) for c, n in zip(rows.values.T, rows.nominal, strict=True)]
    expected = [
        [mutual_info_score(f, g) / np.log(2) for g in [*rows.Y.T, binned[7]]] for f in binned
    ]
    assert np.column_stack([info.relevance, info.redundancy(7)]) == pytest.approx(
        np.array(expected), abs=1e-12
    )


def test_the_teaching_set_on_paper():
    data = mlfs.load("teaching")
    selector = mlfs.WFRFS(2).fit(data.train.X, data.train.Y)
    h = lambda p: -p * np.log2(p) - (1 - p) * np.log2(1 - p)  # noqa: E731
    # The forecast is wrong about the umbrella on 1 day in 8. Frost is wrong about the coat on
    # 1 day in 4, and differs from the forecast on 3 days in 8.
    assert selector.selected_scores_ == pytest.approx(
        [1 - h(1 / 8), (1 - h(1 / 4)) - (1 - h(3 / 8))]
    )
    assert selector.trace_.relevancy_ratio[0] == pytest.approx([h(1 / 8), 1])
    assert selector.selected_.tolist() == [0, 3]
    assert mlfs.WFRFSStatic(2).fit(data.train.X, data.train.Y).selected_.tolist() == [0, 2]
