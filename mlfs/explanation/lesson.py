"""The lesson and Home's short tour, as data. Every number comes from a walk.

A card's `picture` tells the player what to draw beside its text. It hides the parts
that the lesson has not come to. **Stars** make a word bold.
"""

from typing import Any

import numpy as np

from mlfs.explanation.contest import contests_of
from mlfs.explanation.document import document_of
from mlfs.explanation.payoff import Payoff
from mlfs.explanation.player_data import Plain
from mlfs.explanation.walk import Walk
from mlfs.information.measures import entropy_of_counts
from mlfs.io.loading import load
from mlfs.io.samples import LESSON, TEACHING

_RAIN, _WET, _CLOUDS, _FROST = range(4)
_UMBRELLA, _COAT = range(2)
# One scale for all cards: the weight that fills a row, and the widest distance from the mean.
_SCALE = {"topWeight": 2, "reach": 0.35}
_WIDTHS = "A bar's width is what that feature says about that label, in bits."


def lesson() -> Plain:
    walk = Walk(load(LESSON))
    payoff = Payoff([walk]).plain()
    cards = [*_measuring(walk), *_picking(walk), _bought(walk, payoff), _weak_spot(), _near_tie()]
    return document_of([walk]) | {"cards": cards, "payoff": payoff}


def _card(title: str, text: str, picture: Plain, question: str = "", *answers: Any) -> Plain:
    """Each answer is its text, whether it is right, and the reply to it."""
    return {
        "title": title,
        "text": [paragraph.split("**") for paragraph in text.split("\n")],
        "picture": picture,
        "question": question,
        "answers": [dict(zip(("text", "right", "reply"), a, strict=True)) for a in answers],
    }


def _board(step: int, features: list[int], hide: str, **wording: str) -> Plain:
    shown = {"step": step, "features": features, "hide": hide.split(), "wording": wording}
    return {"kind": "board", **shown, **_SCALE}


def _measuring(walk: Walk) -> list[Plain]:
    days, info, entropy = len(walk.data.train), walk.trace.relevance, walk.trace.label_entropy
    curve = [entropy_of_counts(np.array([yes, days - yes])) for yes in range(days + 1)]
    return [
        _card(
            "The task",
            f"Here are {days} days. Each has five signs that you can see in the morning, called "
            "**features**, and two things that you may turn out to need, called **labels**. A day "
            "can need both or neither, which makes this multi-label.\n"
            "You have time to look at only a few signs. Which ones? **WFRFS**, short for "
            "Weighted Feature Relevancy Feature Selection, picks them one at a time, and in these "
            "cards you work out each pick yourself.",
            {"kind": "table"},
        ),
        _card(
            "Entropy: how unsure are you?",
            f"You need the umbrella on {walk.data.train.Y[:, _UMBRELLA].sum()} of {days} days, so "
            "with no sign to go by it is a coin toss. The doubt in one fair toss is called one "
            "**bit**.\n"
            "The **entropy** of a label ℓ, written H(ℓ), is its doubt in bits. If it is needed on "
            "a share p of the days, H(ℓ) = −p log₂ p − (1 − p) log₂ (1 − p). Move the slider, and "
            "see the doubt fall as the answer gets easier to foresee.",
            {"kind": "entropy", "curve": np.round(curve, 3).tolist()},
            "A label is true on every single day. What is its entropy?",
            ("0 bits", True, "There is no doubt, so there is nothing for a feature to explain."),
            ("1 bit", False, "One bit is a coin toss. Try the slider at its right end."),
        ),
        _card(
            "Mutual information: how much does a sign help?",
            "Sort the days by the **rain forecast**. In each group the umbrella is easier to call: "
            f"on average, {entropy[_UMBRELLA] - info[_RAIN, _UMBRELLA]:.3f} bits of doubt are "
            "left. For a label ℓ and a feature f, that is written H(ℓ|f).\n"
            f"The doubt that went away, **{info[_RAIN, _UMBRELLA]:.3f} bits**, is their **mutual "
            "information**, I(f;ℓ).",
            _board(0, [], "") | {"kind": "counts"},
            "Switch the label to coat. How much does the rain forecast say about it?",
            ("As much", False, "Choose coat in the picture: do its two groups differ?"),
            (
                "Nothing",
                True,
                f"The coat is as likely with either forecast: I(f;ℓ) = {info[_RAIN, _COAT]:.3f}.",
            ),
        ),
    ]


