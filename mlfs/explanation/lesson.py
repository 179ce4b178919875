"""The lesson and Home's short tour, as data. Every number comes from the teaching set's walk.

A card's `picture` tells the player what to draw beside its text. It hides the parts
that the lesson has not come to. **Stars** make a word bold.
"""

from typing import Any

import numpy as np

from mlfs.explanation.contest import contests_of
from mlfs.explanation.walk import Walk
from mlfs.information.measures import entropy_of_counts

Card = dict[str, Any]
_RAIN, _WET, _CLOUDS, _FROST = range(4)
_UMBRELLA, _COAT = range(2)


def lesson_of(walk: Walk, payoff: dict[str, Any]) -> list[Card]:
    return [*_measuring(walk), *_picking(walk), _payoff_card(payoff)]


def _card(title: str, text: str, picture: Card, question: str = "", *answers: Any) -> Card:
    """Each answer is its text, whether it is right, and the reply to it."""
    return {
        "title": title,
        "text": [paragraph.split("**") for paragraph in text.split("\n")],
        "picture": picture,
        "question": question,
        "answers": [dict(zip(("text", "right", "reply"), a, strict=True)) for a in answers],
    }


def _board(step: int, features: list[int], hide: str, **wording: str) -> Card:
    shown = {"step": step, "features": features, "hide": hide.split(), "wording": wording}
    return {"kind": "board", **shown}


def _measuring(walk: Walk) -> list[Card]:
    days, info, entropy = len(walk.data.train), walk.trace.relevance, walk.trace.label_entropy
    curve = [entropy_of_counts(np.array([yes, days - yes])) for yes in range(days + 1)]
    return [
        _card(
            "The task",
            f"Here are {days} days. Each has five signs that you can see in the morning, called "
            "**features**, and two things that you may turn out to need, called **labels**. A day "
            "can need both or neither, which makes this multi-label.\n"
            "You have time to look at only a few signs. Which ones? The method WFRFS picks them "
            "one at a time, and in these cards you work out each pick yourself.",
            {"kind": "table"},
        ),
        _card(
            "Entropy: how unsure are you?",
            f"You need the umbrella on {walk.data.train.Y[:, _UMBRELLA].sum()} of {days} days, so "
            "with no sign to go by it is a coin toss. The doubt in one fair toss is called one "
            "**bit**.\n"
            "**Entropy**, written H, is a label's doubt in bits. If it is needed on a share p of "
            "the days, H = −p log₂ p − (1 − p) log₂ (1 − p). Move the slider, and see the doubt "
            "fall as the answer gets easier to foresee.",
            {"kind": "entropy", "curve": np.round(curve, 3).tolist()},
            "A label is true on every single day. What is its entropy?",
            ("0 bits", True, "There is no doubt, so there is nothing for a feature to explain."),
            ("1 bit", False, "One bit is a coin toss. Try the slider at its right end."),
        ),
        _card(
            "Mutual information: how much does a sign help?",
            "Sort the days by the **rain forecast**. In each group the umbrella is easier to call: "
            f"on average, {entropy[_UMBRELLA] - info[_RAIN, _UMBRELLA]:.3f} bits of doubt are "
            "left. For a label l and a feature f, that is written H(l|f).\n"
            f"The doubt that went away, **{info[_RAIN, _UMBRELLA]:.3f} bits**, is their **mutual "
            "information**, I(f;l).",
            _board(0, [], "") | {"kind": "counts"},
            "Switch the label to coat. How much does the rain forecast say about it?",
            ("As much", False, "Choose coat in the picture: do its two groups differ?"),
            (
                "Nothing",
                True,
                f"Either forecast leaves the coat a coin toss: I = {info[_RAIN, _COAT]:.3f}.",
            ),
        ),
    ]


