"""Serves the app, and drives it in Chromium."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

from playwright.sync_api import expect

expect.set_options(timeout=90_000)
PLOT = ".js-plotly-plot"


@contextmanager
def serving(folder, command=("mlfs", "app", "--no-browser", "--port"), **environment):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = (
        os.environ | {"MLFS_CACHE": str(folder), "MLFS_MIRROR": "http://127.0.0.1:9"} | environment
    )
    process = subprocess.Popen(
        [sys.executable, "-m", *command, str(port)],
        cwd=folder,
        env=environment,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        for _ in range(600):
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/_stcore/health").close()
                break
            except OSError:
                assert process.poll() is None
                time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        # With its group, since the server may have a child that compiles.
        os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
        process.wait()


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def open_tab(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).last.click()


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")


def sentence(page):
    return page.locator(".st-key-sentence, .verdict .words")


def saved(page, name):
    with page.expect_download() as download:
        click(page, name)
    return download.value.path().read_bytes()


def expect_whole(page, name):
    expect(page.get_by_test_id("stTopNavLink").filter(has_text="Step through").last).to_be_visible()
    shown = {
        "home": ".board",
        "lesson": "table",
        "data": ".sheet table",
        "explore": ".map",
        "step": ".board",
        "paper": "table",
        "methods": ".katex",
        # The buttons move until the pickers beside them have loaded.
        "compare": ".st-key-asking:has(.st-key-compared-methods input):has(.st-key-start-run)",
    }
    expect(page.locator(shown.get(name, PLOT)).first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0)
