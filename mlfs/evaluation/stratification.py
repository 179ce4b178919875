"""Parts of the rows in which every label keeps its share."""

import numpy as np

from mlfs.arrays import Array

FEWEST_TRAINING_ROWS = 2
# Longer sets are dealt out in blocks. Another size would change their seeded splits.
_BLOCK_ROWS = 5_000


def stratify(Y: Array, shares: list[float], seed: int, sizes: Array | None = None) -> list[Array]:
    """The row numbers of each part, for parts that take these shares of the rows.

    With `sizes`, each row stands for so many. Where a label is unknown in some rows, those that
    are known not to have it are shared out too.
    """
    has, lacks = Y == 1, Y[:, np.isnan(Y).any(axis=0)] == 0
    sizes = np.ones(len(Y)) if sizes is None else sizes
    order = np.random.default_rng(seed).permutation(len(Y))
    blocks = [order]
    if len(Y) > _BLOCK_ROWS:
        # Rows with the same rarest label stay together, so that each block can share them out.
        counts = has.sum(axis=0, dtype=np.int32)
        rarest = np.where(has[order], counts, np.int32(len(Y))).min(axis=1)
        blocks = np.array_split(order[np.argsort(rarest, kind="stable")], -(-len(Y) // _BLOCK_ROWS))
    part_of = np.empty(len(Y), int)
    for rows in blocks:
        marks = np.hstack([_by_first_row(has[rows]), lacks[rows]])
        part_of[rows] = _deal(marks, sizes[rows], np.array(shares), seed)
    parts = [np.flatnonzero(part_of == part) for part in range(len(shares))]
    fewest_training = len(Y) - max(map(len, parts if len(set(shares)) == 1 else parts[:1]))
    if min(map(len, parts)) == 0 or fewest_training < FEWEST_TRAINING_ROWS:
        # With a handful of rows, balancing the labels can leave a part empty.
        edges = np.rint(np.cumsum(shares)[:-1] * len(Y)).astype(int)
        return [np.sort(part) for part in np.split(order, edges)]
    return parts


def _by_first_row(has: Array) -> Array:
    return has[:, np.argsort(has.argmax(axis=0), kind="stable")]


def _deal(has: Array, sizes: Array, shares: Array, seed: int) -> Array:
    """Each row's part: label by label, a row goes to the part that lacks that label most.

    These are the parts of scikit-multilearn's `IterativeStratification`, draw for draw, without
    its time that is quadratic in the rows.
    """
    random, part_of = np.random.RandomState(seed), np.full(len(has), -1)
    wanted, room = np.outer(shares, np.einsum("i,ij->j", sizes, has)), shares * sizes.sum()

    def give(row: int, is_open: Array) -> None:
        parts = is_open.nonzero()[0]
        part_of[row] = part = parts[random.randint(len(parts))]
        wanted[part, has[row]] -= sizes[row]
        room[part] -= sizes[row]

    for label, lacking in zip(has.T, wanted.T, strict=True):
        for row in np.flatnonzero(label & (part_of < 0))[::-1]:
            give(row, lacking == lacking.max())
    for row in np.flatnonzero(part_of < 0)[::-1]:
        give(row, room > 0)
    return part_of
