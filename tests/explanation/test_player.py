"""The file that `explain` writes, in real Chromium and with no server."""

import re

import numpy as np
import pytest
from browsing import click, saved, sentence
from playwright.sync_api import expect

import mlfs
from mlfs.explanation.contest import contests_of
from mlfs.explanation.document import document_of, page_of
from mlfs.explanation.exercises import exercise
from mlfs.explanation.walk import Walk

TABS = ["working", "candidates", "course", "payoff", "exercises"]
# Presses → to the end, and gives what is written at each step.
READ_EVERY_STEP = """() => {
  const texts = (root, selector) => [...root.querySelectorAll(selector)].map((e) => e.textContent);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const steps = [];
  while (document.querySelector(".score-row")) {
    steps.push({
      history: all(".past .rows .row:not(.rest)").map((row) => texts(row, ".box span, .ratio *")),
      terms: all(".present .rows .row").map((row) => texts(row, ".value, .lead-part .figure")),
      lead: document.querySelector(".lead").lastChild.previousSibling.previousSibling.textContent,
      sums: texts(document, ".sum"),
      working: all(".working tr:has(td)").map((row) => [row.className, ...texts(row, "td")]),
    });
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  }
  return steps;
}"""
# Anything of the player's that reaches past the window, or out of a row of the board.
OVERFLOWING = """() => [...document.querySelectorAll(".player *")].filter((e) => {
  const frame = e.parentElement.closest(".term, .panel")?.getBoundingClientRect();
  const box = e.getBoundingClientRect();
  const isCut = e.parentElement.closest(".scrolling, .name, svg, select");
  return !isCut && box.width && (box.left < 0 || box.right > (frame?.right ?? innerWidth) + 2);
}).map((e) => e.outerHTML.slice(0, 90))"""
# By candidate, the pixels by which its solid bars pass its hatched ones.
OVERHANGS = """() => Object.fromEntries([...document.querySelectorAll(".score-row:has(.part)")].map(
  (row) => [row.firstChild.textContent, [...row.querySelectorAll(".part")].reduce((sum, part) =>
    sum + part.getBoundingClientRect().width * (part.matches(".cost") ? -1 : 1), 0)]))"""


@pytest.fixture
def play(visit, tmp_path):
    """Opens an explanation, or a walk with no payoff. An error or a request fails the test."""
    page, trouble = visit("about:blank"), []
    page.emulate_media(reduced_motion="reduce")
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("request", lambda request: request.url.startswith("http") and trouble.append(request))

    def play(walk, state=""):
        text = page_of(document_of([walk]), "") if isinstance(walk, Walk) else walk.to_html()
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        path.write_text(text, encoding="utf-8")
        page.goto(f"{path.as_uri()}#{state}")
        page.locator(".board").first.wait_for()
        return page

    yield play
    assert trouble == []


def number(text):
    return float(re.sub("[×= ]", "", text).replace("−", "-"))


def test_the_first_screen_tells_the_story(play):
    page = play(mlfs.explain("teaching"))
    expect(sentence(page)).to_contain_text("frost: the weights changed this pick, through coat")
    expect(sentence(page)).to_contain_text("Only the order changes")
    expect(page.locator(".readings tr")).to_contain_text(
        ["2 picks", "weights0.713", "equal weights0.400"]
    )
    for part in ".past", ".present", ".scores", ".outcome .chart", ".dial", "text=Relevancy Ratio":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    frost, clouds = (
        page.locator(f".present [data-label='{label}'] .term .area").nth(side).bounding_box()
        for label, side in [(1, 0), (0, 1)]
    )
    assert frost["width"] == pytest.approx(clouds["width"], abs=1)
    assert clouds["height"] / frost["height"] == pytest.approx(0.544, abs=0.01)

    page.locator(".past [data-label='1']").hover()
    expect(page.locator(".present .row.lit")).to_contain_text("0.189")
    expect(page.locator(".part.lit")).to_have_count(2)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".past [data-label='1']")).to_contain_text("1.000+0.811=1.811")
    expect(sentence(page)).to_contain_text(re.compile("did not decide it.*by 0.292"))
    expect(page).to_have_url(re.compile("step=2"))
    page.go_back()
    expect(sentence(page)).to_contain_text("Pick 2 is frost")


