"""The Hessian and its inverse, kept up as columns are added and rows cross the margin."""

from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import reordering_kernel
from mlfs.compute.lanes import LANES, aligned_zeros, load, padded, store, total, zeros

_MOST_PENDING = 8


class Hessian(NamedTuple):
    """`lower` is its lower triangle. Its inverse is `inverse` + Σ scale·u·uᵀ over the pending u.

    Adding several such terms at once passes over `inverse` only once.
    """

    lower: Array
    inverse: Array
    pending: Array
    scales: Array
    n_pending: Array


def empty_hessian(most: int) -> Hessian:
    lower, inverse, pending = (
        aligned_zeros(n_rows, padded(most)) for n_rows in (most, most, _MOST_PENDING)
    )
    return Hessian(lower, inverse, pending, np.zeros(_MOST_PENDING), np.zeros(1, np.int64))


@reordering_kernel
def dot(a: Array, b: Array, size: int) -> float:
    """Both are 0 from `size` on, or at least one is."""
    sums = zeros(a)
    for first in range(0, size, LANES):
        sums += load(a, first) * load(b, first)
    return total(sums)


@reordering_kernel
def add(target: Array, scale: float, source: Array, size: int) -> None:
    for first in range(0, size, LANES):
        store(target, first, load(target, first) + scale * load(source, first))


@reordering_kernel
def clear(target: Array, size: int) -> None:
    for first in range(0, size, LANES):
        store(target, first, zeros(target))


@reordering_kernel
def solve(hessian: Hessian, vector: Array, size: int, out: Array) -> None:
    """out = inverse · vector, on the leading `size` rows and columns."""
    clear(out, len(out))
    for position in range(size):
        out[position] = dot(hessian.inverse[position], vector, size)
    for term in range(hessian.n_pending[0]):
        u = hessian.pending[term]
        add(out, hessian.scales[term] * dot(u, vector, size), u, size)


@reordering_kernel
def extend(hessian: Hessian, size: int) -> None:
    """From the inverse of the leading size x size block to that of the next."""
    border, u = hessian.lower[size], hessian.pending[hessian.n_pending[0]]
    solve(hessian, border, size, u)
    pivot = border[size] - dot(border, u, size)
    u[size] = -1.0
    _keep(hessian, 1 / pivot if pivot > 1 else 1.0, size + 1)


@reordering_kernel
def invert(hessian: Hessian, size: int) -> None:
    hessian.n_pending[0] = 0
    for position in range(size):
        clear(hessian.inverse[position], size)
    for position in range(size):
        extend(hessian, position)


@reordering_kernel
def add_row(hessian: Hessian, weight: float, positions: Array, values: Array) -> None:
    """Add weight·x·xᵀ to the Hessian alone."""
    for a in range(len(values)):
        line, scaled = hessian.lower[positions[a]], weight * values[a]
        for b in range(a + 1):
            line[positions[b]] += scaled * values[b]


@reordering_kernel
def follow_row(hessian: Hessian, weight: float, positions: Array, values: Array, size: int) -> None:
    """What `add_row` does to the inverse, by Sherman and Morrison's formula."""
    u, stride = hessian.pending[hessian.n_pending[0]], hessian.inverse.shape[1]
    for first in range(0, size, LANES):
        sums = zeros(u)
        for a in range(len(values)):
            sums += values[a] * load(hessian.inverse, positions[a] * stride + first)
        store(u, first, sums)
    for term in range(hessian.n_pending[0]):
        earlier = hessian.pending[term]
        add(u, hessian.scales[term] * _row_dot(positions, values, earlier), earlier, size)
    _keep(hessian, -weight / (1 + weight * _row_dot(positions, values, u)), size)


@reordering_kernel
def _row_dot(positions: Array, values: Array, vector: Array) -> float:
    found = 0.0
    for a in range(len(values)):
        found += values[a] * vector[positions[a]]
    return found


@reordering_kernel
def _keep(hessian: Hessian, scale: float, size: int) -> None:
    """Make the next row of `pending` count."""
    u, c, stride = hessian.pending, hessian.scales, hessian.inverse.shape[1]
    c[hessian.n_pending[0]] = scale
    hessian.n_pending[0] += 1
    if hessian.n_pending[0] < _MOST_PENDING:
        return
    hessian.n_pending[0] = 0
    for first in range(0, size, LANES):
        # Written out, the eight terms stay in registers.
        u0, u1 = c[0] * load(u[0], first), c[1] * load(u[1], first)
        u2, u3 = c[2] * load(u[2], first), c[3] * load(u[3], first)
        u4, u5 = c[4] * load(u[4], first), c[5] * load(u[5], first)
        u6, u7 = c[6] * load(u[6], first), c[7] * load(u[7], first)
        for row in range(size):
            sums = load(hessian.inverse, row * stride + first)
            sums = sums + u[0, row] * u0 + u[1, row] * u1 + u[2, row] * u2 + u[3, row] * u3
            sums = sums + u[4, row] * u4 + u[5, row] * u5 + u[6, row] * u6 + u[7, row] * u7
            store(hessian.inverse, row * stride + first, sums)
