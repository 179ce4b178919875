"""Compile the kernels of a comparison before anyone waits for them."""

import subprocess
import sys
from pathlib import Path
from threading import Event, Lock, Thread

import numpy as np

from mlfs.data.dataset import Rows
from mlfs.data.feature import Feature
from mlfs.evaluation.curves import curve_of
from mlfs.information.binning import Binning
from mlfs.information.column_layout import columns_of
from mlfs.information.measures import Information, against_classes, mutual_information_of

_started, _finished = Lock(), Event()


def kernels_ready() -> bool:
    """Whether a comparison would start at once. The first call compiles in the background."""
    if _started.acquire(blocking=False):
        Thread(target=_compile_apart, name="mlfs-kernels", daemon=True).start()
    return _finished.is_set()


def _compile_apart() -> None:
    # The compiler holds the GIL and would stall every page, so another process fills the cache.
    program = "import sys; sys.path.insert(0, sys.argv[1]); import mlfs.evaluation.warm_up as it"
    command = [sys.executable, "-P", "-c", f"{program}; it.compile_kernels()"]
    try:
        subprocess.run([*command, str(Path(__file__).parents[2])], capture_output=True)
        compile_kernels()
    finally:
        _finished.set()


def compile_kernels() -> None:
    """Select and score made-up rows, enough of them that no step is left to plain NumPy."""
    random = np.random.default_rng(0)
    X, Y = random.random((640, 1000)), random.integers(2, size=(640, 2))
    rows = Rows(X[:99, :60], Y[:99], tuple(Feature(str(j)) for j in range(60)))
    # Whole numbers have a search of their own, and one large k goes to the other SVM solver.
    for protocol, ks in ("paper", [1, 2, 3]), ("standard", [60]):
        curve_of(rows, rows, np.arange(60), np.array(ks), protocol)
    columns = columns_of(X)
    features = Binning.fit(columns, np.zeros(X.shape[1], bool)).variables(columns)
    Information(features, Y).interaction(0)
    against_classes(mutual_information_of, features, Y[:, 0].copy())