def _picking(walk: Walk) -> list[Plain]:
    info, trace = walk.trace.relevance, walk.trace
    ratio, shares, redundancy = walk.ratios[1], trace.unexplained, -trace.terms["redundancy"][1]
    relevancy, weighted = trace.terms["relevancy"][1], ratio * info
    return [
        _card(
            "The first pick",
            "Add up a feature's mutual information over the labels, and you have its "
            f"**relevancy**. The **rain forecast** has the most, {trace.scores[0]:.3f} bits, so it "
            "is picked first.\n"
            "All of it is about the umbrella. The coat has had no help at all.",
            _board(0, [_RAIN, _WET, _FROST], "history lead weights", contestNote=_WIDTHS),
        ),
        _card(
            "Relevancy alone asks for more of the same",
            f"Compare two of the rest. **Dark clouds** give {info[_CLOUDS, _UMBRELLA]:.3f} bits "
            f"about the umbrella, and **frost** gives {info[_FROST, _COAT]:.3f} bits about the "
            "coat.\n"
            "Plain relevancy prefers the clouds, because it does not ask what you know already.",
            _board(1, [_CLOUDS, _FROST], "history scores lead weights winner", contestNote=_WIDTHS),
            "You already have the rain forecast. Which would you add?",
            ("dark clouds", False, "They speak of the umbrella, which the forecast covers well."),
            ("frost", True, "It is the first help for the coat. Next: how WFRFS sees that."),
        ),
        _card(
            "The Relevancy Ratio",
            f"The forecast leaves {ratio[_UMBRELLA]:.3f} of the umbrella's doubt, and "
            "all of the coat's. For a selected feature s, that share is H(ℓ|s)/H(ℓ). WFRFS calls "
            "it the label's **Relevancy Ratio**, and uses it as a **weight**: it multiplies "
            "whatever a feature says about that label.\n"
            f"Clouds are now worth {ratio[_UMBRELLA]:.3f} × {info[_CLOUDS, _UMBRELLA]:.3f} = "
            f"**{weighted[_CLOUDS, _UMBRELLA]:.3f}**, and frost {ratio[_COAT]:.3f} × "
            f"{info[_FROST, _COAT]:.3f} = **{weighted[_FROST, _COAT]:.3f}**. In the picture the "
            "weight is a bar's height, so its worth is its area.",
            _board(1, [_CLOUDS, _FROST], "scores lead"),
            "A label has a high ratio. What does that mean?",
            ("It is well explained", False, "The other way round: the ratio is the doubt left."),
            ("It is still neglected", True, "So the features that speak of it count for more."),
        ),
        _card(
            "Redundancy: do not pay twice",
            "Even with the weights, the **wet street** has the most relevancy: "
            f"{relevancy[_WET]:.3f}, against {relevancy[_FROST]:.3f} for frost. If that were all, "
            "it would be the second pick.\n"
            f"But it shares {redundancy[_WET]:.3f} bits with the forecast: it is nearly the same "
            "sign. What a feature shares with earlier picks is its **redundancy**, drawn with red "
            "hatching. Its **score**, the upright mark, is its relevancy less its redundancy, and "
            "**frost** has the top score.",
            _board(1, [_WET, _FROST], "history lead"),
            "Why does the wet street lose?",
            ("It says little", False, "It says the most. Look at the hatching on its score."),
            ("It repeats the forecast", True, "What it knows, you have already paid for."),
        ),
        _card(
            "The third pick: why the ratio is a sum",
            "With two picks, each leaves its own share of a label, and the ratio **adds them up**: "
            f"{shares[0, _COAT]:.3f} and {shares[1, _COAT]:.3f} make {walk.ratios[2, _COAT]:.3f} "
            "for the coat. So a ratio never falls. What counts is which label's is higher.\n"
            "Why add? Redundancy also gains a term with every pick, and would drown a relevancy "
            "that did not grow with it. And each share needs the counts of just one pick and one "
            "label, which a few rows can give.\n"
            f"**{walk.data.feature_names[trace.selected[2]].capitalize()}** come third, and that "
            "is the whole method: score, pick, add a term, repeat.",
            _board(2, [], "contest lead"),
            "Frost helped the coat. What happened to the coat's ratio?",
            ("It fell", False, "It gained a term, and no term is below 0."),
            ("It rose, by less than 1", True, "A pick that does not help adds a whole 1."),
        ),
    ]


