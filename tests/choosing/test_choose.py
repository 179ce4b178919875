from functools import cache

import numpy as np
import pandas as pd
import pytest
from made_up_tables import DRIVERS, LABELS, TRUE_COLUMNS, accounts
from scipy import sparse
from sklearn.metrics import roc_auc_score

import mlfs
from mlfs.choosing import choice_text, trials
from mlfs.progress import watching

HONEST = {"labels": LABELS, "groups": "account", "drop": ["farewell"]}
FEW = ["account", "months", "days", "age", "visits", "minutes", "static1", "farewell", *LABELS]


@cache
def chosen(seed):
    return mlfs.choose(mlfs.load(accounts(seed), **HONEST))


@cache
def small(**options):
    return mlfs.load(accounts(0, 150)[FEW], **HONEST | options)


@pytest.mark.parametrize("seed", range(2))
def test_it_keeps_the_drivers_once_each_and_nothing_else(seed):
    features = set(chosen(seed).features)
    assert sum(not features.isdisjoint(names) for names in DRIVERS) >= 6
    assert features <= TRUE_COLUMNS
    assert {"spend", "age"} <= features
    assert not {"months", "days"} <= features


def test_the_customers_table(shared):
    path = shared / "inputs/customers/customers.csv"
    choice = mlfs.choose(mlfs.load(path, "tags", groups="customer_id", drop=["exit_survey_sent"]))
    pairs = {"usage_min": "usage_gb", "credit_proxy": "credit_score", "tenure_days": "tenure"}
    found = [pairs.get(name, name) for name in choice.features]
    assert len(set(found)) == len(found) >= 5
    assert set(found) <= {*pairs.values(), "income", "support_calls", "plan", "channel"}


def test_each_column_has_its_labels_its_stand_ins_and_its_count():
    choice = chosen(0)
    serves = {"spend": "complains", "days": "leaves", "minutes": "upgrades", "rating": "defaults"}
    columns = {column.name: column for column in choice.columns}
    for name, label in serves.items():
        assert (columns[name].serves, columns[name].covered) == ([label], 5)
    assert {name: others for name, others in choice.stand_ins.items() if others} == {
        "days": ["months"],
        "minutes": ["visits"],
        "rating": ["rating_guess"],
    }


def test_the_score_is_what_the_pipeline_gets_on_new_accounts():
    choice, known, new = chosen(0), accounts(0), accounts(99, 1500)
    model = choice.pipeline().fit(known, known[LABELS])
    reached = roc_auc_score(new[LABELS], model.predict_proba(new.iloc[:, ::-1]))
    assert choice.score == pytest.approx(reached, abs=0.015)
    assert 0 < choice.spread < 0.03
    assert choice.score_no_features + 0.2 < choice.score_all_features < choice.score + 0.01
    assert model[0].get_feature_names_out()[0] == f"{choice.features[0]}_0"


def test_noise_gives_no_column_and_the_score_of_guessing():
    random = np.random.default_rng(0)
    choice = mlfs.choose(mlfs.load(random.normal(size=(120, 150)), random.random((120, 3)) < 0.4))
    assert choice.features == []
    assert choice.score == pytest.approx(0.5, abs=0.03)
    assert choice_text.answer(choice).startswith("No column")
    with pytest.raises(mlfs.InputError, match="keeps no column"):
        choice.pipeline()


def test_what_a_split_chooses_does_not_depend_on_its_test_rows():
    rows, wishes = small().train, chosen(0).wishes
    train, test = trials.folds_of(rows, 5, 0)[0].parts(rows)
    first, _ = trials.nested_trial(train, test, wishes)
    test.Y[:] = 1 - test.Y
    second, _ = trials.nested_trial(train, test, wishes)
    assert first.features == second.features != []
    assert np.array_equal(first.predicted, second.predicted)
    assert np.array_equal(first.predicted_from_all, second.predicted_from_all)


def test_given_test_rows_score_the_choice_and_have_no_part_in_it():
    train, test = (accounts(seed, 150)[FEW[1:7] + LABELS] for seed in (0, 1))
    flipped = test.assign(**{label: 1 - test[label] for label in LABELS})
    one, other = (mlfs.choose(mlfs.load([train, part], LABELS)) for part in (test, flipped))
    assert one.features == other.features
    assert one.score == pytest.approx(1 - other.score)
    assert one.score > 0.6


def test_by_time_an_effect_that_has_turned_round_scores_lower():
    random = np.random.default_rng(0)
    x, day = random.normal(size=900), np.arange(900)
    y = np.where(day < 600, x, -x) + 0.3 * random.normal(size=900) > 0
    table = pd.DataFrame({"x": x, "day": day, "y": y})
    by_time = mlfs.choose(mlfs.load(table, "y", time="day"), keep="x")
    at_random = mlfs.choose(mlfs.load(table, "y", drop="day"), keep="x")
    assert by_time.spread > 0.4 > 0.1 > at_random.spread
    assert by_time.score < at_random.score


