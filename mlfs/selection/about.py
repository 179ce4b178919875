"""How a method describes itself, once, for the app, the command line and the docs."""

from dataclasses import dataclass

GREEDY = "Greedy, information"
NEIGHBOURHOOD = "Greedy, neighbourhood"
REGRESSION = "Greedy, regression"
UNIVARIATE = "Univariate, information"
TRANSFORMATION = "Problem transformation"
OPTIMISATION = "Optimisation"
MULTI_CRITERIA = "Labels as criteria"
BASELINE = "Baseline"
FAMILY_ORDER = (
    GREEDY, REGRESSION, NEIGHBOURHOOD, OPTIMISATION, MULTI_CRITERIA, TRANSFORMATION, UNIVARIATE,
    BASELINE,
)  # fmt: skip


@dataclass(frozen=True)
class About:
    """`formula` is LaTeX for the score of a feature f. A `caveat` is shown wherever it runs.

    `departures` says where the method differs from its source, or fills a gap in it.
    """

    name: str
    title: str
    family: str
    summary: str
    formula: str
    citation: str
    caveat: str = ""
    first_pick: str = "The feature with the top score."
    departures: str = ""
