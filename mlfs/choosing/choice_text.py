"""A choice in plain words, the same in the terminal, on the page and in the report."""

from typing import NamedTuple

from mlfs.choosing.choice import CHANCE, Choice, KeptColumn, LabelScore
from mlfs.errors import listed, quoted

METHODS = {
    "stepwise": "Stepwise regression",
    "forward-ridge": "Forward ridge",
    "wfrfs": "WFRFS",
    "stepwise per cost": "Stepwise, by gain per cost",
}
SUSPICIONS = {
    "identifier": "an identifier",
    "group": "a group",
    "leak": "a suspected leak",
    "categories": "many rare categories",
}
NO_WARNINGS = "No column looks like an identifier, a group or a leak, or has too many categories."
SERVES_NONE = "no label clearly"
MOST_LABELS = 4
MOST_PARTS = 8
_SLIGHT, _NOTICEABLE = 0.005, 0.02


class Figure(NamedTuple):
    title: str
    value: str
    remark: str


def answer(choice: Choice) -> str:
    """One sentence for someone who will read no further."""
    k, n = len(choice.columns), choice.n_features
    score, of_all = f"{choice.score:.3f}", f"{choice.score_all_features:.3f}"
    scale = "where 0.5 is guessing and 1 is perfect"
    tried = f" that {'was' if n == 1 else 'were'} tried" * bool(choice.untried)
    if not k:
        return (
            f"No column{' that was tried' * bool(tried)} can be recommended: on these rows, none "
            "clearly does better than chance. "
            f"All of them together score {of_all}, {scale}."
        )
    they, predict = ("it", "predicts") if k == 1 else ("they", "predict")
    keep = (f"Keep {k:,} of the {n:,} columns" if k < n else f"Keep {_all(n)}") + tried
    if choice.constraints.costs:
        keep += f", at a cost of {amount(choice.cost)} out of {amount(choice.total_cost)}"
    if choice.score - CHANCE < _NOTICEABLE:
        return f"{keep} at most: {they} {predict} hardly better than chance, {score} {scale}."
    if k == n:
        return f"{keep}: {they} {predict} the labels with a score of {score}, {scale}."
    return (
        f"{keep}: {they} {predict} the labels {_compared(choice)} all {n:,} do, "
        f"with a score of {score} against {of_all}, {scale}."
    )


def doubts(choice: Choice) -> list[str]:
    """What must be said straight after the answer, because it may overturn it."""
    lines = []
    if other := choice.with_leaks:
        leaks = [name for name, kind in choice.untried.items() if kind == "leak"]
        it, was, its = ("it", "was", "it is") if len(leaks) == 1 else ("them", "were", "they are")
        lines.append(
            f"{listed(leaks, 3)} may give a label away, and {was} left out. With {it}, the score "
            f"would be {other.score:.3f}. If {its} known before the labels, name {it} in `keep=`."
        )
    if other := choice.without_leaks:
        leaks = [name for name in choice.features if name in other.constraints.forbid]
        it = "it" if len(leaks) == 1 else "them"
        lines.append(
            f"That relies on {listed(leaks, 3)}, which may give a label away. Without {it}, keep "
            f"{len(other.columns):,}, with a score of {other.score:.3f}."
        )
    if choice.score_all_features - choice.score > max(_NOTICEABLE, 2 * choice.constraints.margin):
        most = choice.constraints.max_k
        why = (
            f"The search stopped at {most:,}: raise `max_k=` to try more."
            if any(point.k == most for point in choice.points)
            else "Much of what they tell is spread too thinly to credit to any one of them."
        )
        lines.append(f"All columns do clearly better, so keep them if they cost nothing. {why}")
    groups = [warning.column for warning in choice.warnings if warning.kind == "group"]
    if groups and not choice.group_column and not choice.has_given_test:
        lines.append(
            f"The score may be too high for a new {quoted(groups[0])}, since rows of the same one "
            "were used both to choose and to check."
        )
    dates = [feature.column for feature in choice.schema.features if feature.is_date]
    if dates and not choice.time_column and not choice.has_given_test:
        lines.append(
            f"The score may be too high for later rows, since it relies on the date "
            f"{quoted(dates[0])}. If that is when a row was recorded, name it with `time=`."
        )
    return lines


