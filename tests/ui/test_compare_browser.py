"""A quick comparison in real Chromium, as a newcomer would make it."""

import io
import re

import matplotlib.image
from browsing import PLOT, saved, sentence
from playwright.sync_api import expect

COUNT_PRESSES = """
    window.presses = 0;
    for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => presses++, true);
"""


def test_four_methods_on_three_sets_take_twelve_clicks_and_one_run(address, visit):
    page = visit(address)
    page.evaluate(COUNT_PRESSES)
    page.get_by_role("link", name="Compare methods").click()
    expect(sentence(page)).to_contain_text("ranks first")
    for picker, options in [
        ("sets", ["lopsided", "sensors", "survey"]),
        ("methods", ["WFRFS", "D2F", "PMU", "Forward ridge"]),
    ]:
        # As slow as a hand, so that a menu that slid under the pointer would take the release.
        page.locator(f".st-key-compared-{picker} input").click(delay=150)
        expect(page.locator(f".st-key-compared-{picker} [data-tag]")).to_have_count(0)
        for option in options:
            page.get_by_role("option", name=option, exact=True).click()
    page.locator(".st-key-start-run button").click()
    expect(sentence(page)).to_contain_text("over 3 data sets in Macro-F1 at k = 25")
    expect(sentence(page)).not_to_contain_text("unmeasured")
    table = page.locator(".mlfs-table")
    before = table.locator("tbody").inner_text()

    track = page.locator(".st-key-at").bounding_box()
    thumb = page.get_by_test_id("stSliderThumbValue").bounding_box()
    page.mouse.move(thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] + 6)
    page.mouse.down()
    page.mouse.move(thumb["x"] + thumb["width"] / 2 + 5 / 49 * (track["width"] - 40), thumb["y"])
    page.mouse.up()
    for part in sentence(page), table, page.locator(PLOT).last:
        expect(part).to_contain_text("Macro-F1 at k = 30")
    assert table.locator("tbody").inner_text() != before and page.evaluate("presses") <= 12
    expect(page.get_by_role("button", name="Your studies (1)")).to_be_visible()

    expect(page.locator(PLOT)).to_have_count(4)
    for part in sentence(page), *page.locator(PLOT).all():
        expect(part).to_be_in_viewport(ratio=1)
    assert matplotlib.image.imread(io.BytesIO(saved(page, "Save picture"))).shape[:2] == (
        1080,
        1920,
    )
    assert saved(page, "CSV").startswith(b"\xef\xbb\xbf")

    page.set_viewport_size({"width": 390, "height": 800})
    main = page.get_by_test_id("stMain")
    page.wait_for_function("main => main.scrollWidth <= 390", arg=main.element_handle())
    page.reload()
    page.get_by_role("link", name="Finer tests").click()
    expect(page).to_have_title("Significance · mlfs")
    expect(page.get_by_text("Typical lead")).to_be_visible()
    expect(sentence(page)).to_contain_text("over 3 data sets in Macro-F1 at k = 30")
    expect(page).to_have_url(re.compile("significance.*at=30"))
    page.go_back()
    expect(page.locator(".mlfs-table")).to_contain_text("Macro-F1 at k = 30")
