"""What the player is given equals the trace, and the trace equals the formula."""

import re
from collections import Counter

import numpy as np
import plain
import pytest
from made_up import awkward_set

import mlfs
from mlfs.explanation.contest import contests_of
from mlfs.explanation.document import document_of
from mlfs.explanation.exercises import exercise
from mlfs.explanation.margins import neighbourhood_of
from mlfs.explanation.payoff import Payoff
from mlfs.explanation.player_data import frames_of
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


def words(standing):
    return "".join([*standing["headline"], " ", *standing["detail"]])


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
        assert standing["scores"][at] == pytest.approx(plain.wfrfs(F[f], S, L), abs=5e-4)
        assert standing["terms"][at] == pytest.approx(
            [sum(products), -plain.red(F[f], S)], abs=1e-5
        )
        assert np.multiply(standing["weights"], about["relevance"]) == pytest.approx(
            products, abs=1e-5
        )
        most = max([bits for pick, bits in about["repeats"] if pick < step], default=0)
        assert most == pytest.approx(max([plain.mi(F[f], s) for s in S], default=0), abs=6e-4)
        assert sorted([b["rows"] - b["yes"][0], b["yes"][0]] for b in about["bins"]) == sorted(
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
        assert np.sum(standing["terms"], axis=1) == pytest.approx(standing["scores"], abs=6e-4)
        assert standing["scores"][0] == pytest.approx(walk.trace.scores[step], abs=5e-4)
        assert standing["headline"][1] == walk.data.feature_names[walk.trace.selected[step]]
        if frames["split"]:
            fixed = [frames["features"][f].get("relevance") for f in frame["features"]]
            sums = np.array(frame.get("relevance", fixed)) @ standing["weights"]
            term = frames["terms"].index(frames["split"])
            assert sums == pytest.approx(np.array(standing["terms"])[:, term], abs=1e-4)


def test_the_verdict_says_whether_the_weight_decided():
    _, second, third, *_ = own_standings(frames_of(Walk(mlfs.load("teaching"))))
    assert re.search("frost: the weights changed.*coat.*would take dark clouds", words(second))
    assert re.search("did not decide it.*by 0.292.*could not close it", words(third))
    forced = own_standings(frames_of(Walk(mlfs.load("teaching"), force={2: "weekend"})))[1]
    assert re.search("weekend, because it is forced.*take frost.*0.143", words(forced))


def test_on_garden_the_weight_overturns_a_clear_lead_and_that_pays():
    walk = Walk(mlfs.load("garden"))
    frames = frames_of(walk)
    equal, own = (frames["steps"][1]["standings"][at] for at in (0, frames["own"]))
    assert equal["scores"][1] - equal["scores"][0] > 0.1 and own["scores"][0] > own["scores"][1]
    pairs = Payoff(walk).plain(frames)["pairs"]
    assert pairs[f"1:{own['winner']}"] > pairs[f"1:{equal['winner']}"] + 0.05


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
    assert sum(contest.is_changed(contest.own) for contest in contests) == changed


def test_guesses_on_scene_hold_both_winners_and_no_other_twins(benchmark_set):
    walk = Walk(benchmark_set("scene"), k=12)
    frames, X = frames_of(walk), walk.data.train.values
    likeness = {"offered": [], "leading": []}
    for frame, standing in zip(frames["steps"], own_standings(frames), strict=True):
        offered = [offer["feature"] for offer in frame["offers"]]
        assert {standing["winner"], frame["standings"][0]["winner"]} <= set(offered)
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
    curves, walk = mlfs.compare([name], ["wfrfs"], max_k=6).curves, Walk(mlfs.load(name), k=6)
    for metric in Payoff(walk).plain(frames_of(walk))["metrics"]:
        expected = curves["value"][curves["metric"] == metric["name"]].tolist()
        assert metric["values"] == pytest.approx(expected, abs=5e-5)


def test_two_walks_part_where_their_picks_first_differ():
    data = mlfs.load("teaching")
    assert document_of([Walk(data), Walk(data, "wfrfs:focus=0")])["parting"] == 1
    assert document_of([Walk(data), Walk(data, "wfrfs:focus=2")])["parting"] is None
