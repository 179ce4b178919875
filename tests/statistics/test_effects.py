import json
from itertools import combinations_with_replacement

import baycomp
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mlfs
from mlfs.statistics.effects import confidence, hodges_lehmann
from mlfs.statistics.hypotheses import corrected_t


def pair(leads, **options):
    table = pd.DataFrame({"a": 0.5 + np.array(leads), "b": 0.5})
    return mlfs.significance(table, **{"higher_is_better": True, "control": "a", **options})


@pytest.mark.parametrize(("shift", "rope"), [(0.01, 0.01), (-0.004, 0.005), (0.0, 0.02)])
def test_the_bayesian_test_is_baycomps(shift, rope):
    leads = np.random.default_rng(3).normal(shift, 0.02, 12)
    expected = baycomp.two_on_multiple(leads, 0 * leads, rope, nsamples=10_000, random_state=1)
    chances = ["p_better", "p_equivalent", "p_worse"]
    assert pair(leads, rope=rope).effects.loc[0, chances].tolist() == pytest.approx(
        expected, abs=0.02
    )
    turned = pair(leads, rope=rope, higher_is_better=False).effects.loc[0, chances]
    assert turned.tolist() == pytest.approx(expected[::-1], abs=0.02)


def test_the_interval_holds_the_shifts_that_wilcoxons_test_accepts():
    leads = np.random.default_rng(0).normal(0.3, 1, 11)
    lead, low, high = hodges_lehmann(leads, 0.05)
    assert lead == np.median([(a + b) / 2 for a, b in combinations_with_replacement(leads, 2)])
    for inside, outside in (low + 1e-9, low - 1e-9), (high - 1e-9, high + 1e-9):
        assert (
            stats.wilcoxon(leads - outside).pvalue <= 0.05 < stats.wilcoxon(leads - inside).pvalue
        )


def test_few_sets_give_the_widest_interval_with_its_true_level():
    assert hodges_lehmann(np.array([3.0, 1, 2, 7]), 0.05)[1:] == (1, 7)
    assert confidence(4, 0.05) == 1 - 2 / 2**4 and confidence(6, 0.05) == 0.95


def test_the_interval_for_many_sets_is_close_to_the_normal_one():
    leads = np.random.default_rng(0).normal(0, 1, 400)
    _, low, high = hodges_lehmann(leads, 0.05)
    assert high - low == pytest.approx(2 * 1.96 / 20, rel=0.1)


def test_not_significant_is_not_as_good_as():
    signs = np.resize([1, -1], 12) * np.linspace(1, 2, 12)
    close, wild = (pair(signs * size, rope=0.01) for size in (0.001, 0.1))
    assert not close.rejects and not wild.rejects
    assert "a is as good as b" in close.practical_conclusion
    assert "do not show" in wild.practical_conclusion


def test_the_usual_rope_follows_the_scale_of_the_scores(cli):
    assert [pair(np.zeros(5) + lead).rope for lead in (0, 160)] == [0.005, 0.8]
    words = "significance", "published", "--metric", "macro_f1", "--rope"
    found = json.loads(cli(*words, 0.5, "--json"))
    assert found["rope"] == 0.5 and all(e["p_equivalent"] > 0.99 for e in found["effects"])
    assert "--rope must be" in cli(*words, -1, status=2)


def test_the_corrected_t_test_is_baycomps_correlated_one():
    leads = np.random.default_rng(1).normal(0.01, 0.02, 10)
    # baycomp takes ten scores as ten folds, so test rows are a ninth of training rows.
    one_sided = min(baycomp.two_on_single(leads, 0 * leads))
    columns = np.column_stack([leads, 0 * leads, 0 * leads + 0.5])
    assert corrected_t(columns, 1 / 9) == pytest.approx([2 * one_sided, 1, 0])
