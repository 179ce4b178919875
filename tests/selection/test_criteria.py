"""Each method against its formula, and against an independent calculation on real data."""

import json
from itertools import combinations

import numpy as np
import plain
import pytest
import scipy.linalg
import scipy.stats
from made_up import awkward_rows, partly_known, planted

import mlfs
from mlfs.information.column_layout import columns_of
from mlfs.information.neighbourhood import NeighbourhoodInformation

SEEDS = range(5)


def fitted(method, rows, k=8):
    return mlfs.make_selector(method, n_features_to_select=k).fit_rows(rows)


def binned(rows):
    return [plain.bins(c, 3, n) for c, n in zip(rows.values.T, rows.nominal, strict=True)]


def label_sets(rows):
    return rows.Y @ 2 ** np.arange(rows.Y.shape[1])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", plain.GREEDY)
def test_greedy_criteria_follow_their_formulas(method, seed):
    rows = awkward_rows(seed) if seed < 3 else partly_known(awkward_rows(seed), seed)
    F, L, selector = binned(rows), list(rows.Y.T), fitted(method, rows)

    def score(f, picks):
        return plain.GREEDY[method](F[f], [F[s] for s in picks], L)

    picks, scores = plain.greedy(score, [plain.H(f) == 0 for f in F], 8)
    assert selector.selected_.tolist() == picks
    assert selector.selected_scores_ == pytest.approx(scores, abs=1e-9)
    assert selector.trace_.scores_at(3)[picks[3:]] == pytest.approx(
        [score(f, picks[:3]) for f in picks[3:]], abs=1e-9
    )
    assert selector.trace_.relevancy_ratio[2] == pytest.approx(
        [plain.ratio(y, [F[s] for s in picks[:3]]) for y in L]
    )


def pruned(statistic):
    def score(f, rows):
        classes = label_sets(rows)
        kept = np.array([(classes == c).sum() >= 6 for c in classes])
        return statistic(f[kept], classes[kept])

    return score


def chi_square(f, classes):
    table = scipy.stats.contingency.crosstab(f, classes).count
    return scipy.stats.chi2_contingency(table, correction=False).statistic


def fimf(f, rows, size):
    Q = sorted(rows.Y.T, key=lambda y: -round(plain.H(y), 10))[:size]
    return plain.rel(f, rows.Y.T) - sum(plain.i3(f, a, b) for a, b in combinations(Q, 2))


