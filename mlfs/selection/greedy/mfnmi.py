"""MFNMI: greedy selection by neighbourhood mutual information, in its three viewpoints."""

from typing import ClassVar

import numpy as np

from mlfs.errors import MethodError
from mlfs.information.neighbourhood import NeighbourhoodInformation, margins, radius_from
from mlfs.information.scaling import scale_all
from mlfs.progress import stage, tracked
from mlfs.selection import citations
from mlfs.selection.about import NEIGHBOURHOOD, About
from mlfs.selection.base import Problem
from mlfs.selection.greedy.loop import Greedy, Selected, Terms

MOST_CELLS = 50_000_000
_WORK_BETWEEN_REPORTS = 300_000_000


def _about(viewpoint: str, attitude: str, margin: str) -> About:
    return About(
        f"mfnmi-{viewpoint}",
        f"MFNMI {viewpoint}",
        NEIGHBOURHOOD,
        f"Needs no bins: a row's neighbourhood reaches as far as its {margin} margin ({attitude}).",
        r"\sum_l \mathit{NMI}(f;l) - \frac{1}{\lvert S \rvert} \sum_{s} \mathit{NMI}(f;s)",
        citations.MFNMI,
        first_pick="The largest Σ NMI(f;l).",
        caveat=(
            "A reconstruction from the paper's first two pages. Our choices: Euclidean margins "
            "over all features; max, mean and min as the pessimistic, neutral and optimistic "
            "viewpoints; the score's mean redundancy; missing numbers set to the mean."
        ),
    )


class MFNMI(Greedy):
    """Selection on numeric and mixed data with no binning. `radius_` holds each row's radius."""

    is_quadratic = True
    viewpoint: ClassVar[str]

    def terms(self, info: NeighbourhoodInformation, S: Selected) -> Terms:
        return {"relevancy": info.total_relevance, "redundancy": -S.mean(info.redundancy)}

    def _information(self, problem: Problem) -> NeighbourhoodInformation:
        n_rows = problem.columns.n_rows
        if n_rows * problem.columns.n_columns > MOST_CELLS:
            raise MethodError(
                f"MFNMI holds an interval for each row and feature, up to {MOST_CELLS:,} of them. "
                "Use fewer features, or a method that bins."
            )
        scaled = scale_all(problem.columns, problem.nominal)
        work = n_rows * (len(scaled.values) + problem.Y.size)
        blocks = np.array_split(np.arange(n_rows), min(work // _WORK_BETWEEN_REPORTS + 1, n_rows))
        with stage(0, 0.8):
            found = [
                margins(scaled, problem.nominal, problem.Y, block).margin
                for block in tracked(blocks, len(blocks))
            ]
        self.radius_ = radius_from(np.vstack(found), self.viewpoint)
        with stage(0.8, 1):
            return NeighbourhoodInformation(scaled, problem.nominal, problem.Y, self.radius_)


class MFNMIMax(MFNMI):
    """MFNMI with each row's largest margin as its radius."""

    viewpoint = "max"
    about = _about(viewpoint, "pessimistic", "largest")


class MFNMIMean(MFNMI):
    """MFNMI with each row's mean margin as its radius."""

    viewpoint = "mean"
    about = _about(viewpoint, "neutral", "mean")


class MFNMIMin(MFNMI):
    """MFNMI with each row's smallest margin as its radius."""

    viewpoint = "min"
    about = _about(viewpoint, "optimistic", "smallest")
