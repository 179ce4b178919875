"""Forward selection for a ridge regression on all labels at once."""

from collections.abc import Iterator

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
from mlfs.selection.regression import Regression, RegressionOnRows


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

    def terms(self, info: Regression, S: Selected) -> Terms:
        return {"gain": info.given(S).gains().sum(axis=1)}

    def gains_by_label(self, rows: Rows) -> Iterator[Array]:
        """For each step, every open feature's gain by label, on the rows that were fitted."""
        regression = self._information(Problem.of(rows.values, rows.Y, rows.nominal))
        for step in range(len(self.selected_)):
            yield regression.given(self.selected_[:step]).gains()

    def _information(self, problem: Problem) -> Regression:
        variance = problem.Y.var(axis=0)
        scale = np.where(variance > 0, variance, 1.0) ** (-self.balance / 2)
        targets = (problem.Y - problem.Y.mean(axis=0)) * scale
        return RegressionOnRows(Design.of(problem), targets, self.alpha)

    def _left(self, info: Regression, S: Selected) -> Array:
        return unexplained_share(np.cumsum(info.given(S).gained, axis=0), info.label_entropy)
