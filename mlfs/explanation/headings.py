"""The board's headings and notes, which follow from how a method describes its score."""

from mlfs.explanation.walk import Walk

_COUNTED = (
    "What is really left of a label given all picks together is H(ℓ|S)/H(ℓ). It is counted among "
    "the training rows that agree on the bins of every pick, so it only falls. A row that agrees "
    "with no other looks explained whatever its labels, so a line stops once such rows hold over "
    "a tenth of a label's entropy."
)
_FITTED = (
    "The share of a label's penalised squared error that a ridge regression on all picks together "
    "leaves on the training rows. It only falls, and it flatters when picks are many for the rows."
)


def wording_of(walk: Walk) -> dict[str, str]:
    words = {
        "history": "What each pick leaves",
        "historyNote": "of each label's entropy, H(ℓ|s)/H(ℓ)",
        "ratio": "Relevancy Ratio",
        "leftHelp": _COUNTED,
        "contestNote": "Width is I(f;ℓ), the bits that a feature gives a label.",
        "symbol": "I(f;ℓ)",
    }
    if walk.focus is not None:
        words["contestNote"] = "Area = weight (height) × I(f;ℓ) (width)"
    elif walk.has_changing_relevance:
        words |= {
            "history": "What is left after each pick",
            "historyNote": "of each label's squared error",
            "leftHelp": _FITTED,
            "contestNote": "Width is the fall in a label's squared error.",
            "symbol": "gain",
        }
    elif walk.split_term is None:
        words["contestNote"] += " The score is not their sum."
    elif walk.weights[-1].max() > 1:
        words["contestNote"] = "Width is I(f;ℓ). Every label's weight is the number of picks."
    return words
