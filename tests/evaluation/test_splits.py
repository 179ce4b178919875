from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from made_up import awkward_rows, awkward_set
from scipy import sparse
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, TimeSeriesSplit
from skmultilearn.model_selection import IterativeStratification

import mlfs
from mlfs.data.dataset import Rows
from mlfs.data.feature import Feature
from mlfs.evaluation.repeated_rows import copies_of
from mlfs.evaluation.splits import splits_of
from mlfs.evaluation.stratification import stratify

WAYS = [{}, {"folds": 3}, {"repeats": 4, "test_size": 0.3}]
GROUPS = np.arange(120) % 20
# Out of order, with three rows to each moment.
TIME = (np.arange(120) * 7 % 40).astype(float)


def rows_with(**keys):
    return replace(awkward_rows(0, 120), **keys)


@pytest.mark.parametrize("way", [*WAYS, {"folds": 2, "repeats": 2}, {"folds": GroupKFold(4)}])
def test_no_group_is_on_both_sides(way):
    splits = splits_of(rows_with(groups=GROUPS), **way)
    for split in splits:
        assert not set(GROUPS[split.train]) & set(GROUPS[split.test])
        assert sorted([*split.train, *split.test]) == list(range(120))
    assert len({tuple(split.test) for split in splits}) == len(splits)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("groups", [None, GROUPS])
def test_test_rows_are_later(way, groups):
    splits = splits_of(rows_with(time=TIME, groups=groups), **way)
    assert len({tuple(split.test) for split in splits}) == way.get("folds", way.get("repeats", 1))
    for split in splits:
        assert TIME[split.train].max() < TIME[split.test].min()
        assert groups is None or not set(groups[split.train]) & set(groups[split.test])


def test_the_sizes_of_splits_by_time():
    def sizes(**way):
        return [(len(s.train), len(s.test)) for s in splits_of(rows_with(time=TIME), **way)]

    assert sizes(test_size=0.25) == sizes(test_size=30) == [(90, 30)]
    assert sizes(folds=3) == [(30, 30), (60, 30), (90, 30)]
    assert sizes(repeats=3, test_size=0.2) == [(96, 24), (72, 24), (48, 24)]


def test_a_splitter_gives_its_own_rows_and_sees_them_in_time_order():
    ours = splits_of(rows_with(), KFold(3, shuffle=True, random_state=5))
    theirs = KFold(3, shuffle=True, random_state=5).split(GROUPS)
    assert [s.test.tolist() for s in ours] == [test.tolist() for _, test in theirs]
    for split in splits_of(rows_with(time=TIME), TimeSeriesSplit(3)):
        assert TIME[split.train].max() < TIME[split.test].min()


