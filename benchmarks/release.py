"""The same program run by this tree and by the release, each in a process of its own."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.timing import print_ratio

RELEASE = "c92d1de"
OURS = Path(__file__).resolve().parent.parent
_WARM_UP = "mlfs.compare(['digits', 'topics'], ['wfrfs'])"
_scratch = tempfile.TemporaryDirectory()


@cache
def release_tree() -> Path:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=OURS, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(_scratch.name, filter="data")
    return Path(_scratch.name)


def python_in(tree: Path, *arguments: object, **environment: str) -> str:
    """What `python ARGUMENTS` prints when `mlfs` is the one in `tree`."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=tree,
        env=os.environ | {"PYTHONPATH": str(tree)} | environment,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


def seconds_in(tree: Path, setup: str, work: str) -> float:
    """The time of one run of the statement `work`, once `setup` has run and kernels are loaded."""
    timed = f"started = time.perf_counter()\n{work}\nprint(time.perf_counter() - started)"
    program = f"import time, mlfs\n{_WARM_UP}\n{setup}\n{timed}"
    return float(python_in(tree, "-c", program).split()[-1])


def print_against_release(title: str, setup: str, work: str, target: str) -> None:
    """`setup` and `work` are Python that both trees understand, with `mlfs` imported."""
    ours, theirs = (seconds_in(tree, setup, work) for tree in (OURS, release_tree()))
    print_ratio(f"{title}, against {RELEASE}", ours, theirs, target)
