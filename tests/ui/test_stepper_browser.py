"""The player inside the app: what goes back to Python, and the browser's history."""

import re

from browsing import click, expect_whole, open_tab, saved, sentence
from firefox_driver import ARROW_RIGHT, firefox
from playwright.sync_api import expect


def settled(page):
    expect(page.locator(".stage:not(.waiting)")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    return page.evaluate("history.length")


def pick(page, label, value):
    page.get_by_label(label, exact=True).select_option(value)


def test_a_forced_pick_is_one_entry_and_belongs_to_its_walk(address, visit):
    page = visit(f"{address}/step?step=1")
    expect(sentence(page)).to_contain_text("Pick 2 is frost")
    expect(page.locator(".readings")).to_contain_text("equal weights0.400")
    for part in ".past", ".present", ".scores", ".outcome":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    page.get_by_label("Look up a feature").fill("weekend")
    page.keyboard.press("Enter")
    entries = settled(page)
    click(page, "Force weekend")
    expect(sentence(page)).to_contain_text(
        re.compile("weekend, because it is forced.*frost.*0.143")
    )
    expect(page).to_have_url(re.compile(r"(?=.*step=1)(?=.*force=2:4)"))
    expect(sentence(visit(page.url))).to_contain_text("weekend, because it is forced")
    click(page, "Undo forced pick")
    expect(sentence(page)).to_contain_text("Pick 2 is frost")
    assert settled(page) == entries + 2
    page.go_back()
    expect(sentence(page)).to_contain_text("because it is forced")

    pick(page, "Data set", "garden")
    expect(sentence(page)).to_contain_text("Pick 1 is dry soil")
    expect(page).to_have_url(re.compile(r"\?data=garden$"))
    page.go_back()
    expect(sentence(page)).to_contain_text("weekend, because it is forced")
    page.keyboard.press("Home")
    expect(page.get_by_role("button", name="Undo forced pick")).to_be_visible()

    pick(page, "Method", "d2f")
    expect(page.locator(".notice")).to_contain_text("forced picks belonged to the other method")
    expect(page.locator(".working")).to_contain_text("interaction")
    expect(page.get_by_role("button", name="Undo forced pick")).to_have_count(0)
    pick(page, "Method", "wfrfs")
    expect(page.locator(".working")).to_contain_text("redundancy")
    click(page, "Play")
    expect(sentence(page)).to_contain_text("completes the selection")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert b"2,3,frost" in saved(page, "Trace")


def test_guesses_outlive_a_forced_pick_and_the_handout_is_what_is_on_screen(
    address, visit, tmp_path, firefox_path
):
    page = visit(f"{address}/step?data=teaching&flip=15:4&guess=1&guesses=0:0&step=1")
    click(page, "Guess dark clouds")
    click(page, "Force dark clouds")
    expect(sentence(page)).to_contain_text(re.compile("because it is forced.*1 of 2 right"))
    click(page, "Undo forced pick")
    expect(sentence(page)).to_contain_text(re.compile("Pick 2 is frost.*1 of 2 right"))

    view = "step=2&focus=8&pin=1&tab=exercises&sheet=12"
    page.goto(f"{address}/step?data=teaching&flip=15:4&force=2:2&{view}")
    click(page, "Another sheet")
    expect(page.get_by_role("heading", name="Sheet 13")).to_be_visible()
    expect(page.locator(".readings")).to_be_visible()
    path = tmp_path / "handout.html"
    path.write_bytes(saved(page, "Page to hand out"))
    shown = "Pick 2 forced: dark clouds", "1 cell edited", "Pick 3 at focus 8", "Sheet 13", "0.667"

    page.goto(path.as_uri())
    for text in shown:
        expect(page.locator(".player")).to_contain_text(text)
    expect(page.get_by_role("button", name="Pin coat", pressed=True)).to_be_visible()
    page.get_by_role("tab", name="The table").click()
    expect(page.locator(".spot.edited")).to_have_count(1)

    with firefox(firefox_path, tmp_path) as tab:
        tab.open(path.as_uri())
        text = tab.wait_for("document.querySelector('.stage') && document.body.textContent")
        assert [part for part in shown if part not in text] == []
        assert tab.wait_for("document.querySelector('.rows .row').offsetHeight") > 40
        assert tab.wait_for("document.querySelector('.taken .axis').offsetWidth") > 200
        tab.press(ARROW_RIGHT)
        assert "Pick 4" in tab.wait_for(
            "location.hash.includes('step=3') && document.body.innerText"
        )


def test_the_table_the_dial_and_a_bad_link_reach_python_but_a_step_does_not(address, visit):
    page, sent = visit("about:blank"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{address}/step?data=songs&step=3&force=2%3A4")
    expect(page.locator(".notice")).to_contain_text("is not here")
    expect(sentence(page)).to_contain_text("Pick 1 is rain forecast")
    expect(page.locator(".readings")).to_contain_text("0.400")
    settled(page)
    sent.clear()
    page.keyboard.press("ArrowRight")
    page.get_by_label("Focus").fill("0")
    expect(sentence(page)).to_contain_text("Pick 2 at focus 0 would be dark clouds")
    page.get_by_role("tab", name="Edit the table").click()
    assert sent == []
    page.go_back()
    page.go_forward()
    expect(page.locator(".data")).to_be_visible()

    click(page, "Walk it all with focus 0")
    expect(sentence(page)).to_contain_text("Pick 2 is dark clouds")
    expect(page.locator(".badge")).to_contain_text("not the paper")
    page.get_by_label("frost, row 1", exact=True).click()
    expect(sentence(page)).to_contain_text("Pick 2 is frost")
    click(page, "1 cell edited")
    expect(sentence(page)).to_contain_text("Pick 2 is dark clouds")
    pick(page, "Second method", "d2f")
    expect(sentence(page)).to_have_count(2)

    page.goto(f"{address}/step?method=nope")
    expect(page.locator(".notice")).to_contain_text("There is no method")


def test_the_lesson_has_live_numbers_and_hands_over_to_the_papers_method(address, visit):
    page, seen = visit(f"{address}/step?data=garden&method=D2F&step=2"), ""
    expect(page.locator(".working")).to_contain_text("interaction")
    open_tab(page, "Lesson")
    for card in range(1, 12):
        expect(
            page.get_by_role("button", name=f"Card {card}", exact=True, pressed=True)
        ).to_be_visible()
        seen += page.locator(".text").inner_text()
        for answer in page.locator(".quiz button").all():
            answer.click()
            seen += page.locator(".marking").inner_text()
        page.keyboard.press("ArrowRight")
    assert seen.count("Right.") == seen.count("Not quite.") == 7
    assert all(n in seen for n in ("0.459", "0.541", "0.179", "0.558", "1.805", "0.42", "1.889"))
    click(page, "Now step through it yourself")
    expect(sentence(page)).to_contain_text("Pick 1 is rain forecast")
    expect(page.get_by_label("Method", exact=True)).to_have_value("wfrfs")
    expect(page.get_by_label("Data set", exact=True)).to_have_value("weather")
    page.go_back()
    expect(page.get_by_role("heading", name="On real data: a near tie")).to_be_visible()


def test_a_set_from_explore_arrives_as_forced_picks(address, visit):
    page = visit(f"{address}/explore?data=counts&bins=4&view=set&set=count 9&set=count 2")
    click(page, "Step through it")
    expect(sentence(page)).to_contain_text("Pick 3 is")
    expect(page.locator(".departures .name")).to_have_text(["count 9", "count 2"])
    expect(page).to_have_url(re.compile("(?=.*data=counts)(?=.*bins=4)"))


def test_the_choices_outlive_other_pages_and_a_reload(address, visit):
    page = visit(f"{address}/data?data=counts&bins=4")
    expect_whole(page, "data")
    for name, title in ("compare", "Compare"), ("methods", "Methods"):
        open_tab(page, title)
        expect_whole(page, name)
        page.reload()
        expect_whole(page, name)
    open_tab(page, "Step through")
    expect(sentence(page)).to_contain_text("Pick 1 is count")
    expect(page).to_have_url(re.compile("bins=4"))
    pick(page, "Data set", "sensors")
    pick(page, "Method", "scls")
    expect(page.locator(".present")).not_to_contain_text("count")
    settled(page)
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("step=6"))

    open_tab(page, "Data")
    expect(page).to_have_url(re.compile("data=sensors"))
    expect_whole(page, "data")
    entries = page.evaluate("history.length")
    open_tab(page, "Step through")
    expect(sentence(page)).to_contain_text("Pick 7")
    # Without ui/history.js, Streamlit makes two entries of this.
    assert settled(page) == entries + 1
    expect(page).to_have_url(re.compile("(?=.*sensors)(?=.*scls)(?=.*bins=4)(?=.*step=6)"))