@pytest.mark.parametrize("name", ["topics", "medical"])
def test_what_is_written_adds_up_at_every_step(name, play, request):
    is_real = name == "medical"
    data = request.getfixturevalue("benchmark_set")(name) if is_real else mlfs.load(name)
    walk, first = (Walk(data, k=130), 118) if is_real else (Walk(data, k=16), 1)
    page = play(walk, f"step={first}")
    # What is out of sight would wait for the keys to stop.
    page.locator(".working").scroll_into_view_if_needed()
    steps = page.evaluate(READ_EVERY_STEP)
    assert len(steps) == walk.n_steps - first
    for step, written in enumerate(steps, first):
        for *cells, sign, ratio in written["history"]:
            assert (sum(map(number, cells)) == pytest.approx(number(ratio))) == (sign == "=")
            assert np.abs(walk.ratios[step] - number(ratio)).min() < 0.00501
        for line in written["sums"]:
            *addends, score = map(number, re.findall(r"−? ?[\d.]+", line))
            assert (sum(addends) == pytest.approx(score, abs=1e-9)) == ("=" in line)
            assert sum(addends) == pytest.approx(score, abs=1.001e-3)
        kinds, values = zip(*((row[0], number(row[-1])) for row in written["working"]), strict=True)
        subtotal = kinds.index("subtotal")
        relevancy, score = values[subtotal], values[-1]
        assert sum(values[:subtotal]) == pytest.approx(relevancy)
        assert sum(values[subtotal:-1]) == pytest.approx(score)
        assert sum(number(row[0]) for row in written["terms"]) == pytest.approx(relevancy)
        added = number(written["lead"].removesuffix("from the weights"))
        assert sum(number(row[-1]) for row in written["terms"]) == pytest.approx(added, abs=1e-9)
        assert score == pytest.approx(walk.trace.scores[step], abs=5e-4)
        for _, weight, bits, product in (row for row in written["working"] if len(row) == 4):
            assert number(weight) * number(bits) == pytest.approx(number(product), abs=1e-3)


def test_each_kind_of_score_plays_to_the_end_with_every_tab(play):
    for method in "wfrfs", "wfrfs-static", "d2f", "mdmr", "forward-ridge", "mfnmi-max":
        walk = mlfs.explain("garden", method)
        page = play(walk, "step=2")
        expect(sentence(page)).to_contain_text(f"Pick 3 is {walk.picks['feature'][2]}")
        expect(page.locator(".working")).to_contain_text(walk.picks.columns[4])
        shown = page.evaluate(
            """() => [...document.querySelectorAll(".tab")].map((tab) => {
              tab.click();
              return document.querySelector(".stage").innerHTML;
            })"""
        )
        assert len(set(shown)) == 6 and not re.search("NaN|undefined|Infinity", "".join(shown))
        assert ("radius is the" in shown[0]) == method.startswith("mfnmi")
        page.keyboard.press("End")
        expect(sentence(page)).to_contain_text("completes the selection")


def test_the_dial_moves_the_contest_and_a_drag_is_one_entry(play):
    page = play(mlfs.explain("garden"), "step=1")
    expect(page.locator(".contender.taken")).to_contain_text("pale leaves")
    entries, box = page.evaluate("history.length"), page.get_by_label("Focus").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.8, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + 10, steps=6)
    page.mouse.up()
    expect(page.locator(".contender")).to_contain_text(["pale leaves", "would windrooping"])
    expect(page.locator(".badge")).to_contain_text("not the paper")
    expect(page).to_have_url(re.compile("focus=0$"))
    assert page.evaluate("history.length") == entries + 1
    page.keyboard.press("ArrowRight")
    expect(sentence(page)).to_contain_text("Pick 3 at focus 0")
    page.keyboard.press("End")
    expect(page.locator(".badge")).to_have_text("1 the paper")


def test_the_order_is_told_from_the_set(play, benchmark_set):
    page = play(Walk(benchmark_set("scene")))
    expect(page.locator(".outcome")).to_contain_text("the weights swap 1 of 58 features")
    click(page, "27 picks change the order")
    expect(sentence(page)).to_contain_text("without the weights Att244 is pick 10")
    expect(page.locator(".deciding")).to_contain_text(["Sunset", "+0.093"])
    assert page.locator(".deciding .off-mean i").bounding_box()["width"] > 40
    click(page, "1 pick changes the set")
    expect(sentence(page)).to_contain_text("The set changes")

    page = play(mlfs.explain("teaching", force={2: "weekend"}), "step=5")
    expect(page.locator(".outcome")).to_contain_text("The weights change none of the 5 picks")
    expect(sentence(page)).to_contain_text("they score 0.750, and those of equal weights 0.750")


