"""A read-only install with no home to write to, as in many containers."""

import os
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from conftest import ROOT

from mlfs.locations import cache_folder

PROGRAM = """
import mlfs
from mlfs.cli import main
from mlfs.compute.kernels import kernel

@kernel
def twice(number):
    return 2 * number

assert twice(21) == 42 and twice.compiled.signatures
assert main(["select", "teaching", "-k", "2"]) == 0
"""


def test_selection_and_kernels_need_no_folder_to_write_to(write):
    """A file stands where each folder would be made, which stops even the superuser."""
    blocked = str(write("__pycache__", ""))
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "MLFS_CACHE"], blocked)
    environment = os.environ | places | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, write("program.py", PROGRAM)], env=environment, check=True)


def no_home(name):
    raise RuntimeError("could not determine the home directory")


@pytest.mark.parametrize("lookup", [no_home, lambda name: Path("~/.cache", name)])
def test_a_user_with_no_home_gets_no_cache_in_the_working_folder(lookup, monkeypatch):
    monkeypatch.delenv("MLFS_CACHE")
    monkeypatch.setattr(platformdirs, "user_cache_path", lookup)
    assert cache_folder().root and cache_folder().name == "mlfs"
