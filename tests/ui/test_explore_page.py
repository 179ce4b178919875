"""The address, clicks and views, with no browser."""

import re
from dataclasses import replace

import numpy as np
import pytest
from made_up import awkward_set
from made_up_tables import accounts

import mlfs
from mlfs.errors import InputError
from mlfs.exploration.findings import Findings
from mlfs.ui.exploring.explore_parts import parts_of
from mlfs.ui.exploring.looking import VIEWS, Looking, looking_at


@pytest.fixture(scope="module")
def found():
    return Findings(mlfs.load("teaching"), 3, "width")


def after(found, *clicks):
    at = Looking()
    for click in clicks:
        at = at.after(click, found, found.picks)
        assert looking_at(at.as_query(found), found) == (at, [])
    return at


def html_of(found, at):
    return " ".join(parts_of(found, at, found.picks, []).values())


def test_each_change_to_the_set_knows_the_set_before_it(found):
    for clicks, members, before in [
        (["add=3", "add=1"], (3, 1), [3]),
        (["add=3", "add=1", "remove=3"], (1,), [1, 3]),
        (["add=3", "add=1", "swap=3", "view=feature&feature=0", "add=0"], (0, 1), [1, 3]),
        (["add=3", "k=3", "start=wfrfs"], tuple(found.wfrfs[:3]), None),
        (["add=3", "start="], (), None),
    ]:
        at = after(found, *clicks)
        assert (at.view, at.set, at.before) == ("set", members, before)
    with pytest.raises(InputError, match="from 1 to 5"):
        after(found, "k=6")


def test_a_link_keeps_what_fits_and_says_what_does_not(found):
    query = {"set": ["frost", "hail", "frost"], "label": ["coat"], "view": ["x"], "versus": ["y"]}
    at, notices = looking_at(query, found)
    assert at == Looking(label=1, set=(found.data.feature_names.index("frost"),))
    assert [notice.split(",")[0] for notice in notices] == [
        f"The link's {key}" for key in ("view", "versus", "set")
    ]


def test_every_view_takes_gaps_constants_and_unknown_labels_and_keeps_names_as_text():
    data = awkward_set(0)
    Y = data.train.Y.astype(float)
    Y[::3, 0], Y[:, 1] = np.nan, np.nan
    features = tuple(replace(one, name=f'"><em>{one.name}') for one in data.features)
    names = [f'"><em>{name}' for name in data.label_names]
    train = replace(data.train, Y=Y, features=features)
    data = replace(data, train=train, test=None, label_names=names, label_yes={names[0]: "<em>oui"})
    found = Findings(data, 3, "width")
    start = Looking(label=0, feature=1, bar=0, set=(0, 1), added=1, find="<em>", versus="ppt-mi")
    looks = [replace(start, view=view) for view in VIEWS]
    looks += [replace(start, view="feature", feature=one) for one in range(data.n_features)]
    looks += [replace(start, view="label", label=one) for one in range(data.n_labels)]
    for at in looks:
        assert not re.search(r"<em>|\bnan\b", html_of(found, at)), at
    assert "yes is “&lt;em&gt;oui”" in html_of(found, replace(start, view="labels"))
    assert re.search(r'role="alert">[^<]*PPT', html_of(found, replace(start, view="methods")))


def test_digits_shows_its_features_on_their_grid():
    html = html_of(Findings(mlfs.load("digits"), 3, "width"), Looking())
    grids = re.findall(r'class="pixels" style="--across: 8">(.*?)</div>', html, re.S)
    assert [grid.count("<i ") for grid in grids] == [64] * 7


def test_a_leak_is_named_and_a_feature_at_chance_points_no_way():
    table = accounts(0, 60)[["farewell", "static0", "static1", "static2", "leaves"]]
    found = Findings(mlfs.load(table, "leaves"), 3, "width")
    assert "Check for a leak.</b> &#34;farewell&#34; all but" in html_of(found, Looking())
    best = html_of(found, Looking(view="label", label=0)).partition('class="best"')[2]
    assert (best.count("have the label"), best.count("no more than chance")) == (1, 2)