def test_the_bars_alone_tell_the_winner_and_stay_after_the_guess(play, benchmark_set):
    walk = Walk(benchmark_set("medical"), k=5)
    page = play(walk, "guess=1")
    for contest in contests_of(walk):
        shown = page.locator(".past .rows .label, .present .titles .name").all_text_contents()
        overhangs = page.evaluate(OVERHANGS)
        longest = max(overhangs, key=overhangs.get)
        assert longest == walk.data.feature_names[contest.pick]
        click(page, f"Guess {min(overhangs, key=overhangs.get)}")
        assert (
            page.locator(".past .rows .label, .present .titles .name").all_text_contents() == shown
        )
        page.keyboard.press("ArrowRight")

    page = play(walk, "step=4")
    expect(sentence(page)).to_contain_text("reflux")
    page.get_by_label("Look up a feature").fill("wheezing")
    page.keyboard.press("Enter")
    expect(sentence(page)).to_contain_text("Pick 5 is renal, ahead of wheezing")
    expect(sentence(page)).not_to_contain_text("reflux")


def test_a_hidden_step_gives_nothing_away_and_a_guess_outlives_a_reload(play):
    page = play(mlfs.explain("teaching"), "step=1&tab=table")
    click(page, "Guess first")
    expect(sentence(page)).to_contain_text("Which is pick 2?")
    assert not re.search(r"wins|0\.143|0\.713|→", page.locator(".player").inner_text())
    expect(page.locator(".taken, .deciding, .moved, .mark")).to_have_count(0)
    click(page, "Guess dark clouds")
    page.reload()
    expect(sentence(page)).to_contain_text(re.compile("is frost.*Not dark clouds.*coat.*0 of 1"))
    page.keyboard.press("ArrowRight")
    click(page, "Guess dark clouds")
    expect(sentence(page)).to_contain_text(re.compile("Right.*1 of 2"))
    click(page, "Guess first")
    click(page, "Guess first")
    expect(sentence(page)).to_contain_text("1 of 2")


def test_the_keys_stay_with_the_walk_after_a_click_or_a_menu(play):
    page = play(mlfs.explain("teaching"), "tab=payoff")
    page.get_by_label("Metric").focus()
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("#tab=payoff&step=1$"))
    click(page, "Next")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_pinning_looking_up_and_zooming(play):
    walk = Walk(mlfs.load("topics"))
    page = play(walk, "step=30&tab=course")
    rows, picker = page.locator(".past .rows .label"), page.get_by_label("Pin a label")
    count = rows.count()
    hidden = next(
        n for n in walk.data.label_names if n not in map(str.strip, rows.all_inner_texts())
    )
    picker.select_option(label=hidden)
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("step=31"))
    page.reload()
    expect(page.get_by_role("button", name=f"Pin {hidden}", pressed=True)).to_be_visible()
    assert rows.count() == count < walk.data.n_labels

    def axis():
        ticks = page.locator(".weights-chart .tick:has(line)").all_text_contents()
        return number(ticks[0]), number(ticks[-1])

    whole = axis()
    click(page, "Zoom")
    (low, high), shown = (
        axis(),
        [int(r.get_attribute("data-label")) for r in page.locator(".weights-chart .series").all()],
    )
    relative = walk.ratios[30:33, shown] / walk.ratios[30:33].mean(axis=1, keepdims=True)
    assert low <= relative.min() and relative.max() <= high and high - low < np.ptp(whole) / 3

    later, earlier = (walk.data.feature_names[walk.trace.selected[at]] for at in (34, 0))
    for typed, reply in [(earlier, "already pick 1"), ("no such", "No feature is named")]:
        page.get_by_label("Look up a feature").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".notice")).to_contain_text(reply)
    page.get_by_label("Look up a feature").fill(later.upper())
    page.keyboard.press("Enter")
    expect(page.locator(".contender").last).to_contain_text(later)
    page.keyboard.press("ArrowRight")
    expect(sentence(page)).to_contain_text("Pick 33")


def test_the_charts_draw_each_view_of_the_ratio(play):
    walk = Walk(mlfs.load("teaching"))
    page, R = play(walk, "step=2&tab=course"), walk.ratios[2]
    for view, expected in {
        "The ratio": R,
        "Against the mean": R / R.mean(),
        "Per pick": R / 2,
        "Each pick": walk.trace.unexplained[1],
    }.items():
        click(page, view)
        ticks, dots = page.locator(".weights-chart").evaluate(
            """(chart) => [
              [...chart.querySelectorAll(".tick line")].map((line) =>
                [+line.getAttribute("y1"), +line.nextSibling.textContent]),
              [...chart.querySelectorAll("circle")].map((dot) => +dot.getAttribute("cy")),
            ]"""
        )
        assert np.interp(dots, *np.transpose(ticks[::-1])) == pytest.approx(expected, abs=1e-4)
    assert b"umbrella" in saved(page, "Save SVG")
    assert saved(page, "Save PNG")[:4] == saved(page, "Save picture")[:4] == b"\x89PNG"


