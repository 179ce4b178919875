"""Peak memory, and how time and memory grow with rows and with features."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

import mlfs
from benchmarks.counting import SOCIAL_K, fit_time
from benchmarks.curves import curves_time
from benchmarks.timing import print_alone, seconds
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.feature import Feature
from mlfs.io.grouping import discover


def _select_and_score(
    path: Path, protocol: str, rows: int = 1, features: int = 1
) -> dict[str, float]:
    data, k = mlfs.load(path), SOCIAL_K if path.name == "social" else None
    if rows * features > 1:
        train, test = (_enlarged(part, rows, features) for part in mlfs.split(data))
        data = Dataset(data.name, train, test, data.label_names)
    return {"selection": fit_time("wfrfs", data.train, k), "curves": curves_time(data, protocol, k)}


def _enlarged(part: Rows, rows: int, features: int) -> Rows:
    """Copies of the rows; further features are copies in shuffled row order."""
    random = np.random.default_rng(0)
    blocks = [part.values, *(random.permutation(part.values) for _ in range(features - 1))]
    values = np.tile(np.hstack(blocks), (rows, 1))
    return Rows(
        values, np.tile(part.Y, (rows, 1)), tuple(Feature(f"x{j}") for j in range(values.shape[1]))
    )


def _mfnmi(path: Path) -> dict[str, float]:
    return {"selection": fit_time("mfnmi-mean", mlfs.load(path).train)}


def _wide_text(path: Path) -> dict[str, float]:
    return {
        "loading": seconds(partial(mlfs.load, path)),
        "100 picks": fit_time("wfrfs", mlfs.load(path).train, 100),
    }


def run(folder: Path) -> None:
    sets = discover(folder)
    print_alone("WFRFS and curves on bibtex", _select_and_score, sets["bibtex"], "standard")
    for title, rows, features in ("social", 1, 1), ("10 x rows", 10, 1), ("10 x features", 1, 10):
        print_alone(
            f"WFRFS and curves, k = 209, {title}",
            _select_and_score,
            sets["social"],
            "paper",
            rows,
            features,
        )
    for name in "scene", "social":
        print_alone(f"mfnmi-mean on {name}", _mfnmi, sets[name])
    X = sparse.random_array((6000, 47_000), density=0.002, rng=0)
    Y = np.random.default_rng(0).random((6000, 101)) < 0.03
    with tempfile.TemporaryDirectory() as scratch:
        mlfs.save(mlfs.load(X, Y), scratch)
        print_alone("6,000 x 47,000 sparse ARFF, 101 labels", _wide_text, Path(scratch))
