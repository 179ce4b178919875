import io

import pandas as pd
import pytest

from mlfs.explanation.walk import Walk
from mlfs.export import recipes


def test_recipes_of_a_walk_and_a_data_set(hostile_set, run_recipe):
    walk = Walk(hostile_set, "d2f", 4, "frequency", {2: 1})
    printed, names = run_recipe(recipes.walk_recipe(walk))
    assert pd.read_csv(io.StringIO(printed))["score"].tolist() == pytest.approx(
        walk.trace.scores.tolist()
    )
    assert names["selector"].selected_scores_.tolist() == walk.trace.scores.tolist()
    printed, names = run_recipe(recipes.info_recipe(hostile_set))
    assert "b,c" in printed and names["data"].checksum == hostile_set.checksum
