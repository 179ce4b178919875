"""`choose` on tables whose truth is known: python -m benchmarks.choosing [SEEDS]."""

import runpy
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import mlfs
from benchmarks.timing import print_figures, seconds
from mlfs.io.grouping import discover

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
    started = perf_counter()
    choice = mlfs.choose(mlfs.load(table, LABELS, groups="account", drop=["farewell"]))
    taken, kept = perf_counter() - started, set(choice.features)
    predicted = choice.pipeline().fit(table, table[LABELS]).predict_proba(new)
    drivers, others = sum(not kept.isdisjoint(names) for names in DRIVERS), len(kept - TRUE_COLUMNS)
    return {
        "drivers": drivers,
        "others": others,
        "passes": drivers >= 5 and others <= 1 and not {"months", "days"} <= kept,
        "error": choice.score - roc_auc_score(new[LABELS], predicted),
        "seconds": taken,
    }


def known_truth(seeds: int) -> None:
    """The table in docs/choosing.md. The error is the score less that on new accounts."""
    print("| Table | Passes | Drivers of 7 | Others | Error of the score | Slowest |")
    for kind, make in KINDS.items():
        found = pd.DataFrame([_outcome(make, seed) for seed in range(seeds)])
        print(
            f"| {kind} | {found['passes'].sum()} of {seeds} | {found['drivers'].mean():.1f} "
            f"| {found['others'].mean():.1f} "
            f"| {found['error'].mean():+.3f} ± {found['error'].std():.3f} "
            f"| {found['seconds'].max():.1f} s |",
            flush=True,
        )


def run(folder: Path) -> None:
    sets = {
        "3,000 rows of 500 accounts": mlfs.load(
            accounts(0), LABELS, groups="account", drop=["farewell"]
        )
    }
    sets |= {name: mlfs.load(discover(folder)[name]) for name in ("emotions", "medical", "scene")}
    for name, data in sets.items():
        print_figures(f"choose on {name}", f"{seconds(partial(mlfs.choose, data)):.3g} s", "20 s")


if __name__ == "__main__":
    known_truth(int(sys.argv[1]) if sys.argv[1:] else SEEDS)
