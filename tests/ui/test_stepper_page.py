import pytest
from app_driver import (
    button,
    checked,
    go,
    open_page,
    text_of,
    visit_tabs,
)

import mlfs
from mlfs.io.samples import samples
from mlfs.selection.registry import greedy_methods

DETAILS = ["Why this feature?", "Did the weight matter?", "History", "What did it buy?"]


def stepper(data="teaching", **state):
    app = open_page("data")
    app.selectbox(key="data").set_value(data).run()
    go(app, "step")
    for key, value in state.items():
        app.session_state[key] = value
    return checked(app.run())


@pytest.mark.parametrize("name", samples())
def test_every_sample_shows_and_steps(name):
    app = stepper(name, step=2)
    assert app.selectbox(key="data").value == name
    visit_tabs(app, "details", DETAILS)
    scored = mlfs.compare([name], ["wfrfs"], max_k=2, baseline=False).at(2)
    assert app.metric[0].value == f"{scored['mean'][0]:.4f}"


@pytest.mark.parametrize("method", greedy_methods())
def test_every_greedy_method_steps_to_the_end(method):
    app = stepper(method=method, step=3)
    visit_tabs(app, "details", DETAILS)
    for _ in range(3):
        checked(button(app, "Next").click().run())
    assert app.slider(key="step").value == 5 and "completes the selection" in text_of(app)


def test_a_guess_reveals_the_pick():
    app = stepper(step=1, guessing=True)
    assert "next comes" not in text_of(app)
    button(app, "dark clouds").click().run()
    assert "came number 2" in text_of(app) and "next comes **frost**" in text_of(app)


def test_where_the_weight_never_matters_the_page_points_elsewhere():
    app = stepper("survey", details=DETAILS[1])
    assert "**No.**" in text_of(app)
    button(app, "See it matter on teaching").click().run()
    button(app, "Where the weight matters").click().run()
    assert app.slider(key="step").value == 1


def test_the_lesson_has_live_numbers_and_feedback():
    app, seen = open_page("lesson"), ""
    while True:
        for answer in app.radio[0].options if app.radio else []:
            seen += text_of(checked(app.radio[0].set_value(answer).run()))
        if not any(found.label == "Next" for found in app.button):
            break
        checked(button(app, "Next").click().run())
    assert seen.count("Right.") == seen.count("Not quite.") == 5
    assert all(number in seen for number in ("0.456", "0.544", "0.189", "0.717", "0.143"))
