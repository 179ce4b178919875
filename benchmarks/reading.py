"""A numeric CSV of 200,000 x 220 against pandas, and the refusal of one past the limit."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

import mlfs
from benchmarks.timing import print_alone, print_ratio, seconds
from mlfs.progress import watching

ROWS, FEATURES, LABELS = 200_000, 200, 20
_AT_ONCE = 10_000


def run(_: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        wide, tall = Path(folder, "wide.csv"), Path(folder, "tall.csv")
        write_wide(wide)
        title = f"Read a CSV of {ROWS:,} x {FEATURES + LABELS}"
        ours, theirs = seconds(lambda: mlfs.load(wide, -LABELS)), seconds(lambda: pd.read_csv(wide))
        print_ratio(f"{title}, against pandas.read_csv", ours, theirs, "0.5x")
        print_alone(f"{title} (target: 1,500 MB)", _read, wide)
        tall.write_bytes(b"a,b,c,y\n" + b"1,2,3,0\n" * 14_000_000)
        print_alone("Refuse a CSV of 14 million rows x 4", _refuse, tall)


def write_wide(path: Path) -> None:
    rng = np.random.default_rng(0)
    names = [f"x{j}" for j in range(FEATURES)] + [f"y{j}" for j in range(LABELS)]
    with path.open("w") as file:
        file.write(",".join(names) + "\n")
        for _ in range(ROWS // _AT_ONCE):
            X, Y = rng.normal(size=(_AT_ONCE, FEATURES)), rng.random((_AT_ONCE, LABELS)) < 0.2
            np.savetxt(file, np.c_[X, Y], ["%.6f"] * FEATURES + ["%d"] * LABELS, ",")


def _read(path: Path) -> dict[str, float]:
    load, reports = mlfs.load, [time.perf_counter()]
    with watching(lambda _: reports.append(time.perf_counter())):
        load(path, -LABELS)
    reports.append(time.perf_counter())
    return {"read": reports[-1] - reports[0], "longest wait for progress": max(np.diff(reports))}


def _refuse(path: Path) -> dict[str, float]:
    load, started = mlfs.load, time.perf_counter()
    with suppress(mlfs.InputError):
        load(path, -1)
        raise AssertionError("the file was read")
    return {"refusal": time.perf_counter() - started}
