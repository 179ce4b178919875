from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_up_tables import LABELS, accounts
from scipy import sparse
from sklearn.metrics import precision_recall_curve

import mlfs
from mlfs.data.suspects.finding import column_warnings
from mlfs.data.suspects.set_aside import without_keys
from mlfs.data.suspects.warning import warning_lines


def kinds(table, labels=LABELS):
    return {w.column: w.kind for w in column_warnings(mlfs.load(table, labels=labels))}


@pytest.mark.parametrize("seed", range(3))
def test_a_firms_table_gets_these_warnings_and_no_others(seed):
    assert kinds(accounts(seed)) == {
        "account": "group",
        "farewell": "leak",
        "town": "categories",
        "clerk": "categories",
    }


def test_a_warning_names_the_column_the_evidence_and_the_way_out():
    group, leak, *_ = column_warnings(mlfs.load(accounts(0), labels=LABELS))
    for part in '"account"', "500 values", '"spend"', "`groups=`":
        assert part in group.reason
    for part in '"farewell"', '"leaves"', "99%", "`drop=`":
        assert part in leak.reason


def test_serial_numbers_are_keys_but_an_age_with_its_copies_is_not():
    table = accounts(1)
    table["account"] = table["account"].str[1:].astype(int)
    table["ticket"] = 5000 + np.arange(len(table))
    table["born"], table["decade"] = 2024 - table["age"], table["age"] // 10
    found = kinds(table)
    assert (found["account"], found["ticket"]) == ("group", "identifier")
    assert not {"age", "born", "months", "spend"} & set(found)


def test_a_column_fixed_within_groups_is_judged_by_the_number_of_groups():
    table = accounts(0, n_accounts=60, rows_each=40)
    data = mlfs.load(table[["town", "visits", *LABELS]], labels=LABELS)
    assert column_warnings(data) == ()
    rows = replace(data.train, groups=pd.factorize(table["account"])[0])
    (warning,) = column_warnings(replace(data, train=rows))
    assert "in 60 groups" in warning.reason


def test_leaks_of_every_form():
    random = np.random.default_rng(0)
    y, other = random.random((2, 600)) < [[0.2], [0.8]]
    amount = np.exp(3 * random.normal(size=600))
    table = pd.DataFrame(
        {
            "refund": y * amount,
            "closed on": np.where(y, amount, np.nan),
            "last seen": np.where(y, np.nan, amount),
            "status": np.where(y, "gone", random.choice(["active", "new", "paused"], 600)),
            "low": 6 * other + random.normal(size=600),
            "strong but fair": 2 * y + random.normal(size=600),
        }
    )
    found = kinds(table.assign(y=y, other=other), ["y", "other"])
    assert found == dict.fromkeys(table.columns[:-1], "leak")


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_quick_search_finds_what_trying_every_threshold_finds(form):
    random = np.random.default_rng(1)
    Y = random.random((400, 3)) < [0.08, 0.25, 0.45]
    signal = Y[:, random.integers(3, size=90)] * random.uniform(2, 5, 90)
    X = (signal + random.normal(size=signal.shape)).round(1) * random.choice([-1, 1], 90)
    X[:, :30] *= abs(X[:, :30]) > 1.5
    X[:, 60:] += 50

    def best_f1(y, x):
        precision, recall, _ = precision_recall_curve(y, x)
        return (2 * precision * recall / np.maximum(precision + recall, 1e-9)).max()

    f1 = [max(best_f1(y, sign * x) for y in Y.T for sign in (1, -1)) for x in X.T]
    expected = {f"x{j}" for j in range(90) if f1[j] >= 0.9 - 1e-12}
    assert 20 < len(expected) < 70
    assert set(kinds(form(X), Y)) == expected


def test_a_leak_is_judged_on_the_rows_where_its_label_is_known():
    y, is_tested = np.random.default_rng(0).random((2, 300)) < [[0.05], [0.5]]
    table = pd.DataFrame({"gives it": y, "tested": is_tested, "y": np.where(is_tested, y, np.nan)})
    assert kinds(table, "y") == {"gives it": "leak"}


def test_a_label_of_two_rows_is_matched_by_luck_and_is_no_leak():
    X = np.random.default_rng(0).random((60, 3000)) < 0.03
    assert kinds(X * 1.0, np.c_[X[:, X.sum(axis=0) == 2][:, 0], np.arange(60) % 2]) == {}


def test_dozens_of_warnings_make_one_line():
    Y = np.random.default_rng(0).random((300, 24)) < 0.2
    (line,) = warning_lines(column_warnings(mlfs.load(Y * 1.0, labels=Y)))
    assert line.startswith('24 columns each all but equal a label: "x0", "x1", "x2" and 21 more.')


def test_keys_are_set_aside_as_if_the_options_had_named_them(write):
    table = accounts(0, 60)[["account", "days", "spend", *LABELS]]
    table.insert(2, "ticket", 5000 + np.arange(len(table)))
    table.loc[:2, "account"] = None
    data = without_keys(mlfs.load(write("accounts.csv", table.to_csv(index=False)), LABELS))
    named = mlfs.load(table, LABELS, groups="account", drop="ticket")
    assert (data.feature_names, data.group_column) == (["days", "spend"], "account")
    assert data.checksum == named.checksum == mlfs.load(data.source, **data.options).checksum
    assert '"ticket", "account"' in data.notes[-1]
    assert without_keys(data) is data


def test_a_group_of_too_many_values_to_be_a_feature_still_splits_the_rows():
    table = accounts(0, 1200, rows_each=2)[["account", "age", "habit0", "habit1", *LABELS]]
    data = without_keys(mlfs.load(table, LABELS))
    assert np.array_equal(data.train.groups, pd.factorize(table["account"])[0])
