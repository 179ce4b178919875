"""Tests over data sets, in sentences."""

from collections.abc import Sequence

import pandas as pd

from mlfs.selection.registry import title_of

LIKELY = 0.95
_MOST_NAMED = 6


def joined(parts: Sequence[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def named(methods: Sequence[str]) -> str:
    titles = [title_of(method) for method in methods]
    if len(titles) > _MOST_NAMED:
        titles[_MOST_NAMED - 2 :] = [f"{len(titles) - _MOST_NAMED + 2} others"]
    return joined(titles)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def firsts(ranks: pd.Series) -> list[str]:
    return list(ranks.index[ranks == ranks.iloc[0]])


def who_leads(ranks: pd.Series, n_sets: int) -> str:
    best = firsts(ranks)
    return (
        f"{named(best)} {'ranks' if len(best) == 1 else 'rank'} first over {n_sets} data sets "
        f"(average rank {ranks.iloc[0]:.2f})"
    )


def subject_after(method: str, just_named: Sequence[str], is_control: bool = False) -> str:
    if list(just_named) == [method]:
        return "it"
    return f"the control, {title_of(method)}," if is_control else title_of(method)


def standing(subject: str, order: list[str], pairs: pd.DataFrame) -> str:
    """What the post-hoc test says of one method against the others."""
    differing = pairs[pairs["significant"]]
    beaten = list(differing["worse"][differing["better"] == subject])
    beating = list(differing["better"][differing["worse"] == subject])
    relations = {
        "is significantly better than": beaten,
        "is significantly worse than": beating,
        "cannot be told apart from": [m for m in order if m not in (subject, *beaten, *beating)],
    }
    return ", and ".join(f"{text} {named(some)}" for text, some in relations.items() if some)


def in_practice(subject: str, effects: pd.DataFrame, rope: float) -> str:
    """What the Bayesian test says of one method. `effects` is its pairs, seen from its side."""
    chances = effects.set_index("against")[["p_better", "p_equivalent", "p_worse"]]
    verdicts = chances.idxmax(axis=1).where(chances.max(axis=1) >= LIKELY)
    relations = {
        "p_better": "better than",
        "p_equivalent": "as good as",
        "p_worse": "worse than",
    }
    parts = [
        f"{text} {named(some)}"
        for column, text in relations.items()
        if (some := list(verdicts.index[verdicts == column]))
    ]
    opening, title = f"If differences up to {rope:g} do not matter", title_of(subject)
    if not parts:
        return (
            f"{opening}, the data do not show with {LIKELY:.0%} probability that {title} is "
            "better than, as good as or worse than any other method."
        )
    undecided = list(verdicts.index[verdicts.isna()])
    ending = f"; against {named(undecided)} the data do not decide" if undecided else ""
    return (
        f"{opening}, {title} is {', and '.join(parts)}, with a probability of {LIKELY:.0%} or "
        f"more{ending}."
    )
