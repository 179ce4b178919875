from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from made_up import awkward_rows, awkward_set
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, TimeSeriesSplit

import mlfs
from mlfs.evaluation.splits import splits_of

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
