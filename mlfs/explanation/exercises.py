"""Exercises on WFRFS's third pick, each from a seed, to be worked by hand."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.selection.greedy.criteria import WFRFS

SHEETS = 12
_LABELS, _PICKS, _CANDIDATES = ("red", "round"), ("s1", "s2"), ("A", "B", "C")
_ROWS, _FEATURES = 40, 24
_CLEAR_LEAD = 0.03
# Wide enough for products rounded to two decimals on the way.
_TOLERANCE = 0.0101


class Figures(NamedTuple):
    """What a sheet gives, to two decimals. Its answers follow from these, as a reader's do."""

    unexplained: Array
    relevance: Array
    redundancy: Array

    @property
    def ratio(self) -> Array:
        return self.unexplained.sum(axis=0)

    def scores(self, weights: Array) -> Array:
        return self.relevance @ weights - self.redundancy


@lru_cache(maxsize=256)
def exercise(seed: int) -> dict[str, Any]:
    """A sheet: the given figures, and questions with their answers and working."""
    random = np.random.default_rng(seed)
    figures = _figures(random, is_overturned=bool(random.random() < 0.6))
    ratio, asked = figures.ratio, int(random.integers(len(_CANDIDATES)))
    equal = np.full(len(ratio), ratio.mean())
    questions: list[dict[str, Any]] = [
        {
            "text": f"What is the Relevancy Ratio of {label}?",
            "answer": round(float(ratio[place]), 2),
            "tolerance": 0.0051,
            "working": [
                " + ".join(f"{share:.2f}" for share in figures.unexplained[:, place])
                + f" = {ratio[place]:.2f}"
            ],
        }
        for place, label in enumerate(_LABELS)
    ]
    questions += [
        {
            "text": f"What is the score of {_CANDIDATES[asked]}, to two decimals?",
            "answer": round(float(figures.scores(ratio)[asked]), 4),
            "tolerance": _TOLERANCE,
            "working": _working(figures, ratio)[asked : asked + 1],
        },
        _who_wins("Which candidate is the third pick?", figures, ratio),
        _who_wins("Which would win if both labels had the mean weight?", figures, equal),
    ]
    names = {"labels": _LABELS, "picks": _PICKS, "candidates": _CANDIDATES}
    given = {name: values.tolist() for name, values in figures._asdict().items()}
    return {"seed": seed, **names, **given, "questions": questions}


def exercises_around(seed: int) -> list[dict[str, Any]]:
    """The batch of sheets that holds this seed. Seeds count from 1."""
    first = (seed - 1) // SHEETS * SHEETS + 1
    return [exercise(number) for number in range(first, first + SHEETS)]


def _figures(random: np.random.Generator, is_overturned: bool) -> Figures:
    """Three candidates from a real selection on a random table, with clear winners."""
    while True:
        Y = random.random((_ROWS, len(_LABELS))) < 0.5
        follows = Y[:, (random.random(_FEATURES) < 0.4).astype(int)]
        X = follows ^ (random.random(follows.shape) < random.uniform(0.08, 0.3, _FEATURES))
        # The first two picks both follow the first label, so that the weights part.
        X[:, :2] = Y[:, :1] ^ (random.random((_ROWS, 2)) < 0.1)
        trace = WFRFS(3, force=[0, 1]).fit(X.astype(float), Y.astype(int)).trace_
        for _ in range(20):
            three = 2 + random.choice(_FEATURES - 2, len(_CANDIDATES), replace=False)
            given = trace.unexplained[:2], trace.relevance[three], -trace.terms["redundancy"][2]
            figures = Figures(given[0].round(2), given[1].round(2), given[2][three].round(2) + 0.0)
            mean = np.full(len(_LABELS), figures.ratio.mean())
            ours, theirs = (_clear_winner(figures.scores(w)) for w in (figures.ratio, mean))
            if ours is not None and theirs is not None and (ours != theirs) == is_overturned:
                return figures


def _clear_winner(scores: Array) -> int | None:
    second, first = np.sort(scores)[-2:]
    return int(scores.argmax()) if first - second >= _CLEAR_LEAD and first > 0 else None


def _who_wins(text: str, figures: Figures, weights: Array) -> dict[str, Any]:
    winner = _CANDIDATES[figures.scores(weights).argmax()]
    working = _working(figures, weights)
    return {"text": text, "choices": _CANDIDATES, "answer": winner, "working": working}


def _working(figures: Figures, weights: Array) -> list[str]:
    """Written in full, so that nothing is lost to rounding."""
    lines = []
    for place, name in enumerate(_CANDIDATES):
        pairs = zip(weights, figures.relevance[place], strict=True)
        products = " + ".join(f"{weight:.4g} × {bits:.2f}" for weight, bits in pairs)
        score = f"{round(figures.scores(weights)[place], 5):zg}".replace("-", "−")
        lines.append(f"{name}: {products} − {figures.redundancy[place]:.2f} = {score}")
    return lines
