"""Forward selection for a ridge regression on all labels at once."""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Rows
from mlfs.information.known import known_groups
from mlfs.information.measures import unexplained_share
from mlfs.selection import citations
from mlfs.selection.about import REGRESSION, About
from mlfs.selection.base import Problem, parameters
from mlfs.selection.design import Design
from mlfs.selection.greedy.loop import Greedy, Selected, Terms
from mlfs.selection.options import option
from mlfs.selection.regression import RegressionOnRows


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
    takes_unknown_labels = True
    alpha: float = option(1.0, "The ridge penalty", 1e-6, 1e6, grid=(0.1, 1.0, 10.0, 100.0))
    balance: float = option(
        0.5, "1 counts every label alike; 0 favours common ones", 0.0, 1.0, grid=(0.0, 0.5, 1.0)
    )

    def terms(self, info: "Regressions", S: Selected) -> Terms:
        return {"gain": info.given(S).gains().sum(axis=1)}

    def gains_by_label(self, rows: Rows) -> Iterator[Array]:
        """For each step, every open feature's gain by label, on the rows that were fitted."""
        regression = self._information(Problem.of(rows.values, rows.Y, rows.nominal))
        for step in range(len(self.selected_)):
            yield regression.given(self.selected_[:step]).gains()

    def _information(self, problem: Problem) -> "Regressions":
        return Regressions(Design.of(problem), problem.Y, self.alpha, self.balance)

    def _left(self, info: "Regressions", S: Selected) -> Array:
        return unexplained_share(np.cumsum(info.given(S).gained(), axis=0), info.label_entropy)


class Regressions:
    """One regression for each group of labels that are known on the same rows."""

    def __init__(self, design: Design, Y: Array, alpha: float, balance: float) -> None:
        groups = known_groups(Y)
        self._parts = []
        for rows, labels in groups:
            known = Y[np.ix_(rows, labels)]
            if not rows.any():
                # A label that is never known has nothing to explain, like a constant one.
                rows, known = ~rows, np.zeros((len(Y), len(labels)))
            variance = known.var(axis=0)
            scale = np.where(variance > 0, variance, 1.0) ** (-balance / 2)
            targets = (known - known.mean(axis=0)) * scale
            self._parts.append(RegressionOnRows(design.among(rows), targets, alpha))
        self._places = np.argsort(np.concatenate([labels for _, labels in groups]))
        self.label_entropy = self._by_label([part.label_entropy for part in self._parts])
        self.relevance = self._by_label([part.relevance for part in self._parts])

    def given(self, picks: Iterable[int]) -> Self:
        for part in self._parts:
            part.given(picks)
        return self

    def gains(self) -> Array:
        """The fall in each label's error if a feature were added, shape (features, labels)."""
        return self._by_label([part.gains() for part in self._parts])

    def gained(self) -> Array:
        """The fall that each pick brought, shape (picks, labels)."""
        return self._by_label([np.array(part.gained) for part in self._parts])

    def _by_label(self, parts: list[Array]) -> Array:
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)[..., self._places]
