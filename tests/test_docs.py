import re
import shlex

import pytest
from conftest import ROOT

import mlfs

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r'```(python|bash)(?: title="(.+?)")?\n(.*?)```', re.S)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(text_of(p))], ids=lambda page: page.name
)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, file, code in EXAMPLE.findall(text_of(page)):
        if file:
            (tmp_path / file).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, {"__name__": "example"})
        else:
            for line in code.splitlines():
                cli(*shlex.split(line)[1:])


def test_the_table_of_methods_is_what_the_methods_say(cli):
    assert cli("methods", "--markdown") in text_of(ROOT / "docs/methods.md")


def test_links_lead_somewhere_and_every_public_name_is_documented():
    for page in PAGES:
        assert all(
            (page.parent / target).exists()
            for target in re.findall(r"\]\(([\w./-]+)[)#]", text_of(page))
        ), page
    shown = re.findall(r"`(?:mlfs\.)?(\w+)[`(.]", "".join(map(text_of, PAGES)))
    assert [name for name in mlfs.__all__ if name not in shown] == []
