"""The player on 400 steps of bibtex: the file's size, and the time from a key to its frame."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

import mlfs
from benchmarks.timing import print_figures
from mlfs.io.grouping import discover

STEPS, _KEYS = 400, 60
_PAUSES_MS = {"one key, with motion": 600, "a run of keys": 150}
# The browser's own time from an input to the next frame on screen, in steps of 8 ms from 16.
_TIMER = """() => {
  window.times = [];
  new PerformanceObserver((list) => times.push(...list.getEntriesByName("keydown")))
    .observe({ type: "event", durationThreshold: 16 });
}"""


def run(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        path = Path(scratch, "walk.html")
        mlfs.explain(discover(folder)["bibtex"], k=STEPS).to_html(path)
        megabytes = path.stat().st_size / 1e6
        print_figures(f"A file of {STEPS} steps on bibtex", f"{megabytes:.1f} MB", "8 MB")

        chromium = os.environ.get("MLFS_BROWSER") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        for title, pause in _PAUSES_MS.items():
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(f"{path.as_uri()}#step={STEPS - _KEYS}")
            usual, slow = np.percentile(_times(page, pause), [50, 95])
            figures = f"{usual:.0f} ms, 95% in {slow:.0f} ms"
            print_figures(f"From key to frame there: {title}", figures, "50 ms")


def _times(page: Page, pause: int) -> list[float]:
    page.locator(".board").wait_for()
    page.evaluate(_TIMER)
    for _ in range(_KEYS):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(pause)
    assert page.url.endswith(f"step={STEPS}")
    times = page.evaluate("times.map((entry) => entry.duration)")
    return [*times, *[16] * (_KEYS - len(times))]
