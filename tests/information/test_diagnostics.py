import numpy as np
import pandas as pd
import pytest
from made_up import awkward_set

import mlfs
from mlfs.information.diagnostics import BinnedData


@pytest.mark.parametrize("is_sparse", [False, True])
def test_cautions_name_what_will_mislead(is_sparse):
    cautions = {c.kind: c.text for c in BinnedData(awkward_set(0, is_sparse=is_sparse)).cautions}
    assert '"constant"' in cautions["constant"]
    assert '"with gaps", "key"' in cautions["missing"]
    assert "überraschend" in cautions["rare"]
    assert "crowded" not in cautions


def test_equal_frequency_bins_cure_a_crowded_feature():
    data = mlfs.load(np.r_[1:100, 1e6][:, None], labels=np.arange(200).reshape(100, 2) % 3 == 0)
    assert [caution.kind for caution in BinnedData(data).cautions] == ["crowded"]
    assert BinnedData(data, strategy="frequency").cautions == []


def bins_of(values, **binning):
    table = pd.DataFrame({"x": values, "y": np.arange(len(values)) % 2})
    return BinnedData(mlfs.load(table, labels="y"), **binning)


@pytest.mark.parametrize("strategy", ["width", "frequency"])
@pytest.mark.parametrize(
    "values",
    [
        np.repeat(np.arange(2019, 2024), 18),
        52.52 + np.arange(40) / 10_000,
        100_000 + np.arange(40) / 2,
        np.arange(-20, 20) * 1e-9,
        np.arange(10) / 10,
    ],
    ids=["years", "latitudes", "large", "tiny", "on the edge"],
)
def test_a_bins_name_is_true_of_exactly_its_rows(values, strategy):
    for name, size in bins_of(values, strategy=strategy).bin_sizes(0).items():
        interval = name.replace("below", "-inf to").replace("and up", "to inf")
        low, high = map(float, interval.split(" to "))
        assert ((low <= values) & (values < high)).sum() == size
        assert "e+" not in name
        assert len(name) < 26


def test_dates_are_named_as_dates():
    binned = bins_of(pd.date_range("2024-03-01", periods=11).append(pd.DatetimeIndex([None])))
    assert binned.bin_sizes(0).to_dict() == {
        "before 2024-03-05": 4,
        "2024-03-05 to 2024-03-08": 3,
        "2024-03-08 and later": 4,
        "missing": 1,
    }


def test_values_that_keep_a_bin_each_are_not_rounded_together():
    assert list(bins_of([1234567, 1234568] * 3).bin_sizes(0).index) == ["1234567", "1234568"]
