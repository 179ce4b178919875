"""Methods that score each feature by itself."""

import numpy as np

from mlfs.arrays import Array
from mlfs.errors import MethodError
from mlfs.information.measures import (
    Information,
    against_classes,
    chi_square_of,
    entropy_of_counts,
    label_sets,
    mutual_information_of,
)
from mlfs.information.packed import entropy
from mlfs.selection import citations
from mlfs.selection.about import BASELINE, TRANSFORMATION, UNIVARIATE, About
from mlfs.selection.base import TIE_DECIMALS, Binned, Problem, Ranker, parameters
from mlfs.selection.options import generator, option


@parameters
class _Pruned(Binned, Ranker):
    """Pruned problem transformation: each label set is a class, and rare classes are dropped."""

    min_rows: int = option(6, "Label sets with fewer rows are dropped", 1, grid=(2, 6, 12))

    def _classes(self, Y: Array) -> Array:
        classes = label_sets(Y)
        is_kept = np.bincount(classes) >= self.min_rows
        if is_kept.sum() < 2:
            left = "one label set" if is_kept.any() else "no rows"
            raise MethodError(
                f"Pruning label sets with under {self.min_rows} rows leaves {left}. Lower min_rows."
            )
        return np.where(is_kept, np.cumsum(is_kept) - 1, -1)[classes]


class PPTMI(_Pruned):
    """Mutual information with the pruned label set."""

    about = About(
        "ppt-mi",
        "PPT+MI",
        TRANSFORMATION,
        "Mutual information with the label set as one class, rare sets dropped.",
        r"I(f; \text{class})",
        citations.PPT_MI,
        first_pick="The feature that says most about the pruned label set.",
    )

    def _score(self, problem: Problem) -> Array:
        return against_classes(mutual_information_of, self._bin(problem), self._classes(problem.Y))


class PPTChi(_Pruned):
    """χ² of the full value-by-class table, which is not scikit-learn's `chi2`."""

    about = About(
        "ppt-chi",
        "PPT+CHI",
        TRANSFORMATION,
        "χ² against the label set as one class, rare sets dropped.",
        r"\chi^2(f, \text{class})",
        citations.PPT_CHI,
        first_pick="The feature with the largest χ².",
    )

    def _score(self, problem: Problem) -> Array:
        return against_classes(chi_square_of, self._bin(problem), self._classes(problem.Y))


class BRMI(Binned, Ranker):
    """Mean mutual information with the labels."""

    about = About(
        "br-mi",
        "BR+MI",
        TRANSFORMATION,
        "Mutual information with each label, averaged.",
        r"\frac{1}{q} \sum_l I(f;l)",
        citations.SPOLAOR,
        first_pick="The largest Σ I(f;l), as in WFRFS.",
    )
    takes_unknown_labels = True

    def _score(self, problem: Problem) -> Array:
        return Information(self._bin(problem), problem.Y).relevance.mean(axis=1)


class LPMI(Binned, Ranker):
    """Mutual information with the whole label set."""

    about = About(
        "lp-mi",
        "LP+MI",
        TRANSFORMATION,
        "Mutual information with the label set as one class.",
        r"I(f;Y)",
        citations.SPOLAOR,
        first_pick="The feature that says most about the label set.",
    )

    def _score(self, problem: Problem) -> Array:
        return against_classes(mutual_information_of, self._bin(problem), label_sets(problem.Y))


class IGMF(Binned, Ranker):
    """Symmetrical uncertainty with the whole label set."""

    about = About(
        "igmf",
        "IGMF",
        UNIVARIATE,
        "Information gain about the whole label set, normalised by the two entropies.",
        r"\frac{2\,I(f;Y)}{H(f) + H(Y)}",
        citations.IGMF,
        first_pick="The largest normalised gain about the label set.",
    )

    def _score(self, problem: Problem) -> Array:
        features, classes = self._bin(problem), label_sets(problem.Y)
        shared = against_classes(mutual_information_of, features, classes)
        entropies = entropy(features) + entropy_of_counts(np.bincount(classes))
        return 2 * shared / np.where(entropies > 0, entropies, np.inf)


@parameters
class FIMF(Binned, Ranker):
    """Relevancy less the interaction with pairs of the highest-entropy labels."""

    about = About(
        "fimf",
        "FIMF",
        UNIVARIATE,
        "Relevancy, less the interaction with pairs of the most uncertain labels Q.",
        r"\sum_l I(f;l) - \sum_{i<j \in Q} I_3(f;l_i;l_j)",
        citations.FIMF,
        first_pick="The largest Σ I(f;l) less the term for label pairs in Q.",
    )
    takes_unknown_labels = True
    n_labels: int = option(10, "The size of Q", 1, grid=(2, 5, 10))

    def _score(self, problem: Problem) -> Array:
        info = Information(self._bin(problem), problem.Y)
        by_entropy = np.argsort(-info.label_entropy.round(TIE_DECIMALS), kind="stable")
        return info.total_relevance - info.interaction_among(by_entropy[: self.n_labels])


@parameters
class RandomSelector(Ranker):
    """A seeded shuffle."""

    about = About(
        "random",
        "Random",
        BASELINE,
        "A seeded shuffle: the floor that every method should beat.",
        r"\text{uniform}(0, 1)",
        citations.RANDOM,
        first_pick="Any feature that is not constant, with equal chance.",
    )
    takes_unknown_labels = True
    random_state: int = option(0, "The seed", 0)

    def _score(self, problem: Problem) -> Array:
        return generator(self.random_state).random(len(problem.nominal))
