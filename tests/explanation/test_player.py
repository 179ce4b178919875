import re

from browsing import PLOT, choose, click, expect_whole, open_tab, saved, sentence
from playwright.sync_api import expect


def test_a_deep_link_play_and_a_forced_pick_with_undo(address, visit):
    page = visit(f"{address}/step?data=teaching&step=1")
    expect(sentence(page)).to_contain_text("next comes frost")
    for element in page.locator(PLOT).all():
        expect(element).to_be_in_viewport(ratio=1)

    choose(page, "Candidate", "weekend")
    click(page, "Force this pick")
    expect(sentence(page)).to_contain_text("weekend explained almost nothing")
    expect(page).to_have_url(re.compile(r"(?=.*step=2)(?=.*force=2%3A4)"))
    expect(sentence(visit(page.url))).to_contain_text("weekend explained almost nothing")
    click(page, "Undo forced pick")
    expect(sentence(page)).to_contain_text("next comes frost")

    # The step and the forced pick may each have left an entry in the history.
    expect(page).to_have_url(re.compile(r"\?step=1$"))
    for _ in range(3):
        if "force" not in page.evaluate("location.href"):
            page.go_back()
    expect(page.get_by_role("button", name="Undo forced pick")).to_be_visible()
    click(page, "Reset")
    expect(page.get_by_role("button", name="Undo forced pick")).to_have_count(0)

    click(page, "Play")
    expect(sentence(page)).to_contain_text("completes the selection")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert b"2,3,frost" in saved(page, "Trace")


def test_arrow_keys_work_after_a_click_and_the_choices_outlive_a_reload(address, visit):
    page = visit(f"{address}/lesson?card=2")
    page.get_by_text("0 bits").click()
    expect(page.get_by_text("Right.")).to_be_visible()
    expect(page.get_by_role("radio", name="0 bits")).not_to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("heading", name="Mutual information")).to_be_visible()

    page.goto(f"{address}/data?data=counts&bins=4")
    expect_whole(page, "data")
    for name, title in ("compare", "Compare"), ("methods", "Methods"):
        open_tab(page, title)
        expect_whole(page, name)
        page.reload()
        expect_whole(page, name)
    open_tab(page, "Step through")
    expect(sentence(page)).to_contain_text("next comes count")
    expect(page).to_have_url(re.compile("bins=4"))
    expect(page.get_by_role("button", name="Next")).to_be_visible()
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("step=6"))
