"""Chromium ends two imports of one module in either order, and Streamlit imports for each call."""

import pytest
from browsing import choose, open_tab, sentence
from playwright.sync_api import expect

# Streamlit makes a module of a component's script. Here its first call comes after its second.
OVERTAKE = """window.Blob = class extends Blob {
  constructor(parts, options) {
    const late = `let release;
      export default async (call) => {
        if (release) setTimeout(release);
        else {
          window.order = "held";
          await new Promise((resolve) => (release = resolve));
          setTimeout(() => (window.order = "overtaken"), 200);
        }
        return usual(call);
      };`;
    if (options?.type === "text/javascript")
      parts = [`${parts[0].replace("export default", "const usual =")}\\n${late}`];
    super(parts, options);
  }
};"""


@pytest.fixture
def overtaken(address, visit):
    """Opens a page on `teaching`, and then makes a change whose answer is drawn first."""

    def overtaken(name, change):
        page = visit("about:blank")
        page.add_init_script(OVERTAKE)
        page.goto(f"{address}/{name}?data=teaching")
        page.wait_for_function("window.order === 'held'")
        change(page)
        page.wait_for_function("window.order === 'overtaken'")
        return page

    return overtaken


def test_an_overtaken_call_leaves_the_player_until_the_page_is_left(overtaken):
    page = overtaken("step", lambda page: page.evaluate("dispatchEvent(new Event('popstate'))"))
    page.keyboard.press("ArrowRight")
    expect(sentence(page)).to_contain_text("Pick 2 is frost")
    player = page.locator(".player").element_handle()
    open_tab(page, "Methods")
    page.wait_for_function("(player) => !player.parentNode", arg=player)


def test_an_overtaken_call_does_not_draw_the_set_before(overtaken):
    page = overtaken("explore", lambda page: choose(page, "Data set", "garden"))
    expect(page.locator(".picture")).to_contain_text("dry soil")