def _bought(walk: Walk, payoff: Plain) -> Plain:
    frost, clouds = (curve["macro_f1"][1] for curve in payoff["curves"])
    names = ["forecast and frost", "forecast and dark clouds", "always saying yes"]
    return _card(
        "What the weight bought",
        "Back to the second pick. Train a simple predictor on the forecast and one more sign, and "
        f"try it on {len(walk.data.test or ())} other days. A label's **F1** marks it from 0 to 1, "
        "and is high only when it misses few of the days that need the thing and raises few false "
        "alarms. **Macro-F1** is the mean over the labels.\n"
        f"With frost, the choice of WFRFS, it gets **{frost:.2f}**. With dark clouds, the choice "
        f"of equal weights, it gets **{clouds:.2f}**. It then knows nothing of the coat, which "
        "most days do not need, so it never says to take one.",
        _board(1, [], "") | {"kind": "payoff", "names": names},
    )


def _weak_spot() -> Plain:
    walk, step, water = Walk(load("garden"), k=4), 3, 0
    return _card(
        "The sum's weak spot",
        "Here is another made-up set, about a plant. Look at three picks **together**, and they "
        "settle whether it needs water: no doubt is really left. Yet water still weighs "
        f"**{walk.ratios[step, water]:.3f}**.\n"
        "That is because the ratio asks what each pick leaves **by itself**, and never what they "
        "leave together. A pick that says nothing of water adds a whole 1, however well water is "
        "known. So WFRFS goes on rewarding features for a label that needs no more help.\n"
        "The method **forward ridge** differs just here: it fits all picks together, and rewards "
        "a feature only for what they still leave. The stepper can show the two side by side.",
        _board(step, [], "contest scores") | {"kind": "left", "doc": document_of([walk])},
        "A fourth pick says nothing about water. What happens to its ratio?",
        ("It stays", False, "It gains what that pick alone leaves, which is all of it."),
        ("It rises by 1", True, "Although nothing is left to explain."),
    )


def _near_tie() -> Plain:
    walk = Walk(load("digits"), k=12)
    contest = next(contest for contest in contests_of(walk) if contest.is_changed)
    ours, theirs = contest.own.winner, contest.equal.winner
    winner, loser = (walk.data.feature_names[feature] for feature in (ours, theirs))
    furthest = np.abs(contest.own.weights / contest.own.weights.mean() - 1).max()
    return _card(
        "On real data: a near tie",
        "These are scans of handwritten digits. The features are pixels, and the labels are the "
        "seven strokes of a digit on a display. A real pick leaves most of every label, so no "
        f"weight here is more than {furthest:.0%} from the mean.\n"
        f"Such weights can only settle a near tie. With equal weights **{loser}** would just win "
        f"pick {contest.step + 1}. The last column shows what each label's weight adds for "
        f"**{winner}**.\n"
        f"And {loser} is not lost: it becomes pick {walk.trace.selected.tolist().index(theirs) + 1}"
        ". On real data the weights mostly change the order of the picks, and hardly the set.",
        _board(contest.step, [], "history") | {"doc": document_of([walk]), "topWeight": None},
    )


def tour() -> Plain:
    """Home's three frames, in words that need no lesson."""
    walk = Walk(load(TEACHING))
    plain = {
        "history": "Doubt left by each pick",
        "historyNote": "a full box is no help at all",
        "ratio": "Weight",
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
    cards = [
        _card(f"Pick {step + 1}", text, _board(step, features, "scores lead", **plain))
        for step, (text, features) in enumerate(frames.items())
    ]
    return document_of([walk]) | {"cards": cards}
