import gc
import os
import re
import shlex
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from browsing import serving
from made_up import HOSTILE, awkward_set
from playwright.sync_api import sync_playwright

import mlfs
from mlfs.cli import main
from mlfs.locations import cache_folder
from mlfs.selection.registry import METHODS

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
# Each test has a cache folder of its own, but all of them share the compiled kernels.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder()))


def require(condition, reason):
    """Skip where something is not at hand; in CI, where it must be, fail."""
    if not condition:
        (pytest.fail if os.environ.get("MLFS_REQUIRE_ALL") else pytest.skip)(reason)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A server is slow to start, so the tests that need one share a process."""
    for item in items:
        if "address" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("server"))


def pytest_collection_finish():
    """Or each collection of garbage would walk through every test and library."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    require((SHARED / "data").is_dir(), "the benchmark data is not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def benchmark_set(shared):
    return cache(lambda name: mlfs.load(next(shared.glob(f"data/*/{name}"))))


@pytest.fixture(scope="session")
def caches(tmp_path_factory):
    """Apart from `tmp_path`s, for each of which pytest lists all the folders before it."""
    return tmp_path_factory.mktemp("caches")


@pytest.fixture(autouse=True)
def own_cache(caches, monkeypatch):
    """No test touches the user's cache, and a download can only reach a closed loopback port."""
    monkeypatch.setenv("MLFS_CACHE", tempfile.mkdtemp(dir=caches))
    monkeypatch.setenv("MLFS_MIRROR", "http://127.0.0.1:9")
    monkeypatch.delenv("MLFS_DATA", raising=False)


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit's test runner leaves app.py as __main__, which new processes would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(autouse=True)
def own_methods():
    """A plug-in that one test loads is gone for the next."""
    before = dict(METHODS)
    yield
    METHODS.clear()
    METHODS.update(before)


@pytest.fixture
def cli(capsys):
    """Run the command line, and give its standard output, or its errors if `status` is not 0."""

    def run(*words, status=0):
        found = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status else out

    return run


@pytest.fixture
def run_recipe(cli):
    """Gives the last command's output, and the names that the Python leaves."""

    def run(recipe):
        printed = [cli(*shlex.split(line)[1:]) for line in recipe.command.splitlines()]
        names = {"print": lambda *_: None}
        exec(recipe.python, names)
        return printed[-1], names

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def hostile_set(write):
    rows = awkward_set(0, n_test=0).train
    frame = pd.DataFrame(rows.values[:, 1:5], columns=HOSTILE).assign(
        **{"+a": rows.Y[:, 0], "b,c": rows.Y[:, 1]}
    )
    return mlfs.load(write("-=x $(y).csv", frame.to_csv(index=False)), ["+a", "b,c"])


@pytest.fixture(scope="session")
def browser():
    # The first draws no window of its own, which costs the others 1.5 s of CPU for each visitor.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    found = filter(None, map(shutil.which, names))
    path = os.environ.get("MLFS_BROWSER") or next(found, None)
    require(path, "no Chromium on PATH or in MLFS_BROWSER")
    # Playwright's own routing would also turn the cache off, and make each reload slow.
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking", only_loopback]
        )


@pytest.fixture(scope="session")
def firefox_path():
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    require(path, "no Firefox on PATH")
    return path


@pytest.fixture(scope="session")
def address(tmp_path_factory, browser):
    with serving(tmp_path_factory.mktemp("app")) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Opens a URL as a new visitor. Any request that would leave loopback fails the test."""
    contexts, requested = [], []

    def visit(url):
        contexts.append(browser.new_context(viewport={"width": 1366, "height": 768}))
        contexts[-1].on("request", lambda request: requested.append(request.url))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert [url for url in requested if re.match(r"https?://(?!127\.0\.0\.1)", url)] == []
