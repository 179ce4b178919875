"""Whole commands, from the start of their process to its end."""

import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.release import OURS, RELEASE, python_in, release_tree
from benchmarks.timing import print_ratio, seconds

_SELECT = ("-m", "mlfs", "select", "digits")


def _once(tree: Path, *arguments: object, has_kernels: bool = True) -> float:
    """With no saved cells; and with no compiled kernels either, as after an install, if asked."""
    with tempfile.TemporaryDirectory() as empty:
        environment = {"MLFS_CACHE": empty} | ({} if has_kernels else {"NUMBA_CACHE_DIR": empty})
        started = time.perf_counter()
        python_in(tree, *arguments, **environment)
        return time.perf_counter() - started


def run(folder: Path) -> None:
    theirs = seconds(lambda: python_in(OURS, "-c", "import sklearn.feature_selection"))
    quick = {"mlfs --help": ("-m", "mlfs", "--help"), "import mlfs": ("-c", "import mlfs")}
    for title, arguments in quick.items():
        ours = median(_once(OURS, *arguments) for _ in range(9))
        print_ratio(f"{title}, against import sklearn.feature_selection", ours, theirs, "4x")

    first, warm = (
        median(_once(OURS, *_SELECT, has_kernels=has_kernels) for _ in range(3))
        for has_kernels in (False, True)
    )
    print_ratio("The first mlfs select digits, against a warm one", first, warm, "0.5x")

    def reproduce(tree: Path) -> float:
        with tempfile.TemporaryDirectory() as out:
            return _once(tree, "-m", "mlfs", "reproduce", "--data", folder, "--out", out)

    # The first of the two runs may have to compile.
    ours, theirs = (min(reproduce(tree) for _ in range(2)) for tree in (OURS, release_tree()))
    print_ratio(f"mlfs reproduce, against {RELEASE}", ours, theirs, "3x")
