"""MATLAB files as papers share them."""

import io
from math import prod

import numpy as np
import scipy.io
from scipy import sparse

from mlfs.arrays import Matrix
from mlfs.data.words import plain_name
from mlfs.errors import InputError, listed
from mlfs.io import limits
from mlfs.io.files import File, damaged
from mlfs.io.frames import table_from
from mlfs.io.table import Table, append_labels

_PARTS = {
    "features": ["data", "x", "features", "feature", "fea", "feat", "instances"],
    "labels": ["target", "targets", "y", "labels", "label", "gnd"],
}
_ROLES = {"train": ["train", "training", "tr", "trn"], "test": ["test", "testing", "te", "ts", "t"]}
_MEANING = {word: ("all", part) for part, words in _PARTS.items() for word in words} | {
    spelling: (role, part)
    for role, role_words in _ROLES.items()
    for part, part_words in _PARTS.items()
    for a in role_words
    for b in part_words
    for spelling in (a + b, b + a)
}
_MEANING |= {"train": ("train", "features"), "test": ("test", "features")}


def read_matlab(files: list[File]) -> list[Table]:
    """The table in the files' variables, labels last; or the training and the test table."""
    file, names = files[0], []
    variables: dict[str, Matrix] = {}
    for each in files:
        content = each.read()
        try:
            read = _read_hdf5 if content.startswith(b"MATLAB 7.3") else _read_classic
            its_names, its_variables = read(content, each.name)
        except InputError:
            raise
        except Exception as error:  # The readers report damage with many kinds of error.
            raise damaged(each.name, error) from error
        names += its_names
        variables |= its_variables
    found: dict[tuple[str, str], Matrix] = {}
    for name, matrix in variables.items():
        if found.setdefault(_MEANING[plain_name(name)], matrix) is not matrix:
            raise InputError(
                f"{file.name} has {listed(variables)}, and more than one could be the "
                f"{_MEANING[plain_name(name)][1]}. Save it with only the one to use."
            )
    roles = [r for r in ("train", "test", "all") if all((r, part) in found for part in _PARTS)]
    if "test" in roles and len(roles) > 1:
        # Beside a test set, plain X and Y are the training set.
        roles = ["train" if "train" in roles else "all", "test"]
    else:
        roles = roles[-1:]
    has_loose_test_part = (
        len(roles) == 1 and len(found) > 2 and any(role == "test" for role, _ in found)
    )
    if not roles or has_loose_test_part:
        raise InputError(
            f"{file.name} has the variables {listed(names)}. Name its numeric matrices data and "
            "target, or train_data, train_target, test_data and test_target."
        )
    pairs = _oriented([(found[r, "features"], found[r, "labels"]) for r in roles], file.name)
    return [
        append_labels(table_from(X, file.name, "x"), table_from(Y, file.name, "y"))
        for X, Y in pairs
    ]


def _oriented(pairs: list[tuple[Matrix, Matrix]], file: str) -> list[tuple[Matrix, Matrix]]:
    """Both matrices with one row per instance. Features are turned only if nothing else fits."""
    for turn_features in (False, True):
        fitting = []
        for turn_labels in (False, True):
            turned = [(X.T if turn_features else X, Y.T if turn_labels else Y) for X, Y in pairs]
            widths = {(X.shape[1], Y.shape[1]) for X, Y in turned}
            if len(widths) == 1 and all(X.shape[0] == Y.shape[0] for X, Y in turned):
                fitting.append(turned)
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            raise InputError(
                f"{file}: the label matrix is square, so its rows may be instances or labels. "
                "Load the two matrices in Python and pass them to mlfs.load."
            )
    shapes = "; ".join(f"features {X.shape}, labels {Y.shape}" for X, Y in pairs)
    raise InputError(f"{file}: the shapes do not fit together ({shapes}). Check the variables.")


def _read_classic(content: bytes, file: str) -> tuple[list[str], dict[str, Matrix]]:
    listing = scipy.io.whosmat(io.BytesIO(content))
    wanted = [
        (name, shape, kind)
        for name, shape, kind in listing
        if plain_name(name) in _MEANING
        and len(shape) == 2
        and kind not in ("cell", "struct", "char")
    ]
    sizes = [sum(shape) if kind == "sparse" else prod(shape) for _, shape, kind in wanted]
    limits.check_cells(sum(sizes), file)
    names = [name for name, _, _ in wanted]
    loaded = scipy.io.loadmat(io.BytesIO(content), variable_names=names, spmatrix=False)
    return [name for name, _, _ in listing], {name: loaded[name] for name in names}


def _read_hdf5(content: bytes, file: str) -> tuple[list[str], dict[str, Matrix]]:
    # Imported here because it is slow to import and most runs never need it.
    import h5py

    def stored(group: h5py.Group, name: str) -> Matrix:
        """HDF5 can point into other files, which an upload must never make the server read."""
        item = group[name] if isinstance(group.get(name, getlink=True), h5py.HardLink) else None
        if item is None or getattr(item, "external", None) or getattr(item, "is_virtual", False):
            raise InputError(f"{file} refers to other files. Save it again with -v7.")
        limits.check_cells(getattr(item, "size", 0), file)
        return item

    variables = {}
    with h5py.File(io.BytesIO(content)) as root:
        for name in (name for name in root if plain_name(name) in _MEANING):
            item = stored(root, name)
            if "MATLAB_sparse" in item.attrs:
                data, rows, start = (stored(item, part)[()] for part in ("data", "ir", "jc"))
                shape = int(item.attrs["MATLAB_sparse"]), len(start) - 1
                limits.check_cells(sum(shape), file)
                variables[name] = sparse.csc_array(
                    (data, rows.astype(int), start.astype(int)), shape
                )
                variables[name].check_format()
            elif isinstance(item, h5py.Dataset) and item.ndim == 2 and item.dtype.kind in "biuf":
                variables[name] = np.asarray(item).T
        return list(root), variables
