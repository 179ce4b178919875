import json

from made_up_tables import LABELS, accounts


def test_info_as_json(cli):
    found = json.loads(cli("info", "teaching", "--json"))
    assert [found[key] for key in ("rows", "features", "labels", "label_names", "cardinality")] == [
        32,
        5,
        2,
        ["umbrella", "coat"],
        1,
    ]


def test_info_warns_of_columns_and_names_the_flag(cli, write):
    path = write("accounts.csv", accounts(0, n_accounts=100).to_csv(index=False))
    words = "info", path, "--labels", ",".join(LABELS)
    (line,) = [line for line in cli(*words).splitlines() if "looks like a group" in line]
    assert line.startswith('Warning: "account"')
    assert "--groups" in line
    columns = json.loads(cli(*words, "--json"))["reading"]["columns"]
    assert [column["name"] for column in columns if column["role"] == "groups"] == ["account"]
    reasons = {w["column"]: w["reason"] for w in json.loads(cli(*words, "--json"))["warnings"]}
    assert "--drop" in reasons["farewell"]
