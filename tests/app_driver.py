"""Driving the app without a browser."""

import base64
import gzip
import json
from types import SimpleNamespace

from conftest import ROOT
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from mlfs.export.recipes import Recipe
from mlfs.ui import frame, jobs, workspace
from mlfs.ui.stepper import walks
from mlfs.ui.studies import run_panel, study_job
from mlfs.ui.tabs import Tab

# A server prepares for its visitors in the background, which here would run into other tests.
frame.get_ready = lambda: None
READY = SimpleNamespace(kernels_ready=lambda: True)
walks.warm_up = study_job.warm_up = run_panel.warm_up = READY
# Or each opened page would first read every installed package's metadata. Our components need none.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None


def open_page(name, visitor=None, choices=(), **query):
    """`visitor` stands for the cookie, which the test runner cannot send."""
    app = AppTest.from_file(str(ROOT / "tests/app_script.py"), default_timeout=120)
    for key in choices:
        app.session_state[key] = choices[key]
    if visitor:
        app.session_state["tab"] = Tab.of(visitor)
    if name != "home":
        app.switch_page(f"../pages/{name}.py")
    app.query_params.update({key: str(value) for key, value in query.items()})
    return checked(app.run())


def compare_page(sets, methods, choices=None):
    form = {"compared sets": sets, "compared methods": methods, "repeats": 1, "k unit": "share"}
    return open_page("compare", choices=form | (choices or {}))


def workspace_of(app):
    return app.session_state["tab"].workspace


def reloaded(app, name, **query):
    """Or a second tab of the same browser."""
    return open_page(name, workspace_of(app).token, **query)


def restarted(app, name):
    """The same visitor, at a server that has only its disk left."""
    workspace._workspaces.clear()
    return reloaded(app, name)


def go(app, name):
    return checked(app.switch_page(f"../pages/{name}.py").run())


def checked(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def button(app, label):
    return next(found for found in app.button if found.label.startswith(label))


def press(app, label):
    return checked(button(app, label).click().run())


def labelled(widgets, label):
    return next(found for found in widgets if found.label.startswith(label))


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def played(app):
    """What the player is given: its document, with the app's menus and notices under "app"."""
    given = json.loads(app.get("bidi_component")[0].proto.json)
    parts = [json.loads(gzip.decompress(base64.b64decode(part))) for part in given["parts"]]
    return {key: part[key] for part in parts for key in part} | {"app": given["app"]}


def text_of(app):
    kinds = app.markdown, app.caption, app.info, app.warning, app.error, app.success
    return (
        " ".join(item.value for kind in kinds for item in kind)
        .replace("\\", "")
        .replace("\u2060", "")
    )


def recipe_of(app):
    shown = {code.language: code.value for code in app.code}
    return Recipe(shown["bash"], shown["python"], shown.get("toml"))


def upload(app, files, key="data files"):
    entries = [
        (name, content if isinstance(content, bytes) else content.encode(), "text/plain")
        for name, content in files.items()
    ]
    zone = next(found for found in app.file_uploader if found.key.startswith(key))
    return checked(zone.set_value(entries if zone.accept_multiple_files else entries[0]).run())


def run_comparison(app, label="Run comparison", page="compare"):
    finish(press(app, label))
    return workspace_of(app).studies.find(page, app.session_state["tab"].studies[page]).results()


def wait_for_jobs(app=None):
    for job in list(jobs._jobs.values()):
        assert job.wait(120)


def finish(app):
    """Wait for all background work, and draw the page again."""
    wait_for_jobs()
    return checked(app.run())


def visit_tabs(app, key, names):
    for name in names:
        app.session_state[key] = name
        assert not checked(app.run()).error, name
        if app.get("progress"):
            app.session_state[key] = name
            assert not finish(app).error, name
