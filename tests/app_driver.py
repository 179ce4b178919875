"""Driving the app without a browser."""

import json
from concurrent.futures import Future, wait

from conftest import ROOT
from streamlit.testing.v1 import AppTest


def open_page(name, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.query_params.update({key: str(value) for key, value in query.items()})
    return go(app.run(), name)


def go(app, name):
    return checked(app.switch_page(f"pages/{name}.py").run())


def checked(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def button(app, label):
    return next(found for found in app.button if found.label.startswith(label))


def labelled(widgets, label):
    return next(found for found in widgets if found.label.startswith(label))


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def text_of(app):
    kinds = app.markdown, app.caption, app.info, app.warning, app.error, app.success
    return (
        " ".join(item.value for kind in kinds for item in kind)
        .replace("\\", "")
        .replace("\u2060", "")
    )


def upload(app, files, key="data files"):
    entries = [
        (name, content if isinstance(content, bytes) else content.encode(), "text/plain")
        for name, content in files.items()
    ]
    return checked(
        app.file_uploader(key=key).set_value(entries if key == "data files" else entries[0]).run()
    )


def run_comparison(app, label="Run comparison", slot="compare"):
    checked(button(app, label).click().run())
    run = app.session_state["workspace"].runs[slot]
    run.wait(120)
    checked(app.run())
    return run.results


def visit_tabs(app, key, names):
    for name in names:
        app.session_state[key] = name
        assert not checked(app.run()).error, name
        wait([job for job in app.session_state["memo"].values() if isinstance(job, Future)])
        app.session_state[key] = name
        assert not checked(app.run()).error, name
