"""Training and test rows: the given split, a seeded stratified one, or folds."""

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, Rows
from mlfs.errors import InputError

TEST_SHARE = 1 / 3
_FEWEST_TRAINING_ROWS = 2
# The stratifier takes time quadratic in its rows, so it gets no more than this at once.
_BLOCK_ROWS = 5_000


def held_out_rows(data: Dataset, folds: int | None, seed: int) -> list[Array | None]:
    """Each fold's test rows among `data.all_rows()`; None stands for the given split."""
    if folds is None and data.test is not None:
        return [None]
    shares = [TEST_SHARE, 1 - TEST_SHARE] if folds is None else [1 / folds] * folds
    needed = max(len(shares), 2 * _FEWEST_TRAINING_ROWS)
    if data.n_rows < needed:
        raise InputError(
            f"{data.name} has {data.n_rows} rows, too few to split this way: it needs {needed}."
        )
    Y = data.train.Y if data.test is None else np.vstack([data.train.Y, data.test.Y])
    return list(_stratify(Y, shares, seed)[: folds or 1])


def split_at(data: Dataset, test_rows: Array | None) -> tuple[Rows, Rows]:
    if test_rows is None:
        assert data.test is not None
        return data.train, data.test
    rows = data.all_rows()
    return rows.take(np.setdiff1d(np.arange(len(rows)), test_rows)), rows.take(test_rows)


def split(data: Dataset, seed: int = 0) -> tuple[Rows, Rows]:
    """The given training and test rows, or else a seeded stratification with a third held out."""
    return split_at(data, held_out_rows(data, None, seed)[0])


def _stratify(Y: Array, shares: list[float], seed: int) -> list[Array]:
    order = np.random.default_rng(seed).permutation(len(Y))
    blocks = [order]
    if len(Y) > _BLOCK_ROWS:
        # Rows with the same rarest label stay together, so that each block can share them out.
        rarest = np.where(Y[order], Y.sum(axis=0, dtype=np.int32), np.int32(len(Y))).min(axis=1)
        blocks = np.array_split(order[np.argsort(rarest, kind="stable")], -(-len(Y) // _BLOCK_ROWS))
    by_block = [_stratify_block(Y, rows, shares, seed) for rows in blocks]
    parts = [np.sort(np.concatenate(pieces)) for pieces in zip(*by_block, strict=True)]
    fewest_training = len(Y) - max(map(len, parts if len(set(shares)) == 1 else parts[:1]))
    if min(map(len, parts)) == 0 or fewest_training < _FEWEST_TRAINING_ROWS:
        # With a handful of rows, balancing the labels can leave a part empty.
        edges = np.rint(np.cumsum(shares)[:-1] * len(Y)).astype(int)
        return [np.sort(part) for part in np.split(order, edges)]
    return parts


def _stratify_block(Y: Array, rows: Array, shares: list[float], seed: int) -> list[Array]:
    # Imported here because it is slow to import and given splits never need it.
    from skmultilearn.model_selection import IterativeStratification

    stratifier = IterativeStratification(
        len(shares), order=1, sample_distribution_per_fold=shares, random_state=seed
    )
    # Given a seed, it shuffles the rows but returns positions in the shuffled order, which undoes
    # the stratification. So `rows` come shuffled, and the seed there only breaks ties.
    stratifier.need_shuffle = False
    return [rows[test] for _, test in stratifier.split(rows[:, None], Y[rows])]
