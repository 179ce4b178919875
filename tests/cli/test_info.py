import json


def test_info_as_json(cli):
    found = json.loads(cli("info", "teaching", "--json"))
    assert [found[key] for key in ("rows", "features", "labels", "label_names", "cardinality")] == [
        32,
        5,
        2,
        ["umbrella", "coat"],
        1,
    ]
