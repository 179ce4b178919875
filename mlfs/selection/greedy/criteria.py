"""The greedy information criteria, each as its formula. Equation numbers are the WFRFS paper's."""

import numpy as np

from mlfs.arrays import Array
from mlfs.information.measures import Information
from mlfs.selection import citations
from mlfs.selection.about import GREEDY, About
from mlfs.selection.base import parameters
from mlfs.selection.greedy.loop import GreedySelector, Selected, Terms
from mlfs.selection.options import option

_MOST_RELEVANT = "The largest Σ I(f;l)."


@parameters
class WFRFS(GreedySelector):
    """Weighted Feature Relevancy (Eq. 14-16): labels still unexplained count for more.

    `focus` is this project's dial on the weight: 1 is the paper, 0 gives every label the mean
    ratio, and more than 1 exaggerates the differences between labels.

    >>> import mlfs
    >>> data = mlfs.load("teaching")
    >>> selector = WFRFS(n_features_to_select=2).fit(data.train.X, data.train.Y)
    >>> [data.feature_names[index] for index in selector.selected_]
    ['rain forecast', 'frost']
    >>> selector.trace_.relevancy_ratio[0].round(3).tolist()
    [0.544, 1.0]
    """

    about = About(
        "wfrfs",
        "WFRFS",
        GREEDY,
        "Weights each label by how much of it the selected features leave unexplained.",
        r"\sum_l R(l,S)\,I(f;l) - \sum_{s} I(f;s),\quad R(l,S) = \sum_{s} \frac{H(l \mid s)}{H(l)}",
        citations.WFRFS,
        first_pick="The largest Σ I(f;l): with nothing selected, every label has weight 1.",
    )

    focus: float = option(
        1.0,
        "How much the label weights differ: 0 is equal weights, 1 is the paper",
        0.0,
        grid=(0.0, 1.0, 2.0, 8.0, 32.0),
    )

    def terms(self, info: Information, S: Selected) -> Terms:
        relevancy = info.total_relevance
        if S:
            ratio = S.sum(info.unexplained)
            relevancy = info.relevance @ focused(ratio, info.label_entropy > 0, self.focus)
        return {"relevancy": relevancy, "redundancy": -S.sum(info.redundancy)}

    def label_weights(self, focus: float) -> Array:
        """What would multiply I(f;l) at each step of the fitted picks, shape (k + 1, labels)."""
        varies = self.trace_.label_entropy > 0
        later = [focused(ratio, varies, focus) for ratio in self.trace_.relevancy_ratio]
        return np.array([varies, *later], float)


def focused(ratio: Array, varies: Array, focus: float) -> Array:
    """Weights in proportion to ratio ** focus, with the ratios' mean over the labels that vary."""
    if focus == 1 or not ratio.any():
        return ratio
    # Relative to the largest, so that no power overflows.
    power = (ratio / ratio.max()) ** focus * varies
    return power * (ratio.sum() / power.sum())


class WFRFSStatic(GreedySelector):
    """WFRFS without its dynamic weight."""

    about = About(
        "wfrfs-static",
        "WFRFS static",
        GREEDY,
        "WFRFS with no label ever counted as explained.",
        r"\lvert S \rvert \sum_l I(f;l) - \sum_{s} I(f;s)",
        citations.WFRFS_STATIC,
        first_pick=_MOST_RELEVANT,
    )

    def terms(self, info: Information, S: Selected) -> Terms:
        relevancy = max(len(S), 1) * info.total_relevance
        return {"relevancy": relevancy, "redundancy": -S.sum(info.redundancy)}


class D2F(GreedySelector):
    """Relevancy less the interaction with each selected feature (Eq. 12)."""

    about = About(
        "d2f",
        "D2F",
        GREEDY,
        "Subtracts the label information that a selected feature already carries.",
        r"\sum_l I(f;l) - \sum_{s} \sum_l I_3(f;s;l)",
        citations.D2F,
        first_pick=_MOST_RELEVANT,
    )

    def terms(self, info: Information, S: Selected) -> Terms:
        return {"relevancy": info.total_relevance, "interaction": -S.sum(info.interaction)}


class PMU(D2F):
    """D2F less the interaction with each unordered pair of labels (Eq. 11)."""

    about = About(
        "pmu",
        "PMU",
        GREEDY,
        "D2F, less the information that a feature gives twice through related labels.",
        r"\sum_l I(f;l) - \sum_{s} \sum_l I_3(f;s;l) - \sum_{i<j} I_3(f;l_i;l_j)",
        citations.PMU,
        first_pick="The largest Σ I(f;l) less the term for label pairs.",
    )

    def terms(self, info: Information, S: Selected) -> Terms:
        return {**super().terms(info, S), "label pairs": -info.label_interaction}


class SCLS(GreedySelector):
    """Relevancy scaled down by the share of the feature that is already selected (Eq. 13)."""

    about = About(
        "scls",
        "SCLS",
        GREEDY,
        "Scales relevancy down by the share of a feature that selected ones repeat.",
        r"\sum_l I(f;l) \left(1 - \sum_{s} \frac{I(f;s)}{H(f)}\right)",
        citations.SCLS,
        first_pick=_MOST_RELEVANT,
    )

    def terms(self, info: Information, S: Selected) -> Terms:
        entropy = np.where(info.feature_entropy > 0, info.feature_entropy, np.inf)
        repeated = S.sum(info.redundancy) / entropy
        return {"relevancy": info.total_relevance, "redundancy": -info.total_relevance * repeated}


class LRFS(GreedySelector):
    """Relevancy to each label given each other label, less mean redundancy."""

    about = About(
        "lrfs",
        "LRFS",
        GREEDY,
        "Counts what a feature says about a label once another label is known.",
        r"\sum_{i \ne j} I(f;l_i \mid l_j) - \frac{1}{\lvert S \rvert} \sum_{s} I(f;s)",
        citations.LRFS,
        first_pick="The largest conditional relevancy.",
    )

    def terms(self, info: Information, S: Selected) -> Terms:
        relevancy = info.relevance_given_labels
        return {"conditional relevancy": relevancy, "redundancy": -S.mean(info.redundancy)}


class MDMR(GreedySelector):
    """Max-dependency and min-redundancy."""

    about = About(
        "mdmr",
        "MDMR",
        GREEDY,
        "Adds what a feature still says once a selected one is known, less redundancy.",
        r"\sum_l I(f;l) - \frac{1}{\lvert S \rvert} \sum_{s}"
        r" \left[I(f;s) - \sum_l I(f;l \mid s)\right]",
        citations.MDMR,
        first_pick=_MOST_RELEVANT,
        caveat="The formula has not been checked against its paper.",
    )

    def terms(self, info: Information, S: Selected) -> Terms:
        return {
            "relevancy": info.total_relevance,
            "conditional relevancy": S.mean(info.conditional_relevance),
            "redundancy": -S.mean(info.redundancy),
        }
