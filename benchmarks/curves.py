"""Curves at every k against refitting, and the rough curve against the whole one."""

from functools import partial
from pathlib import Path

import joblib
import numpy as np

import mlfs
from benchmarks.baselines import refit_at_every_k
from benchmarks.timing import print_ratio, seconds
from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, Rows
from mlfs.evaluation.curves import curve_of, filled_in, rough_ks
from mlfs.evaluation.protocols import view_of
from mlfs.io.grouping import discover


def selected(data: Dataset, k: int | None = None) -> tuple[tuple[Rows, Rows, Array], Array]:
    """The rows and WFRFS's ranking, and every k."""
    train, test = mlfs.split(data)
    ranking = mlfs.WFRFS(k).fit_rows(train).selected_
    return (train, test, ranking), np.arange(1, len(ranking) + 1)


def curves_time(data: Dataset, protocol: str, k: int | None = None) -> float:
    given, ks = selected(data, k)
    return seconds(lambda: curve_of(*given, ks, protocol, threads=joblib.cpu_count()))


def run(folder: Path) -> None:
    threads = joblib.cpu_count()
    for name, protocol, target in ("scene", "standard", "8x"), ("social", "paper", "100x"):
        data = mlfs.load(discover(folder)[name])
        given, _ = selected(data)
        rival = seconds(partial(refit_at_every_k, view_of(*given, protocol), given[0].Y))
        ours = curves_time(data, protocol)
        print_ratio(f"Curves on {name}, {protocol}, against refits", ours, rival, target)
    given, ks = selected(mlfs.load(discover(folder)["bibtex"]))
    rough = partial(curve_of, *given, rough_ks(ks), threads=threads)
    first, whole = rough(), seconds(partial(curve_of, *given, ks, threads=threads))
    print_ratio("A rough curve on bibtex, against the whole one", seconds(rough), whole, "10x")
    filling = seconds(lambda: list(filled_in(first, *given, ks, threads=threads)))
    print_ratio("Filling it in, against the same", filling, whole, "")