UNIVARIATE = {
    "ppt-mi": pruned(plain.mi),
    "ppt-chi": pruned(chi_square),
    "br-mi": lambda f, rows: plain.rel(f, rows.Y.T) / 4,
    "lp-mi": lambda f, rows: plain.mi(f, label_sets(rows)),
    "igmf": lambda f, rows: 2 * plain.mi(f, label_sets(rows)) / (plain.H(f) + plain.H(*rows.Y.T)),
    "fimf": lambda f, rows: fimf(f, rows, 10),
    "fimf:n_labels=2": lambda f, rows: fimf(f, rows, 2),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", UNIVARIATE)
def test_univariate_methods_follow_their_formulas(method, seed):
    rows = awkward_rows(seed, 70)
    F, selector = binned(rows), fitted(method, rows)
    expected = [UNIVARIATE[method](f, rows) for f in F]
    assert selector.scores_ == pytest.approx(expected, abs=1e-9)
    order = plain.greedy(lambda f, _: expected[f], [plain.H(f) == 0 for f in F], 8)[0]
    assert selector.selected_.tolist() == order


@pytest.mark.parametrize("seed", SEEDS)
def test_grro_solves_its_sylvester_equation(seed):
    rows = awkward_rows(seed)
    F, Y = binned(rows), rows.Y
    C = np.array([[plain.mi(f, y) for y in Y.T] for f in F])
    G = np.array([[1 if f is g else plain.mi(f, g) for g in F] for f in F])
    norms = np.maximum(np.linalg.norm(Y, axis=0), 1)
    R = (1 - Y.T @ Y / np.outer(norms, norms)) * (1 - np.eye(4))
    W = scipy.linalg.solve_sylvester(np.eye(8) + 100 * G, 0.1 * R, C)
    assert fitted("grro", rows).scores_ == pytest.approx(W.sum(axis=1), abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_relieff_follows_its_formula(seed):
    rows = awkward_rows(seed, 50)
    Z = plain.scaled(rows.values, rows.nominal)
    by_label = np.mean([plain.relieff(Z, rows.nominal, y, 10) for y in rows.Y.T], axis=0)
    by_set = plain.relieff(Z, rows.nominal, label_sets(rows), 3)
    assert fitted("br-relieff", rows).scores_ == pytest.approx(by_label, abs=1e-9)
    assert fitted("lp-relieff:n_neighbors=3", rows).scores_ == pytest.approx(by_set, abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("viewpoint", ["max", "mean", "min"])
def test_mfnmi_follows_set_arithmetic(viewpoint, seed):
    rows = awkward_rows(seed, (30, 64, 130)[seed])
    Z, selector = plain.scaled(rows.values, rows.nominal), fitted(f"mfnmi-{viewpoint}", rows)
    radius = plain.radii(Z, rows.nominal, rows.Y, getattr(np, viewpoint))
    near = [plain.differences(Z, rows.nominal, i) <= radius[i] + 1e-12 for i in range(len(Z))]
    F = [[set(np.flatnonzero(row[:, f])) for row in near] for f in range(8)]
    L = [[set(np.flatnonzero(y == value)) for value in y] for y in rows.Y.T]

    def score(f, picks):
        redundancy = np.mean([plain.nmi(F[f], F[s]) for s in picks]) if picks else 0
        return sum(plain.nmi(F[f], label) for label in L) - redundancy

    picks, scores = plain.greedy(score, np.ptp(Z, axis=0) == 0, 8)
    assert selector.radius_ == pytest.approx(radius, abs=1e-7)
    assert selector.selected_.tolist() == picks
    assert selector.selected_scores_ == pytest.approx(scores, abs=1e-9)


def test_neighbourhood_information_at_radius_zero_is_shannons():
    random = np.random.default_rng(0)
    X, Y = random.integers(4, size=(150, 5)) / 3, random.integers(2, size=(150, 3))
    info = NeighbourhoodInformation(columns_of(X), np.zeros(5, bool), Y, np.zeros(150))
    assert info.relevance == pytest.approx(np.array([[plain.mi(f, y) for y in Y.T] for f in X.T]))
    assert info.redundancy(2) == pytest.approx([plain.mi(f, X[:, 2]) for f in X.T])


@pytest.mark.parametrize(
    "method", ["mifs:latent_share=1", "mfnmi-max", "mfnmi-mean", "br-relieff", "wfrfs"]
)
@pytest.mark.parametrize("seed", range(3))
def test_planted_features_are_recovered(method, seed):
    selector = mlfs.make_selector(method, n_features_to_select=3).fit(*planted(seed))
    assert set(selector.selected_) == {4, 11, 23}


def test_mifs_with_its_defaults_recovers_features_behind_related_labels():
    X, causes = planted(0)
    assert set(mlfs.MIFS(3).fit(X, causes.repeat(4, axis=1)).selected_) == {4, 11, 23}


@pytest.mark.parametrize("seed", SEEDS)
def test_mifs_is_seeded_and_its_objective_falls(seed):
    rows = awkward_rows(seed)
    first, again, other = (fitted(f"mifs:random_state={state}", rows) for state in (1, 1, 2))
    assert first.scores_.tolist() == again.scores_.tolist() != other.scores_.tolist()
    assert len(first.objective_) > 2
    assert (np.diff(first.objective_) < 0).all()


def test_random_is_a_seeded_shuffle():
    X, Y = planted(0)
    order = mlfs.RandomSelector(30, random_state=5).fit(X, Y).selected_
    assert order.tolist() == np.argsort(-np.random.default_rng(5).random(30)).tolist()


@pytest.mark.parametrize("name", ["emotions", "medical", "scene", "yeast"])
def test_picks_equal_the_independent_calculation(name, shared, benchmark_set):
    expected, data = (
        json.loads((shared / f"expected/picks-{name}.json").read_text()),
        benchmark_set(name),
    )
    assert data.label_names == expected["labels"]
    for method, wanted in expected["methods"].items():
        selector = fitted(method, data.train, 15)
        assert selector.selected_.tolist() == wanted["picks"], method
        assert selector.selected_scores_ == pytest.approx(wanted["scores"], abs=1e-7), method
    ratios = np.array(expected["methods"]["wfrfs"]["relevancy_ratio_after_pick"])
    assert fitted("wfrfs", data.train, len(ratios)).trace_.relevancy_ratio == pytest.approx(
        ratios, abs=1e-7
    )
