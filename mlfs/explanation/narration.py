"""What happened at a step, in words.

A `Text` is plain text and names by turns, so that a name from a file is never read as markup.
"""

import numpy as np

from mlfs.explanation.contest import TIE, Contest, Standing

Text = list[str]


def say(template: str, *names: str) -> Text:
    """`template` with a name in place of each {}.

    >>> say("{} beats {}.", "frost", "<b>")
    ['', 'frost', ' beats ', '<b>', '.']
    """
    plain = template.split("{}")
    return [piece for pair in zip(plain, [*names, ""], strict=True) for piece in pair][:-1]


def joined(*texts: Text) -> Text:
    """Sentences one after another."""
    whole = [""]
    for text in filter(None, texts):
        whole[-1:] = [whole[-1] + " " * any(whole) + text[0], *text[1:]]
    return whole


def verdict(contest: Contest, standing: Standing) -> tuple[Text, Text]:
    """A headline that says what decided the pick, and the figures behind it."""
    names = contest.walk.data.feature_names
    first, second = contest.pair(standing)
    verb = "is" if standing is contest.own else f"at focus {standing.focus:g} would be"
    opening, name = f"Pick {contest.step + 1} {verb} {{}}", names[first]
    if second is None:
        return say(f"{opening}, the only feature left.", name), _held_back(contest, standing)
    if contest.is_overruled(standing):
        behind = _written(contest, contest.lead(standing, second, first))
        detail = say(f"The method itself would take {{}}, which leads by {behind}.", names[second])
        return say(f"{opening}, because it is forced.", name), detail
    if contest.is_changed(standing):
        reason, detail = _changed(contest, standing, first, second)
        return joined(say(f"{opening}:", name), reason), detail
    detail = joined(
        _lead(contest, standing, first, second),
        _weights_in_vain(contest, standing, first, second),
        _more_relevant(contest, standing, first),
        _held_back(contest, standing),
    )
    if contest.walk.focus is None:
        return say(f"{opening}, which has the top score.", name), detail
    if contest.step == 0:
        start = say("Nothing is selected yet, so every label has weight 1.")
        return say(f"{opening}: it says most about the labels.", name), joined(start, detail)
    return say(f"{opening}: the weights did not decide it.", name), detail


def dial_note(contest: Contest) -> Text:
    """What it would take for the weights to change a pick that they leave alone."""
    if contest.step == 0:
        return say("No pick yet, so the weights are equal at any focus.")
    for focus, standing in contest.by_focus.items():
        if contest.is_changed(standing):
            name = contest.walk.data.feature_names[standing.winner]
            return say(f"At focus {focus:g}, {{}} overtakes the equal-weights winner.", name)
    return say("No focus on this dial changes this pick.")


def shift(contest: Contest, standing: Standing, winner: int, loser: int) -> Text:
    """Which label's weight favours `winner`, and why."""
    label, data = contest.deciding_label(standing, winner, loser), contest.walk.data
    times = standing.weights[label] / contest.mean_weight(standing)
    feature, state = (winner, "still neglected") if times > 1 else (loser, "already well served")
    digits = int(np.clip(np.ceil(-np.log10(max(abs(times - 1), TIE))), 2, 5))
    return say(
        f"{{}} says more about {{}}, which is {state} ({times:.{digits}f}× the mean weight).",
        data.feature_names[feature],
        data.label_names[label],
    )


def _changed(contest: Contest, standing: Standing, first: int, second: int) -> tuple[Text, Text]:
    data, label = contest.walk.data, contest.deciding_label(standing, first, second)
    how = "through" if standing.weights[label] > contest.mean_weight(standing) else "by discounting"
    margin = f"by {_written(contest, contest.lead(contest.equal, second, first))}"
    if contest.equal.scores[second] - contest.equal.scores[first] < TIE:
        margin = "in a tie, as it comes first in the file"
    return (
        say(f"the weights changed this pick, {how} {{}}.", data.label_names[label]),
        joined(
            say(f"Equal weights would take {{}}, {margin}. But", data.feature_names[second]),
            shift(contest, standing, first, second),
        ),
    )


def _lead(contest: Contest, standing: Standing, first: int, second: int) -> Text:
    name = contest.walk.data.feature_names[second]
    if contest.walk.trace.is_constant[second] and not contest.walk.trace.is_constant[first]:
        return say("The rest, such as {}, are constant and so come last.", name)
    if standing.scores[first] - standing.scores[second] < TIE:
        return say("It is level with {}, and comes first in the file.", name)
    lead = _written(contest, contest.lead(standing, first, second))
    return say(f"It leads {{}} by {lead}.", name)


def _weights_in_vain(contest: Contest, standing: Standing, first: int, second: int) -> Text:
    if not standing.focus or contest.step == 0:
        return []
    lead, unweighted = (contest.lead(s, first, second) for s in (standing, contest.equal))
    outcome = "the weights could not close it" if lead < unweighted else "it wins either way"
    return say(f"With equal weights the lead is {_written(contest, unweighted)}; {outcome}.")


def _more_relevant(contest: Contest, standing: Standing, first: int) -> Text:
    terms = standing.terms
    name, merit = next(iter(terms.items()))
    top = int(np.where(contest.is_open, merit, -np.inf).argmax())
    if merit[top] <= merit[first] + TIE:
        return []
    cost = max(terms, key=lambda term: terms[term][first] - terms[term][top])
    feature = contest.walk.data.feature_names[top]
    return joined(say("{}", feature), [f"has more {name}, but loses on {cost}."])


def _held_back(contest: Contest, standing: Standing) -> Text:
    ahead = [f for f in contest.held_back if standing.scores[f] > standing.scores[standing.winner]]
    if not ahead:
        return []
    name = contest.walk.data.feature_names[ahead[0]]
    return say("{} scores more, but is held back for the rank at which it is forced.", name)


def _written(contest: Contest, value: float) -> str:
    return f"{value:z.{contest.decimals}f}"
