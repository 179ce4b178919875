"""Parts of the rows in which every label keeps its share."""

import numpy as np

from mlfs.arrays import Array
from mlfs.progress import tracked

FEWEST_TRAINING_ROWS = 2
# The stratifier takes time quadratic in its rows, so it gets no more than this at once.
_BLOCK_ROWS = 5_000


def stratify(Y: Array, shares: list[float], seed: int) -> list[Array]:
    """The row numbers of each part, for parts that take these shares of the rows."""
    order = np.random.default_rng(seed).permutation(len(Y))
    blocks = [order]
    if len(Y) > _BLOCK_ROWS:
        # Rows with the same rarest label stay together, so that each block can share them out.
        rarest = np.where(Y[order], Y.sum(axis=0, dtype=np.int32), np.int32(len(Y))).min(axis=1)
        blocks = np.array_split(order[np.argsort(rarest, kind="stable")], -(-len(Y) // _BLOCK_ROWS))
    by_block = [_stratify_block(Y, rows, shares, seed) for rows in tracked(blocks, len(blocks))]
    parts = [np.sort(np.concatenate(pieces)) for pieces in zip(*by_block, strict=True)]
    fewest_training = len(Y) - max(map(len, parts if len(set(shares)) == 1 else parts[:1]))
    if min(map(len, parts)) == 0 or fewest_training < FEWEST_TRAINING_ROWS:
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