@pytest.mark.filterwarnings("ignore:The least populated")
def test_a_splitter_with_no_seed_gets_the_studys():
    first, again, other = (
        splits_of(rows_with(), StratifiedKFold(2, shuffle=True), seed=seed)[0].test.tolist()
        for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_a_splitter_that_ignores_the_groups_is_noted():
    data = replace(awkward_set(0, n_test=0), train=rows_with(groups=GROUPS))
    results = mlfs.compare([data], ["wfrfs"], folds=KFold(2), max_k=1, baseline=False)
    assert "KFold puts rows of one group on both sides" in results.notes[0]


def test_no_two_seeds_share_a_splits_seed():
    seeds = [
        split.seed
        for seed in range(4)
        for split in splits_of(rows_with(groups=GROUPS), folds=4, repeats=2, seed=seed)
    ]
    assert len(set(seeds)) == 32 and seeds[:4] == [0, 1, 2, 3]


def test_more_repeats_keep_the_first_ones():
    few, many = (splits_of(rows_with(), repeats=count, seed=3) for count in (2, 4))
    pairs = [(a.test.tolist() == b.test.tolist(), a.seed == b.seed) for a, b in product(few, many)]
    assert [place for place, same in enumerate(pairs) if any(same)] == [0, 5]
    assert pairs[0] == pairs[5] == (True, True)


@pytest.mark.parametrize(
    ("keys", "way", "message"),
    [
        ({"groups": GROUPS % 2}, {"folds": 3}, "2 group"),
        ({"time": np.zeros(120)}, {}, "too few"),
        ({"time": TIME}, {"folds": 2, "repeats": 2}, "same in every repeat"),
        ({}, {"folds": GroupKFold(2)}, "`groups=`"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(keys, way, message):
    with pytest.raises(mlfs.InputError, match=message):
        splits_of(rows_with(**keys), **way)


@pytest.mark.parametrize("shares", [[1 / 3, 1 - 1 / 3], [0.2] * 5])
@pytest.mark.parametrize("seed", range(3))
def test_the_parts_are_scikit_multilearns(shares, seed):
    Y = (np.random.default_rng(9).random((200, 6)) < [0.02, 0.4, 0, 0.1, 0.2, 0.05]).astype(
        np.uint8
    )
    order = np.random.default_rng(seed).permutation(200)
    theirs = IterativeStratification(len(shares), 1, shares, random_state=seed)
    # Its own shuffle gives positions in the shuffled order, which undoes the stratification.
    theirs.need_shuffle = False
    expected = [sorted(order[test]) for _, test in theirs.split(Y, Y[order])]
    assert [part.tolist() for part in stratify(Y, shares, seed)] == expected


@pytest.mark.parametrize("folds", [3, StratifiedKFold(3, shuffle=True)])
def test_a_label_that_is_mostly_unknown_is_shared_out_where_it_is_known(folds):
    Y = np.full((120, 1), np.nan)
    Y[:6], Y[6:15] = 1, 0
    for split in splits_of(rows_with(Y=Y), folds):
        assert [(Y[split.test] == value).sum() for value in (1, 0)] == [2, 3]
        assert len(split.test) == 40


def rows_of(values, **keys):
    features = tuple(Feature(f"x{j}") for j in range(values.shape[1]))
    return Rows(values, (np.arange(values.shape[0]) % 2)[:, None], features, **keys)


def tables(random):
    """500 rows each, with whether rows that are equal in them are copies."""
    normal, bits = random.normal(size=(500, 4)), random.integers(2, size=(500, 24)).astype(float)
    words = (random.random((500, 300)) < 0.04).astype(float)
    fine = [normal, np.where(bits[:, :4], normal, np.nan), np.c_[normal[:, :2], bits[:, :2]], bits]
    fine[1][:, :2] = normal[:, :2]
    coarse = [
        bits[:, :3],
        bits[:, :9],
        np.repeat(bits[:, :7], 2, axis=1),
        bits[:, :10] * bits[:, 10:11],
        (normal[:, :1] + random.normal(size=(500, 10)) > 0).astype(float),
        random.integers(200, size=(500, 1)).astype(float),
        words[:, :30],
    ]
    return [*fine, words], coarse


def test_copies_are_told_from_rows_that_agree_by_chance():
    fine, coarse = tables(np.random.default_rng(0))
    for values, form in product(fine, [np.array, sparse.csr_array]):
        assert copies_of(rows_of(form(values))) is None
        for again in np.arange(500), np.arange(3):
            found = copies_of(rows_of(form(np.r_[values, values[again]])))
            assert found.tolist() == [*range(500), *again]
    assert [copies_of(rows_of(values)) for values in coarse] == [None] * len(coarse)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("keys", [{}, {"groups": np.arange(120) // 2}, {"time": TIME}])
def test_no_copy_is_on_both_sides(way, keys):
    original = np.arange(120) % 90
    rows = rows_of(np.random.default_rng(0).normal(size=(90, 4))[original], **keys)

    def straddling(**more):
        splits = splits_of(rows, **way, **more)
        return sum(np.isin(original[s.test], original[s.train]).sum() for s in splits)

    assert straddling() == 0 < straddling(split_copies=True)


def test_noise_with_each_row_twice_scores_as_noise_and_says_why():
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(150, 5)), random.random((150, 3)) < 0.5
    data = mlfs.load(np.r_[X, X], np.r_[Y, Y], name="noise")
    kept, parted = (mlfs.compare(data, "random", folds=3, split_copies=on) for on in (False, True))
    losses = [r.baseline.query("metric == 'hamming_loss'")["value"].mean() for r in (kept, parted)]
    assert losses[0] > 0.45 > losses[1]
    assert "noise: 150 of the 300 rows repeat" in kept.notes[0] and parted.notes == []
