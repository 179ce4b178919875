"""The app in real Chromium. A server is slow to start, so there is one, and one more to restart."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from browsing import PLOT, choose, click, expect_whole, open_tab, saved, sentence, serving
from conftest import ROOT
from made_up import awkward_set
from playwright.sync_api import expect

import mlfs
from mlfs.ui.frame import PAGES


def test_from_an_upload_to_a_diagram_and_again_at_an_installed_wheel(
    address, visit, tmp_path, tmp_path_factory
):
    data = awkward_set(0, 200, 60)
    first, second = (data.feature_names[i] for i in mlfs.WFRFS(2).fit_rows(data.train).selected_)
    page = visit(f"{address}/data")
    page.locator("input[type=file]").set_input_files(mlfs.save(data, tmp_path / "files"))
    expect(page.get_by_text("140 to train, 60 to test")).to_be_visible()

    open_tab(page, "Step through")
    expect(sentence(page)).to_contain_text(f"Pick 1 is {first}")
    click(page, "Next")
    expect(sentence(page)).to_contain_text(f"Pick 2 is {second}")
    page.keyboard.press("ArrowLeft")
    expect(sentence(page)).to_contain_text("Nothing is selected yet")

    open_tab(page, "Compare")
    expect(sentence(page)).to_contain_text(re.compile("Worked example.* 6 data sets"))
    expect(page.get_by_role("progressbar")).to_have_count(0)
    choose(page, "Data sets", "survey")
    click(page, "Settings")
    choose(page, "Repeats", "1")
    click(page, "Run comparison")
    # The worked example has scored survey with all features.
    expect(page.get_by_text("Finished: 11 computed, 1 reused")).to_be_visible()
    page.get_by_role("tab", name="Other metrics").click()
    expect(page.get_by_role("button", name="Save SVG")).to_be_visible()
    assert b"Macro-F1" in saved(page, "Save SVG")
    assert saved(page, "Save PNG").startswith(b"\x89PNG")
    click(page, "Export")
    page.get_by_text("More files").click()
    assert b"songs" in saved(page, "study.toml")

    open_tab(page, "Significance")
    expect(sentence(page)).to_contain_text("over 2 data sets")
    expect(page.locator(PLOT).first).to_contain_text("CD = 4.313")

    stranger = visit(f"{address}/step?data=songs")
    expect(sentence(stranger)).to_contain_text("rain forecast")
    stranger.close()

    site = installed(tmp_path)
    cache = tmp_path_factory.getbasetemp() / "app0"
    command = (
        "streamlit",
        "run",
        str(site / "mlfs/_app/app.py"),
        "--server.headless=true",
        "--server.port",
    )
    environment = {"PYTHONPATH": str(site), "MLFS_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": ""}
    with serving(tmp_path, command, **environment) as restarted:
        page.goto(f"{restarted}/data?data=digits")
        expect(page.get_by_text("1,797")).to_be_visible()
        expect(page.get_by_text("songs-train.arff")).to_be_visible()
        for name, (title, _) in PAGES.items():
            open_tab(page, title)
            expect(page).to_have_title(f"{title} · mlfs")
            expect_whole(page, name)
            if name == "compare":
                expect(sentence(page)).to_contain_text(re.compile("Your comparison.* 2 data sets"))
        assert handshake(restarted, "elsewhere.test") == 403
    assert list(site.glob("mlfs/ui/__pycache__/frame.*")), "the server ran the wheel's copy"


def installed(folder):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    shutil.unpack_archive(next(folder.glob("*.whl")), folder / "site", "zip")
    return folder / "site"


def handshake(address, host):
    """The status of the request that opens a session, sent to the server under this name."""
    connection = HTTPConnection(urlsplit(address).netloc)
    headers = {"Host": host, "Connection": "Upgrade", "Upgrade": "websocket"}
    headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
    with closing(connection):
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status


def test_the_server_sets_the_cookie_for_30_days_and_keeps_its_value(address, visit):
    page = visit(f"{address}/methods")
    expect_whole(page, "methods")
    (first,) = (c for c in page.context.cookies() if c["name"] == "mlfs_visitor")
    page.reload()
    expect_whole(page, "methods")
    (second,) = (c for c in page.context.cookies() if c["name"] == "mlfs_visitor")
    assert first["httpOnly"] and round((first["expires"] - time.time()) / 86_400) == 30
    assert second["value"] == first["value"] and second["expires"] > first["expires"]


def test_on_loopback_only_loopbacks_names_are_served(address):
    found = [handshake(address, host) for host in ["localhost", "[::1]:80", "elsewhere.test"]]
    assert found == [101, 101, 403]


def test_a_run_survives_a_reload_and_another_visitor_and_can_be_cancelled(address, visit):
    page, other = visit(f"{address}/compare"), visit(f"{address}/step?data=counts")
    expect(sentence(other)).to_contain_text("Nothing is selected")
    data = mlfs.load("counts")
    pick = data.feature_names[mlfs.WFRFS(2).fit_rows(data.train).selected_[1]]
    expect_whole(page, "compare")
    click(page, "Settings")
    for label, option in ("Test rows", "5 folds"), ("Classifier", "Classifier chain"):
        page.get_by_role("combobox", name=label).click()
        page.get_by_role("option", name=option).click()
    page.get_by_role("heading", name="Compare").click()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    click(page, "Run comparison")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    click(other, "Next")
    expect(sentence(other)).to_contain_text(f"Pick 2 is {pick}")
    page.reload()
    expect(page.locator(".legend")).to_contain_text("WFRFS")
    click(page, "Cancel")
    expect(page.get_by_text(re.compile(r"Stopped with \d+ of 180 done"))).to_be_visible()
    expect(page.locator(".legend")).to_contain_text("WFRFS")


def test_what_is_chosen_in_the_dialog_stays_in_the_picker(address, visit):
    page = visit(f"{address}/compare")
    expect_whole(page, "compare")
    click(page, "More methods")
    click(page, "Browse")
    for choice, count in ("Does the weight help?", 3), ("MGFS", 4), ("PMFS", 5):
        page.get_by_role("dialog").get_by_role("button", name=choice).click()
        expect(page.get_by_role("button", name=f"Done: {count} methods")).to_be_visible()
    click(page, "Done")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_test_id("stMultiSelect").nth(1)).to_contain_text(re.compile("MGFS.*PMFS"))


def test_names_from_files_stay_text(address, visit, write):
    names = [
        "![x](http://127.0.0.1:9/a.png)",
        "<b>b</b> **c** $d$",
        ":red[e] :smile: www.a.test",
        "<a href='/'>f</a>",
    ]
    rows = "".join(f"{i % 2},{i % 3},{i % 2},{int(i % 3 == 0)}\n" for i in range(12))
    page = visit(f"{address}/data")
    page.locator("input[type=file]").set_input_files(
        write("odd.csv", ",".join(names) + "\n" + rows)
    )
    page.get_by_role("button", name=re.compile("Remove.*a.png")).click()
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.get_by_text("Loaded odd")).to_be_visible()
    page.goto(f"{address}/step?data=odd&step=1")
    expect(page.locator(".board")).to_contain_text(names[1])
    shown = page.locator(".stage").inner_text()
    assert [name for name in names[:3] if name not in shown] == []
    main = page.get_by_test_id("stMainBlockContainer")
    expect(main.locator("img, .player a, .player .katex")).to_have_count(0)


def test_the_report_opens_offline(visit, tmp_path, cli):
    cli(
        "compare", "sensors", "counts", "--methods", "wfrfs,random", "--seed", 77, "--out", tmp_path
    )
    page = visit((tmp_path / "report.html").as_uri())
    expect(page.locator(PLOT)).to_have_count(1 + 9 + 2)
    for fact in mlfs.load("sensors").checksum, "--seed 77", "scikit-learn", "too few":
        expect(page.locator("body")).to_contain_text(fact)
    assert b"Constant answer" in saved(page, "Save SVG")
