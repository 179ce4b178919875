"""Forward selection for a ridge regression on all labels at once."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Rows
from mlfs.information.measures import unexplained_share
from mlfs.selection import citations
from mlfs.selection.about import REGRESSION, About
from mlfs.selection.base import Problem, parameters
from mlfs.selection.design import Design
from mlfs.selection.greedy.loop import Greedy, Selected, Terms
from mlfs.selection.options import option


@parameters
class ForwardRidge(Greedy):
    """Picks the feature that most lowers the penalised squared error left in the labels.

    `trace_.left` holds the share of each label that is left after each pick.

    >>> import mlfs
    >>> data = mlfs.load("teaching")
    >>> selector = ForwardRidge(n_features_to_select=2).fit(data.train.X, data.train.Y)
    >>> [data.feature_names[index] for index in selector.selected_]
    ['rain forecast', 'frost']
    """

    about = About(
        "forward-ridge",
        "Forward ridge",
        REGRESSION,
        "Adds the feature that explains most of what the selected ones, together, leave of the "
        "labels.",
        r"\sum_l \bigl[E_l(S) - E_l(S + f)\bigr],\quad E_l(S) = \mathrm{var}(l)^{-\text{balance}}"
        r" \min_w \lVert y_l - X_S w \rVert^2 + \alpha \lVert w \rVert^2",
        citations.FORWARD_RIDGE,
        first_pick="The feature that alone lowers the error most.",
    )
    alpha: float = option(1.0, "The ridge penalty", 1e-6, 1e6, grid=(0.1, 1.0, 10.0, 100.0))
    balance: float = option(
        0.5, "1 counts every label alike; 0 favours common ones", 0.0, 1.0, grid=(0.0, 0.5, 1.0)
    )

    def terms(self, info: "Regression", S: Selected) -> Terms:
        return {"gain": info.given(S).gains().sum(axis=1)}

    def gains_by_label(self, rows: Rows) -> Iterator[Array]:
        """For each step, every open feature's gain by label, on the rows that were fitted."""
        regression = self._information(Problem.of(rows.values, rows.Y, rows.nominal))
        for step in range(len(self.selected_)):
            yield regression.given(self.selected_[:step]).gains()

    def _information(self, problem: Problem) -> "Regression":
        variance = problem.Y.var(axis=0)
        scale = np.where(variance > 0, variance, 1.0) ** (-self.balance / 2)
        targets = (problem.Y - problem.Y.mean(axis=0)) * scale
        return Regression(Design.of(problem), targets, self.alpha)

    def _left(self, info: "Regression", S: Selected) -> Array:
        return unexplained_share(np.cumsum(info.given(S).gained, axis=0), info.label_entropy)


class Regression:
    """A ridge regression that grows by one feature at a time, as a Cholesky factor does.

    With the selected columns taken out, C holds each column's product with each label and v its
    own penalised squared length. A label's squared error stands in for its entropy, and what a
    feature gains alone for its relevance. X is never centred, so that it stays sparse: a product
    with a centred vector is the same either way.
    """

    def __init__(self, design: Design, targets: Array, alpha: float) -> None:
        self._design, self._alpha, X = design, alpha, design.X
        self._C = X.T @ targets
        self._v = design.centred_squares + alpha
        self._blocks = _blocks_of(design, alpha)
        # One row for each selected column, on the shorter side of X.
        self._is_wide = X.shape[0] < X.shape[1]
        self._basis, self._size = np.empty((16, min(X.shape))), 0
        self.gained: list[Array] = []
        self.label_entropy = (targets**2).sum(axis=0)
        self.relevance = self.gains()

    def gains(self) -> Array:
        """The fall in each label's error if a feature were added, shape (features, labels)."""
        gains = self._C**2 / self._v[:, None]
        if self._blocks:
            gains = gains[self._design.bounds[:-1]]
        for features, columns, V in self._blocks:
            C = self._C[columns]
            gains[features] = (C * np.linalg.solve(V, C)).sum(axis=1)
        return gains

    def given(self, picks: Iterable[int]) -> "Regression":
        """Add those of `picks` that are new since the last call."""
        for pick in islice(picks, len(self.gained), None):
            columns = range(*self._design.bounds[pick : pick + 2])
            self.gained.append(np.sum([self._add(column) for column in columns], axis=0))
        return self

    def _add(self, column: int) -> Array:
        """Take one column out of the labels and the other columns, and give its gain by label."""
        x, length = self._design.columns.dense(column), np.sqrt(self._v[column])
        x, earlier = x - x.mean(), self._basis[: self._size]
        if self._is_wide:
            new = (x - (earlier @ x) @ earlier) / length
            b = new @ self._design.X
        else:
            new = b = (x @ self._design.X - earlier[:, column] @ earlier) / length
        if self._size == len(self._basis):
            self._basis = np.pad(self._basis, ((0, self._size // 2), (0, 0)))
        self._basis[self._size], self._size = new, self._size + 1
        explained = self._C[column] / length
        self._C -= np.outer(b, explained)
        # The penalty is a floor that only rounding could break.
        self._v = np.maximum(self._v - b**2, self._alpha)
        for _, columns, V in self._blocks:
            V -= b[columns][:, :, None] * b[columns][:, None, :]
        return explained**2


def _blocks_of(design: Design, alpha: float) -> list[tuple[Array, Array, Array]]:
    """The nominal features by width: which they are, their columns, and their v as matrices."""
    widths, n_rows = np.diff(design.bounds), design.columns.n_rows
    counts, blocks = design.X.sum(axis=0), []
    for width in np.unique(widths[widths > 1]):
        features = np.flatnonzero(widths == width)
        columns = design.bounds[features, None] + np.arange(width)
        # No row is in two categories, so their products follow from their counts.
        sizes = counts[columns][:, :, None]
        blocks.append(
            (features, columns, (sizes + alpha) * np.eye(width) - sizes * sizes.mT / n_rows)
        )
    return blocks
