"""Exploring: all frames against scikit-learn's map, a wide set, and a click to the screen."""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from scipy import sparse
from sklearn.feature_selection import mutual_info_classif

import mlfs
from benchmarks.timing import print_alone, print_figures, print_ratio, seconds
from mlfs.data.dataset import Dataset
from mlfs.io.grouping import discover

_CLICKS = 12
_TARGETS = {
    "a label": ".head:not(.selected)",
    "a cell": ".row.feature:not(.selected) .cell:not(.selected)",
    "adding a feature": '.map [data-go^="add="]',
}
# From the click to the first frame that shows the new panel, by the browser's own clock.
_TIMED_CLICK = """(target) => new Promise((done) => {
  const view = target.getRootNode().querySelector(".view"), started = performance.now();
  const stop = () => done(performance.now() - started);
  const painted = () => requestAnimationFrame(() => setTimeout(stop));
  new MutationObserver(painted).observe(view, { childList: true });
  target.click();
})"""


def run(folder: Path) -> None:
    data = mlfs.load(discover(folder)["bibtex"])
    X = data.train.values.toarray()
    # Each label takes it the same time, and all of them would take minutes.
    theirs = seconds(lambda: mutual_info_classif(X, data.train.Y[:, 0], discrete_features=True))
    print_ratio(
        "All of `explore` on bibtex; `mutual_info_classif`, from one label's time",
        seconds(lambda: _all_frames(data)),
        theirs * data.n_labels,
        "30x",
    )
    print_alone("`explore` on 2,000 sparse rows x 50,000 features, with 20 labels", _wide)
    _clicks(folder)


def _all_frames(data: Dataset) -> tuple[object, ...]:
    seen = mlfs.explore(data)
    frames = seen.summary, seen.labels, seen.label_pairs, seen.relevance, seen.copies
    return *frames, seen.score(range(10))


def _wide() -> dict[str, float]:
    X = 1.0 * (sparse.random_array((2000, 50_000), density=0.005, rng=0).tocsr() > 0)
    data = mlfs.load(X, X[:, :20].toarray() + X[:, 20:40].toarray() > 0)
    started = time.perf_counter()
    _all_frames(data)
    return {"all frames": time.perf_counter() - started}


def _clicks(folder: Path) -> None:
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    from browsing import serving

    with (
        tempfile.TemporaryDirectory() as cache,
        serving(cache, MLFS_DATA=str(folder)) as address,
        sync_playwright() as playwright,
    ):
        chromium = os.environ.get("MLFS_BROWSER") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        page.goto(f"{address}/explore?data=bibtex")
        for title, target in _TARGETS.items():
            times = []
            for place in range(_CLICKS):
                times.append(page.locator(target).nth(place).evaluate(_TIMED_CLICK))
                page.wait_for_timeout(300)
            figures = f"{np.median(times):.0f} ms, at most {max(times):.0f} ms"
            print_figures(f"From click to frame on bibtex: {title}", figures, "300 ms")
