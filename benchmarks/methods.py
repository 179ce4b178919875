"""The methods: what forward ridge gains on WFRFS, and what it and the slowest others cost.

Times are CPU seconds of one fit, with the kernels loaded.
"""

import time
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

import mlfs
from benchmarks.shapes import SHAPES, texts
from benchmarks.timing import peak_megabytes, print_figures, print_ratio, seconds
from mlfs.data.dataset import Dataset, Rows
from mlfs.evaluation.metrics import METRICS
from mlfs.io.grouping import discover
from mlfs.progress import watching
from mlfs.selection.built_in import RIVALS
from mlfs.selection.selection_time import quadratic_seconds
from mlfs.study.paper import paper_sets_among

COMPARED = ("forward-ridge", "wfrfs", "grro", "scls")
TALL = "28,000 x 500 binary, 22 labels"


def run(folder: Path) -> None:
    paths = paper_sets_among(discover(folder))
    sets = {name: mlfs.load(path) for name, path in paths.items()}
    quality(list(sets.values()))
    social = sets["social"].train
    ours, theirs = (_median_fit(method, social) for method in COMPARED[:2])
    print_ratio("forward-ridge on social, against wfrfs", ours, theirs, "0.1x")
    rivals(paths)
    tall()


def quality(sets: list[Dataset]) -> None:
    summary = mlfs.compare(sets, COMPARED, baseline=False).summary
    means = summary.pivot_table("mean", ["metric", "dataset"], "method")
    signs = [1 if METRICS[metric].higher_is_better else -1 for metric, _ in means.index]
    goodness = means.mul(signs, axis=0)
    ranks, macro_f1 = goodness.rank(axis=1, ascending=False).mean(), means.loc["macro_f1"]
    for method in COMPARED:
        wins = goodness[method] > goodness["wfrfs"]
        print_figures(
            f"{method} on the paper's {len(sets)} sets",
            f"Macro-F1 {macro_f1[method].mean():.3f}, "
            f"Hamming loss {means.loc['hamming_loss', method].mean():.4f}, "
            f"average rank {ranks[method]:.2f}; beats wfrfs in Macro-F1 on "
            f"{wins['macro_f1'].sum()} sets, and in {wins.sum()} of {len(wins)} cells",
            "Macro-F1 0.29" if method == "forward-ridge" else "",
        )


def rivals(paths: dict[str, Path]) -> None:
    for method in (rival.about.name for rival in RIVALS):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            times, megabytes = pool.submit(_on_every_set, method, paths).result()
        print_figures(
            f"{method} on its slowest set, {times.idxmax()}",
            f"{times.max():.2f} s; peak over all sets {megabytes:,.0f} MB",
            "10 s, 2,000 MB",
        )


def tall() -> None:
    rows = mlfs.load(*texts(SHAPES[TALL])).all_rows()
    for method in "br-relieff", "mifs":
        _warm_up(method)
        taken, longest_silence = _fit(method, rows)
        priced = quadratic_seconds(mlfs.make_selector(method), rows)
        print_figures(
            f"{method} on {TALL}",
            f"{taken:.1f} s, with its neighbour search priced at {priced:.1f} s; "
            f"at most {longest_silence:.2f} s between reports of progress",
            "60 s, 2 s",
        )


def _on_every_set(method: str, paths: dict[str, Path]) -> tuple[pd.Series, float]:
    _warm_up(method)
    times = {name: _fit(method, mlfs.load(path).train)[0] for name, path in paths.items()}
    return pd.Series(times), peak_megabytes()


def _warm_up(method: str) -> None:
    for sample in "digits", "topics":
        _fit(method, mlfs.load(sample).train)


def _fit(method: str, rows: Rows) -> tuple[float, float]:
    """The time of a fit, and the longest that a request to stop it would wait."""
    moments = [time.process_time()]
    with watching(lambda _: moments.append(time.process_time())):
        mlfs.make_selector(method).fit_rows(rows)
    moments.append(time.process_time())
    return moments[-1] - moments[0], max(after - before for before, after in pairwise(moments))


def _median_fit(method: str, rows: Rows) -> float:
    return seconds(lambda: mlfs.make_selector(method).fit_rows(rows))
