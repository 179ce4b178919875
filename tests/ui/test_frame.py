"""What every page shares: the frame, remembered controls and background work."""

from threading import Event

import pytest
from app_driver import checked, finish, open_page, press, text_of
from streamlit.testing.v1 import AppTest

from mlfs.ui.frame import PAGES


@pytest.mark.parametrize("name", PAGES)
def test_each_page_opens_as_a_servers_first_visit(name):
    """Like a new server, the test runner goes straight to the page and skips app.py."""
    app = open_page(name)
    assert app.session_state["page"] == PAGES[name][0] and not app.error
    assert app.get("html")
    assert app.get("bidi_component") if name == "step" else app.title or app.selectbox


def slow_page(release):
    import streamlit as st

    from mlfs.progress import advance
    from mlfs.ui.memo import in_background

    def work():
        while not release.wait(0.01):
            advance(0.25)
        return "the answer"

    st.markdown(str(in_background("key", work, "Scoring…")))


def test_background_work_shows_progress_and_can_be_cancelled_and_started_again():
    release = Event()
    app = checked(AppTest.from_function(slow_page, args=[release], default_timeout=60).run())
    assert "Scoring… 25%" in app.run().get("progress")[0].proto.text
    press(app, "Cancel").session_state["memo"]["key"].wait(60)
    assert text_of(app.run()) == "None"
    release.set()
    assert text_of(finish(press(app, "Cancelled. Start again"))) == "the answer"
