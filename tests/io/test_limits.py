"""Limits hold before the memory is spent, and for all the files of a set together."""

import subprocess
import sys

import numpy as np
import pytest
import scipy.io
from conftest import ROOT
from scipy import sparse

import mlfs
from benchmarks.limits import FILES
from mlfs.io import limits
from mlfs.io.writing import zipped

UNDER_A_CAP = """
import pathlib, resource, sys
import mlfs
from benchmarks.limits import FILES

folder = pathlib.Path(sys.argv[1])
for name, (make, _) in FILES.items():
    (folder / name).write_bytes(make())
# What is imported on first use is loaded before the cap.
(folder / "small.svm").write_text("0 1:1\\n1 2:1\\n")
mlfs.load(folder / "small.svm"), mlfs.load("teaching")
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 200 * 2**20,) * 2)
for name in FILES:
    try:
        mlfs.load(folder / name)
    except mlfs.InputError as error:
        print(name, error)
"""
ARFF = "@relation 'r: -C -1'\n@attribute x numeric\n@attribute y {0,1}\n@data\n"


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory the Linux way")
def test_input_past_a_limit_is_refused_within_200_mb(tmp_path):
    output = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP, tmp_path], cwd=ROOT)
    messages = dict(line.split(" ", 1) for line in output.decode().splitlines())
    assert messages.keys() == FILES.keys()
    for name, (_, limit) in FILES.items():
        assert f"over the limit of {limit}" in messages[name]


def test_a_large_file_is_refused_unread(write):
    with (path := write("a.csv", "x,y\n")).open("ab") as file:
        file.truncate(limits.BYTES.most + 1)
    with pytest.raises(mlfs.InputError, match="500 MiB"):
        mlfs.load(path)


@pytest.mark.parametrize(
    ("suffix", "content", "limit"),
    [
        ("arff", ARFF + "1,0\n2,1\n" * 15, "CELLS"),
        ("svm", "0 1:1\n1 2:1\n" * 15, "CELLS"),
        ("csv", "x;y\n" + "1;0\n2;1\n" * 15, "TABLE_CELLS"),
    ],
    ids=["arff", "libsvm", "csv"],
)
def test_training_and_test_files_count_together(suffix, content, limit, write, monkeypatch):
    monkeypatch.setattr(limits, limit, limits.Limit(100, "cells", "Keep fewer."))
    train, _ = (write(f"s-{role}.{suffix}", content) for role in ("train", "test"))
    assert mlfs.load(train, -1).n_rows == 30
    with pytest.raises(mlfs.InputError, match=rf"s-train.{suffix} and s-test.{suffix}.* 100 cells"):
        mlfs.load(train.parent, -1)


def test_zeros_and_unused_variables_do_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", limits.Limit(1_000, "cells", "Keep fewer."))
    X, Y = np.eye(100, 50), np.eye(100, 2)
    scipy.io.savemat(tmp_path / "a.mat", {"X": sparse.csc_array(X), "Y": Y, "kernel": X @ X.T})
    scipy.io.savemat(tmp_path / "b.mat", {"X": X, "Y": Y})
    assert mlfs.load(tmp_path / "a.mat").n_features == 50
    with pytest.raises(mlfs.InputError, match="1,000 cells"):
        mlfs.load(tmp_path / "b.mat")


def test_zips_in_a_zip_count_together(write):
    inner = zipped({f"{number}.jpg": b"" for number in range(600)})
    with pytest.raises(mlfs.InputError, match=r"a\.zip.*1,000 files"):
        mlfs.load(write("a.zip", zipped({"one.zip": inner, "two.zip": inner})))
