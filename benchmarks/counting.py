"""The methods that count, against fast-select's mRMR and against plain NumPy."""

from pathlib import Path

import numpy as np

import mlfs
from benchmarks.baselines import numpy_mfnmi
from benchmarks.timing import print_ratio, seconds
from mlfs.data.dataset import Rows
from mlfs.information.diagnostics import BinnedData
from mlfs.io.grouping import discover

SOCIAL_K = 209
COUNTING_METHODS = ("lrfs", "fimf", "igmf", "grro", "mdmr", "br-mi", "lp-mi")


def fit_time(method: str, rows: Rows, k: int | None = None) -> float:
    selector = mlfs.make_selector(method, n_features_to_select=k)
    return seconds(lambda: selector.fit(rows.X, rows.Y))


def run(folder: Path) -> None:
    # Imported here, or it would count in the peaks of benchmarks/memory.py.
    from fast_select import mRMR

    social = mlfs.load(discover(folder)["social"])
    binning, rows = BinnedData(social).binning, social.train
    codes = np.column_stack([binning.codes(rows.column(j), j) for j in range(social.n_features)])
    label = rows.Y[:, rows.Y.sum(axis=0).argmax()]
    mRMR(2, backend="cpu").fit(np.ascontiguousarray(codes[:, :9]), label)  # Compiles its kernels.
    rival = seconds(lambda: mRMR(SOCIAL_K, backend="cpu").fit(codes, label))
    times = {
        method: fit_time(method, rows) for method in ("wfrfs", "d2f", "pmu", *COUNTING_METHODS)
    }
    for method, target in ("wfrfs", "40x"), ("d2f", "50x"), ("pmu", "50x"):
        print_ratio(f"{method} on social, against fast-select's mRMR", times[method], rival, target)
    for method in COUNTING_METHODS:
        print_ratio(f"{method} on social, against d2f", times[method], times["d2f"], "0.5x")
    yeast = mlfs.load(discover(folder)["yeast"]).train
    picks: list[list[int]] = []
    plain = seconds(lambda: picks.append(numpy_mfnmi(yeast.values, yeast.Y, 20)))
    assert picks[0] == mlfs.MFNMIMean(20).fit_rows(yeast).selected_.tolist()
    print_ratio(
        "mfnmi-mean on yeast, against plain NumPy", fit_time("mfnmi-mean", yeast), plain, "10x"
    )
