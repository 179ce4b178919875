"""What the stepper shows equals the trace, and the trace equals the formula."""

import re

import numpy as np
import plain
import pytest
from made_up import awkward_set

import mlfs
from mlfs.explanation.narration import narrate
from mlfs.explanation.payoff import payoff_of
from mlfs.explanation.walk import Walk
from mlfs.plots import candidates, weights
from mlfs.selection.registry import greedy_methods
from mlfs.ui.stepper.why import equation


@pytest.fixture(params=[{}, {2: 2}], ids=["free", "forced"])
def walk(request):
    return Walk(awkward_set(1), force=request.param)


def plain_terms(walk, step):
    rows = walk.data.train
    F = [plain.bins(c, 3, n) for c, n in zip(rows.values.T, rows.nominal, strict=True)]
    return F, [F[s] for s in walk.trace.selected[:step]], list(rows.Y.T)


@pytest.mark.parametrize("step", [1, 2, 5])
def test_the_weights_figure(walk, step):
    _, S, L = plain_terms(walk, step)
    labels = walk.leading_labels(12)
    R = np.array([plain.ratio(L[label], S) for label in labels])
    latest = [plain.mi(S[-1], L[label]) / plain.H(L[label]) for label in labels]
    assert sorted(labels) == [0, 1, 2]
    for view, expected in {
        "raw": R,
        "share": R / step,
        "relative": R / R.mean(),
        "latest": latest,
    }.items():
        now, before = (weights.ratios(walk, at, view, labels) for at in (step, step - 1))
        assert now.data[0].x + now.data[0].base == pytest.approx(expected)
        assert now.data[1].x == pytest.approx(before.data[0].x + before.data[0].base)
        assert (now.layout.xaxis, now.layout.yaxis) == (before.layout.xaxis, before.layout.yaxis)
        assert [text.split()[-1] for text in now.layout.yaxis2.ticktext] == [f"{r:.2f}" for r in R]
        assert weights.history_map(walk, step, view, labels).data[0].z[:, step] == pytest.approx(
            expected
        )
        assert [
            line.y[step] for line in weights.history_lines(walk, step, view, labels).data
        ] == pytest.approx(expected)


@pytest.mark.parametrize("step", [0, 1, 4])
def test_the_candidates_figure_and_the_breakdown(walk, step):
    F, S, L = plain_terms(walk, step)
    features = walk.candidates(step, 3)
    bars, marks = candidates.candidates(walk, step, features, [1]).data
    assert marks.x == pytest.approx([plain.wfrfs(F[f], S, L) for f in features])
    for place, f in enumerate(features):
        products = [(plain.ratio(y, S) if S else 1) * plain.mi(F[f], y) for y in L]
        others = sorted(products[:1] + products[2:], reverse=True)
        stack = [products[1], *others, 0, -plain.red(F[f], S)]
        assert bars.x[place::3] == pytest.approx(stack, abs=1e-12)
        found = walk.breakdown(step, f)
        assert found.by_label["product"].sort_index().tolist() == pytest.approx(products)
        assert found.by_selected["information"].to_dict() == pytest.approx(
            {s: plain.mi(F[f], F[s]) for s in walk.trace.selected[:step]}
        )
        written = equation(walk, step, found)
        assert (
            rf"\mathbf{{{marks.x[place]:z.3f}}}" in written
            and f"relevancy {sum(products):.3f}" in written
        )
        counts = walk.binned.count_table(f, 0).to_numpy()
        assert sorted(counts.tolist()) == sorted(
            [((F[f] == v) & (L[0] == y)).sum() for y in (0, 1)] for v in set(F[f])
        )


@pytest.mark.parametrize("method", greedy_methods())
def test_every_greedy_method_shows_its_own_terms(method):
    walk = Walk(awkward_set(2), method)
    for step in range(walk.n_steps):
        features = walk.candidates(step, 4)
        bars, marks = candidates.candidates(walk, step, features, [0]).data
        assert bars.x.reshape(-1, len(features)).sum(axis=0) == pytest.approx(marks.x)
        assert marks.x[0] == pytest.approx(walk.selector.selected_scores_[step])
        assert walk.data.feature_names[walk.pick(step)] in narrate(walk, step)
        assert all(
            name in equation(walk, max(step, 1), walk.breakdown(step, features[0]))
            for name in walk.trace.terms
        )


def test_a_hidden_step_gives_nothing_away():
    walk = Walk(mlfs.load("teaching"))
    assert re.search(
        r"46% of umbrella.*frost.*equal weights would pick dark clouds", narrate(walk, 1)
    )
    assert "frost" not in narrate(walk, 1, reveal=False)
    assert set(
        candidates.candidates(walk, 1, [2, 3], [0, 1], reveal=False).layout.yaxis2.ticktext
    ) == {"?"}


@pytest.mark.parametrize(
    ("name", "k", "changed"),
    [
        ("emotions", 14, 0),
        ("yeast", 20, 0),
        ("scene", 58, 28),
        ("medical", 246, 78),
        ("entertain", 128, 45),
    ],
)
def test_how_often_the_weight_matters_on_real_data(name, k, changed, benchmark_set):
    assert sum(step < k for step in Walk(benchmark_set(name)).changed_steps) == changed


def test_zooming_narrows_the_axis_but_cuts_off_no_bar():
    walk = Walk(mlfs.load("topics"))
    for step in 0, 1, 31, 32, 48:
        whole, zoomed = (
            weights.ratios(walk, step, "relative", [0, 1, 5], zoom=z) for z in (False, True)
        )
        low, high = zoomed.layout.xaxis.range
        assert all(low < x < high for x in [*(zoomed.data[0].x + 1), *zoomed.data[1].x])
    assert high - low < np.ptp(whole.layout.xaxis.range) / 3


def test_pinned_labels_are_always_shown():
    walk = Walk(mlfs.load("topics"))
    (hidden, *_) = set(range(18)) - set(walk.leading_labels(12))
    assert (
        hidden in walk.leading_labels(12, [hidden]) and len(walk.leading_labels(12, [hidden])) == 12
    )


def test_the_neighbourhood_picture_shows_the_radius_in_use():
    walk = Walk(awkward_set(0), "mfnmi-max")
    found = walk.neighbourhood(walk.typical_row, 2)
    assert found.radius == pytest.approx(np.nanmax(found.miss[:3] - found.hit[:3]))
    neighbours = candidates.neighbourhood(walk, found, 2, [0, 1, 2]).data[3]
    assert (
        neighbours.y.sum() == (np.abs(found.values - found.values[found.row]) <= found.radius).sum()
    )


@pytest.mark.parametrize("name", ["sensors", "survey"])
def test_the_payoff_is_the_comparisons_curve(name):
    curves = mlfs.compare([name], ["wfrfs"], max_k=20).curves
    expected = curves["value"][curves["metric"] == "micro_f1"].tolist()
    assert payoff_of(Walk(mlfs.load(name))).curve.metrics["micro_f1"].tolist() == expected
