"""The player inside the app: what goes back to Python, and the browser's history."""

import re

from browsing import click, expect_whole, open_tab, saved, sentence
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
    expect(page.locator(".bought")).to_contain_text("frost0.71dark clouds0.40")
    for part in ".past", ".present", ".net":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    click(page, "weekend")
    entries = settled(page)
    click(page, "Force weekend")
    expect(sentence(page)).to_contain_text("weekend, because it is forced")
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
    click(page, "First step")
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
    assert b"<title>WFRFS on teaching" in saved(page, "Page to hand out")


def test_the_table_the_dial_and_a_bad_link_reach_python_but_a_step_does_not(address, visit):
    page, sent = visit("about:blank"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{address}/step?data=songs&step=3&force=2%3A4")
    expect(page.locator(".notice")).to_contain_text("is not here")
    expect(sentence(page)).to_contain_text("Pick 1 is rain forecast")
    expect(page.locator(".bought")).to_contain_text("0.40")
    settled(page)
    sent.clear()
    page.keyboard.press("ArrowRight")
    page.get_by_label("Focus").fill("0")
    expect(sentence(page)).to_contain_text("Pick 2 at focus 0 would be dark clouds")
    page.get_by_role("tab", name="Edit the table").click()
    assert sent == []

    click(page, "Walk it all with focus 0")
    expect(sentence(page)).to_contain_text("Pick 2 is dark clouds")
    expect(page.locator(".badge")).to_contain_text("not the paper")
    page.get_by_label("frost, row 1", exact=True).click()
    expect(sentence(page)).to_contain_text("Pick 2 is frost")
    click(page, "1 cell edited")
    expect(sentence(page)).to_contain_text("Pick 2 is dark clouds")
    pick(page, "Second method", "d2f")
    expect(sentence(page)).to_have_count(2)

    page.goto(f"{address}/step?method=nope&sheet=12&tab=exercises")
    expect(page.locator(".notice")).to_contain_text("There is no method")
    click(page, "Another sheet")
    expect(page.get_by_role("heading", name="Sheet 13")).to_be_visible()


def test_the_lesson_has_live_numbers_and_hands_over_to_the_papers_method(address, visit):
    page, seen = visit(f"{address}/step?data=garden&method=D2F&step=2"), ""
    expect(page.locator(".working")).to_contain_text("interaction")
    open_tab(page, "Lesson")
    for card in range(1, 10):
        expect(page.get_by_role("button", name=f"Card {card}", pressed=True)).to_be_visible()
        seen += page.locator(".text").inner_text()
        for answer in page.locator(".quiz button").all():
            answer.click()
            seen += page.locator(".marking").inner_text()
        page.keyboard.press("ArrowRight")
    assert seen.count("Right.") == seen.count("Not quite.") == 6
    assert all(n in seen for n in ("0.456", "0.544", "0.189", "0.717", "0.0115", "1.81", "0.71"))
    click(page, "Now step through it yourself")
    expect(sentence(page)).to_contain_text("Pick 1 is rain forecast")
    expect(page.get_by_label("Method", exact=True)).to_have_value("wfrfs")
    page.go_back()
    expect(page.get_by_role("heading", name="What the weight bought")).to_be_visible()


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
    expect(page.locator(".field")).not_to_contain_text("count")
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
    assert settled(page) == entries + 1
    expect(page).to_have_url(re.compile("(?=.*sensors)(?=.*scls)(?=.*bins=4)(?=.*step=6)"))