def test_a_leak_is_kept_and_the_choice_without_it_stands_beside():
    choice = mlfs.choose(small(drop=None))
    assert "farewell" in choice.features
    assert choice.without_leaks.features == mlfs.choose(small()).features
    assert choice.without_leaks.score < choice.score - 0.03
    assert '"farewell"' in choice_text.doubts(choice)[0]


def test_a_group_that_was_not_named_splits_the_rows_and_is_said_to():
    table = accounts(3, 200, quirk=1.5)
    choice = mlfs.choose(mlfs.load(table, LABELS, drop="farewell"))
    assert set(choice.features) <= TRUE_COLUMNS
    assert choice.identifiers == ["account"]
    assert any('split by "account"' in note for note in choice.notes)
    assert choice.warnings[0].column == "account"


def test_insisting_and_forbidding():
    choice = mlfs.choose(small(), keep=["static1", "visits"], forbid="days, age")
    assert choice.features[:2] == ["static1", "visits"]
    assert "months" in choice.features
    assert choice.columns[0].serves == []
    assert {"days", "age"}.isdisjoint([*choice.curve["column"], *choice.stand_ins["months"]])


def test_costs_buy_the_cheaper_stand_in():
    choice = mlfs.choose(small(), costs={"days": 40, "minutes": 40, "age": 0}, margin=0.01)
    assert set(choice.features) == {"age", "months", "visits"}
    assert (choice.cost, choice.total_cost) == (2, 83)
    assert "at a cost of 2 out of 83" in choice_text.answer(choice)
    scores = [point.score for point in choice.frontier]
    assert scores == sorted(scores)
    assert scores[-1] == choice.curve["score"].max()


def test_the_choice_is_the_fewest_columns_within_the_margin():
    choice = mlfs.choose(small(), margin=0.06)
    curve = choice.curve
    assert len(choice.features) == curve["k"][curve["score"] >= curve["score"].max() - 0.06].min()
    assert len(choice.features) < curve["k"][curve["score"].idxmax()]


def test_limits_are_said_and_progress_only_rises():
    shares = []
    with watching(shares.append):
        notes = " ".join(mlfs.choose(small(), max_k=1, sample=500).notes)
    assert "`max_k=`" in notes
    assert "sample of 500 rows" in notes
    assert np.diff(shares).min() > -1e-9
    assert shares[-1] == pytest.approx(1)


def test_sparse_words_with_rare_labels_are_found():
    random = np.random.default_rng(0)
    X = random.random((400, 80)) < 0.04
    Y = np.c_[X[:, 3] | X[:, 50], X[:, 7] | X[:, 9], np.arange(400) < 2]
    choice = mlfs.choose(mlfs.load(sparse.csr_array(1.0 * X), Y))
    assert set(choice.features) == {"x3", "x50", "x7", "x9"}
    assert '"y2"' in choice.notes[0]


@pytest.mark.parametrize(
    "table",
    [
        {"x": range(12), "y": [0] * 6 + [1] * 6},
        {"x": [7] * 20, "gap": [np.nan] * 20, "y": [0, 1] * 10},
        {"x": [0, 1] * 10, "y": [0, 1] * 10},
    ],
    ids=["twelve rows", "constant columns", "only a leak"],
)
def test_tiny_tables_get_an_answer_and_a_caution(table):
    choice = mlfs.choose(mlfs.load(pd.DataFrame(table), "y"))
    assert 0.5 <= choice.score <= 1
    assert any("scores are rough" in note for note in choice.notes)
    assert "nan" not in choice.to_json().lower()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"keep": "agee"}, 'Did you mean "age"'),
        ({"keep": "account"}, "no feature"),
        ({"keep": "age", "forbid": "age"}, "both"),
        ({"forbid": FEW[1:7]}, "no column to choose"),
        ({"keep": "age,days", "max_k": 1}, "from 2 up"),
        ({"costs": {"age": -1}}, "from 0 up"),
        ({"costs": {"age": np.nan}}, "from 0 up"),
        ({"costs": [1, 2]}, "dict"),
        ({"margin": 5}, "under 0.5"),
    ],
)
def test_bad_wishes_are_refused(arguments, message):
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.choose(small(), **arguments)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([0, 1] * 4, {}, "too few"),
        ([0] * 18 + [1] * 2, {}, "none can be learnt"),
        ([0, 1] * 10, {"groups": "site"}, "takes 3 groups"),
    ],
)
def test_data_that_cannot_check_a_choice_is_refused(y, options, message):
    table = pd.DataFrame({"x": np.sqrt(range(len(y))), "site": np.arange(len(y)) > 3, "y": y})
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.choose(mlfs.load(table, "y", **options))
