"""The stepper: the wait for a walk, a long walk's size, and the time from a key to its frame."""

import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

import mlfs
from benchmarks.timing import print_figures, print_ratio, seconds
from mlfs.data.suspects.set_aside import without_keys
from mlfs.explanation.document import document_of, packed
from mlfs.explanation.walk import Walk
from mlfs.io.grouping import discover

STEPS, _KEYS, _PAUSE_MS = 400, 25, 500
_PATCH = "patch(this.root, "
_REBUILD = "this.root.replaceChildren(); this.root.mlfsViews = this.root.mlfsChildren = null; "
# The browser's own time from an input to the next frame on screen, in steps of 8 ms from 16.
_TIMER = """() => {
  window.times = [];
  new PerformanceObserver((list) => times.push(...list.getEntriesByName("keydown")))
    .observe({ type: "event", durationThreshold: 16 });
}"""


def run(folder: Path) -> None:
    sets = discover(folder)
    scene = mlfs.load(sets["scene"])
    walk = seconds(lambda: packed(document_of([Walk(without_keys(replace(scene)))])))
    fit = seconds(lambda: mlfs.WFRFS().fit(scene.train.X, scene.train.Y))
    print_ratio("A walk on scene, ready to send, against `fit`", walk, fit, "0.2x")

    text = mlfs.explain(sets["bibtex"], k=STEPS).to_html()
    print_figures(f"A file of {STEPS} steps on bibtex", f"{len(text) / 1e6:.1f} MB", "8 MB")
    assert _PATCH in text
    pages = {"as it is": text, "with no virtual DOM": text.replace(_PATCH, _REBUILD + _PATCH)}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = os.environ.get("MLFS_BROWSER") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        for title, html in pages.items():
            (path := Path(scratch, f"{title}.html")).write_text(html, encoding="utf-8")
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(f"{path.as_uri()}#step={STEPS - _KEYS - 1}")
            print_figures(f"From key to frame there, {title}", _figures(page), "33 ms")
            page.close()


def _figures(page: Page) -> str:
    page.locator(".board").wait_for()
    page.evaluate(_TIMER)
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    for _ in range(_KEYS):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(_PAUSE_MS)
    assert page.url.endswith(f"step={STEPS - 1}")
    times = page.evaluate("times.map((entry) => entry.duration)")
    usual, slow = np.percentile([*times, *[16] * (_KEYS - len(times))], [50, 95])
    spent = {
        each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]
    }
    script = 1000 * spent["ScriptDuration"] / _KEYS
    return f"{usual:.0f} ms, 95% in {slow:.0f} ms; {script:.0f} ms of it in scripts"
