"""Sixteen labels at once, one to a lane: Newton's method with conjugate gradients.

It holds no columns x columns matrix, so it serves any number of columns, at a few values of k.
"""

from collections.abc import Callable

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import reordering_kernel
from mlfs.compute.lanes import LANES, aligned_zeros, below, load, store, where_positive, zeros
from mlfs.evaluation.classifiers.svm.problem import (
    DECISION_TIE,
    FLAT_ENOUGH,
    GRADIENT_TOLERANCE,
    MOST_NEWTON_STEPS,
)
from mlfs.information.column_layout import ByRow
from mlfs.progress import advance

_MOST_CONJUGATE_STEPS = 500
# Conjugate gradients leave this share of the gradient.
_LEFT_OVER = 0.2
# The whole diagonal would scatter the eigenvalues of rare columns, which all lie near 1.
_DIAGONAL_SHARE = 0.01


def predictions(train: ByRow, y: Array, test: ByRow, longest: float, weights: Array) -> Array:
    """Improve `weights`, columns x LANES, until they settle the predictions, test rows x LANES.

    y is rows x LANES, of -1.0 and 1.0, and of 0.0 for an unknown label or an unused lane.
    """
    slack, change = aligned_zeros(len(y), LANES), aligned_zeros(len(y), LANES)
    gradient, diagonal = aligned_zeros(*weights.shape), aligned_zeros(*weights.shape)
    decisions, is_open = aligned_zeros(len(test.start) - 1, LANES), np.ones(LANES, bool)
    predicted, done = np.zeros(decisions.shape, bool), 0.0
    for taken in range(1, MOST_NEWTON_STEPS + 1):
        gradient[:], diagonal[:] = weights, 0
        _survey(train, y, weights, slack, gradient, diagonal)
        radius = np.sqrt(_dots(gradient, gradient)) / 2
        is_last = (2 * radius < GRADIENT_TOLERANCE) | (taken == MOST_NEWTON_STEPS)
        if (radius[is_open] * longest < 1).any() or is_last.any():
            _multiply(test, weights - gradient / 2, decisions)
            predicted[:, is_open] = (decisions > DECISION_TIE)[:, is_open]
            is_open &= ~is_last & (radius * longest >= abs(decisions - DECISION_TIE).min(axis=0))
        if not is_open.any():
            break
        # The gradient falls about evenly on a log scale, from the number of rows to 1e-4.
        done = max(done, min(np.log(len(y) / radius[is_open].max()) / np.log(len(y) * 1e4), 1))
        scales = 1 / (1 + _DIAGONAL_SHARE * diagonal)
        direction = _newton(train, slack, -gradient * is_open, scales, lambda: advance(done))  # noqa: B023
        _multiply(train, direction, change)
        change *= y
        weights += _line_search(slack, change, weights, gradient, direction) * direction
    return predicted


