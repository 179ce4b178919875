"""No input sends a kernel outside its arrays."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from made_up import planted
from scipy import sparse

import mlfs
from mlfs.data.dataset import Rows
from mlfs.data.feature import Feature
from mlfs.evaluation.curves import curve_of
from mlfs.information.column_layout import columns_of, stack
from mlfs.information.joint import LabelledCounts, joint_entropy
from mlfs.information.nearest import Search
from mlfs.information.neighbourhood import NeighbourhoodInformation, margins
from mlfs.information.packed import pack, pack_dense
from mlfs.selection.registry import METHODS


@pytest.mark.parametrize(
    ("settings", "arguments"),
    [
        # Unoptimised code compiles sooner, and these inputs are tiny.
        ({"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0"}, "12"),
        ({"NUMBA_DISABLE_JIT": "1"}, "2 pmu mfnmi-mean br-relieff"),
    ],
    ids=["bounds checked", "no compiler"],
)
def test_every_kernel_takes_awkward_input(settings, arguments):
    command = [sys.executable, Path(__file__).with_name("awkward_inputs.py"), *arguments.split()]
    subprocess.run(command, env=os.environ | settings | {"PYTHONPATH": str(ROOT)}, check=True)


def rows_of(X, Y):
    return Rows(X, Y, tuple(Feature(f"x{j}") for j in range(X.shape[1])))


def test_a_column_that_spans_all_floats_gives_what_it_does_in_a_smaller_unit():
    X, Y = planted(0, n_rows=60, n_features=5, informative=(1, 3))
    X[:, 1], X[7, 1] = 3.8 * X[:, 1] - 1.9, np.nan
    both = rows_of(X, Y), rows_of(X * [1, 2.0**1023, 1, 1, 1], Y)
    for name in METHODS:
        selector = mlfs.make_selector(name, n_features_to_select=5)
        usual, huge = (selector.fit_rows(rows).selected_.tolist() for rows in both)
        assert huge == usual, name
    usual, huge = (vars(curve_of(rows, rows, np.arange(5), np.arange(1, 6))) for rows in both)
    np.testing.assert_equal(huge, usual)


ROWS = rows_of(*planted(0, n_rows=12, n_features=2, informative=(0,)))
SCALED, WITH_NAN = stack(ROWS.values.T, 12), stack(ROWS.values.T * [[1], [np.nan]], 12)
NUMERIC, ONE = np.zeros(2, bool), np.array([1])
BITS, SHORTER = pack_dense(ROWS.Y.T), pack_dense(ROWS.Y[:5].T)
OUTSIDE = sparse.csr_array(([1.0], [99], [0, 1]), shape=(1, 2))
REFUSED = {
    "a training row": lambda: curve_of(ROWS.take(ONE[:0]), ROWS, ONE, ONE),
    "a test row": lambda: curve_of(ROWS, ROWS.take(ONE[:0]), ONE, ONE),
    "a label": lambda: curve_of(*[replace(ROWS, Y=ROWS.Y[:, :0])] * 2, ONE, ONE),
    "same features and labels": lambda: curve_of(ROWS, replace(ROWS, Y=ROWS.values), ONE, ONE),
    "k must rise": lambda: curve_of(ROWS, ROWS, ONE[:0], ONE[:0]),
    "at most 1": lambda: curve_of(ROWS, ROWS, ONE, ONE + 1),
    "labelled rows": lambda: curve_of(replace(ROWS, Y=ROWS.Y[:5]), ROWS, ONE, ONE),
    "infinity": lambda: curve_of(ROWS, replace(ROWS, values=ROWS.values + np.inf), ONE, ONE),
    "within its shape": lambda: columns_of(OUTSIDE),
    "none missing": lambda: Search.of(WITH_NAN, ONE, SCALED),
    "rising widths": lambda: Search.of(SCALED, ONE + 2, SCALED),
    "each neighbour": lambda: Search.of(SCALED, ONE, SCALED).nearest(SCALED.row_entries(), ONE, 13),
    "scaled values": lambda: margins(WITH_NAN, NUMERIC, ROWS.Y, ONE),
    "rows that exist": lambda: margins(SCALED, NUMERIC, ROWS.Y, ONE + 11),
    "every row's labels": lambda: margins(SCALED, NUMERIC, ROWS.Y * np.nan, ONE),
    "a radius": lambda: NeighbourhoodInformation(SCALED, NUMERIC, ROWS.Y, np.full(12, np.nan)),
    "codes from 0": lambda: pack(np.arange(2), ONE, -ONE, ONE, 2),
    "the same rows": lambda: joint_entropy(BITS, SHORTER),
    "labels that exist": lambda: LabelledCounts(BITS, BITS).entropy_given(BITS, ONE),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_a_kernel_cannot_take_is_refused_at_the_door(cause):
    with pytest.raises(ValueError, match=cause):
        REFUSED[cause]()
