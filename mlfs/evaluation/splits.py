"""Training and test rows: given, stratified, by group, by time, or from a user's splitter."""

import copy
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, Rows
from mlfs.errors import InputError
from mlfs.evaluation.repeated_rows import copies_of
from mlfs.evaluation.stratification import FEWEST_TRAINING_ROWS, stratify

TEST_SHARE = 1 / 3
_SEEDS = 2**32
# Far apart, so that the folds of one seed never get the seeds of another's.
_SEED_STRIDE = 2_654_435_761
Pair = tuple[Array, Array]


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers. `fold` is the split's place within its `repeat`, or None for a lone holdout."""

    train: Array
    test: Array
    study_seed: int = 0
    repeat: int = 0
    fold: int | None = None
    is_given: bool = False

    @property
    def seed(self) -> int:
        """For whatever draws random numbers within this split."""
        return self.seed_from(self.study_seed)

    def seed_from(self, base: int) -> int:
        seed = _seed_of_repeat(base, self.repeat)
        return seed if self.fold is None else (seed * _SEED_STRIDE + self.fold) % _SEEDS

    def parts(self, rows: Rows) -> tuple[Rows, Rows]:
        return rows.take(self.train), rows.take(self.test)

    def parts_of_set(self, data: Dataset) -> tuple[Rows, Rows]:
        if self.is_given and data.test is not None and self.n_rows == data.n_rows:
            return data.train, data.test
        return self.parts(data.all_rows())

    @property
    def n_rows(self) -> int:
        return len(self.train) + len(self.test)

    @cached_property
    def is_partition(self) -> bool:
        """Whether no row is in it twice, as one may be in a bootstrap."""
        return len(np.union1d(self.train, self.test)) == self.n_rows

    @cached_property
    def checksums(self) -> tuple[str, str]:
        """Of the training rows' numbers, and of the test rows'."""
        train, test = (
            hashlib.sha256(rows.astype("<i8").tobytes()).hexdigest()
            for rows in (self.train, self.test)
        )
        return train, test


def split(data: Dataset, seed: int = 0, *, split_copies: bool = False) -> tuple[Rows, Rows]:
    """The given training and test rows, or else a seeded split with a third held out.

    That split keeps groups whole and time in order where the data has them, and is otherwise
    stratified by the labels. Repeated rows stay on one side, unless `split_copies` is true.
    """
    return splits_of_set(data, seed=seed, split_copies=split_copies)[0].parts_of_set(data)


def keeps_given_split(folds: Any, repeats: int, test_size: float | None) -> bool:
    return folds is None and repeats == 1 and test_size is None


def splits_of_set(
    data: Dataset,
    folds: Any = None,
    repeats: int = 1,
    test_size: float | None = None,
    seed: int = 0,
    sample: int | None = None,
    split_copies: bool = False,
) -> list[Split]:
    """Splits of `data.all_rows()`, or of a seeded sample of so many of them."""
    used = sample_of(data.n_rows, sample, seed)
    if data.test is not None and keeps_given_split(folds, repeats, test_size):
        train, test = np.split(used, [np.searchsorted(used, len(data.train))])
        _check_sizes(train, test, data.name, fewest_training=1)
        return [Split(train, test, seed, is_given=True)]
    rows = data.all_rows()
    rows = rows if len(used) == len(rows) else rows.take(used)
    found = splits_of(rows, folds, repeats, test_size, seed, data.name, split_copies)
    return [replace(one, train=used[one.train], test=used[one.test]) for one in found]


def sample_of(n_rows: int, sample: int | None, seed: int) -> Array:
    if sample is None or sample >= n_rows:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(seed).choice(n_rows, sample, replace=False))


def splits_of(
    rows: Rows,
    folds: Any = None,
    repeats: int = 1,
    test_size: float | None = None,
    seed: int = 0,
    owner: str = "the data",
    split_copies: bool = False,
) -> list[Split]:
    """`repeats` holdouts or, with `folds`, so many rounds of cross-validation.

    `folds` is a count or a scikit-learn splitter. `test_size` is a share, or a count of rows.
    """
    share = TEST_SHARE if test_size is None else test_size
    share = share / len(rows) if share >= 1 else share
    if share >= 1:
        raise InputError(f"{owner} has only {len(rows)} rows. Lower `test_size=`.")
    if rows.time is not None and folds is not None and repeats > 1:
        raise InputError(
            f"Folds by time are the same in every repeat. For {owner}, give `folds=` or `repeats=`."
        )
    found, copies = [], None if split_copies or hasattr(folds, "split") else copies_of(rows)
    for repeat in range(repeats):
        own_seed = _seed_of_repeat(seed, repeat)
        if hasattr(folds, "split"):
            pairs = _by_splitter(rows, folds, own_seed, owner)
        else:
            # In time, each repeat starts its test rows earlier, down to half the training rows.
            start = (1 - share) * (1 - repeat / (2 * max(repeats - 1, 1)))
            pairs = _pairs(rows, copies, folds, share, start, own_seed, owner)
        for fold, (train, test) in enumerate(pairs):
            _check_sizes(train, test, owner)
            found.append(Split(train, test, seed, repeat, None if folds is None else fold))
    return found


def _seed_of_repeat(seed: int, repeat: int) -> int:
    return int(np.random.SeedSequence([seed, repeat]).generate_state(1)[0]) if repeat else seed


