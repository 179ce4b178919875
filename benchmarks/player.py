"""The player on 400 steps of bibtex: the file's size, and the time from a key to its frame."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import mlfs
from mlfs.io.grouping import discover

STEPS = 400
_PAUSE_MS = 200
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
        print(f"| A file of {STEPS} steps on bibtex | {megabytes:.1f} MB | | | 8 MB |")

        chromium = os.environ.get("MLFS_BROWSER") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{path.as_uri()}#step=0")
        page.locator(".board").wait_for()
        page.evaluate(_TIMER)
        for _ in range(STEPS):
            page.keyboard.press("ArrowRight")
            page.wait_for_timeout(_PAUSE_MS)
        times = page.evaluate("times.map((entry) => entry.duration)")
        assert page.url.endswith(f"step={STEPS}")
    usual, slow = np.percentile([*times, *[16] * (STEPS - len(times))], [50, 95])
    print(f"| From a key to its frame there | {usual:.0f} ms, 95% in {slow:.0f} ms | | | 50 ms |")