def test_an_exercise_is_marked_with_its_working(play):
    page, questions = play(mlfs.explain("teaching"), "tab=exercises"), exercise(2)["questions"]
    click(page, "Another sheet")
    for question, typed in zip(questions, [questions[0]["answer"], 9], strict=False):
        page.get_by_role("textbox", name=question["text"]).fill(str(typed).replace(".", ","))
        page.keyboard.press("Enter")
    page.get_by_role("group", name="third pick").get_by_text(questions[3]["answer"]).click()
    page.reload()
    expect(page.locator(".marking")).to_contain_text(
        [f"Right.{questions[0]['working'][0]}", f"Not 9.{questions[1]['working'][0]}", "Right."]
    )


def test_two_methods_side_by_side(play):
    page = play(mlfs.explain("teaching", versus="wfrfs:focus=0"), "step=0")
    click(page, "They part at pick 2")
    expect(sentence(page)).to_contain_text(["Pick 2 is frost", "Pick 2 is dark clouds"])
    expect(page.locator(".order .score")).to_contain_text(["0.713", "0.400"])
    page = play(mlfs.explain("garden", versus="wfrfs:focus=0"), "step=1")
    walks = (Walk(mlfs.load("garden"), method) for method in ("wfrfs", "wfrfs:focus=0"))
    scores = [f"{score:.3f}" for walk in walks for score in walk.trace.scores_at(1)[[2, 1]]]
    expect(page.locator(".sum b")).to_have_text(scores)


def test_digits_picks_lie_on_its_grid(play):
    walk = Walk(mlfs.load("digits"))
    pixels = play(walk, "step=3").locator(".pixel").all_text_contents()
    assert len(pixels) == 64 and [pixels.index(n) for n in "123"] == list(walk.trace.selected[:3])


@pytest.mark.parametrize("size", [(390, 800), (1024, 768)])
def test_nothing_overflows_a_small_screen(size, play):
    walks = mlfs.explain("topics", k=12), mlfs.explain("garden", versus="mdmr")
    for walk in walks:
        page = play(walk)
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        for state in ["guess=1&step=3", *(f"step=4&tab={tab}" for tab in TABS), "step=99"]:
            page.evaluate("(state) => { location.hash = state }", state)
            page.evaluate("new Promise(requestAnimationFrame)")
            assert page.evaluate(OVERFLOWING) == [], state
        assert page.get_by_label("Step", exact=True).bounding_box()["width"] > 200


def test_long_names_differ_on_a_phone_and_no_word_is_broken(play, benchmark_set):
    page = play(Walk(benchmark_set("emotions"), k=10), "step=8&guess=1")
    page.set_viewport_size({"width": 390, "height": 800})
    page.locator(".narrow").wait_for()
    names = page.locator(".present .guess .name")
    assert names.all_text_contents() == ["Mean…Std…Centroid", "Mean…Std…MFCC_7", "Std…Std…MFCC_1"]
    lines_of_each_word = """(names) => names.flatMap((name) => [...name.childNodes])
      .filter((word) => word.data).map((word) => {
        const range = new Range();
        range.selectNodeContents(word);
        return new Set([...range.getClientRects()].map((box) => box.top)).size;
      })"""
    assert set(names.evaluate_all(lines_of_each_word)) == {1}
    assert names.evaluate_all("(all) => all.every((e) => e.scrollHeight <= e.clientHeight + 2)")


def test_marks_move_unless_motion_is_reduced(play):
    page = play(mlfs.explain("teaching"), "step=1")
    moving = """() => {
      document.querySelector(".primary").click();
      return document.getAnimations().filter((move) => move.transitionProperty).length;
    }"""
    assert page.evaluate(moving) == 0
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate(moving) > 5


def test_a_notebook_plays_it_and_names_stay_text(play, hostile_set):
    page = play(mlfs.explain("teaching"))
    page.goto("about:blank")
    page.set_content(mlfs.explain(hostile_set)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Next").click()
    expect(frame.locator("h2")).to_contain_text("Pick 2")
    shown = frame.locator(".stage").text_content()
    assert [name for name in hostile_set.feature_names if name not in shown] == []