def _pairs(
    rows: Rows,
    copies: Array | None,
    folds: int | None,
    share: float,
    start: float,
    seed: int,
    owner: str,
) -> list[Pair]:
    if len(rows) < (needed := max(folds or 0, 2 * FEWEST_TRAINING_ROWS)):
        raise InputError(
            f"{owner} has {len(rows)} rows, too few to split this way: it needs {needed}."
        )
    if rows.groups is None and rows.time is None:
        return _stratified(
            rows.Y, np.arange(len(rows)) if copies is None else copies, folds, share, seed
        )
    constraints = []
    if rows.groups is not None:
        constraints.append(_by_group(_joined(rows.groups, copies), folds, share, seed, owner))
    if rows.time is not None:
        edges = [start, start + share] if folds is None else np.linspace(0, 1, folds + 2)[1:]
        constraints.append(list(_by_time(rows.time, np.array(edges))))
    # With both, test rows are later rows of unseen groups, and the rows in between are unused.
    pairs = [
        (np.intersect1d(first[0], last[0]), np.intersect1d(first[1], last[1]))
        for first, last in zip(constraints[0], constraints[-1], strict=True)
    ]
    return pairs if copies is None else [_unseen(*pair, copies, owner) for pair in pairs]


def _stratified(Y: Array, copies: Array, folds: int | None, share: float, seed: int) -> list[Pair]:
    shares = [share, 1 - share] if folds is None else [1 / folds] * folds
    _, firsts, sizes = np.unique(copies, return_index=True, return_counts=True)
    in_test = (np.isin(copies, part) for part in stratify(Y[firsts], shares, seed, sizes))
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in in_test][: folds or 1]


def _joined(groups: Array, copies: Array | None) -> Array:
    """Groups that share a copy are one group."""
    if copies is None:
        return groups
    numbers = np.unique(groups, return_inverse=True)[1]
    holds = sparse.csr_array((np.ones(len(groups)), (numbers, copies)))
    return sparse.csgraph.connected_components(holds @ holds.T)[1][numbers]


def _unseen(train: Array, test: Array, copies: Array, owner: str) -> Pair:
    """In time, a later copy cannot join the training rows, so it is left out."""
    is_new = ~np.isin(copies[test], copies[train])
    if len(test) and not is_new.any():
        raise InputError(
            f"In {owner}, every later row repeats the features of an earlier one. To test on "
            "them all the same, give `split_copies=True`."
        )
    return train, test[is_new]


def _by_group(groups: Array, folds: int | None, share: float, seed: int, owner: str) -> list[Pair]:
    from sklearn.model_selection import GroupKFold, GroupShuffleSplit

    if (n_groups := len(np.unique(groups))) < (folds or 2):
        raise InputError(
            f"{owner} has {n_groups} group(s), too few to split this way: it needs {folds or 2}."
        )
    n_test = int(np.clip(round(share * n_groups), 1, n_groups - 1))
    splitter = (
        GroupShuffleSplit(1, test_size=n_test, random_state=seed)
        if folds is None
        else GroupKFold(folds, shuffle=True, random_state=seed)
    )
    return list(splitter.split(groups, groups=groups))


def _by_time(time: Array, edges: Array) -> Iterator[Pair]:
    """Test rows lie between two edges, given as shares of the rows. No moment is cut in two."""
    moments, counts = np.unique(time, return_counts=True)
    rows_before = np.r_[0, counts.cumsum()]
    cuts = np.abs(rows_before - edges[:, None] * len(time)).argmin(axis=1)
    moment_of_row = np.searchsorted(moments, time)
    for first, end in pairwise(cuts):
        first = np.clip(first, 1, len(moments) - 1)
        is_test = (moment_of_row >= first) & (moment_of_row < max(end, first + 1))
        yield np.flatnonzero(moment_of_row < first), np.flatnonzero(is_test)


def _by_splitter(rows: Rows, splitter: Any, seed: int, owner: str) -> list[Pair]:
    splitter = copy.deepcopy(splitter)
    if getattr(splitter, "random_state", 0) is None and getattr(splitter, "shuffle", True):
        splitter.random_state = seed
    order = np.arange(len(rows)) if rows.time is None else np.argsort(rows.time, kind="stable")
    rows = rows if rows.time is None else rows.take(order)
    kind = type(splitter).__name__
    # scikit-learn's stratifiers take one class per row, so each label set is a class.
    by_class = "Stratified" in kind and type(splitter).__module__.startswith("sklearn.")
    sets = np.nan_to_num(rows.Y, nan=-1)
    y = np.unique(sets, axis=0, return_inverse=True)[1].ravel() if by_class else sets.clip(min=0)
    try:
        pairs = list(splitter.split(rows.values, y, rows.groups))
    except ValueError as error:
        hint = " Name the column of groups with `groups=`." * ("'groups'" in str(error))
        raise InputError(f"{kind} cannot split {owner}: {error}{hint}") from error
    if not pairs:
        raise InputError(f"{kind} gives no split of {owner}.")
    return [(np.sort(order[train]), np.sort(order[test])) for train, test in pairs]


def _check_sizes(
    train: Array, test: Array, owner: str, fewest_training: int = FEWEST_TRAINING_ROWS
) -> None:
    if len(train) < fewest_training or not len(test):
        raise InputError(
            f"Split this way, {owner} has {len(train)} training and {len(test)} test row(s), "
            "which is too few. Ask for fewer folds or another test size."
        )


def leaks_of(rows: Rows, splits: list[Split]) -> list[str]:
    """Which of the data's own constraints these splits break."""
    time, broken = rows.time, []
    for kind, key in ("rows of one group", rows.groups), ("copies of a row", copies_of(rows)):
        if key is not None and any(np.isin(key[s.test], key[s.train]).any() for s in splits):
            broken.append(f"puts {kind} on both sides")
    if time is not None and any(time[s.test].min() < time[s.train].max() for s in splits):
        broken.append("tests on rows that are earlier than training rows")
    return broken
