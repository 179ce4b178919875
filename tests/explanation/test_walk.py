"""What the player is given equals the trace, and the trace equals the formula."""

from collections import Counter
from dataclasses import replace

import numpy as np
import plain
import pytest
from made_up import awkward_set

import mlfs
from mlfs.explanation.contest import contests_of
from mlfs.explanation.document import document_of
from mlfs.explanation.exercises import exercise
from mlfs.explanation.guessing import VISIBLE
from mlfs.explanation.margins import neighbourhood_of
from mlfs.explanation.payoff import Payoff
from mlfs.explanation.player_data import frames_of
from mlfs.explanation.short_names import short_names
from mlfs.explanation.walk import Walk
from mlfs.information.column_layout import columns_of
from mlfs.information.scaling import scale_all
from mlfs.selection.registry import greedy_methods


@pytest.fixture(params=[None, {2: 2}], ids=["free", "forced"])
def walk(request):
    return Walk(awkward_set(1), force=request.param)


def plain_terms(walk, step):
    rows = walk.data.train
    F = [plain.bins(c, 3, n) for c, n in zip(rows.values.T, rows.nominal, strict=True)]
    return F, [F[s] for s in walk.trace.selected[:step]], list(rows.Y.T)


def own_standings(frames):
    return [step["standings"][frames["own"]] for step in frames["steps"]]


@pytest.mark.parametrize("step", [1, 2, 5])
def test_the_history_and_what_is_left(walk, step):
    _, S, L = plain_terms(walk, step)
    frames, together = frames_of(walk), list(zip(*S, strict=True))
    R = np.array([plain.ratio(y, S) for y in L])
    assert frames["ratios"][step] == pytest.approx(R, abs=1e-5)
    assert own_standings(frames)[step]["weights"] == pytest.approx(R, abs=1e-5)
    assert own_standings(frames)[step]["mean"] == pytest.approx(R[:3].mean(), abs=1e-5)
    assert frames["cells"][step - 1] == pytest.approx([plain.ratio(y, S[-1:]) for y in L], abs=1e-5)
    cells = np.array([sorted(set(together)).index(cell) for cell in together])
    assert walk.left.share[step] == pytest.approx([plain.ratio(y, [cells]) for y in L])


def test_rows_are_too_few_once_lone_rows_hold_a_tenth_of_a_labels_entropy(walk):
    def lone_share(step, y):
        cells = list(zip(*plain_terms(walk, step)[1], strict=True))
        sizes, surprise = Counter(cells), -np.log2(np.where(y, y.mean(), 1 - y.mean()))
        return surprise[[sizes[cell] == 1 for cell in cells]].sum() / surprise.sum()

    for y, step in zip(walk.data.train.Y.T[:3], walk.left.too_few_from[:3], strict=True):
        assert lone_share(step - 1, y) <= 0.1 < lone_share(step, y)


@pytest.mark.parametrize("step", [0, 1, 4])
def test_each_candidates_score_terms_and_counts(walk, step):
    (F, S, L), frames = plain_terms(walk, step), frames_of(walk)
    standing = own_standings(frames)[step]
    for at, f in enumerate(frames["steps"][step]["features"]):
        products = [(plain.ratio(y, S) if S else 1) * plain.mi(F[f], y) for y in L]
        about = frames["features"][f]
        assert standing["scores"][at] == pytest.approx(plain.wfrfs(F[f], S, L), abs=1e-9)
        assert frames["steps"][step]["terms"][at] == pytest.approx(
            [sum(products), -plain.red(F[f], S)], abs=1e-5
        )
        assert np.multiply(standing["weights"], about["relevance"]) == pytest.approx(
            products, abs=1e-5
        )
        most = max([bits for pick, bits in about["repeats"] if pick < step], default=0)
        assert most == pytest.approx(max([plain.mi(F[f], s) for s in S], default=0), abs=6e-4)
        assert sorted([b["no"][0], b["yes"][0]] for b in about["bins"]) == sorted(
            [((F[f] == v) & (L[0] == y)).sum() for y in (0, 1)] for v in set(F[f])
        )