def _picking(walk: Walk) -> list[Card]:
    info, names, trace = walk.trace.relevance, walk.data.feature_names, walk.trace
    _, second, third, *_ = contests_of(walk)
    ratio, terms, shares = walk.ratios[1], second.own.terms, trace.unexplained
    widths = "Each bar's width is what that feature says about that label, in bits."
    return [
        _card(
            "The first pick",
            "Add up a feature's mutual information over the labels, and you have its "
            f"**relevancy**. The **rain forecast** has the most, {trace.scores[0]:.3f} bits, so it "
            "is picked first.\n"
            "All of it is about the umbrella. The coat has had no help at all.",
            _board(0, [_RAIN, _WET, _FROST], "history left equal weights", contestNote=widths),
        ),
        _card(
            "A tie that relevancy cannot break",
            f"Compare two of the rest. **Dark clouds** give {info[_CLOUDS, _UMBRELLA]:.3f} bits "
            f"about the umbrella, and **frost** gives {info[_FROST, _COAT]:.3f} bits about the "
            "coat. Plain relevancy calls that a tie, and takes whichever comes first in the file.\n"
            "This is the situation of Fig. 1 in the paper that proposed WFRFS.",
            _board(1, [_CLOUDS, _FROST], "history left net weights winner", contestNote=widths),
            "You already have the rain forecast. Which would you add?",
            ("dark clouds", False, "They speak of the umbrella, which the forecast covers well."),
            ("frost", True, "It is the first help for the coat. Next: how WFRFS sees that."),
        ),
        _card(
            "The Relevancy Ratio",
            f"The forecast leaves {ratio[_UMBRELLA]:.3f} of the umbrella's doubt, and all of the "
            "coat's. WFRFS calls that share the label's **Relevancy Ratio**, and uses it as a "
            "**weight**: it multiplies whatever a feature says about that label.\n"
            f"Clouds are now worth {ratio[_UMBRELLA]:.3f} × {info[_CLOUDS, _UMBRELLA]:.3f} = "
            f"**{terms['relevancy'][_CLOUDS]:.3f}**, and frost {ratio[_COAT]:.3f} × "
            f"{info[_FROST, _COAT]:.3f} = **{terms['relevancy'][_FROST]:.3f}**. In the picture the "
            "weight is a bar's height, so its worth is its area. The dashed outline is the same "
            "bar if both labels had the mean weight.",
            _board(1, [_CLOUDS, _FROST], "left net"),
            "A label has a high ratio. What does that mean?",
            ("It is well explained", False, "The other way round: the ratio is the doubt left."),
            ("It is still neglected", True, "So the features that speak of it count for more."),
        ),
        _card(
            "Redundancy: do not pay twice",
            f"The **wet street** says {info[_WET, _UMBRELLA]:.4f} bits about the umbrella and "
            f"{info[_WET, _COAT]:.4f} about the coat. Weighted, that is {ratio[_UMBRELLA]:.4f} × "
            f"{info[_WET, _UMBRELLA]:.4f} + {ratio[_COAT]:g} × {info[_WET, _COAT]:.4f} = "
            f"{terms['relevancy'][_WET]:.3f}, close to frost.\n"
            f"But it shares {-terms['redundancy'][_WET]:.3f} bits with the forecast: it is nearly "
            "the same sign. What a feature shares with earlier picks is its **redundancy**, drawn "
            "with red hatching. Its **score** is its weighted relevancy less its redundancy, and "
            "**frost** has the top score.",
            _board(1, [_FROST, _WET], "history equal"),
            "Why does the wet street lose?",
            ("It says little", False, "It says plenty. Look at the hatching on its score."),
            ("It repeats the forecast", True, "What it knows, you have already paid for."),
        ),
        _card(
            "The third pick: the ratio is a sum",
            "With two picks, each leaves its own share of a label, and the ratio **adds them up**: "
            f"{shares[0, _COAT]:.2f} + {shares[1, _COAT]:.2f} = {walk.ratios[2, _COAT]:.2f} for "
            "the coat. So a ratio never falls, even for a label that was just helped; it rises by "
            "less. What counts is which label's is higher.\n"
            "“Really left” is another thing: the doubt that remains when you look at both picks "
            f"together. That does fall, but WFRFS does not use it. **{names[third.pick]}** is the "
            "third pick, and that is the whole method: score, pick, add a column, repeat.",
            _board(2, third.order[:2].tolist(), "net"),
            "Frost helped the coat. What happened to the coat's ratio?",
            ("It fell", False, "It gained a term. Only “really left” fell."),
            ("It rose, by less than 1", True, "A pick that does not help adds a whole 1."),
        ),
    ]


def _payoff_card(payoff: dict[str, Any]) -> Card:
    frost, clouds = (payoff["pairs"][f"1:{feature}"] for feature in (_FROST, _CLOUDS))
    return _card(
        "What the weight bought",
        "Back to the second pick. Train a simple predictor on the forecast and one more sign, and "
        f"try it on {payoff['testRows']} other days. **Macro-F1** marks it from 0 to 1 for each "
        "label, and takes the mean.\n"
        f"With frost, the choice of WFRFS, it gets **{frost:.2f}**. With dark clouds, the choice "
        f"of equal weights, it gets **{clouds:.2f}**, since it still knows nothing of the coat.\n"
        "This table was made to show the idea. On real data the weights often part too little to "
        "change a pick, and a change does not always help. The stepper shows you when.",
        _board(1, [_FROST, _CLOUDS], "history net") | {"kind": "payoff"},
    )


def tour_of(walk: Walk) -> list[Card]:
    """Home's three frames, in words that need no lesson."""
    plain = {
        "history": "Doubt left by each pick",
        "historyNote": "a full box is no help at all",
        "ratio": "Weight",
        "ratioNote": "taller is more neglected",
        "contestNote": "Wider: says more about that label. Taller: the label weighs more.",
    }
    left = walk.trace.unexplained
    frames = {
        "The **rain forecast** says most, so it is picked first. All that it says is about the "
        "umbrella.": [_RAIN, _FROST],
        f"The rain forecast leaves {left[0, _UMBRELLA]:.0%} of the doubt about the umbrella, and "
        "all of it about the coat. So the coat now weighs more, and **frost** beats **dark "
        "clouds**, which say just as much. The weight decided this pick.": [_FROST, _CLOUDS],
        "Each pick adds the doubt that it leaves to a label's weight. Both labels have now had "
        "some help. **Dark clouds** come third, and would with equal weights too.": [],
    }
    return [
        _card(f"Pick {step + 1}", text, _board(step, features, "left net dashes", **plain))
        for step, (text, features) in enumerate(frames.items())
    ]
