"""One label at every k: Newton's method, starting from the previous k.

The gradient is computed from the rows, so rounding in the Hessian's inverse can cost a step but
cannot change the answer.
"""

from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.compute.kernels import reordering_kernel
from mlfs.compute.lanes import (
    LANES,
    aligned_zeros,
    below,
    load,
    lowest_bit,
    padded,
    popcount,
    store,
    total,
    where_positive,
    zeros,
)
from mlfs.evaluation.classifiers.svm.hessian import (
    Hessian,
    add,
    add_row,
    clear,
    dot,
    empty_hessian,
    extend,
    follow_row,
    invert,
    solve,
)
from mlfs.evaluation.classifiers.svm.problem import (
    DECISION_TIE,
    FLAT_ENOUGH,
    GRADIENT_TOLERANCE,
    MOST_NEWTON_STEPS,
    Problem,
)
from mlfs.information.column_layout import Columns

_STEPS_BETWEEN_INVERSIONS = 25


class Margin(NamedTuple):
    """A row is inside the margin where its `slack`, 1 − y·w·x, is above 0.

    `in_hessian` has a bit for each row that the Hessian counts. Rows are read as far as `row_end`,
    and those that are equal so far have one `signature`.
    """

    y: Array
    slack: Array
    in_hessian: Array
    row_end: Array
    signature: Array
    # A hash table of the rows that cross, by signature, and the slots in use.
    slot_row: Array
    slot_weight: Array
    slots_used: Array


class Path(NamedTuple):
    """`counts` holds true positives and predicted positives, 2 x steps."""

    margin: Margin
    hessian: Hessian
    weights: Array
    gradient: Array
    direction: Array
    by_train_row: Array
    by_test_row: Array
    truth: Array
    counts: Array


def start(problem: Problem, signs: Array, truth: Array, first_guess: Array) -> Path:
    """The first guess at the weights may be shorter than the first step, and no longer.

    A row whose sign is 0 has no slack, so it never counts.
    """
    n_rows, most = len(signs), problem.sizes[-1]
    y, slack, by_train_row = aligned_zeros(3, padded(n_rows))
    weights, gradient, direction = aligned_zeros(3, padded(most))
    weights[: len(first_guess)] = first_guess
    if len(first_guess):
        _multiply(problem.train, weights, len(first_guess), by_train_row)
    y[:n_rows] = signs
    slack[:] = y * (y - by_train_row)
    in_hessian = np.packbits(slack > 0, bitorder="little").view("<u2").astype(np.int64)
    n_slots = 2 << n_rows.bit_length()
    slots = np.full(n_slots, -1, np.int32), np.zeros(n_slots), np.empty(n_rows, np.int64)
    margin = Margin(
        y, slack, in_hessian, problem.by_row.start[:-1].copy(), np.zeros(n_rows), *slots
    )
    vectors = weights, gradient, direction, by_train_row, np.empty(len(truth))
    counts = np.zeros((2, len(problem.sizes)), np.int64)
    return Path(margin, empty_hessian(most), *vectors, np.array(truth, np.int8), counts)


@reordering_kernel
def take_steps(problem: Problem, path: Path, first: int, last: int) -> None:
    """Fill these steps of `path.counts`. The earlier ones must have been taken."""
    margin, w, g, d = path.margin, path.weights, path.gradient, path.direction
    size, leeway = problem.sizes[first - 1] if first else 0, 0.1
    for step in range(first, last):
        while size < problem.sizes[step]:
            g[size] = w[size] + _append_column(problem, margin, path.hessian, size)
            size += 1
        for taken in range(1, MOST_NEWTON_STEPS + 1):
            radius = np.sqrt(dot(g, g, size)) / 2
            is_last = 2 * radius < GRADIENT_TOLERANCE or taken == MOST_NEWTON_STEPS
            # The last leeway is a good guess at whether predicting is worth a try.
            if radius < leeway or is_last:
                leeway = _predict(problem, path, step)
                if radius < leeway or is_last:
                    break
            afresh = taken % _STEPS_BETWEEN_INVERSIONS == 0
            _follow_margin(problem, margin, path.hessian, size, afresh)
            solve(path.hessian, g, size, d)
            _multiply(problem.train, d, size, path.by_train_row)
            length = _line_search(margin, path.by_train_row, w, g, d, size)
            add(w, -length, d, size)
            _move(problem, path, length, size)


@reordering_kernel
def _predict(problem: Problem, path: Path, step: int) -> float:
    """Count the predictions of w − g/2, and give how far it can move before one changes."""
    size, centre, decisions = problem.sizes[step], path.direction, path.by_test_row
    for position in range(size):
        centre[position] = path.weights[position] - path.gradient[position] / 2
    _multiply(problem.test, centre, size, decisions)
    hits, claimed, closest = 0, 0, np.float64(np.inf).view(np.int64)
    for row in range(len(decisions)):
        hits += (decisions[row] > DECISION_TIE) & (path.truth[row] > 0)
        claimed += (decisions[row] > DECISION_TIE) & (path.truth[row] != 0)
        # Non-negative floats sort like their bits, and integer minima use vector instructions.
        bits = np.float64(abs(decisions[row] - DECISION_TIE)).view(np.int64)
        closest = bits if bits < closest else closest
    path.counts[0, step], path.counts[1, step] = hits, claimed
    return np.int64(closest).view(np.float64) / problem.longest[step]


@reordering_kernel
def _multiply(columns: Columns, weights: Array, size: int, out: Array) -> None:
    intercept, rows, values = weights[0], columns.rows, columns.values
    for row in range(columns.n_rows):
        out[row] = intercept
    for column in range(1, size):
        first, last, weight = columns.start[column], columns.start[column + 1], weights[column]
        if last - first == columns.n_rows:
            full = values[first:last]
            for row in range(len(full)):
                out[row] += weight * full[row]
        else:
            # Unsigned indices spare the check for negative ones.
            for entry in range(np.uint64(first), np.uint64(last)):
                out[np.uint32(rows[entry])] += weight * values[entry]