def test_the_dial_gives_what_that_focus_would_pick_after_the_same_picks():
    walk = Walk(mlfs.load("lopsided"))
    frames = frames_of(walk)
    for step in 1, 4, 9:
        for focus, standing in zip(frames["dial"], frames["steps"][step]["standings"], strict=True):
            selector = mlfs.WFRFS(step + 1, focus=focus, force=frames["picks"][:step])
            assert standing["winner"] == selector.fit_rows(walk.data.train).selected_[-1]


@pytest.mark.parametrize("method", greedy_methods())
def test_every_greedy_method_shows_its_own_terms(method):
    walk = Walk(awkward_set(2), method)
    frames = frames_of(walk)
    assert frames["terms"] == list(walk.trace.terms)
    for step, standing in enumerate(own_standings(frames)):
        frame = frames["steps"][step]
        assert np.sum(frame["terms"], axis=1) == pytest.approx(standing["scores"], abs=1e-6)
        assert standing["scores"][0] == pytest.approx(walk.trace.scores[step], abs=1e-9)
        assert standing["winner"] == walk.trace.selected[step]
        if frames["split"]:
            fixed = [frames["features"][f].get("relevance") for f in frame["features"]]
            sums = np.array(frame.get("relevance", fixed)) @ standing["weights"]
            term = frames["terms"].index(frames["split"])
            assert sums == pytest.approx(np.array(frame["terms"])[:, term], abs=1e-4)


def test_unknown_labels_are_counted_where_they_are_known():
    data = awkward_set(1)
    Y = np.where(np.random.default_rng(0).random(data.train.Y.shape) < 0.3, np.nan, data.train.Y)
    walk = Walk(replace(data, train=replace(data.train, Y=Y)))
    document, (F, S, L) = document_of([walk]), plain_terms(walk, 2)
    frames, cells = document["walks"][0], np.unique(S, axis=1, return_inverse=True)[1].ravel()
    feature = frames["picks"][2]
    for label, y in enumerate(L[:3]):
        known = ~np.isnan(y)
        ratio = plain.ratio(y[known], [s[known] for s in S])
        assert frames["ratios"][2][label] == pytest.approx(ratio, abs=1e-5)
        assert walk.left.share[2, label] == pytest.approx(plain.ratio(y[known], [cells[known]]))
        counts = [[b["no"][label], b["yes"][label]] for b in frames["features"][feature]["bins"]]
        assert sorted(counts) == sorted(
            [((F[feature] == v) & (y == answer)).sum() for answer in (0, 1)]
            for v in set(F[feature])
        )
    assert "unknown" in document["notes"][0]
    assert all(0 < f1 <= 1 for f1 in Payoff([walk]).plain()["curves"][0]["macro_f1"])


def test_the_value_taken_as_yes_is_said(write):
    rows = [f"{i % 2},{i % 3},{('non', 'oui')[i % 2]},{i // 6}" for i in range(12)]
    path = write("x.csv", "\n".join(["a,b,pluie,gel", *rows]))
    data = mlfs.load(path, ["pluie", "gel"], positive="oui")
    assert document_of([Walk(data)])["notes"] == ['Taken as yes in the labels: "oui" in "pluie".']


def test_a_forced_pick_leaves_the_contests_before_it_as_they_were():
    data = mlfs.load("lopsided")
    free = frames_of(Walk(data, k=8))
    rival = next(f for f in free["steps"][2]["offers"] if f not in free["picks"])
    assert frames_of(Walk(data, force={6: rival}, k=8))["steps"][:5] == free["steps"][:5]
    held = frames_of(Walk(data, force={6: free["picks"][0]}, k=8))["steps"][0]
    assert held["heldBack"] == free["picks"][:1] and held["features"][0] != free["picks"][0]


def test_a_walk_grows_to_hold_its_forced_picks():
    assert Walk(mlfs.load("digits"), force=list(range(30))).n_steps == 31


def test_long_names_keep_the_words_that_differ():
    names = [
        f"{a}_Acc1298_{b}_Mem40_{c}"
        for a in ("Mean", "Std")
        for b in ("Mean", "Std")
        for c in ("Flux", "MFCC_1", "MFCC_2")
    ]
    short = short_names([*names, "BHSUM1"])
    assert short[1] == "Mean…Mean…MFCC_1" and short[11] == "Std…Std…MFCC_2" and 12 not in short
    alike = ["the price of the house in town", "the house of the price in town"]
    assert len(set((dict(enumerate(alike)) | short_names(alike)).values())) == 2


