"""LinearSVC's default model at every k in one pass.

It minimises ½‖w‖² + Σ max(0, 1 − y·w·x)², where x has a leading 1 for the intercept. Newton's
method starts from the previous k, and the Hessian and its inverse change only by the rows that
enter or leave the margin. The gradient is always computed afresh, so rounding in the inverse
can cost a step but cannot change the answer.
"""

from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.information.columns import Columns
from mlfs.information.kernels import kernel

# The Hessian is at least the identity, so this also bounds the error in the weights.
_GRADIENT_TOLERANCE = 1e-7
_MOST_NEWTON_STEPS = 500
_STEPS_BETWEEN_REBUILDS = 25
# A decision this close to 0 is a tie, which LinearSVC calls negative.
DECISION_TIE = 1e-6


class Design(NamedTuple):
    """The training data by column and by row. In a row, column j has the position j + 1."""

    columns: Columns
    row_start: Array
    positions: Array
    values: Array


def design_of(columns: Columns) -> Design:
    rows = columns.by_row()
    return Design(
        columns, rows.indptr.astype(np.int64), rows.indices.astype(np.int64) + 1, rows.data
    )


@kernel
def weight_path(design: Design, y: Array, widths: Array) -> Array:
    """The weights, intercept first, on the first `widths` columns. y holds -1.0 and 1.0."""
    n_rows, most = len(y), widths[-1] + 1
    path, weights = np.zeros((len(widths), most)), np.zeros(most)
    hessian, inverse = np.zeros((most, most)), np.zeros((most, most))
    hessian[0, 0], inverse[0, 0] = 1 + 2 * n_rows, 1 / (1 + 2 * n_rows)
    outputs, in_margin = np.zeros(n_rows), np.ones(n_rows, np.bool_)
    row_end, signature = design.row_start[:-1].copy(), np.zeros(n_rows)
    gradient, direction = np.empty(most), np.empty(most)
    residual, change = np.empty(n_rows), np.empty(n_rows)
    size = np.int64(1)
    for step, width in enumerate(widths):
        while size <= width:
            _append_column(design, size, in_margin, row_end, signature, hessian)
            _extend_inverse(hessian, inverse, size)
            size += 1
        w, g, d = weights[:size], gradient[:size], direction[:size]
        for taken in range(1, _MOST_NEWTON_STEPS):
            _gradient(design.columns, y, outputs, w, residual, g)
            if _dot(g, g) < _GRADIENT_TOLERANCE**2:
                break
            rebuild = taken % _STEPS_BETWEEN_REBUILDS == 0
            _follow_margin(
                design, residual, in_margin, row_end, signature, hessian, inverse, size, rebuild
            )
            for position in range(size):
                d[position] = -_dot(inverse[position, :size], g)
            _multiply(design.columns, d, change)
            length = _line_search(y, outputs, change, _dot(w, d), _dot(d, d), _dot(g, d))
            _add(w, length, d)
            _add(outputs, length, change)
        _add(path[step, :size], 1.0, w)
    return path


@kernel
def count_predictions(test: Columns, truth: Array, path: Array, widths: Array) -> Array:
    """True positives and predicted positives at each step, shape 2 x steps."""
    counts, decisions = np.zeros((2, len(widths)), np.int64), np.empty(test.n_rows)
    for step, width in enumerate(widths):
        _multiply(test, path[step, : width + 1], decisions)
        hits, claimed = 0, 0
        for row in range(len(decisions)):
            positive = decisions[row] > DECISION_TIE
            hits += positive & truth[row]
            claimed += positive
        counts[0, step], counts[1, step] = hits, claimed
    return counts


@kernel(reorder=True)
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for index in range(len(a)):
        total += a[index] * b[index]
    return total


@kernel(reorder=True)
def _add(target: Array, scale: float, source: Array) -> None:
    for index in range(len(target)):
        target[index] += scale * source[index]


@kernel(reorder=True)
def _multiply(columns: Columns, weights: Array, out: Array) -> None:
    for row in range(len(out)):
        out[row] = weights[0]
    start, rows, values = columns.start, columns.rows, columns.values
    for column in range(len(weights) - 1):
        first, last, weight = start[column], start[column + 1], weights[column + 1]
        if last - first == len(out):
            _add(out, weight, values[first:last])
        else:
            for entry in range(np.uint64(first), np.uint64(last)):
                out[np.uint32(rows[entry])] += weight * values[entry]


@kernel(reorder=True)
def _gradient(
    columns: Columns, y: Array, outputs: Array, weights: Array, residual: Array, gradient: Array
) -> None:
    """Also fills `residual`, which is non-zero just for the rows inside the margin."""
    total = 0.0
    for row in range(len(y)):
        residual[row] = -2 * y[row] * max(1 - y[row] * outputs[row], 0.0)
        total += residual[row]
    gradient[0] = weights[0] + total
    start, rows, values = columns.start, columns.rows, columns.values
    for column in range(len(weights) - 1):
        first, last, total = start[column], start[column + 1], 0.0
        if last - first == len(y):
            total = _dot(residual, values[first:last])
        else:
            for entry in range(np.uint64(first), np.uint64(last)):
                total += residual[np.uint32(rows[entry])] * values[entry]
        gradient[column + 1] = weights[column + 1] + total