def _dots(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->j", a, b)


def _newton(
    train: ByRow, slack: Array, target: Array, scales: Array, report: Callable[[], None]
) -> Array:
    """Roughly, the d for which Hessian · d = target."""
    solution, direction, applied = (aligned_zeros(*target.shape) for _ in range(3))
    direction[:] = applied[:] = target * scales
    size, sums = _dots(target, direction), np.empty(LANES)
    enough = _LEFT_OVER**2 * size
    for _ in range(_MOST_CONJUGATE_STEPS):
        report()
        _add_curvature(train, slack, direction, applied)
        _conjugate_step(solution, target, direction, applied, scales, size, sums)
        if (size <= enough).all():
            break
    return solution


def _line_search(slack: Array, change: Array, w: Array, g: Array, d: Array) -> Array:
    """How far along d each lane's slope, rising piece by piece, is about zero."""
    w_dot_d, d_dot_d, enough = _dots(w, d), _dots(d, d), FLAT_ENOUGH * abs(_dots(g, d))
    low, high, length = np.zeros(LANES), np.full(LANES, np.inf), np.ones(LANES)
    loss = np.empty((2, LANES))
    for _ in range(60):
        _slope_of_loss(slack, change, length, loss)
        slope = w_dot_d + length * d_dot_d + loss[0]
        if not (is_steep := abs(slope) > enough).any():
            break
        low, high = np.where(slope < 0, length, low), np.where(slope < 0, high, length)
        guess = length - slope / np.where(is_steep, d_dot_d + loss[1], 1)
        halved = np.where(high < np.inf, (low + high) / 2, 2 * low)
        length = np.where(is_steep, np.where((low < guess) & (guess < high), guess, halved), length)
    return length


@reordering_kernel
def _row_times(rows: ByRow, row: int, matrix: Array) -> Array:
    sums = zeros(matrix)
    for entry in range(np.uint64(rows.start[row]), np.uint64(rows.start[row + 1])):
        sums += rows.values[entry] * load(matrix, rows.columns[entry] * LANES)
    return sums


@reordering_kernel
def _add_row(rows: ByRow, row: int, lanes: Array, matrix: Array) -> None:
    for entry in range(np.uint64(rows.start[row]), np.uint64(rows.start[row + 1])):
        place = rows.columns[entry] * LANES
        store(matrix, place, load(matrix, place) + rows.values[entry] * lanes)


@reordering_kernel
def _multiply(rows: ByRow, matrix: Array, out: Array) -> None:
    for row in range(len(out)):
        store(out, row * LANES, _row_times(rows, row, matrix))


@reordering_kernel
def _survey(
    rows: ByRow, labels: Array, weights: Array, slacks: Array, gradient: Array, diagonal: Array
) -> None:
    """Fill each row's slack, 1 − y·w·x, and add the loss's gradient and its Hessian's diagonal."""
    for row in range(len(labels)):
        y = load(labels, row * LANES)
        slack = y * (y - _row_times(rows, row, weights))
        store(slacks, row * LANES, slack)
        if below(-1.0 * slack, 0.0):
            _add_row(rows, row, -2.0 * (y * where_positive(slack, slack)), gradient)
            twos = where_positive(slack, 2.0 + zeros(slacks))
            for entry in range(np.uint64(rows.start[row]), np.uint64(rows.start[row + 1])):
                place, value = rows.columns[entry] * LANES, rows.values[entry]
                store(diagonal, place, load(diagonal, place) + value * value * twos)


@reordering_kernel
def _add_curvature(rows: ByRow, slacks: Array, direction: Array, out: Array) -> None:
    """Add the loss's Hessian times `direction`."""
    for row in range(len(slacks)):
        slack = load(slacks, row * LANES)
        if below(-1.0 * slack, 0.0):
            _add_row(rows, row, 2.0 * where_positive(slack, _row_times(rows, row, direction)), out)


@reordering_kernel
def _conjugate_step(
    solution: Array,
    residual: Array,
    direction: Array,
    applied: Array,
    scales: Array,
    size: Array,
    room: Array,
) -> None:
    """`applied` comes in as Hessian · direction, and leaves as a copy of the next direction."""
    sums = zeros(size)
    for at in range(0, solution.size, LANES):
        sums += load(direction, at) * load(applied, at)
    step, sums = _ratio(load(size, 0), sums, room), zeros(size)
    for at in range(0, solution.size, LANES):
        store(solution, at, load(solution, at) + step * load(direction, at))
        left = load(residual, at) - step * load(applied, at)
        store(residual, at, left)
        sums += left * left * load(scales, at)
    kept = _ratio(sums, load(size, 0), room)
    store(size, 0, sums)
    for at in range(0, solution.size, LANES):
        following = load(residual, at) * load(scales, at) + kept * load(direction, at)
        store(direction, at, following)
        store(applied, at, following)


@reordering_kernel
def _ratio(above: Array, under: Array, room: Array) -> Array:
    """0 in a lane that has nothing left to divide by."""
    store(room, 0, under)
    for lane in range(LANES):
        room[lane] = 1 / room[lane] if room[lane] > 1e-200 else 0.0
    return above * load(room, 0)


@reordering_kernel
def _slope_of_loss(slacks: Array, changes: Array, lengths: Array, out: Array) -> None:
    """The loss's first and second derivative after steps of these lengths."""
    length, slope, curvature = load(lengths, 0), zeros(out), zeros(out)
    for at in range(0, slacks.size, LANES):
        slack = load(slacks, at) - length * load(changes, at)
        inside = where_positive(slack, load(changes, at))
        slope += slack * inside
        curvature += inside * inside
    store(out, 0, -2.0 * slope)
    store(out, LANES, 2.0 * curvature)
