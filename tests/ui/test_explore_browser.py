"""The eight questions, each from the first screen in at most three clicks, and a set's way on."""

import re
from types import SimpleNamespace

import pytest
from browsing import serving
from playwright.sync_api import expect

import mlfs

ONE_SERVER = pytest.mark.xdist_group("explore")
SETS = {
    "medical": {
        "figures": r"89\.5 MeanIR.*0\.047 SCUMBLE.*94 label sets 33 in one row",
        "rarest": "Class-5-786_2",
        "together": "Class-24-596_54 + Class-39-758_6",
        "apart": "Class-4-753_0 + Class-9-599_0",
        "label": "Class-4-753_0",
        "feature": "cough",
        "copies": "tract and urinary",
    },
    "bibtex": {
        "figures": r"12\.5 MeanIR.*0\.094 SCUMBLE.*2,856 label sets 2,199 in one row",
        "rarest": "TAG_computing",
        "together": "TAG_fornepomuk + TAG_nepomuk",
        "apart": "TAG_bibteximport + TAG_statphys23",
        "label": "TAG_statphys23",
        "feature": "iupap",
        "copies": "iupap, xxiii",
    },
}


@pytest.fixture(scope="module")
def served(shared, browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("explore"), MLFS_DATA=str(shared / "data")) as address:
        yield address


@pytest.fixture(scope="module", params=[pytest.param(name, marks=ONE_SERVER) for name in SETS])
def opened(request, served, browser, benchmark_set):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, name = context.new_page(), request.param
        page.set_default_timeout(90_000)
        page.goto(f"{served}/explore?data={name}")
        for part in ".picture", ".notable":
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        yield SimpleNamespace(page=page, data=benchmark_set(name), **SETS[name])


@pytest.fixture
def ask(opened):
    """Makes clicks, and afterwards takes them back as the browser's Back does."""
    made = []

    def ask(*selectors):
        made.extend(selectors)
        assert len(made) <= 3
        clicks(opened.page, *selectors)
        return opened.page.locator

    yield ask
    opened.page.evaluate(f"history.go(-{len(made)})")
    expect(opened.page.locator(".notable")).to_be_visible()
    expect(opened.page.locator(".map .selected")).to_have_count(0)


def clicks(page, *selectors):
    """Each click is answered when the address has changed and the panel has been drawn."""
    for selector in selectors:
        before, drawn = page.url, page.locator(".panel").inner_html()
        page.locator(selector).first.click()
        expect(page).not_to_have_url(before)
        expect(page.locator(".panel")).not_to_have_js_property("innerHTML", drawn)


def tab(title):
    return f'.panel nav button:has-text("{title}")'


def methods_of(page):
    return page.get_by_test_id("stMultiSelect").nth(1).locator("[data-tag]")


def test_how_uneven_are_the_labels(opened, ask):
    find = ask(tab("Labels"), 'th button:has-text("Rows")')
    expect(find(".figures")).to_have_text(re.compile(opened.figures, re.S))
    expect(find(".labels .name")).to_have_count(opened.data.n_labels)
    expect(find(".labels .name").first).to_have_text(opened.rarest)
    find("text=The commonest label sets").click()
    expect(find(".sets tr").first).to_be_visible()


def test_which_go_together_or_exclude_each_other(opened, ask):
    strongest = ask(tab("Pairs"))(".pairs tbody tr:first-child .wide")
    expect(strongest).to_have_text([opened.together, opened.apart])


def test_which_can_be_predicted(opened, ask):
    find = ask(tab("Labels"), 'th button:has-text("Held-out AUC")')
    aucs = find(".labels td:nth-child(4)").all_inner_texts()
    assert aucs[0] == "1.00" and aucs == sorted(aucs, key=lambda a: a.strip("–"), reverse=True)
    expect(find(".labels tbody tr").first.locator(".by-chance")).to_be_visible()
    expect(find(".labels").get_by_text("too few rows")).to_have_count(aucs.count("–"))
    assert ("–" in aucs) == (opened.data.name == "medical")


def test_what_tells_about_a_label(opened, ask):
    find = ask(f'.head[title="{opened.label}"]')
    expect(find(".best tr").first).to_contain_text(re.compile(rf"{opened.feature}\s*▲ when 1,"))
    expect(find(".best tr").first.locator(".by-chance")).to_be_attached()
    expect(find(".head.selected")).to_have_text(opened.label)


