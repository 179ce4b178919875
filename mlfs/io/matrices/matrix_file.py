"""Which of a file's matrices are the features and the labels, by their names or their shapes."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, permutations

from scipy import sparse

from mlfs.arrays import Matrix
from mlfs.data.words import plain_name
from mlfs.errors import InputError, listed, quoted
from mlfs.io import limits
from mlfs.io.files import File, reporting_damage
from mlfs.io.in_memory import table_from
from mlfs.io.matrices.matlab import matlab_variables
from mlfs.io.matrices.numpy_files import numpy_variables
from mlfs.io.matrices.variable import Variable
from mlfs.io.naming import use_of
from mlfs.io.table import Table, append_labels
from mlfs.progress import tracked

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


@dataclass(frozen=True, eq=False)
class _Candidate:
    """`part` is features or labels if the name says so."""

    file: str
    variable: Variable
    role: str
    part: str | None

    @cached_property
    def matrix(self) -> Matrix:
        with reporting_damage(self.file):
            matrix = self.variable.load()
            # SciPy's compiled code trusts the indices, so a damaged one would crash the process.
            if sparse.issparse(matrix) and matrix.format in ("csr", "csc", "bsr"):
                matrix.check_format()
                if (matrix.indptr[1:] < matrix.indptr[:-1]).any():
                    raise ValueError("its index pointers are out of order")
            return sparse.csr_array(matrix) if sparse.issparse(matrix) else matrix

    def can_be_labels(self) -> bool:
        if self.part:
            return self.part == "labels"
        values = self.matrix.data if sparse.issparse(self.matrix) else self.matrix
        return any(((values == 1) | (values == no)).all() for no in (0, -1))


Pair = tuple[_Candidate, _Candidate]


def candidates_in(file: File) -> list[Variable]:
    """The matrices that may have to be read. The usual names rule out all others."""
    matrices = [v for v in _variables_in(file) if len(v.shape) == 2 and max(v.shape) > 1]
    meanings = {v.name: _meaning(v.name) for v in matrices}
    named_roles = {
        role for role, _ in meanings.values() if {(role, p) for p in _PARTS} <= {*meanings.values()}
    }
    return [
        v
        for v in matrices
        if meanings[v.name][1]
        or not named_roles
        or meanings[v.name][0] not in {"all", *named_roles}
    ]


def read_matrices(parts: list[list[File]]) -> list[Table]:
    """The training table and any test table, labels last."""
    pairs = [pair for files in parts for pair in _pairs_in(files)]
    if len(pairs) > 2:
        raise InputError(
            f"{listed(files[0].name for files in parts)} are named as a split, but hold splits "
            "of their own. Give one of them."
        )
    matrices = [(X.matrix, Y.matrix) for X, Y in tracked(pairs, len(pairs))]
    tables = []
    for pair, (X, Y) in zip(pairs, _oriented(matrices, pairs[0][0].file), strict=True):
        features, labels = pair
        limits.COLUMNS.check(X.shape[1] + Y.shape[1], features.file)
        limits.LABEL_CELLS.check(sum(Y.shape[0] * Y.shape[1] for _, Y in matrices), labels.file)
        table = append_labels(table_from(X, features.file, "x"), table_from(Y, labels.file, "y"))
        note = (
            f"Read {quoted(features.variable.name)} as the features and "
            f"{quoted(labels.variable.name)} as the labels, going by their shapes and values."
        )
        tables.append(table if features.part and labels.part else replace(table, notes=[note]))
    return [replace(tables[0], notes=[*tables[0].notes, *_left_out(parts, pairs)]), *tables[1:]]


def _left_out(parts: list[list[File]], pairs: list[Pair]) -> list[str]:
    """A note on the matrices that are named as rows of a split, but are not read."""
    used = {(c.file, c.variable.name) for pair in pairs for c in pair}
    names = [
        variable.name
        for file in chain.from_iterable(parts)
        for variable in _variables_in(file)
        if _meaning(variable.name)[0] != "all" and (file.name, variable.name) not in used
    ]
    note = f"Left out {listed(names)}: only training and test rows with labels are read."
    return [note] if names else []


def _variables_in(file: File) -> list[Variable]:
    with reporting_damage(file.name):
        return matlab_variables(file) if file.suffix == ".mat" else numpy_variables(file)


def _meaning(name: str) -> tuple[str, str | None]:
    return _MEANING.get(plain_name(name), (use_of(name).role, None))


def _pairs_in(files: list[File]) -> list[Pair]:
    """`files` are one file, or that of the features and that of the labels."""
    by_role: dict[str, list[_Candidate]] = {}
    for file, part in zip(files, _PARTS, strict=False):
        variables = candidates_in(file)
        is_named_by_file = len(files) == 2 and len(variables) == 1
        for variable in variables:
            meaning = ("all", part) if is_named_by_file else _meaning(variable.name)
            by_role.setdefault(meaning[0], []).append(_Candidate(file.name, variable, *meaning))
    pairs = {role: pair for role, own in by_role.items() if (pair := _only_pair(own))}
    # Beside a test set, plain X and Y are the training set.
    first = pairs.get("train") or pairs.get("all")
    if first and "test" in pairs:
        return [first, pairs["test"]]
    if first and sum(bool(c.part) for c in by_role.get("test", [])) < 2:
        return [pairs.get("all") or first]
    if pairs and len(by_role) == 1:
        return list(pairs.values())
    found = [
        f"{quoted(v.name)}{' (' + ' x '.join(map(str, v.shape)) + ')' if v.shape else ''}"
        for file in files
        for v in _variables_in(file)
    ]
    raise InputError(
        f"{files[0].name} has the variables {', '.join(found[:12]) or 'none'}, and no two are a "
        "matrix of features and one of 0/1 labels with the same rows. Name its numeric matrices "
        "data and target, or train_data, train_target, test_data and test_target."
    )


def _only_pair(candidates: list[_Candidate]) -> Pair | None:
    readings = [
        (X, Y)
        for X, Y in permutations(candidates, 2)
        if X.part != "labels"
        and ((X.part and Y.part) or set(X.variable.shape) & set(Y.variable.shape) - {1})
        and Y.can_be_labels()
    ]

    def weight(pair: Pair) -> tuple[int, ...]:
        """Names count first. Beside true matrices, a single row or column is an index or a flag."""
        return sum(bool(c.part) for c in pair), sum(min(c.variable.shape) > 1 for c in pair)

    best = [pair for pair in readings if weight(pair) == max(map(weight, readings))]
    if len(best) > 1:
        names = dict.fromkeys(c.variable.name for pair in best for c in pair)
        raise InputError(
            f"{candidates[0].file} has {listed(names)}, which can be read as features and labels "
            "in more than one way. Save it with only the two to use, named data and target."
        )
    return best[0] if best else None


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
