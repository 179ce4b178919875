"""What the Step through page gives the player for an address."""

import pytest
from app_driver import finish, open_page, played

import mlfs
from mlfs.io.samples import samples
from mlfs.selection.registry import greedy_methods
from mlfs.ui.stepper import walks
from mlfs.ui.stepper.request import Request, request_of


def stepper(**query):
    return played(finish(open_page("step", **query)))


@pytest.mark.parametrize("name", samples())
def test_every_sample_is_walked_and_scored(name):
    given = stepper(data=name)
    scored = mlfs.compare([name], ["wfrfs"], max_k=2, baseline=False).at(2)
    assert given["name"] == name and given["app"]["notices"] == []
    assert given["payoff"]["curves"][0]["macro_f1"][1] == round(scored["mean"][0], 6)


def test_every_greedy_method_is_offered():
    given = stepper(data="teaching", method="forward-ridge", versus="mfnmi-max")
    assert [name for name, _ in given["app"]["methods"]] == greedy_methods()
    assert [walk["title"] for walk in given["walks"]] == ["Forward ridge", "MFNMI max"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"method": "D2F"}, {"method": "d2f"}),
        ({"method": "WFRFS static"}, {"method": "wfrfs-static"}),
        ({"method": "wfrfs:focus=1", "bins": "3"}, {}),
        ({"force": "3:1,2:4", "bins": "4"}, {"force": ((2, 4), (3, 1)), "bins": 4}),
    ],
)
def test_released_links_and_names_as_typed(query, expected):
    found = request_of(query, "teaching", mlfs.load("teaching"))
    assert found == (Request("teaching", **expected), [])


@pytest.mark.parametrize(
    "query",
    [
        {"method": "nope", "force": "2:4"},
        {"method": "mifs"},
        {"method": "wfrfs:focus=-1"},
        {"bins": "1"},
        {"strategy": "size"},
        {"force": "2:5"},
        {"force": "1:1,2:1"},
        {"force": "frost"},
        {"flip": "16:0"},
        {"row": "0"},
        {"also": "²"},
    ],
)
def test_what_a_link_gets_wrong_is_said(query):
    request, (notice,) = request_of(query, "teaching", mlfs.load("teaching"))
    assert request == Request("teaching") and next(iter(query.values())) in notice


def test_a_missing_set_lends_nothing_to_another():
    given = stepper(data="songs", force="2:4", method="d2f")
    assert given["name"] == "teaching" and not any(given["walks"][0]["forced"])
    assert "songs" in given["app"]["notices"][0] and given["app"]["arrival"] == "elsewhere"


def test_a_second_visitor_and_a_lookup_share_the_work(monkeypatch):
    first = stepper(data="garden", bins=7)
    monkeypatch.setattr(walks, "Payoff", None)
    assert stepper(data="garden", bins=7, also=4)["payoff"] == first["payoff"]
    monkeypatch.setattr(walks, "Walk", None)
    assert stepper(data="garden", bins=7) == first


def test_any_rival_can_be_carried():
    usual = stepper(data="topics")["walks"][0]
    far = next(f for f in range(99) if str(f) not in usual["features"])
    assert far in stepper(data="topics", also=far)["walks"][0]["steps"][9]["features"]
