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
# A task that is queued from an animation frame runs once that frame is painted.
_TIMER = """() => addEventListener("keydown", (event) => {
  window.painted = new Promise((done) => requestAnimationFrame(
    () => setTimeout(() => done(performance.now() - event.timeStamp))));
}, true)"""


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
        times = []
        for _ in range(STEPS):
            page.keyboard.press("ArrowRight")
            times.append(page.evaluate("painted"))
        assert page.url.endswith(f"step={STEPS}")
    usual, slow = np.percentile(times, [50, 95])
    print(f"| From a key to its frame there | {usual:.0f} ms, 95% in {slow:.0f} ms | | | 50 ms |")
