import numpy as np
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