@kernel(reorder=True)
def _line_search(
    y: Array, outputs: Array, change: Array, w_dot_d: float, d_dot_d: float, first_slope: float
) -> float:
    """The step length at which the objective's slope, rising piece by piece, is about zero."""
    low, high, length = 0.0, np.inf, 1.0
    for _ in range(60):
        slope, curvature = w_dot_d + length * d_dot_d, d_dot_d
        for row in range(len(y)):
            gap = 1 - y[row] * (outputs[row] + length * change[row])
            inside = change[row] if gap > 0 else 0.0
            slope -= 2 * y[row] * gap * inside
            curvature += 2 * inside * inside
        if abs(slope) <= 1e-2 * abs(first_slope):
            break
        low, high = (length, high) if slope < 0 else (low, length)
        length -= slope / curvature
        if not low < length < high:
            length = (low + high) / 2 if high < np.inf else 2 * low
    return length


@kernel
def _append_column(
    design: Design, size: int, in_margin: Array, row_end: Array, signature: Array, hessian: Array
) -> None:
    """Give the Hessian's lower triangle its row for the column at position `size`."""
    columns, new = design.columns, hessian[size]
    first, last, salt = columns.start[size - 1], columns.start[size], np.sin(size)
    new[size] = 1.0
    for entry in range(first, last):
        row = entry - first if last - first == columns.n_rows else columns.rows[entry]
        value = columns.values[entry]
        if value == 0:
            continue
        row_end[row] += 1
        signature[row] += salt * value
        if in_margin[row]:
            new[0] += 2 * value
            for own in range(np.uint64(design.row_start[row]), np.uint64(row_end[row])):
                new[np.uint64(design.positions[own])] += 2 * value * design.values[own]


@kernel
def _extend_inverse(hessian: Array, inverse: Array, size: int) -> None:
    """From the inverse of the leading size x size block to that of the next."""
    border, solved = hessian[size, :size], np.empty(size + 1)
    for position in range(size):
        solved[position] = _dot(inverse[position, :size], border)
        inverse[position, size] = inverse[size, position] = 0.0
    pivot = max(hessian[size, size] - _dot(border, solved[:size]), 1.0)
    solved[size], inverse[size, size] = -1.0, 0.0
    _add_outer(inverse, 1 / pivot, solved)


@kernel(reorder=True)
def _add_outer(matrix: Array, scale: float, vector: Array) -> None:
    for row in range(len(vector)):
        factor = scale * vector[row]
        for column in range(len(vector)):
            matrix[row, column] += factor * vector[column]


@kernel
def _follow_margin(
    design: Design,
    residual: Array,
    in_margin: Array,
    row_end: Array,
    signature: Array,
    hessian: Array,
    inverse: Array,
    size: int,
    rebuild: bool,
) -> None:
    """Bring the Hessian and its inverse up to date with the rows that crossed the margin."""
    rows, weights = _crossings(residual, in_margin, signature)
    rebuild |= 3 * len(rows) > 2 * size
    solved = np.empty(size)
    for index, row in enumerate(rows):
        weight, entries = weights[index], slice(design.row_start[row], row_end[row])
        positions, values = design.positions[entries], design.values[entries]
        hessian[0, 0] += weight
        for a in range(len(values)):
            line, scaled = hessian[positions[a]], weight * values[a]
            line[0] += scaled
            for b in range(a + 1):
                line[np.uint64(positions[b])] += scaled * values[b]
        if rebuild:
            continue
        # Sherman-Morrison, with solved = inverse · row.
        for position in range(size):
            solved[position] = inverse[0, position]
        for a in range(len(values)):
            _add(solved, values[a], inverse[positions[a], :size])
        leverage = solved[0]
        for a in range(len(values)):
            leverage += values[a] * solved[positions[a]]
        _add_outer(inverse, -weight / (1 + weight * leverage), solved)
    if rebuild:
        inverse[0, 0] = 1 / hessian[0, 0]
        for done in range(1, size):
            _extend_inverse(hessian, inverse, done)


@kernel
def _crossings(residual: Array, in_margin: Array, signature: Array) -> tuple[Array, Array]:
    """The rows that crossed, each with its change of weight in the Hessian.

    Binned rows repeat a lot and cross together, so rows with one signature count as one.
    """
    n_crossed = 0
    for row in range(len(residual)):
        n_crossed += (residual[row] != 0) != in_margin[row]
    rows, weights, found = np.empty(n_crossed, np.int64), np.zeros(n_crossed), 0
    slots, bits = np.full(2 * n_crossed + 1, -1), signature.view(np.uint64)
    for row in range(len(residual) if n_crossed else 0):
        if (residual[row] != 0) == in_margin[row]:
            continue
        in_margin[row] = not in_margin[row]
        slot = np.int64(bits[row] % np.uint64(len(slots)))
        while slots[slot] >= 0 and bits[rows[slots[slot]]] != bits[row]:
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot], rows[found] = found, row
            found += 1
        weights[slots[slot]] += 2.0 if in_margin[row] else -2.0
    return rows[:found], weights[:found]
