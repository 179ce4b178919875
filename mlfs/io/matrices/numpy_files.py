"""The arrays of NumPy's .npy and .npz files. Pickles are never loaded: they can run code."""

from functools import partial
from math import prod
from typing import IO

import numpy as np
from numpy.lib import format as npy
from scipy import sparse

from mlfs.arrays import Matrix
from mlfs.io.files import File, open_archive
from mlfs.io.matrices.variable import Variable


def numpy_variables(file: File) -> list[Variable]:
    """A file that holds one matrix lends it its own name."""
    with file.open() as stream:
        if file.suffix == ".npy":
            return [_variable(file.stem, stream, file)]
        with open_archive(file.name, stream) as archive:
            found = {}
            for entry in archive.namelist():
                with archive.open(entry) as member:
                    name = entry.removesuffix(".npy")
                    found[name] = _variable(name, member, file)
    if {"format", "shape", "data"} <= set(found) and found["shape"].n_stored == 2:
        shape = tuple(found["shape"].load().ravel().tolist())
        return [Variable(file.stem, shape, found["data"].n_stored, partial(_load_sparse, file))]
    return list(found.values())


def _variable(name: str, stream: IO[bytes], file: File) -> Variable:
    is_first_version = npy.read_magic(stream) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    as_matrix = (*shape, 1) if len(shape) == 1 else shape
    shown = f"{name} (pickled, so never read)" if dtype.hasobject else name
    numbers = as_matrix if dtype.kind in "biuf" else ()
    return Variable(shown, numbers, prod(shape), partial(_load, file, name))


def _load(file: File, name: str) -> Matrix:
    with file.open() as stream:
        loaded = np.load(stream, allow_pickle=False)
        array = loaded if file.suffix == ".npy" else loaded[name]
    return array[:, None] if array.ndim == 1 else array


def _load_sparse(file: File) -> Matrix:
    with file.open() as stream:
        return sparse.load_npz(stream)
