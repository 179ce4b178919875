"""The parts that conclusions are written from."""

from collections.abc import Sequence

import pandas as pd

from mlfs.evaluation.metrics import metric_title
from mlfs.selection.registry import title_of

LIKELY = 0.95
MOST_NAMED = 6


def joined(parts: Sequence[str], most: int | None = None) -> str:
    if most and len(parts) > most:
        parts = [*parts[: most - 2], f"{len(parts) - most + 2} others"]
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def named(methods: Sequence[str]) -> str:
    return joined([title_of(method) for method in methods], MOST_NAMED)


def named_are(methods: Sequence[str]) -> str:
    return f"{named(methods)} {'are' if methods[1:] else 'is'}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def view_words(metric: str, k: int | float | None, otherwise: str = "") -> str:
    """Such as "Macro-F1 at k = 30". `otherwise` follows the metric where there is no k."""
    at = f"{100 * k:g}% of the features" if isinstance(k, float) else k
    return metric_title(metric) + (otherwise if k is None else f" at k = {at}")


def who_leads(ranks: pd.Series, n_sets: int, view: str) -> str:
    best, where = list(ranks.index[ranks == ranks.iloc[0]]), f"over {n_sets} data sets in {view}"
    if len(best) == len(ranks):
        return f"All methods have the same average rank {where}"
    verb = "ranks" if len(best) == 1 else "rank"
    return f"{named(best)} {verb} first {where} (average rank {ranks.iloc[0]:.2f})"


def told_apart(subject: str, pairs: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The methods that `subject` beats significantly, and those that beat it."""
    better, worse = (pairs.loc[pairs["significant"], side] for side in ("better", "worse"))
    return list(worse[better == subject]), list(better[worse == subject])


def standing(subject: str, order: list[str], pairs: pd.DataFrame) -> str:
    """What the post-hoc test says of one method against the others."""
    beaten, beating = told_apart(subject, pairs)
    relations = {
        "is significantly better than": beaten,
        "is significantly worse than": beating,
        "cannot be told apart from": [m for m in order if m not in (subject, *beaten, *beating)],
    }
    return ", and ".join(f"{text} {named(some)}" for text, some in relations.items() if some)


def in_practice(subject: str, verdicts: pd.Series, rope: float) -> str:
    """From `Significance.verdicts`."""
    relations = {"better": "better than", "equivalent": "as good as", "worse": "worse than"}
    parts = [
        f"{text} {named(some)}"
        for verdict, text in relations.items()
        if (some := list(verdicts.index[verdicts == verdict]))
    ]
    opening, title = f"If differences up to {rope:g} do not matter", title_of(subject)
    if not parts:
        return f"{opening}, the data do not show how {title} stands against any other method."
    undecided = list(verdicts.index[verdicts == ""])
    ending = f"; against {named(undecided)} the data do not decide" if undecided else ""
    return (
        f"{opening}, {title} is {', and '.join(parts)}, with a probability of {LIKELY:.0%} or "
        f"more{ending}."
    )
