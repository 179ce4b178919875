"""Whole commands, from the start of their process to its end."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.timing import print_figures, print_ratio
from mlfs.locations import cache_folder

_SELECT = ("-m", "mlfs", "select", "digits")


def _once(*arguments: object, has_kernels: bool = True) -> float:
    """With no saved cells; and with no compiled kernels either, as after an install, if asked."""
    with tempfile.TemporaryDirectory() as empty:
        kernels = os.environ.get("NUMBA_CACHE_DIR", str(cache_folder())) if has_kernels else empty
        environment = os.environ | {"MLFS_CACHE": empty, "NUMBA_CACHE_DIR": kernels}
        command, started = [sys.executable, *map(str, arguments)], time.perf_counter()
        subprocess.run(command, env=environment, capture_output=True, check=True)
        return time.perf_counter() - started


def run(folder: Path) -> None:
    theirs = median(_once("-c", "import sklearn.feature_selection") for _ in range(3))
    quick = {"mlfs --help": ("-m", "mlfs", "--help"), "import mlfs": ("-c", "import mlfs")}
    for title, arguments in quick.items():
        ours = median(_once(*arguments) for _ in range(9))
        print_ratio(f"{title}, against import sklearn.feature_selection", ours, theirs, "4x")

    first, warm = (
        median(_once(*_SELECT, has_kernels=has_kernels) for _ in range(3))
        for has_kernels in (False, True)
    )
    print_ratio("The first mlfs select digits, against a warm one", first, warm, "0.5x")

    with tempfile.TemporaryDirectory() as out:
        taken = _once("-m", "mlfs", "reproduce", "--data", folder, "--out", out)
    print_figures("mlfs reproduce", f"{taken:.0f} s", "")