def test_what_a_feature_looks_like(opened, ask):
    cell = f'.map .cell[title^="{opened.feature} "][title$=" {opened.label}"]'
    find, data = ask(cell, ".side-1 button >> nth=1"), opened.data
    has_word = data.train.column(data.feature_names.index(opened.feature)) == 1
    rows = (has_word & (data.train.Y[:, data.label_names.index(opened.label)] == 1)).nonzero()[0]
    expect(find(".behind h3")).to_contain_text(f"{len(rows)} rows with the label")
    expect(find(".behind td").first).to_have_text(str(rows[0] + 1))


def test_which_features_are_copies(opened, ask):
    first = ask(tab("Copies"))(".group").first
    expect(first).to_have_text(re.compile(rf"{opened.copies}.*Serves ", re.S))


def test_where_methods_differ(opened, ask):
    find, data = ask(tab("Two methods")), opened.data
    for place, selector in enumerate([mlfs.WFRFS(10), mlfs.ForwardRidge(10)]):
        picks = {data.feature_names[pick] for pick in selector.fit_rows(data.train).selected_}
        marked = find(f".row.feature:has(.set-{place}:not(:empty)) .text")
        assert set(marked.all_inner_texts()) == picks
    expect(find("p.unserved")).to_contain_text([re.compile(r"\d+ labels unserved")] * 2)


def test_what_if_i_choose(opened, ask):
    find = ask(tab("Your set"), ".suggestion .button", '.map [data-go^="add="]')
    own = find(".members .name").all_inner_texts()
    assert len(own) == 2 and own[0] == opened.feature
    label, ratio, _, auc, _ = find(".outcome tbody tr").first.locator("td").all_inner_texts()
    seen = mlfs.explore(opened.data)
    before, after = (seen.score(names).set_index("label").loc[label] for names in (own[:1], own))
    assert ratio == f"{before.ratio:.2f} → {after.ratio:.2f}"
    assert auc == f"{before.auc:.2f} → {after.auc:.2f}"


def test_a_set_is_swapped_saved_and_sent_on(address, visit):
    page = visit(f"{address}/explore?data=sensors&view=set&set=sensor+B1&set=sensor+A1")
    members, swapped = page.locator(".members .name"), ["sensor B1", "sensor J3"]
    clicks(page, '[data-go^="swap="] >> nth=1')
    page.locator("[name=find]").fill("R J3")
    page.keyboard.press("Enter")
    expect(page.locator(".found")).to_be_visible()
    clicks(page, ".found .toggle")
    expect(members).to_have_text(swapped)
    with page.expect_download() as download:
        page.get_by_text("Save as CSV").click()
    download.value.save_as(path := download.value.path().with_suffix(".csv"))
    assert list(mlfs.read_ranking(path).features) == swapped

    page.get_by_text("Step through it").click()
    forced = map(mlfs.load("sensors").feature_names.index, swapped)
    expect(page).to_have_url(re.compile("/step(?=.*=sensors).*force=1:{},2:{}".format(*forced)))
    page.go_back()
    expect(members).to_have_text(swapped)
    page.get_by_text("Compare it").click()
    expect(methods_of(page)).to_have_text(["WFRFS", "Your set"])


def test_quick_clicks_all_count_and_without_a_split_the_rival_has_seen_as_much(address, visit):
    page = visit(f"{address}/explore?data=lopsided&view=set")
    expect(page.locator(".members")).to_contain_text("Your set is empty")
    page.locator('.map [data-go^="add="]').evaluate_all(
        "(all) => all.slice(0, 3).forEach((one, i) => setTimeout(() => one.click(), 5 * i))"
    )
    expect(page.locator(".members .name")).to_have_count(3)
    page.get_by_role("combobox", name="Data set").fill("survey")
    page.locator('[role="option"]:has-text("survey")').last.click()
    expect(page.locator(".members")).to_contain_text("Your set is empty")
    expect(page.locator(".notice")).to_have_count(0)
    clicks(page, ".suggestion .button")
    page.get_by_text("Compare it").click()
    expect(methods_of(page)).to_have_text(["Your set (saw all rows)", "WFRFS (saw all rows)"])
