"""The guided lesson, as data. Every number comes from the teaching set's trace."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from mlfs.explanation.walk import Walk
from mlfs.export.tables import TextTable
from mlfs.plots import candidates, lesson
from mlfs.ui import parts
from mlfs.ui.stepper.why import count_table


@dataclass(frozen=True)
class Question:
    """`feedback` has a reply for each answer."""

    text: str
    feedback: dict[str, str]
    right: str


@dataclass(frozen=True)
class Card:
    title: str
    text: str
    picture: Callable[[], None]
    question: Question | None = None


def cards(walk: Walk) -> list[Card]:
    data, trace = walk.data, walk.trace
    rain, wet, clouds, frost = map(
        data.feature_names.index, ["rain forecast", "wet street", "dark clouds", "frost"]
    )
    umbrella, coat = map(data.label_names.index, ["umbrella", "coat"])
    info, days, labels = trace.relevance, len(data.train), [umbrella, coat]
    ratio, scores = walk.ratios[1], trace.scores_at(1)
    repeated = -trace.terms["redundancy"][1]

    def show_candidates(step: int, features: list[int], reveal: bool = True) -> None:
        figure = candidates.candidates(walk, step, features, labels, 300, reveal)
        parts.chart(figure, "lesson candidates", "The candidates' relevancy and redundancy")
        st.html(lesson.label_key(data))

    def show_weights() -> None:
        parts.chart(lesson.ratios(walk, labels), "lesson weights", "The labels' ratios")

    return [
        Card(
            "The task",
            f"Here are {days} days. Each has five signs, the **features**, and two things that you "
            "might need, the **labels**. A day can need both or neither, which makes this "
            "*multi-label*.\n\nYou may look at only a few signs each morning. Which ones? "
            "WFRFS, feature selection by Weighted Feature Relevancy, "
            "picks them one at a time, and in the next cards you work out each pick yourself.",
            lambda: _days(walk),
        ),
        Card(
            "Entropy: how unsure are you?",
            f"You need the umbrella on {data.train.Y[:, umbrella].sum()} of {days} days, so with "
            "no sign to go by it is a coin toss. **Entropy** measures that doubt in bits:\n\n"
            r"$H = -p \log_2 p - (1-p) \log_2 (1-p)$"
            f"\n\nHere $H(\\text{{umbrella}}) = {trace.label_entropy[umbrella]:.0f}$ bit, the most "
            "that a yes/no label can have. Move the slider to see the doubt fall as the answer "
            "gets more predictable.",
            lambda: _entropy(days),
            Question(
                "A label is true on every single day. What is its entropy?",
                {
                    "0 bits": "There is no doubt, so there is nothing for a feature to explain.",
                    "1 bit": "One bit is a coin toss. Try the slider at its right end.",
                },
                "0 bits",
            ),
        ),
        Card(
            "Mutual information: how much does a sign help?",
            "Sort the days by the **rain forecast**. Within each group the umbrella is easier "
            f"to call: {trace.label_entropy[umbrella] - info[rain, umbrella]:.3f} bits of "
            "doubt are left on average. That is $H(l \\mid f)$.\n\nThe doubt that went away, "
            f"**{info[rain, umbrella]:.3f} bits**, is the **mutual information** $I(f;l)$.",
            lambda: _any_counts(walk),
            Question(
                "Switch the label to coat. How much does the rain forecast say about it?",
                {
                    "As much as about the umbrella": (
                        "Choose coat on the right: are its two rows any different?"
                    ),
                    "Nothing": (
                        f"Either forecast leaves the coat a coin toss: I = {info[rain, coat]:.3f}."
                    ),
                },
                "Nothing",
            ),
        ),
        Card(
            "The first pick",
            "Add up a feature's mutual information over the labels, and you have its "
            f"**relevancy**. The **rain forecast** has the most, {trace.scores[0]:.3f} bits, so it "
            "is picked first.\n\nNotice that all of it is about the umbrella. The coat has had no "
            "help at all.",
            lambda: show_candidates(0, walk.candidates(0)),
        ),
        Card(
            "A tie that relevancy cannot break",
            f"Compare two of the rest. **Dark clouds** give "
            f"{info[clouds, umbrella]:.3f} bits about "
            f"the umbrella. **Frost** gives {info[frost, coat]:.3f} bits about the coat. Plain "
            "relevancy calls that a tie, and takes whichever comes first in the file.\n\nThis is "
            "the situation of Fig. 1 in the paper that proposed WFRFS. The "
            "red part is the same for both; we come "
            "to it last.",
            lambda: show_candidates(1, [clouds, frost], reveal=False),
            Question(
                "You already have the rain forecast. Which would you add?",
                {
                    "dark clouds": (
                        "They speak of the umbrella, which the forecast already covers well."
                    ),
                    "frost": (
                        "It is the first help for the coat. Next: how WFRFS comes to see that."
                    ),
                },
                "frost",
            ),
        ),
        Card(
            "The Relevancy Ratio",
            "WFRFS gives each label a weight: the share of its doubt that a selected feature "
            "leaves, added up over the selected features $S$.\n\n"
            r"$R(l,S) = \sum_{s \in S} H(l \mid s) \,/\, H(l)$"
            f"\n\nThe forecast leaves {ratio[umbrella]:.3f} of the umbrella and {ratio[coat]:.3f} "
            f"of the coat. So clouds are now worth {ratio[umbrella]:.3f} × "
            f"{info[clouds, umbrella]:.3f} = **{ratio[umbrella] * info[clouds, umbrella]:.3f}**, "
            f"and frost {ratio[coat]:.0f} × {info[frost, coat]:.3f} = "
            f"**{ratio[coat] * info[frost, coat]:.3f}**. The tie is broken.",
            show_weights,
            Question(
                "A label has a high ratio. What does that mean?",
                {
                    "It is well explained": (
                        "The other way round: the ratio adds up the doubt that is left."
                    ),
                    "It is still neglected": "So the features that speak of it count for more.",
                },
                "It is still neglected",
            ),
        ),
        Card(
            "Redundancy: do not pay twice",
            f"The **wet street** says {info[wet, umbrella]:.3f} bits about the umbrella, more than "
            f"clouds or frost say about anything. But it shares {repeated[wet]:.3f} bits with the "
            "forecast: it is nearly the same sign. WFRFS subtracts that **redundancy**:\n\n"
            r"$J(f) = \sum_l R(l,S)\,I(f;l) - \sum_{s \in S} I(f;s)$"
            f"\n\nThe wet street scores {scores[wet]:.3f}, clouds {scores[clouds]:.3f}, and "
            f"**frost** wins with {scores[frost]:.3f}. That is the whole method: score, pick, "
            "update the weights, and repeat.",
            lambda: show_candidates(1, walk.candidates(1)),
            Question(
                "Why does the wet street lose?",
                {
                    "It says little about the labels": (
                        "It says plenty. Look at the other side of its bar."
                    ),
                    "It repeats the rain forecast": "What it knows, you have already paid for.",
                },
                "It repeats the rain forecast",
            ),
        ),
    ]


def _days(walk: Walk) -> None:
    data = walk.data
    features = pd.DataFrame(data.train.values, columns=data.feature_names)
    labels = pd.DataFrame(data.train.Y, columns=data.label_names)
    days = pd.concat([features, labels], axis=1).set_axis(range(1, len(labels) + 1)).T
    marked = days.eq(1).mul(days.index.isin(data.label_names), axis=0)
    cells = days.map(lambda value: "●" if value else "·").rename_axis("Day")
    parts.table(TextTable("● is yes. The last two rows are the labels.", cells, marked))


def _entropy(days: int) -> None:
    count = st.slider(f"Days of {days} that need an umbrella", 0, days, days // 2)
    parts.chart(lesson.entropy_curve(count, days), "entropy", "Entropy against the share of yes")


def _any_counts(walk: Walk) -> None:
    names, labels = walk.data.feature_names, walk.data.label_names
    with st.container(horizontal=True):
        feature, label = st.selectbox("Feature f", names), st.selectbox("Label l", labels)
    count_table(walk, names.index(feature), labels.index(label))
