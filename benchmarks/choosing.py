"""The time and memory of `choose`.

`python -m benchmarks.choosing [SEEDS]` instead tries it on tables whose truth is known.
"""

import runpy
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import mlfs
from benchmarks.shapes import Shape, texts
from benchmarks.timing import peak_megabytes, print_figures
from mlfs.progress import watching

# The tests are no package.
_tables = runpy.run_path(str(Path(__file__).parents[1] / "tests/made_up_tables.py"))
accounts, LABELS, DRIVERS, TRUE_COLUMNS = (
    _tables[name] for name in ("accounts", "LABELS", "DRIVERS", "TRUE_COLUMNS")
)
SEEDS = 10
_NEW_ACCOUNTS = 3_000
Maker = Callable[..., pd.DataFrame]


def _gaps_in_both_twins(seed: int, **size: int) -> pd.DataFrame:
    table = accounts(seed, gaps=0.15, **size)
    return table.assign(
        days=table["days"].mask(np.random.default_rng(seed).random(len(table)) < 0.15)
    )


def _with_noise(seed: int, **size: int) -> pd.DataFrame:
    table = accounts(seed, **size)
    noise = np.random.default_rng(seed + 1).normal(size=(len(table), 200))
    return table.join(pd.DataFrame(noise).add_prefix("noise"))


KINDS: dict[str, Maker] = {
    "500 accounts of 6 rows": accounts,
    "150 accounts of 6 rows": partial(accounts, n_accounts=150),
    "150 accounts of 20 rows": partial(accounts, n_accounts=150, rows_each=20),
    "Strong quirks of an account": partial(accounts, quirk=1.5),
    "Rare labels": partial(accounts, offset=-2.5),
    "Effects half as strong": partial(accounts, strength=0.5),
    "Gaps in both copies of a column": _gaps_in_both_twins,
    "200 more columns of noise": _with_noise,
}


def _outcome(make: Maker, seed: int) -> dict[str, float]:
    table, new = make(seed), make(1000 + seed, n_accounts=_NEW_ACCOUNTS)
    choice = mlfs.choose(mlfs.load(table, LABELS, groups="account", drop=["farewell"]))
    kept = set(choice.features)
    predicted = choice.pipeline().fit(table, table[LABELS]).predict_proba(new)
    drivers, others = sum(not kept.isdisjoint(names) for names in DRIVERS), len(kept - TRUE_COLUMNS)
    return {
        "drivers": drivers,
        "others": others,
        "passes": drivers >= 5 and others <= 1 and not {"months", "days"} <= kept,
        "error": choice.score - roc_auc_score(new[LABELS], predicted),
    }


def known_truth(seeds: int) -> None:
    """The table in docs/choosing.md. The error is the score less that on new accounts."""
    print("| Table | Passes | Drivers of 7 | Others | Error of the score |")
    for kind, make in KINDS.items():
        found = pd.DataFrame([_outcome(make, seed) for seed in range(seeds)])
        print(
            f"| {kind} | {found['passes'].sum()} of {seeds} | {found['drivers'].mean():.1f} "
            f"| {found['others'].mean():.1f} "
            f"| {found['error'].mean():+.3f} ± {found['error'].std():.3f} |",
            flush=True,
        )


def _wide_table() -> pd.DataFrame:
    """5,000 x 1,000 numbers, 25 MB as CSV. Of its 20 labels, the first 5 follow a pair each."""
    random = np.random.default_rng(0)
    X = random.normal(5, 1.5, size=(5000, 1000)).round(2)
    Z = (X - 5) / 1.5
    odds = np.c_[3 * Z[:, 100:105] * Z[:, 900:905], 1.5 * Z[:, :15] + Z[:, 15:30] - 1]
    labels = pd.DataFrame(1 * (odds + random.logistic(size=odds.shape) > 0)).add_prefix("y")
    return pd.DataFrame(X).add_prefix("x").join(labels)


def _on_file(path: Path) -> str:
    mlfs.choose(mlfs.load("sensors"))
    at_start, started = peak_megabytes(), process_time()
    choice = mlfs.choose(mlfs.load(path, -20))
    more, size = peak_megabytes() - at_start, path.stat().st_size / 1e6
    return (
        f"{process_time() - started:.3g} CPU s; {len(choice.pairs)} of 5 pairs; "
        f"{more:.0f} MB over start-up, {more / size:.1f} times the table"
    )


def _many_labels(shape: Shape, target: str) -> None:
    data = mlfs.load(*texts(shape))
    reports = [process_time()]
    with watching(lambda _: reports.append(process_time())):
        mlfs.choose(data)
    seconds, still = process_time() - reports[0], np.diff(reports).max()
    title = f"choose on {shape.n_rows:,} x {shape.n_features}, {shape.n_labels:,} labels"
    print_figures(title, f"{seconds:.3g} CPU s; the bar stands for {still:.1f} s at most", target)


def run(folder: Path) -> None:
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, get_context("spawn")) as alone:
        _wide_table().to_csv(path := Path(scratch) / "wide.csv", index=False)
        figures = alone.submit(_on_file, path).result()
    print_figures("choose on 5,000 x 1,000, 20 labels", figures, "60 s; 10 times the table")
    _many_labels(Shape(5000, 500, 374, 45, 3.5, True), "15 s")
    _many_labels(Shape(16_000, 500, 1000, 45, 19, True), "60 s")


if __name__ == "__main__":
    known_truth(int(sys.argv[1]) if sys.argv[1:] else SEEDS)
