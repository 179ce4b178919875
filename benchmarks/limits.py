"""Small files that unpack past a limit. Each is to be refused in seconds and under 1,000 MB."""

import gzip
import io
import struct
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import scipy.io

import mlfs
from benchmarks.timing import print_alone
from mlfs.io import limits
from mlfs.io.limits import Limit

_ARFF = b"@relation 'r: -C -1'\n%b@data\n"


def _attributes(count: int) -> bytes:
    return b"".join(b"@attribute a%d numeric\n" % j for j in range(count))


def _gzipped(head: bytes, row: bytes, millions: int) -> bytes:
    return gzip.compress(head) + gzip.compress(row * 1_000_000) * millions


def _zipped(name: str, content: bytes) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def _zip_of_zeros() -> bytes:
    """Only the size that it declares is large."""
    size = struct.pack("<I", 54_321)
    return _zipped("a.csv", b"0" * 54_321).replace(size, struct.pack("<I", 2**30))


def _nested(content: bytes, depth: int) -> bytes:
    return _nested(_zipped(f"level{depth}.zip", content), depth - 1) if depth else content


def _matlab_73() -> bytes:
    """Training and test features of 190 million cells each, none of them stored."""
    with h5py.File(buffer := io.BytesIO(), "w", userblock_size=512) as file:
        for role in "train", "test":
            file.create_dataset(f"{role}_data", (1_900, 100_000), float)
            file.create_dataset(f"{role}_target", (2, 100_000), float)
    return b"MATLAB 7.3" + buffer.getvalue()[10:]


def _matlab_5() -> bytes:
    scipy.io.savemat(buffer := io.BytesIO(), {"data": np.ones((7, 9)), "target": np.ones((7, 1))})
    return buffer.getvalue().replace(struct.pack("=2i", 7, 9), struct.pack("=2i", 10**5, 10**5))


def _numpy() -> bytes:
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**5, 10**5)}
    np.lib.format.write_array_header_1_0(buffer := io.BytesIO(), header)
    return _zipped("X.npy", buffer.getvalue())


FILES: dict[str, tuple[Callable[[], bytes], Limit]] = {
    "380-million-cells-v73.mat": (_matlab_73, limits.CELLS),
    "10-billion-cells.mat": (_matlab_5, limits.CELLS),
    "10-billion-cells.npz": (_numpy, limits.CELLS),
    "55-million-rows.arff.gz": (
        lambda: _gzipped(_ARFF % _attributes(4), b"1,2,3,0\n", 55),
        limits.ROWS,
    ),
    "14-million-rows.csv.gz": (
        lambda: _gzipped(b"a,b,c,y\n", b"1,2,3,0\n", 14),
        limits.TABLE_CELLS,
    ),
    "30-million-rows.svm.gz": (lambda: _gzipped(b"", b"0 1:1\n", 30), limits.ROWS),
    "9-million-attributes.arff.gz": (
        lambda: _gzipped(b"", b"@attribute a real\n", 9),
        limits.COLUMNS,
    ),
    "feature-2-billion.svm": (lambda: b"0 1:1\n1 2000000000:1\n", limits.COLUMNS),
    "900-million-label-cells.arff": (
        lambda: (_ARFF % _attributes(30_000)).replace(b"-C -1", b"-C 29999") + b"{}\n" * 30_000,
        limits.LABEL_CELLS,
    ),
    "3-gb.csv.gz": (lambda: _gzipped(b"", b"0" * 16, 200), limits.BYTES),
    "1-gb.xlsx": (_zip_of_zeros, limits.BYTES),
    "1-gb-in-a-zip-in-a.zip": (lambda: _nested(_zip_of_zeros(), 1), limits.BYTES),
    "9-deep.zip": (lambda: _nested(_zipped("a.csv", b"x,y\n"), 8), limits.ARCHIVE_DEPTH),
}


def refusal(path: Path) -> dict[str, float]:
    mlfs.load("teaching")
    started = time.perf_counter()
    try:
        mlfs.load(path)
    except mlfs.InputError as error:
        if str(FILES[path.name][1]) not in str(error):
            raise
        return {"refused in": time.perf_counter() - started}
    raise AssertionError(f"{path.name} was loaded")


def run(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, (make, _) in FILES.items():
            Path(scratch, name).write_bytes(make())
            print_alone(name, refusal, Path(scratch, name))
