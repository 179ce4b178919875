"""What the compiler's private options, the lanes and the second SVM solver buy.

"Theirs" is the same work without it, in CPU seconds on one thread.
"""

import os
import tempfile
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy import sparse

import mlfs
from benchmarks.timing import print_ratio
from mlfs.arrays import Array
from mlfs.compute import kernels
from mlfs.compute.kernels import reordering_kernel
from mlfs.compute.lanes import LANES, aligned_zeros, below, load, lowest_bit, popcount
from mlfs.evaluation.classifiers.svm import counts
from mlfs.evaluation.classifiers.svm.batch import _add_curvature
from mlfs.evaluation.curves import curve_of
from mlfs.information.column_layout import ByRow
from mlfs.io.grouping import discover


def cpu_seconds(work: Callable[[], Any], times: int = 1) -> float:
    """The least of so many runs."""
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=times))


def svm_work(folder: Path, ks: Array) -> Callable[[], Any]:
    train, test = mlfs.split(mlfs.load(discover(folder)["medical"]))
    ranking = np.argsort(-(train.values != 0).sum(axis=0), kind="stable")
    return lambda: curve_of(train, test, ranking, ks, metrics=["macro_f1"])


def compiling(folder: Path, has_wrappers: bool) -> float:
    if has_wrappers:
        kernels._NO_C_WRAPPER.clear()
        kernels._NO_PYTHON_WRAPPER.clear()
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        work = svm_work(folder, np.array([1449]))
        popcount(1)  # Numba's start-up is no part of compiling.
        return cpu_seconds(work) - cpu_seconds(work)


def options(folder: Path) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        ours, theirs = pool.map(compiling, [folder] * 2, [False, True])
    print_ratio("Compiling the batch solver, against wrappers for each kernel", ours, theirs, "")


@reordering_kernel
def plain_curvature(rows: Any, slacks: Array, direction: Array, out: Array, sums: Array) -> None:
    """The batch solver's main loop, left to Numba's own vectoriser."""
    for row in range(len(slacks)):
        entries = range(np.uint64(rows.start[row]), np.uint64(rows.start[row + 1]))
        for lane in range(LANES):
            sums[lane] = 0
        for entry in entries:
            value, source = rows.values[entry], direction[rows.columns[entry]]
            for lane in range(LANES):
                sums[lane] += value * source[lane]
        for lane in range(LANES):
            sums[lane] = 2 * sums[lane] if slacks[row, lane] > 0 else 0.0
        for entry in entries:
            value, target = rows.values[entry], out[rows.columns[entry]]
            for lane in range(LANES):
                target[lane] += value * sums[lane]


@reordering_kernel
def near_by_lanes(lengths: Array, products: Array, limit: float) -> int:
    """The neighbour search's main loop, which visits the few rows under a limit."""
    found = 0
    for first in range(0, len(products), LANES):
        close = below(load(lengths, first) + load(products, first), limit)
        while close:
            found += first + lowest_bit(close)
            close &= close - 1
    return found


@reordering_kernel
def near_plainly(lengths: Array, products: Array, limit: float) -> int:
    """Counting has no branch, so Numba passes over a chunk with no near row at vector speed."""
    found, n_rows = 0, 4 * LANES
    for first in range(0, len(products), n_rows):
        own, others, n_close = lengths[first : first + n_rows], products[first : first + n_rows], 0
        for row in range(len(own)):
            n_close += own[row] + others[row] < limit
        for row in range(len(own) if n_close else 0):
            found += first + row if own[row] + others[row] < limit else 0
    return found


def lanes() -> None:
    random = np.random.default_rng(0)
    rows = ByRow.of(sparse.random_array((5000, 400), density=0.05, format="csr", rng=random))
    slacks, (direction, ours, theirs) = aligned_zeros(5000, LANES), aligned_zeros(3, 400 * LANES)
    slacks[:], direction[:] = random.normal(size=slacks.shape), random.normal(size=len(direction))
    direction, ours, theirs = (part.reshape(400, LANES) for part in (direction, ours, theirs))
    compare(
        "The batch solver's main loop, against plain loops",
        partial(_add_curvature, rows, slacks, direction, ours),
        partial(plain_curvature, rows, slacks, direction, theirs, np.empty(LANES)),
    )
    assert np.allclose(ours, theirs)
    lengths, products = aligned_zeros(2, 2**17, np.int16)
    lengths[:] = random.integers(1000, size=len(lengths))
    assert near_by_lanes(lengths, products, 3.0) == near_plainly(lengths, products, 3.0)
    compare(
        "The search's main loop, against plain loops",
        partial(near_by_lanes, lengths, products, 3.0),
        partial(near_plainly, lengths, products, 3.0),
    )


def compare(title: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> None:
    print_ratio(title, cpu_seconds(ours, 200), cpu_seconds(theirs, 200), "")


def solvers(folder: Path) -> None:
    for title, ks, is_path in (
        ("The path at 246 ks on medical, against the batch", np.arange(1, 247), True),
        ("The batch at k = 500 on medical, against the path", np.array([500]), False),
    ):
        work = svm_work(folder, ks)
        work()
        with patch.object(counts, "suits_a_path", return_value=not is_path):
            svm_work(folder, np.array([2]))()
            other = cpu_seconds(work)
        print_ratio(title, cpu_seconds(work), other, "")


def run(folder: Path) -> None:
    options(folder)
    lanes()
    solvers(folder)
