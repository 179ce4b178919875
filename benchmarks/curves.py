"""Curves at every k, against refitting and against the release."""

from functools import partial
from pathlib import Path

import joblib
import numpy as np

import mlfs
from benchmarks.baselines import refit_at_every_k
from benchmarks.release import print_against_release
from benchmarks.timing import print_ratio, seconds
from mlfs.data.dataset import Dataset
from mlfs.evaluation.curves import curve_of
from mlfs.evaluation.protocols import view_of
from mlfs.io.grouping import discover


def curves_time(data: Dataset, protocol: str, k: int | None = None) -> float:
    train, test = mlfs.split(data)
    ranking = mlfs.WFRFS(k).fit_rows(train).selected_
    ks = np.arange(1, len(ranking) + 1)
    return seconds(lambda: curve_of(train, test, ranking, ks, protocol, threads=joblib.cpu_count()))


def run(folder: Path) -> None:
    for name, protocol, target in ("scene", "standard", "8x"), ("social", "paper", "100x"):
        data = mlfs.load(discover(folder)[name])
        view = view_of(*mlfs.split(data), mlfs.WFRFS().fit_rows(data.train).selected_, protocol)
        rival = seconds(partial(refit_at_every_k, view, data.train.Y))
        print_ratio(
            f"curves on {name}, {protocol}, against refits",
            curves_time(data, protocol),
            rival,
            target,
        )
    print_against_release(
        "WFRFS's curves on bibtex, standard",
        f"data = mlfs.load({str(discover(folder)['bibtex'])!r})",
        "mlfs.compare([data], ['wfrfs'], baseline=False)",
        "5x",
    )
