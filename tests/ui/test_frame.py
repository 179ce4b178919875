"""What every page shares: the frame, and how a page waits for a job."""

from threading import Event
from types import SimpleNamespace

import pytest
from app_driver import checked, finish, open_page, press, reloaded, text_of
from streamlit.testing.v1 import AppTest

from mlfs import InputError
from mlfs.progress import advance
from mlfs.ui import server
from mlfs.ui.frame import PAGES
from mlfs.ui.tabs import Tab


def content_of(app):
    """A page's title or, where a component draws the page, that component's name."""
    components = (found.proto.component_name for found in app.get("bidi_component"))
    return app.title[0].value if app.title else " ".join(components)


OPENINGS = {"home": "Pick the few", "lesson": "Why WFRFS", "step": "player"}


@pytest.mark.parametrize("name", PAGES)
def test_each_page_opens_for_a_new_visitor(name):
    app = open_page(name)
    assert OPENINGS.get(name, PAGES[name][0]).lower() in content_of(app).lower()
    assert sum("st-key-plumbing" in found.proto.body for found in app.get("html")) == 1
    assert not app.error


def test_two_tabs_of_one_browser_each_choose_for_their_own_address(monkeypatch, request):
    release, calls = Event(), []
    request.addfinalizer(release.set)
    # Another test may have left a finished choice for the same set.
    monkeypatch.setattr("mlfs.ui.jobs._jobs", {})

    def choose(data, **constraints):
        calls.append(data.name)
        while not release.wait(0.01):
            advance(0.5)
        raise InputError(f"The end for {data.name}.")

    monkeypatch.setattr("mlfs.choosing.search.choose", choose)
    first = open_page("choose", data="survey")
    second = reloaded(first, "choose", data="lopsided")
    for app in first, second, first, second:
        assert "Choosing" in app.run().get("progress")[0].proto.text
    release.set()
    assert "The end for survey" in text_of(finish(first))
    assert "The end for lopsided" in text_of(finish(second))
    assert calls == ["survey", "lopsided"]


def slow_page(release, calls):
    import streamlit as st

    from mlfs.progress import advance
    from mlfs.ui.jobs import publish
    from mlfs.ui.tabs import tab
    from mlfs.ui.waiting import in_background

    topic = st.query_params["topic"]

    def work():
        calls.append(topic)
        publish("a draft")
        advance(0.25)
        while not release.wait(0.01):
            advance(0.25)
        return f"all about {topic}"

    tab().asked.clear()
    st.markdown(str(in_background((release, topic), work, "Scoring…")))
    tab().leave_unasked_jobs()


@pytest.fixture
def tabs():
    def open_tab(visitor, topic):
        app = AppTest.from_function(slow_page, args=[release, calls], default_timeout=60)
        app.session_state["tab"], app.query_params["topic"] = Tab.of(visitor), topic
        checked(app.run())
        while not job_of(app).share:
            job_of(app).wait(0.01)
        return app.run()

    release, calls = Event(), []
    yield open_tab, release, calls
    release.set()


def job_of(app):
    (job,) = app.session_state["tab"].jobs.values()
    return job


def test_a_job_shows_its_draft_and_can_be_cancelled_and_started_again(tabs):
    open_tab, release, _ = tabs
    app = open_tab("ann", "owls")
    assert "Scoring… 25%" in app.get("progress")[0].proto.text and text_of(app) == "a draft"
    assert job_of(press(app, "Cancel")).wait(60)
    assert text_of(app.run()) == "None"
    release.set()
    assert text_of(finish(press(app, "Cancelled. Start again"))) == "all about owls"


def test_a_tab_that_stays_away_is_closed_and_its_work_stops(tabs, monkeypatch):
    open_tab, _, _ = tabs
    apps = {name: open_tab("ann", name) for name in ("open", "closed")}
    jobs, closed = {name: job_of(app) for name, app in apps.items()}, []
    runtime = SimpleNamespace(is_active_session="open".__eq__, close_session=closed.append)
    monkeypatch.setattr(server.runtime, "get_instance", lambda: runtime)
    sessions = {name: app.session_state["tab"] for name, app in apps.items()}
    monkeypatch.setattr(server.tabs, "by_session", sessions)
    for expected in [], [], ["closed"]:
        server._close_left_tabs()
        assert closed == expected
    assert jobs["closed"].wait(60) and jobs["open"].is_active


def test_tabs_follow_their_own_address_and_visitors_share_equal_work(tabs):
    open_tab, release, calls = tabs
    owls, bats, shared = open_tab("ann", "owls"), open_tab("ann", "bats"), open_tab("bo", "owls")
    moved_on = open_tab("bo", "rats")
    left = job_of(moved_on)
    moved_on.query_params["topic"] = "bats"
    moved_on.run()
    press(owls, "Cancel")
    assert left.wait(60) and job_of(shared).is_active
    release.set()
    found = [text_of(finish(app)) for app in (bats, shared, moved_on)]
    assert found == ["all about bats", "all about owls", "all about bats"]
    assert calls == ["owls", "bats", "rats"]
