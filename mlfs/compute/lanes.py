"""The processor's instructions that kernels use by name: on one word, or on 16 numbers at once.

Lanes come from `load` and take `+`, `-` and `*` with other lanes, or with a number on the left.
"""

from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import Instruction, kernel

LANES = 16
_CACHE_LINE = 64
_EVERY_LANE = np.arange(LANES)


def padded(size: int) -> int:
    """The next multiple of LANES."""
    return -(-size // LANES) * LANES


def aligned_zeros(n_rows: int, width: int, dtype: Any = np.float64) -> Array:
    """A matrix that starts on a cache line. Lanes that straddle two load half as fast."""
    room = np.zeros(n_rows * width + _CACHE_LINE, dtype)
    first = -room.ctypes.data % _CACHE_LINE // room.itemsize
    return room[first : first + n_rows * width].reshape(n_rows, width)


@kernel
def popcount(word: Any) -> Any:
    """The number of set bits. LLVM knows this sum, and uses the processor's instruction for it."""
    bits, pairs = np.uint64(word), np.uint64(0x3333333333333333)
    bits -= bits >> np.uint64(1) & np.uint64(0x5555555555555555)
    bits = (bits & pairs) + (bits >> np.uint64(2) & pairs)
    bits = bits + (bits >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64(np.multiply(bits, np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel
def lowest_bit(word: Any) -> Any:
    """The position of the lowest set bit. There must be one."""
    return popcount(~np.uint64(word) & np.uint64(word) - np.uint64(1))


@Instruction
def load(array: Array, first: int) -> Array:
    """The LANES numbers from this place on in a C-ordered array, counting through its rows."""
    return array.ravel()[first + _EVERY_LANE]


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
    return int((lanes < limit) @ (1 << _EVERY_LANE))
