"""The WFRFS paper's published figures, and ours beside them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import pandas as pd

from mlfs.locations import own_text

T = TypeVar("T")
FIGURES = {3: "entertain", 4: "science", 5: "social"}
# The methods whose published cells follow from their formulas; see docs/reproduction.md.
CHECKED_METHODS = ("wfrfs", "ppt-mi", "ppt-chi", "d2f", "pmu")
AGREEMENT = "within one published standard deviation or 5% of the published mean"

KNOWN_DIFFERENCES = (
    "SCLS as printed does far better than its published column, MIFS depends on settings that the "
    "paper does not give, and the published F1 on computers is flat. No method is tuned to match."
)


@cache
def _paper() -> dict[str, Any]:
    return tomllib.loads(own_text("study/published.toml"))


def published() -> pd.DataFrame:
    """The paper's Tables 2-5, shaped like `Results.summary`."""
    rows = [
        (dataset, method, metric, *cell)
        for metric, table in _paper()["metrics"].items()
        for dataset, cells in table["cells"].items()
        for method, cell in zip(_paper()["methods"], cells, strict=True)
    ]
    return pd.DataFrame(rows, columns=["dataset", "method", "metric", "mean", "std"])


def paper_datasets() -> list[str]:
    return list(_paper()["metrics"]["macro_f1"]["cells"])


def paper_sets_among(sets: Mapping[str, T]) -> dict[str, T]:
    """Those of `sets` that the paper used, under its names and in its order."""
    folded = {name.casefold().replace("entertainment", "entertain"): sets[name] for name in sets}
    return {name: folded[name] for name in paper_datasets() if name in folded}


def table_number(metric: str) -> int:
    return _paper()["metrics"][metric]["table"]


def beside_published(summary: pd.DataFrame) -> pd.DataFrame:
    """Our cells with published_mean, published_std and whether the two agree."""
    theirs = published().rename(columns={"mean": "published_mean", "std": "published_std"})
    both = summary.merge(theirs, on=["dataset", "method", "metric"])
    allowed = both["published_std"].clip(lower=0.05 * both["published_mean"])
    return both.assign(agrees=(both["mean"] - both["published_mean"]).abs() <= allowed)


def agreement_sentence(both: pd.DataFrame) -> str:
    checked = both["agrees"][both["method"].isin(CHECKED_METHODS)]
    return (
        f"{checked.sum()} of {len(checked)} cells of WFRFS, PPT+MI, PPT+CHI, D2F and PMU are "
        f"{AGREEMENT}."
    )


def printed_statistic(metric: str) -> float:
    """Iman and Davenport's F as Table 6 prints it."""
    return _paper()["metrics"][metric]["iman_davenport"]
