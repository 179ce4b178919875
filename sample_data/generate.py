"""Write the sample data sets: python sample_data/generate.py [FOLDER]."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.datasets import load_digits

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.feature import Feature
from mlfs.io.writing import save

SEED = 2021
BIT = ("0", "1")
Random = np.random.Generator


def dataset(
    name: str, X: Matrix, Y: Array, features: Sequence[Feature], labels: list[str], n_train: int
) -> Dataset:
    rows = Rows(X.astype(float), Y.astype(np.int32), tuple(features))
    test = rows.take(np.arange(n_train, len(Y))) if n_train < len(Y) else None
    return Dataset(name, rows.take(np.arange(n_train)), test, labels)


def numbered(stem: str, count: int) -> list[str]:
    return [f"{stem} {number}" for number in range(1, count + 1)]


def teaching(random: Random) -> Dataset:
    """After "rain forecast", "dark clouds" and "frost" tie on relevancy and on redundancy.

    Only the weight tells them apart: clouds speak of the umbrella, frost of the neglected coat.
    """
    signs = {
        "rain forecast": "0111111110000000",
        "wet street": "0111111010000000",
        "dark clouds": "1011011101001000",
        "frost": "0111010011100100",
        "weekend": "1100110010010011",
    }
    needs = {"umbrella": "1111111100000000", "coat": "1111000011110000"}
    return by_hand("teaching", signs, needs, random)


def garden(random: Random) -> Dataset:
    """After "dry soil", equal weights give "drooping" a clear lead, and the weight overturns it."""
    signs = {
        "dry soil": "11111111110001000001",
        "drooping": "11111111110010010010",
        "pale leaves": "11010000101110100100",
        "hot day": "11101111010001010001",
        "weekday": "10101010101010101010",
    }
    needs = {"water": "11111111110000000000", "feed": "11111000001111100000"}
    return by_hand("garden", signs, needs, random)


def weather(random: Random) -> Dataset:
    """The lesson's set. At the second pick, each part of the score has a winner of its own.

    Weighted relevancy alone takes "wet street", equal weights take "dark clouds", and WFRFS takes
    "frost". The coat is needed on under half the days, so that no classifier meets a tie.
    """
    signs = {
        "rain forecast": "110010111000000000",
        "wet street": "111010111001000000",
        "dark clouds": "111101011000010100",
        "frost": "110000100110000100",
        "weekend": "100110010010010011",
    }
    needs = {"umbrella": "111111111000000000", "coat": "111000000111000000"}
    return by_hand("weather", signs, needs, random)


def by_hand(name: str, signs: dict[str, str], needs: dict[str, str], random: Random) -> Dataset:
    X, Y = (np.array([list(map(int, days)) for days in part.values()]).T for part in (signs, needs))
    # The test days repeat the training days, with a tenth of the signs turned over.
    X_test = X ^ (random.random(X.shape) < 0.1)
    features = [Feature(sign, ("no", "yes")) for sign in signs]
    return dataset(name, np.vstack([X, X_test]), np.vstack([Y, Y]), features, list(needs), len(Y))


def digits(random: Random) -> Dataset:
    lit_by = {
        "top": "02356789",
        "upper left": "045689",
        "upper right": "01234789",
        "middle": "2345689",
        "lower left": "0268",
        "lower right": "013456789",
        "bottom": "0235689",
    }
    X, digit = load_digits(return_X_y=True)
    Y = np.array([[str(shown) in lit for lit in lit_by.values()] for shown in digit])
    order = random.permutation(len(X))
    features = [Feature(f"pixel r{pixel // 8 + 1} c{pixel % 8 + 1}") for pixel in range(64)]
    return dataset("digits", X[order], Y[order], features, list(lit_by), 1200)


def lopsided(random: Random) -> Dataset:
    labels = numbered("loud", 3) + numbered("quiet", 5)
    Y = random.random((900, 8)) < 0.4
    columns, features = [], []
    for label, name in enumerate(labels):
        count, strength = (12, 2.4) if name.startswith("loud") else (4, 1.9)
        for cue in numbered(f"{name} cue", count):
            columns.append(
                strength * random.uniform(0.8, 1.1) * Y[:, label] + random.normal(size=900)
            )
            features.append(Feature(cue))
    features += map(Feature, numbered("noise", 24))
    X = np.column_stack([*columns, random.normal(size=(900, 24))]).round(2)
    return dataset("lopsided", X, Y, features, labels, 600)


def topics(random: Random) -> Dataset:
    Y = random.random((1100, 18)) < 0.32 * 0.86 ** np.arange(18)
    uses = np.zeros((18, 240))
    for topic in range(18):
        uses[topic, random.choice(240, 7, replace=False)] = random.uniform(0.25, 0.85, 7)
    absent = 0.985 * np.exp(Y @ np.log1p(-uses))
    X = sparse.csr_array(random.random(absent.shape) > absent)
    features = [Feature(name, BIT) for name in numbered("word", 240)]
    return dataset("topics", X, Y, features, numbered("topic", 18), 700)


def sensors(random: Random) -> Dataset:
    sources = random.normal(size=(750, 10))
    mixing = random.normal(size=(10, 6)) * (random.random((10, 6)) < 0.35) + 1.2 * np.eye(10, 6)
    Y = sources @ mixing + 0.5 * random.normal(size=(750, 6)) > 0.7
    X = (sources.repeat(7, axis=1) + 0.25 * random.normal(size=(750, 70))).round(2)
    features = [Feature(f"sensor {site}{unit}") for site in "ABCDEFGHIJ" for unit in range(1, 8)]
    return dataset("sensors", X, Y, features, numbered("fault", 6), 500)


def survey(random: Random) -> Dataset:
    answers = ("never", "rarely", "often", "always")
    choices, ratings = random.integers(4, size=(600, 30)), random.integers(11, size=(600, 20))
    pull = random.normal(size=(600, 5))
    for label in range(5):
        for question in random.choice(12, 3, replace=False):
            pull[:, label] += 1.5 * random.permutation([-1, -0.3, 0.3, 1])[choices[:, question]]
        pull[:, label] += 0.4 * (ratings[:, label] - 5)
    X = np.hstack([choices, ratings]).astype(float)
    X[random.random(X.shape) < 0.04] = np.nan
    features = [Feature(name, answers) for name in numbered("habit", 30)]
    features += map(Feature, numbered("rating", 20))
    return dataset("survey", X, pull > 0.8, features, numbered("interest", 5), 600)


def counts(random: Random) -> Dataset:
    Y = random.random((800, 10)) < np.linspace(0.35, 0.1, 10)
    effect = random.uniform(0.9, 1.8, (10, 90)) * (random.random((10, 90)) < 0.07)
    X = random.poisson(np.exp(Y @ effect + 0.45 * random.normal(size=(800, 90))))
    features = [Feature(name) for name in numbered("count", 90)]
    return dataset("counts", X, Y, features, numbered("condition", 10), 530)


MAKERS: list[Callable[[Random], Dataset]] = [
    teaching,
    digits,
    lopsided,
    topics,
    sensors,
    survey,
    counts,
    garden,
    weather,
]

if __name__ == "__main__":
    target = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for make in MAKERS:
        sample = make(np.random.default_rng(SEED))
        save(sample, target / sample.name)
