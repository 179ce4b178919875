import pytest

from mlfs.escaping import short_names
from mlfs.plots.looks import looks_of
from mlfs.selection.registry import METHODS


def test_any_number_of_methods_can_be_told_apart(monkeypatch):
    for number in range(50):
        monkeypatch.setitem(METHODS, f"added{number}", METHODS["d2f"])
    methods = [*list(METHODS)[:50], *(f"theirs {number}" for number in range(10))]
    looks = looks_of(methods).values()
    assert len({look.colour for look in looks}) == 60
    assert len({(look.symbol, look.dash) for look in looks}) == 60
    assert len({look.colour for look in looks_of(list(map(str, range(150)))).values()}) == 150


def test_variants_differ_in_every_way_and_the_method_keeps_its_own_look():
    variants = [f"mifs:alpha=0.125:beta={beta}:gamma=1000:max_iter=500" for beta in (1, 2)]
    looks = looks_of([*variants, "mifs"])
    for part in "label", "colour", "symbol", "dash":
        assert len({getattr(look, part) for look in looks.values()}) == 3, part
    assert "beta=2" in looks[variants[1]].label
    assert looks["mifs"] == looks_of(["mifs", "wfrfs"])["mifs"]


@pytest.mark.parametrize(
    "names",
    [
        ["x" * 40 + middle + "y" * 40 for middle in "abc"],
        ["x" * 40 + first + "y" * 40 + last + "z" * 40 for first in "ab" for last in "ab"],
        ["a b", "a  b"],
    ],
)
def test_shortened_names_never_merge(names):
    short = short_names(names, 20)
    assert len(set(short)) == len(names) and max(map(len, short)) <= 23