def limits(choice: Choice) -> list[str]:
    """What the answer does not cover: labels that it cannot predict, and columns never tried."""
    lines = []
    if hopeless := [label.name for label in choice.labels if label.at_chance and choice.columns]:
        lines.append(f"The kept columns do no better than chance for {listed(hopeless, 5)}.")
    untried = [f"{quoted(name)} ({SUSPICIONS[kind]})" for name, kind in choice.untried.items()]
    untried += [f"{quoted(name)} (the time)" for name in [choice.time_column] if name]
    if untried:
        lines.append(f"Not tried: {_some(untried, 5)}.")
    return lines


def figures(choice: Choice) -> list[Figure]:
    """The score, with all columns and with none beside it."""
    spread = "" if choice.spread is None else f"± {choice.spread:.3f} across held-out parts"
    gain = round(choice.score_all_features, 3) - round(choice.score, 3)
    return [
        Figure(f"{len(choice.columns):,} kept", f"{choice.score:.3f}", spread),
        Figure(
            _all(choice.n_features).capitalize(),
            f"{choice.score_all_features:.3f}",
            f"{abs(gain):.3f} {'higher' if gain > 0 else 'lower'}" if gain else "the same",
        ),
        Figure("No columns", f"{choice.score_no_features:.3f}", "guessing"),
    ]


def score_words(choice: Choice) -> str:
    rows = "the given test rows"
    if not choice.has_given_test:
        by = [quoted(name) for name in (choice.group_column, choice.time_column) if name]
        rows = f"{choice.n_splits} held-out parts" + f", split by {' and '.join(by)}" * bool(by)
    return (
        "The score is the AUC, averaged over the labels: how often a row with a label is ranked "
        f"above one without. It comes from rows that had no part in any choice: {rows}."
    )


def method_words(choice: Choice) -> str:
    return (
        "Only columns that beat chance took part. Several methods ranked them, and the method and "
        f"the number to keep were picked on {choice.n_splits} splits. The method picked is "
        f"“{METHODS[choice.method]}”. Scores come from a model that adds up one smooth effect for "
        "each column, and one for each pair of columns that was found to matter only together."
    )


def curve_title(choice: Choice) -> str:
    return f"Score against {'cost' if choice.constraints.costs else 'the number of columns'}"


def curve_words(choice: Choice) -> str:
    fewest = "cheapest set" if choice.constraints.costs else "fewest columns"
    return (
        f"The ring marks the {fewest} within {choice.constraints.margin:g} of the best score (the "
        "band). The choice was made on these scores, so quote the one at the top instead."
    )


def stability(choice: Choice, column: KeptColumn) -> str:
    if column.name in choice.constraints.keep:
        return "insisted on"
    words = f"{column.chosen} of {choice.n_splits}"
    more = column.covered - column.chosen
    return f"{words}, a stand-in in {more} more" if more else words


def served(column: KeptColumn) -> str:
    return _some(column.serves, MOST_LABELS) or SERVES_NONE


def how_used(column: KeptColumn) -> str:
    """The words, tags or parts of a date that count, and the columns that it works with."""
    partners = f"together with {_some(column.partners, MOST_LABELS)}" * bool(column.partners)
    return "; ".join(filter(None, [_some(column.parts, MOST_PARTS), partners]))


def label_title(label: LabelScore) -> str:
    return label.name + f" (yes is {quoted(label.yes)})" * bool(label.yes)


def label_remark(label: LabelScore) -> str:
    if label.at_chance:
        return "at chance"
    return "better with all columns" * (label.score_all_features - label.score > 2 * _NOTICEABLE)


def stand_in_words(column: KeptColumn) -> list[str]:
    return [f"{name} ({share:.0%})" for name, share in column.stand_ins.items()]


def amount(cost: float) -> str:
    return f"{cost:,.12g}"


def _some(words: list[str], most: int) -> str:
    return ", ".join(words[:most]) + f" and {len(words) - most:,} more" * (len(words) > most)


def _all(n: int) -> str:
    return {1: "the one column", 2: "both columns"}.get(n, f"all {n:,} columns")


def _compared(choice: Choice) -> str:
    loss = choice.score_all_features - choice.score
    if loss > _NOTICEABLE:
        return "less well than"
    if loss > _SLIGHT:
        return "almost as well as"
    return "as well as" if loss > -_NOTICEABLE else "better than"
