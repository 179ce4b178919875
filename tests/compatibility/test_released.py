"""A program written against a release keeps working, and gets the same numbers."""

import json

import pytest
from compatibility import released

RELEASE = json.loads(released.RECORD.read_text())
# The docs show these only as what a call returns, never their constructors.
RETURNED = {"Results", "Significance", "Trace", "Choice", "Explanation", "Study", "Dataset"}
CALLS = [name for name in RELEASE["parameters"] if name not in RETURNED]


@pytest.mark.parametrize("name", CALLS)
def test_every_call_still_fits(name):
    before, now = RELEASE["parameters"][name], released.parameters_of(name)
    by_position = [parameter[0] for parameter in before if parameter[1]]
    assert [parameter[0] for parameter in now if parameter[1]][: len(by_position)] == by_position
    defaults = {parameter: default for parameter, _, default in now}
    for parameter, _, default in before:
        assert default is None or defaults[parameter] == default, parameter
    required = {parameter for parameter, _, default in before if default is None}
    assert {parameter for parameter, default in defaults.items() if default is None} <= required


def test_every_documented_attribute_is_still_there():
    found = released.objects()
    lost = [
        f"{name}.{attribute}"
        for name, attributes in RELEASE["attributes"].items()
        for attribute in attributes
        if attribute not in dir(found[name])
    ]
    assert lost == []


@pytest.mark.parametrize("command", RELEASE["flags"])
def test_every_flag_is_still_there(command):
    assert set(RELEASE["flags"][command]) <= set(released.flags_of(command))


@pytest.mark.filterwarnings("ignore:The seed does not change")
@pytest.mark.parametrize("call", RELEASE["numbers"])
def test_the_numbers_are_the_same(call):
    assert released.CALLS[call]() == pytest.approx(RELEASE["numbers"][call], rel=1e-6, abs=1e-9)
