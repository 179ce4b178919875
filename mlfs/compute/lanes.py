"""The processor's instructions that kernels use by name: on one word, or on 16 numbers at once.

Lanes come from `load` and take `+`, `-` and `*` with other lanes, or with a number on the left.
"""

from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import Instruction

LANES = 16
_CACHE_LINE = 64


def padded(size: int) -> int:
    """The next multiple of LANES."""
    return -(-size // LANES) * LANES


def aligned_zeros(n_rows: int, width: int, dtype: Any = np.float64) -> Array:
    """A matrix that starts on a cache line. Lanes that straddle two load half as fast."""
    room = np.zeros(n_rows * width + _CACHE_LINE, dtype)
    first = -room.ctypes.data % _CACHE_LINE // room.itemsize
    return room[first : first + n_rows * width].reshape(n_rows, width)


@Instruction
def popcount(word: Any) -> int:
    return int(word).bit_count()


@Instruction
def lowest_bit(word: Any) -> int:
    """The position of the lowest set bit."""
    return (int(word) & -int(word)).bit_length() - 1


@Instruction
def load(array: Array, first: int) -> Array:
    """The LANES numbers from this place on in a C-ordered array, counting through its rows."""
    return array.ravel()[first : first + LANES].copy()


@Instruction
def store(array: Array, first: int, lanes: Array) -> None:
    array.ravel()[first : first + LANES] = lanes


@Instruction
def zeros(like: Array) -> Array:
    """Lanes of 0, of this array's type."""
    return np.zeros(LANES, like.dtype)


@Instruction
def total(lanes: Array) -> float:
    return lanes.sum()


@Instruction
def where_positive(signs: Array, lanes: Array) -> Array:
    """`lanes` where `signs` is above 0, and 0 elsewhere."""
    return np.where(signs > 0, lanes, 0)


@Instruction
def below(lanes: Array, limit: float) -> int:
    """One bit for each lane, set if it is under `limit`."""
    return int((lanes < limit) @ (1 << np.arange(LANES)))
