"""The same program run by this tree and by the release, each in a process of its own."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path

RELEASE = "c92d1de"
OURS = Path(__file__).resolve().parent.parent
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
