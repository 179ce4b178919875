"""A numeric CSV of 200,000 x 220 against pandas, and the refusal of one past the limit."""

import io
import tempfile
import time
import timeit
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import numpy as np
import pandas as pd

import mlfs
from benchmarks.timing import print_alone, print_ratio
from mlfs.cli import main

ROWS, FEATURES, LABELS = 200_000, 200, 20
_AT_ONCE = 5_000


def run(_: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        wide, tall = Path(folder, "wide.csv"), Path(folder, "tall.csv")
        write_wide(wide)
        title, load = f"a CSV of {ROWS:,} x {FEATURES + LABELS}", mlfs.load
        ours, theirs = _cpu(lambda: load(wide, -LABELS)), _cpu(lambda: pd.read_csv(wide))
        print_ratio(f"Read {title}, against pandas.read_csv (CPU time)", ours, theirs, "0.67x")
        print_alone(f"`mlfs select` on {title} (target: 1,000 MB)", _select, wide)
        tall.write_bytes(b"a,b,c,y\n" + b"1,2,3,0\n" * 14_000_000)
        print_alone("Refuse a CSV of 14 million rows x 4", _refuse, tall)


def write_wide(path: Path) -> None:
    """One block of random rows over and over, since formatting them takes longer than reading."""
    rng, block = np.random.default_rng(0), io.StringIO()
    names = [f"x{j}" for j in range(FEATURES)] + [f"y{j}" for j in range(LABELS)]
    X, Y = rng.normal(size=(_AT_ONCE, FEATURES)), rng.random((_AT_ONCE, LABELS)) < 0.2
    np.savetxt(block, np.c_[X, Y], ["%.6f"] * FEATURES + ["%d"] * LABELS, ",")
    with path.open("w") as file:
        file.writelines([",".join(names) + "\n", *[block.getvalue()] * (ROWS // _AT_ONCE)])


def _cpu(work: Callable[[], object]) -> float:
    """The better of two runs, since the first also pays for imports and for fresh memory."""
    return min(timeit.repeat(work, timer=time.process_time, repeat=2, number=1))


def _select(path: Path) -> dict[str, float]:
    started = time.perf_counter()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        assert main(["select", str(path), f"--labels=-{LABELS}"]) == 0
    return {"select": time.perf_counter() - started}


def _refuse(path: Path) -> dict[str, float]:
    load, started = mlfs.load, time.perf_counter()
    with suppress(mlfs.InputError):
        load(path, -1)
        raise AssertionError("the file was read")
    return {"refusal": time.perf_counter() - started}
