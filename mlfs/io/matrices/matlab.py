"""The variables of a MATLAB file, up to v7.3."""

import io
from functools import partial
from math import prod
from typing import IO, Any

import scipy.io
from scipy import sparse

from mlfs.arrays import Matrix
from mlfs.errors import InputError
from mlfs.io.files import File
from mlfs.io.matrices.elements import HEADER_BYTES, Element, elements_of
from mlfs.io.matrices.variable import Variable

_NOT_NUMBERS = ("cell", "struct", "char", "object", "function", "opaque", "unknown")
# A row number and a double.
_BYTES_PER_SPARSE_VALUE = 12


def matlab_variables(file: File) -> list[Variable]:
    head = file.head(HEADER_BYTES)
    if head.startswith((b"# Created by Octave", b"# name:", b"Octave-1-")):
        raise InputError(
            f"{file.name} is in Octave's own {'text' if head[:1] == b'#' else 'binary'} format, "
            "which is not read. In Octave, save it again with: save -v7"
        )
    with file.open() as stream:
        return (_list_hdf5 if head.startswith(b"MATLAB 7.3") else _list_classic)(stream, file)


def _list_classic(stream: IO[bytes], file: File) -> list[Variable]:
    def load(name: str, element: Element | None) -> Matrix:
        with file.open() as again:
            source = element.checked(again) if element else again
            return scipy.io.loadmat(source, variable_names=[name], spmatrix=False)[name]

    def variable(about: tuple[str, tuple[int, ...], str], element: Element | None) -> Variable:
        name, shape, kind = about
        # SciPy does not say how many values a sparse variable has, nor check a dense one's shape.
        size = element.size if element else 0
        n_stored = (
            size // _BYTES_PER_SPARSE_VALUE if kind == "sparse" else max(prod(shape), size // 8)
        )
        shape = () if kind in _NOT_NUMBERS else shape
        return Variable(name, shape, n_stored, partial(load, name, element))

    if scipy.io.matlab.matfile_version(stream)[0] != 1:
        return [variable(about, None) for about in scipy.io.whosmat(stream)]
    header, found = file.head(HEADER_BYTES), []
    for element in elements_of(stream):
        about = ("a MATLAB string, table or other object", (), "object")
        if not element.is_object:
            about = scipy.io.whosmat(io.BytesIO(header + element.head))[0]
        # MATLAB keeps its objects' contents in a matrix of bytes at the end.
        found += [] if about[0] == "__function_workspace__" else [variable(about, element)]
    if not found:
        raise EOFError("it ends before its first variable")
    return found


def _list_hdf5(stream: IO[bytes], file: File) -> list[Variable]:
    # Imported here because it is slow to import and most runs never need it.
    import h5py

    def stored(group: h5py.Group, name: str) -> Any:
        """HDF5 can point into other files, which an upload must never make the server read."""
        item = group[name] if isinstance(group.get(name, getlink=True), h5py.HardLink) else None
        if item is None or getattr(item, "external", None) or getattr(item, "is_virtual", False):
            raise InputError(f"{file.name} refers to other files. Save it again with -v7.")
        return item

    def load(name: str, shape: tuple[int, ...]) -> Matrix:
        with file.open() as again, h5py.File(again) as root:
            item = root[name]
            if isinstance(item, h5py.Dataset):
                return item[()].T
            if "data" not in item:
                return sparse.csc_array(shape)
            indices = (item[part][()].astype(int) for part in ("ir", "jc"))
            return sparse.csc_array((item["data"][()], *indices), shape)

    def variable(name: str, item: Any) -> Variable:
        shape: tuple[int, ...] = ()
        n_stored = 0
        if "MATLAB_sparse" in item.attrs:
            shape = int(item.attrs["MATLAB_sparse"]), stored(item, "jc").size - 1
            n_stored = max((stored(item, p).size for p in ("data", "ir") if p in item), default=0)
        elif isinstance(item, h5py.Dataset) and item.dtype.kind in "biuf":
            is_text = item.attrs.get("MATLAB_class") in (b"char", b"string")
            shape, n_stored = () if is_text else item.shape[::-1], item.size
        return Variable(name, shape, n_stored, partial(load, name, shape))

    with h5py.File(stream) as root:
        return [variable(name, stored(root, name)) for name in root if not name.startswith("#")]