@reordering_kernel
def _line_search(margin: Margin, outputs: Array, w: Array, g: Array, d: Array, size: int) -> float:
    """How far along −d the objective's slope, rising piece by piece, is about zero."""
    w_dot_d, d_dot_d, enough = dot(w, d, size), dot(d, d, size), FLAT_ENOUGH * dot(g, d, size)
    low, high, length = 0.0, np.inf, 1.0
    for _ in range(60):
        slopes, curvatures = zeros(w), zeros(w)
        for first in range(0, len(outputs), LANES):
            change = load(margin.y, first) * load(outputs, first)
            slack = load(margin.slack, first) + length * change
            inside = where_positive(slack, change)
            slopes += slack * inside
            curvatures += inside * inside
        slope = length * d_dot_d - w_dot_d + 2 * total(slopes)
        if abs(slope) <= abs(enough):
            break
        low, high = (length, high) if slope < 0 else (low, length)
        length -= slope / (d_dot_d + 2 * total(curvatures))
        if not low < length < high:
            length = (low + high) / 2 if high < np.inf else 2 * low
    return length


@reordering_kernel
def _move(problem: Problem, path: Path, length: float, size: int) -> None:
    """Bring the slack up to date after a step of this length, and the gradient with it."""
    margin, pull, g, n_inside = path.margin, path.by_train_row, path.gradient, 0
    for first in range(0, len(pull), LANES):
        y = load(margin.y, first)
        slack = load(margin.slack, first) + length * (y * load(pull, first))
        store(margin.slack, first, slack)
        store(pull, first, -2.0 * (y * where_positive(slack, slack)))
        n_inside += popcount(below(-1.0 * slack, 0.0))
    clear(g, size)
    add(g, 1.0, path.weights, size)
    columns, rows = problem.train, problem.by_row
    if 5 * n_inside < len(pull):
        for first in range(0, len(pull), LANES):
            inside = below(-1.0 * load(margin.slack, first), 0.0)
            while inside:
                row = first + lowest_bit(inside)
                inside &= inside - 1
                for entry in range(np.uint64(rows.start[row]), np.uint64(margin.row_end[row])):
                    g[rows.columns[entry]] += pull[row] * rows.values[entry]
        return
    for column in range(size):
        first, last, found = columns.start[column], columns.start[column + 1], 0.0
        if last - first == columns.n_rows:
            full = columns.values[first:last]
            for row in range(len(full)):
                found += pull[row] * full[row]
        else:
            for entry in range(np.uint64(first), np.uint64(last)):
                found += pull[np.uint32(columns.rows[entry])] * columns.values[entry]
        g[column] += found


@reordering_kernel
def _append_column(problem: Problem, margin: Margin, hessian: Hessian, column: int) -> float:
    """Give the Hessian its row for this column, and return the loss's slope along it."""
    columns, rows, new = problem.train, problem.by_row, hessian.lower[column]
    salt, slope, new[column] = np.sin(column + 1.0), 0.0, 1.0
    for entry in range(columns.start[column], columns.start[column + 1]):
        row, value = columns.rows[entry], columns.values[entry]
        if value == 0:
            continue
        margin.row_end[row] += 1
        margin.signature[row] += salt * value
        slope -= 2 * value * margin.y[row] * (margin.slack[row] if margin.slack[row] > 0 else 0.0)
        if margin.in_hessian[row // LANES] >> (row % LANES) & 1:
            for own in range(np.uint64(rows.start[row]), np.uint64(margin.row_end[row])):
                new[rows.columns[own]] += 2 * value * rows.values[own]
    extend(hessian, column)
    return slope


@reordering_kernel
def _follow_margin(
    problem: Problem, margin: Margin, hessian: Hessian, size: int, afresh: bool
) -> None:
    """Bring the Hessian and its inverse up to date with the rows that crossed the margin."""
    n_crossed = _gather_crossings(margin)
    afresh |= n_crossed > size
    for slot in margin.slots_used[:n_crossed]:
        row, weight = margin.slot_row[slot], margin.slot_weight[slot]
        margin.slot_row[slot], margin.slot_weight[slot] = -1, 0.0
        first, last = problem.by_row.start[row], margin.row_end[row]
        positions, values = problem.by_row.columns[first:last], problem.by_row.values[first:last]
        add_row(hessian, weight, positions, values)
        if not afresh:
            follow_row(hessian, weight, positions, values, size)
    if afresh:
        invert(hessian, size)


@reordering_kernel
def _gather_crossings(margin: Margin) -> int:
    """Binned rows repeat a lot and cross together, so equal rows share one slot."""
    n_used, signature, last_slot = 0, margin.signature, len(margin.slot_row) - 1
    for word in range(len(margin.in_hessian)):
        inside = below(-1.0 * load(margin.slack, word * LANES), 0.0)
        crossed, margin.in_hessian[word] = inside ^ margin.in_hessian[word], inside
        while crossed:
            lane = lowest_bit(crossed)
            crossed &= crossed - 1
            row = word * LANES + lane
            slot = np.float64(signature[row]).view(np.int64) >> 8 & last_slot
            while margin.slot_row[slot] >= 0 and signature[margin.slot_row[slot]] != signature[row]:
                slot = slot + 1 & last_slot
            if margin.slot_row[slot] < 0:
                margin.slot_row[slot], margin.slots_used[n_used] = row, slot
                n_used += 1
            margin.slot_weight[slot] += 2.0 if inside >> lane & 1 else -2.0
    return n_used