def test_on_garden_the_weight_overturns_a_clear_lead_and_that_pays():
    walk = Walk(mlfs.load("garden"))
    frames = frames_of(walk)
    equal, own = (frames["steps"][1]["standings"][at] for at in (0, frames["own"]))
    assert equal["scores"][1] - equal["scores"][0] > 0.1 and own["scores"][0] > own["scores"][1]
    weighted, unweighted = (curve["macro_f1"][1] for curve in Payoff([walk]).plain()["curves"])
    assert weighted > unweighted + 0.05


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
    contests = contests_of(Walk(benchmark_set(name), k=k))
    assert sum(contest.is_changed for contest in contests) == changed


def test_guesses_on_scene_hold_both_winners_and_decoys_that_visibly_lose(benchmark_set):
    walk = Walk(benchmark_set("scene"), k=12)
    frames, X = frames_of(walk), walk.data.train.values
    likeness = {"offered": [], "leading": []}
    for frame, standing in zip(frames["steps"], own_standings(frames), strict=True):
        offered, winners = frame["offers"], {standing["winner"], frame["standings"][0]["winner"]}
        assert winners <= set(offered)
        places = {f: frame["features"].index(f) for f in offered}
        longest = max(np.abs(frame["terms"][at]).max() for at in places.values())
        for decoy in set(offered) - winners:
            assert standing["scores"][0] - standing["scores"][places[decoy]] > VISIBLE * longest
        for kind, features in ("offered", offered), ("leading", frame["features"][:3]):
            likeness[kind].append(np.corrcoef(X[:, features].T)[np.triu_indices(3, 1)].max())
    assert np.mean(likeness["offered"]) < np.mean(likeness["leading"]) - 0.1


@pytest.mark.parametrize("seed", range(1, 9))
def test_an_exercises_answers_follow_from_its_figures(seed):
    sheet = exercise(seed)
    *ratios, score, winner, equal_winner = sheet["questions"]
    R = np.sum(sheet["unexplained"], axis=0)
    assert [question["answer"] for question in ratios] == pytest.approx(R)
    for question, weights in (winner, R), (equal_winner, [R.mean()] * 2):
        scores = np.dot(sheet["relevance"], weights) - sheet["redundancy"]
        assert question["answer"] == "ABC"[scores.argmax()]
        written = [line.split("= ")[1].replace("−", "-") for line in question["working"]]
        assert list(map(float, written)) == pytest.approx(scores)
    asked = "ABC".index(score["working"][0][0])
    assert score["answer"] == pytest.approx(
        R @ sheet["relevance"][asked] - sheet["redundancy"][asked]
    )
    assert exercise.__wrapped__(seed) == sheet != exercise(seed + 1)


def test_the_neighbourhood_shows_the_radius_in_use():
    walk = Walk(awkward_set(0), "mfnmi-max")
    found, rows = neighbourhood_of(walk, frames_of(walk)), walk.data.train
    margins = np.subtract(found["miss"][:3], found["hit"][:3])
    assert found["radius"] == pytest.approx(margins.max(), abs=1e-3)
    values = scale_all(columns_of(rows.values), rows.nominal).dense(2)
    inside = np.abs(values - values[found["row"] - 1]) <= found["radius"]
    assert sum(found["features"][2]["inside"]) == inside.sum()


@pytest.mark.parametrize("name", ["sensors", "survey"])
def test_the_payoff_is_the_comparisons_curve(name):
    methods = ["wfrfs", "wfrfs:focus=0"]
    curves = mlfs.compare([name], methods, max_k=6).curves
    payoff = Payoff([Walk(mlfs.load(name), k=6)]).plain()
    for ours, (_, theirs) in zip(
        payoff["curves"], curves.groupby("method", sort=False), strict=True
    ):
        for metric, rows in theirs.groupby("metric"):
            assert ours[metric] == pytest.approx(rows["value"].tolist(), abs=1e-6)
