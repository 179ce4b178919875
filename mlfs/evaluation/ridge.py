"""Ridge regression of many labels at once, each on the rows where it is known."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from mlfs.arrays import Array
from mlfs.information.known import known_groups

_ROWS_AT_ONCE = 2_000
# A row has few of many labels, so that their product is quicker in sparse form.
_FEW_LABELS = 50


class Moments(NamedTuple):
    """Centred sums of products, of the terms and of some labels that are known on the same rows."""

    labels: Array
    n_rows: int
    gram: Array
    cross: Array
    errors: Array

    def factor(self, terms: Array, penalty: float) -> Array:
        return np.linalg.cholesky(self.gram[np.ix_(terms, terms)] + penalty * np.eye(len(terms)))


def moments_of(inputs: Array, Y: Array) -> list[Moments]:
    """`inputs` is rows x terms."""
    found, width = [], inputs.shape[1]
    for is_known, labels in known_groups(Y):
        rows = np.flatnonzero(is_known)
        n, has = max(len(rows), 1), (Y if len(labels) == Y.shape[1] else Y[:, labels]) == 1
        gram, cross = np.zeros((width, width)), np.zeros((width, len(labels)))
        sums, yes = np.zeros(width), has.sum(axis=0)
        for some in np.array_split(rows, 1 + n // _ROWS_AT_ONCE):
            Z = inputs[some].astype(float, order="C")
            gram += Z.T @ Z
            y = sparse.csr_array(has[some]) if len(labels) > _FEW_LABELS else has[some]
            cross += (y.T @ Z).T
            sums += Z.sum(axis=0)
        gram -= np.outer(sums, sums / n)
        found.append(Moments(labels, n, gram, cross - np.outer(sums, yes / n), yes * (1 - yes / n)))
    return found


def predictions(moments: list[Moments], terms: Array, inputs: Array, penalty: float) -> Array:
    """Rows x labels, from these terms of `inputs`, less a constant for each label."""
    weights = np.zeros((len(terms), sum(len(part.labels) for part in moments)))
    for part in moments:
        factor = part.factor(terms, penalty)
        weights[:, part.labels] = linalg.cho_solve((factor, True), part.cross[terms])
    return inputs.take(terms, axis=1) @ weights
